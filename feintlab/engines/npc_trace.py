"""npc_trace.csv: bouts of feintlab's own NPC, as a game would tell them to a controller."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial

import numpy as np

from feintlab.strategy.bouts.agent import NewBatchAgent
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.fight.state import FEINT, NO_MOVE, NOTHING
from feintlab.strategy.npc.reactive import ReactiveAgent
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.table import OddsTable

TRACE_FILE, TRACE_TICKS = "npc_trace.csv", 10_000
_TOLD = ("move", "free_tick", "is_down", "place_mm")
COLUMNS = (
    *("seed", "tick"),
    *(f"{who}_{field}" for who in ("npc", "opponent") for field in _TOLD),
    *("contact", "npc_input", "opponent_input", "npc_health", "opponent_health"),
)


def told(sides: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """For each bout's pair of sides, the NPC's first, the columns from `tick` to `contact`."""
    now = ticks[:, None]
    fields = (
        np.where(now < sides["end_tick"], sides["move"], NO_MOVE),
        *(sides["ready_tick"], now < sides["up_tick"], sides["place_mm"]),
    )
    contact = (sides["outcome"] != NOTHING).any(axis=1)
    return np.column_stack([ticks, np.stack(fields, axis=2).reshape(len(sides), -1), contact])


def trace_bytes(
    game: BeatGame, table: OddsTable, new_opponent: NewBatchAgent, ticks: int = TRACE_TICKS
) -> bytes:
    """Side A plays by `table`, in bout after bout. The same arguments give the same bytes."""
    rows = (",".join(map(str, row)) for row in _rows(game, table, new_opponent, ticks))
    return "\n".join([",".join(COLUMNS), *rows, ""]).encode()


class _Noted(ReactiveAgent):
    """It notes the `seed` of its dice, as a bout begins, and the input that it `gave`."""

    seed, gave = 0, NO_MOVE

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        self.seed = 0 if views["tick"][0] else int(deepcopy(rng).integers(1, 2**32))
        super().act(views, inputs, rng)
        self.gave = int(inputs[0])


def _rows(
    game: BeatGame, table: OddsTable, new_opponent: NewBatchAgent, ticks: int
) -> Iterator[tuple[float, ...]]:
    # A controller reads the fight some ticks before it acts, and would miss a shorter break.
    break_ticks = max(game.rules.round_break_ticks, 2 * game.beat_ticks)
    rules = game.rules.model_copy(update={"round_break_ticks": break_ticks})
    batch = Batch(game.fighters, rules, (partial(_Noted, table), new_opponent), 1)
    npc, rngs = batch.agents[0], np.random.default_rng(0).spawn(2)
    assert isinstance(npc, _Noted)
    for _ in range(ticks):
        batch.restart(np.flatnonzero(batch.clocks["is_over"]))
        seen = told(batch.sides, batch.clocks["tick"])[0].tolist()
        healths = batch.sides["health"][0].round(4).tolist()
        is_free = batch.clocks["tick"][0] >= batch.sides["ready_tick"][0, 0]
        batch.advance(rngs)
        # The step drops anything else that a busy fighter gives, and a controller keeps it back.
        gave = npc.gave if is_free or batch.moves["kind"][0, npc.gave] == FEINT else NO_MOVE
        yield npc.seed, *seen, gave, int(batch.inputs[1, 0]), *healths
