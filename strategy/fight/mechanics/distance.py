"""Distance: the two stand on one line between the ropes, and a blow can fall short.

Each side's `place_mm` counts from the middle of the ring towards its own ropes, so the gap between
them is the sum of the two. Without the rule both stay at 0, where every attack reaches.
"""

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.mechanics.throws import ducks
from feintlab.strategy.fight.state import HIT, NEVER, STOPPED, Arena, MoveNumbers, SideState


@kernel
def finish_steps(moves: np.ndarray, a: SideState, b: SideState, tick: int) -> None:
    """A step counts once it is over, so a fighter who is hit in the middle of one loses it."""
    back_a, back_b = _stride(a, moves[0, a.move], tick), _stride(b, moves[1, b.move], tick)
    if back_a or back_b:
        _shift(a, b, back_a, back_b, moves[0, 0].arena)


@kernel
def falls_short(attacker: SideState, attack: MoveNumbers, target: SideState, tick: int) -> bool:
    """Whether the blow misses. If so, its attacker takes longer to recover."""
    if attacker.place_mm + target.place_mm <= attack.reach_mm:
        return False
    attacker.miss_tick = tick
    attacker.ready_tick = attacker.end_tick = attacker.end_tick + attack.arena.miss_ticks
    return True


@kernel
def push_apart(
    a: SideState, move_a: MoveNumbers, b: SideState, move_b: MoveNumbers, tick: int
) -> None:
    """Drive back whoever was hit or blocked. A knockdown also sends the other one back."""
    arena = move_a.arena
    _shift(a, b, _push(b, move_b, move_a), _push(a, move_a, move_b), arena)
    lacking_mm = 2 * arena.mark_mm - a.place_mm - b.place_mm
    if lacking_mm > 0 and (a.up_tick > tick) != (b.up_tick > tick):
        _shift(a, b, lacking_mm * (b.up_tick > tick), lacking_mm * (a.up_tick > tick), arena)


@kernel
def return_to_mark(side: SideState, arena: Arena) -> None:
    side.place_mm, side.arrival_tick = arena.mark_mm, NEVER


@kernel
def _stride(side: SideState, move: MoveNumbers, tick: int) -> int:
    if tick < side.arrival_tick:
        return 0
    side.arrival_tick = NEVER
    return -move.advance_mm


@kernel
def _push(attacker: SideState, attack: MoveNumbers, answer: MoveNumbers) -> int:
    if attacker.outcome == STOPPED:
        return attack.arena.block_push_mm if answer.takes_push and not ducks(answer, attack) else 0
    return attack.arena.hit_push_mm if attacker.outcome == HIT else 0


@kernel
def _shift(a: SideState, b: SideState, back_a: int, back_b: int, arena: Arena) -> None:
    """Move both at once, within the ropes. Past the widest gap, one draws the other along."""
    back_a = min(back_a, arena.ropes_mm - a.place_mm)
    back_b = min(back_b, arena.ropes_mm - b.place_mm)
    gap_mm = a.place_mm + b.place_mm + back_a + back_b
    mend_mm = min(max(gap_mm, arena.nearest_mm), arena.furthest_mm) - gap_mm
    if mend_mm and back_a * back_b > 0:  # Neither has the better right to the room.
        return
    if back_a < 0 if mend_mm > 0 else back_b > 0:
        back_a += mend_mm
    else:
        back_b += mend_mm
    a.place_mm += back_a
    b.place_mm += back_b
