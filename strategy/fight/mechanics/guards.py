"""Defences, and guards that are held.

A held guard binds its user until it has been up for `recovery_ticks`, after which they may leave it
for any other move. It lapses `cover_ticks` later, but giving its input again puts that off. It
stays up through a block.
"""

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.mechanics.throws import can_stop, ducks
from feintlab.strategy.fight.state import BLOCK, NO_MOVE, MoveNumbers, SideState


@kernel
def keeps_guard(side: SideState, move: MoveNumbers, index: int, tick: int) -> bool:
    """Whether `index` is the guard that the side is holding. If so, it is held for longer."""
    if not (move.is_held and side.move == index and tick < side.cover_end_tick):
        return False
    side.cover_end_tick = side.end_tick = tick + move.hold_ticks
    side.ready_tick = tick + 1
    return True


@kernel
def stops(target: SideState, answer: MoveNumbers, attack: MoveNumbers, tick: int) -> bool:
    if target.move == NO_MOVE or not can_stop(answer, attack):
        return False
    end_tick = min(target.cover_end_tick, target.end_tick)
    return target.start_tick + answer.raise_ticks <= tick < end_tick


@kernel
def release(target: SideState, answer: MoveNumbers, attack: MoveNumbers, tick: int) -> float:
    """Set when a defender who has stopped `attack` is free, and return the chip damage."""
    is_block = answer.kind == BLOCK and not ducks(answer, attack)
    held_ticks = attack.block_stun_ticks if is_block else answer.release_ticks
    target.ready_tick = target.end_tick = tick + held_ticks
    if answer.is_held:
        target.cover_end_tick = target.end_tick = target.ready_tick + answer.cover_ticks
    return attack.damage * (attack.chip if is_block and attack.chip >= 0 else answer.chip)
