"""Forbidden chains: for a short time after some moves, certain others cannot start."""

from feintlab.strategy.compiled import also_in_kernels
from feintlab.strategy.fight.state import NO_MOVE, MoveNumbers, SideState


@also_in_kernels
def is_barred(side: SideState, move: MoveNumbers, tick: int) -> bool:
    """Whether `move` would follow the side's last too closely. Being hit breaks a chain."""
    is_chained = side.move != NO_MOVE and tick < side.ready_tick + side.chain_ticks
    return is_chained and move.barred_after >> side.chain_group & 1 == 1
