"""Inputs that wait: for the next beat or, where there is none, for a command's directions.

A move that is waiting is as good as begun, so the next input has to follow it. But a guard that is
only being held gives way to anything, and an attack to a feint of it.
"""

from typing import Any

import numpy as np

from feintlab.strategy.compiled import also_in_kernels, kernel
from feintlab.strategy.fight.clock import is_fighting
from feintlab.strategy.fight.mechanics.beat import next_beat
from feintlab.strategy.fight.sight import View
from feintlab.strategy.fight.state import FEINT, NO_MOVE, MoveNumbers
from feintlab.strategy.fight.step import may_start


@also_in_kernels
def may_give(view: View, moves: Any, index: int) -> bool:
    """Whether the input would start now or on the next beat. `moves` are the fighter's numbers."""
    move = moves[index]
    is_committed = view.waiting != NO_MOVE and not moves[view.waiting].is_held
    if is_committed and not (move.kind == FEINT and move.feint_of == view.waiting):
        return False
    return may_start(view.own, move, index, next_beat(view.tick, move.arena.input_ticks))


@kernel
def due_input(view: View, moves: np.ndarray, given: int) -> int:
    """What the step is to be given on the view's tick."""
    if 0 <= given < len(moves) and may_give(view, moves, given):
        view.waiting = given
    index = view.waiting if is_fighting(view.clock) else NO_MOVE
    if index != NO_MOVE and _is_early(view, moves[index]):
        return NO_MOVE
    view.waiting = NO_MOVE
    return index


@kernel
def _is_early(view: View, move: MoveNumbers) -> bool:
    if move.arena.input_ticks > 1:
        return view.tick % move.arena.input_ticks > 0
    return 0 <= view.tick - view.own.ready_tick < move.motion_ticks
