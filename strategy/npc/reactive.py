"""The reactive NPC in a bout. On each beat it looks its view up in a table, and rolls once.

It remembers nothing but its dice. In a view that the table lacks, as when the opponent is not the
one that it was solved for, it guards.
"""

from functools import partial

import numpy as np

from feintlab.strategy.bouts.agent import BatchAgent, Corner
from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import BLOCK, NO_MOVE
from feintlab.strategy.npc.contender import Contender, Place
from feintlab.strategy.reactive.keys import reaction_ticks, view_key
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.table import OddsTable, next_dice, pick


def _contender(level: str, place: Place) -> Contender:
    table = place.booking.get_reactive().table(level, place.side)
    return Contender(place.fighter, partial(ReactiveAgent, table))


NPCS = {level: partial(_contender, level) for level in LEVELS}


class ReactiveAgent(BatchAgent):
    """`dice` has each bout's state for `next_dice`. A bout that starts draws its own from `rng`."""

    def __init__(self, table: OddsTable, corner: Corner) -> None:
        super().__init__(reaction_ticks(corner.rules.beat_ticks))
        moves, side = corner.move_table, corner.side
        guard = next(iter(np.flatnonzero(moves[side]["kind"] == BLOCK).tolist()), NO_MOVE)
        self._numbers = *table, moves[side], moves[1 - side], corner.rules.beat_ticks, guard
        self.dice = np.zeros(corner.count, np.int64)

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        if not views["tick"].all():
            fresh = np.flatnonzero(views["tick"] == 0)
            self.dice[fresh] = rng.integers(1, 2**32, len(fresh))
        _act_all(views, inputs, self.dice, *self._numbers)


@kernel
def _act_all(
    views: np.ndarray,
    inputs: np.ndarray,
    dice: np.ndarray,
    keys: np.ndarray,
    starts: np.ndarray,
    choices: np.ndarray,
    limits: np.ndarray,
    own_moves: np.ndarray,
    other_moves: np.ndarray,
    beat_ticks: int,
    guard: int,
) -> None:
    table = OddsTable(keys, starts, choices, limits)
    for bout in range(len(views)):
        view, inputs[bout] = views[bout], NO_MOVE
        if view.tick % beat_ticks == 0:
            key, dice[bout] = (
                view_key(view, own_moves, other_moves, beat_ticks),
                next_dice(dice[bout]),
            )
            inputs[bout] = pick(
                table, key, dice[bout] >> 16, guard if view.tick >= view.own.ready_tick else NO_MOVE
            )
