"""All that the reactive NPC heeds of its view, as one whole number.

On a beat it knows itself as it is, and its opponent as they were on the beat before, just before
they chose their input. After a contact it knows how the contact left them. From the lowest bit:

| Bits | Field |
|---|---|
| 7, 4 | Its own pose: the move that still matters plus 1, and that move's age in beats |
| 4, 5, 2 | Beats until it may feint; its chain group, and the beats that this outlasts its move |
| 7, 4, 6 | The opponent's pose likewise, or DOWN or FELT, and the beats until they are free |
| 10, 10 | Its own place and the opponent's, in centimetres past the far ropes |
| 1 | Whether it has only just become free. If so, the opponent has had nothing hidden to fear |
| 1 | Whether it waited on the last beat and has no pose now. Its own pose is then the one it left |

A feint that it gave on the last beat is its own pose too, with an age of 0. Times are rounded up
to beats, so a move that began between two counts from the earlier.
"""

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.sight import View
from feintlab.strategy.fight.state import ATTACK, FEINT, NO_MOVE, STEP, SideState

FELT, DOWN = 126, 127  # in place of a move
MAX_MOVES, MAX_AGE_BEATS, MAX_BUSY_BEATS, MAX_LOCK_BEATS, MAX_CHAIN_BEATS = 125, 15, 63, 15, 3
MAX_PLACE_CM = 1023
POSE_BITS, AGE_SHIFT, BUSY_SHIFT, PLACE_BITS = 17, 7, 11, 10
RESTRAINT_SHIFT, OTHER_SHIFT, PLACE_SHIFT, FREED_SHIFT, LEFT_SHIFT = 11, 22, 39, 59, 60


def reaction_ticks(beat_ticks: int) -> int:
    """The slowest reaction that has seen an input by the second beat after it."""
    return 2 * beat_ticks - 1


@kernel
def view_key(view: View, own_moves: np.ndarray, other_moves: np.ndarray, beat_ticks: int) -> int:
    tick, own, seen, arena = view.tick, view.own, view.seen, own_moves[0].arena
    if view.felt.tick >= max(tick - beat_ticks, 0):
        other = FELT | _beats(view.felt.ready_tick - tick, beat_ticks, MAX_BUSY_BEATS) << BUSY_SHIFT
        other_mm = view.felt.place_mm
    else:
        last_beat = tick - beat_ticks
        age_ticks = seen.age_ticks + view.reaction_ticks - beat_ticks
        is_down = seen.is_down and not arena.standing_count
        busy_ticks, other_mm = seen.free_tick - last_beat, seen.place_mm
        other = _pose(other_moves, seen.move, age_ticks, busy_ticks, is_down, beat_ticks)
    pose = own_pose(own, own_moves, tick, beat_ticks)
    has_left = pose == 0 and own.ready_tick <= tick - beat_ticks
    if has_left:
        pose = own_pose(own, own_moves, tick - beat_ticks, beat_ticks)
    elif pose == 0 and own.input_tick == tick - beat_ticks:
        pose = own.move + 1  # a feint, which the opponent still takes for its attack
    own_cm = min((own.place_mm + arena.ropes_mm) // 10, MAX_PLACE_CM)
    other_cm = min((other_mm + arena.ropes_mm) // 10, MAX_PLACE_CM)
    return (
        pose & ((1 << BUSY_SHIFT) - 1)
        | restraints(own, tick, beat_ticks) << RESTRAINT_SHIFT
        | other << OTHER_SHIFT
        | (own_cm | other_cm << PLACE_BITS) << PLACE_SHIFT
        | (own.ready_tick == tick) << FREED_SHIFT
        | has_left << LEFT_SHIFT
    )


@kernel
def own_pose(side: SideState, moves: np.ndarray, tick: int, beat_ticks: int) -> int:
    """The 17 bits that its opponent will see of it, a beat from now."""
    index = side.move if tick - beat_ticks + 1 < side.end_tick else NO_MOVE
    is_down = tick < side.up_tick and not moves[0].arena.standing_count
    return _pose(moves, index, tick - side.start_tick, side.ready_tick - tick, is_down, beat_ticks)


@kernel
def restraints(side: SideState, tick: int, beat_ticks: int) -> int:
    """The 11 bits that say which moves it may not start yet."""
    lock_beats = _beats(side.feint_tick - tick, beat_ticks, MAX_LOCK_BEATS)
    chain_ticks = side.ready_tick + side.chain_ticks - max(tick, side.ready_tick)
    if side.move == NO_MOVE or chain_ticks <= 0:
        return lock_beats
    return (
        lock_beats | side.chain_group << 4 | _beats(chain_ticks, beat_ticks, MAX_CHAIN_BEATS) << 9
    )


@kernel
def _pose(
    moves: np.ndarray, index: int, age_ticks: int, busy_ticks: int, is_down: bool, beat_ticks: int
) -> int:
    """A move matters until it has arrived or stopped covering. After that, only its end does."""
    busy = _beats(busy_ticks, beat_ticks, MAX_BUSY_BEATS) << BUSY_SHIFT
    if index == NO_MOVE:
        return busy | (DOWN if is_down and busy else 0)
    move, age = moves[index], _beats(age_ticks, beat_ticks, MAX_AGE_BEATS + 1)
    if move.is_held:
        return busy | index + 1 | min(age, move.raise_ticks // beat_ticks) << AGE_SHIFT
    if move.kind == ATTACK:
        matters = age * beat_ticks <= move.startup_ticks
    elif move.kind == STEP:
        matters = age * beat_ticks <= move.total_ticks
    else:
        is_covering = age * beat_ticks < move.raise_ticks + move.cover_ticks
        matters = move.kind != FEINT and is_covering and busy > 0
    return busy | index + 1 | age << AGE_SHIFT if matters else busy


@kernel
def _beats(ticks: int, beat_ticks: int, most: int) -> int:
    return min(max(ticks + beat_ticks - 1, 0) // beat_ticks, most)
