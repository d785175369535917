"""What each side knew as it chose, found by playing a replay's inputs again."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from feintlab.strategy.bouts.agent import BatchAgent, Corner
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.fight.sight import View, read_view
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.reactive.keys import reaction_ticks, view_key


class Standpoint(NamedTuple):
    """One side on one tick, with the input that it `gave`.

    Only a view that leaves it a choice has a `key`: one on a beat, in which some move could start.
    """

    view: View
    key: int | None
    gave: int


def standpoints(replay: Replay, every_ticks: int = 1) -> Iterator[tuple[Standpoint, Standpoint]]:
    """While each round lasts. With a beat, both are taken to react as the reactive NPC does."""
    rules, beat = replay.rules, replay.rules.beat_ticks
    late_ticks = reaction_ticks(beat) if beat > 1 else round(np.median(rules.reaction_ticks))
    batch = Batch(replay.fighters, rules, [partial(_Recorded, replay, late_ticks)] * 2, 1)
    clock, rngs = batch.clocks[0], np.random.default_rng(0).spawn(2)
    while not clock["is_over"] and (tick := int(clock["tick"])) < replay.rounds[-1].end_tick:
        is_wanted = tick % every_ticks == 0 and tick < clock["bell_tick"]
        views = batch.views[:, 0].copy() if is_wanted else None
        batch.advance(rngs)
        if views is not None:
            yield _standpoint(batch, 0, views[0], beat), _standpoint(batch, 1, views[1], beat)


def _standpoint(batch: Batch, side: int, record: Any, beat: int) -> Standpoint:
    view, corner, moves = read_view(record.item()), batch.corners[side], batch.moves
    is_beat = beat > 1 and view.tick % beat == 0
    has_choice = is_beat and any(corner.may_start(view, move) for move in corner.inputs.values())
    key = view_key(record, moves[side], moves[1 - side], beat) if has_choice else None
    return Standpoint(view, key, int(batch.inputs[side, 0]))


class _Recorded(BatchAgent):
    def __init__(self, replay: Replay, late_ticks: int, corner: Corner) -> None:
        super().__init__(late_ticks)
        own = (press for press in replay.inputs if press.side == corner.side)
        self._inputs = {press.tick: corner.inputs[press.move] for press in own}

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        inputs[0] = self._inputs.get(int(views["tick"][0]), NO_MOVE)
