"""What each side knew as it chose, found by playing a replay's inputs again."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.agent import BatchAgent, Corner
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.fight.sight import View, read_view
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.reactive.keys import reaction_ticks, view_key


class Standpoint(NamedTuple):
    """One side on one tick, with the input that it `gave`. Only a view on a beat has a `key`."""

    view: View
    key: int | None
    gave: int


def standpoints(replay: Replay, every_ticks: int = 1) -> Iterator[tuple[Standpoint, Standpoint]]:
    """While each round lasts. With a beat, both are taken to react as the reactive NPC does."""
    rules, beat = replay.rules, replay.rules.beat_ticks
    late_ticks = reaction_ticks(beat) if beat > 1 else round(np.median(rules.reaction_ticks))
    batch = Batch(replay.fighters, rules, [partial(_Recorded, replay, late_ticks)] * 2, 1)
    clock, moves, rngs = batch.clocks[0], batch.moves, np.random.default_rng(0).spawn(2)
    while not clock["is_over"] and (tick := int(clock["tick"])) < replay.rounds[-1].end_tick:
        is_wanted = tick % every_ticks == 0 and tick < clock["bell_tick"]
        views = batch.views[:, 0].copy() if is_wanted else None
        batch.advance(rngs)
        if views is not None:
            is_beat = beat > 1 and tick % beat == 0
            a, b = (
                Standpoint(
                    read_view(views[side].item()),
                    view_key(views[side], moves[side], moves[1 - side], beat) if is_beat else None,
                    int(batch.inputs[side, 0]),
                )
                for side in (0, 1)
            )
            yield a, b


class _Recorded(BatchAgent):
    def __init__(self, replay: Replay, late_ticks: int, corner: Corner) -> None:
        super().__init__(late_ticks)
        own = (press for press in replay.inputs if press.side == corner.side)
        self._inputs = {press.tick: corner.inputs[press.move] for press in own}

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        inputs[0] = self._inputs.get(int(views["tick"][0]), NO_MOVE)
