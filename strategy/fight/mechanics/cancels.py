"""Feints as cancels: an attack that is under way can be pulled back, up to the feint's reveal."""

from feintlab.strategy.compiled import also_in_kernels
from feintlab.strategy.fight.state import FEINT, MoveNumbers, SideState


@also_in_kernels
def pulls_back(side: SideState, move: MoveNumbers, tick: int) -> bool:
    """Whether `move` is a feint of the side's attack, and in time to take it over."""
    is_own_feint = move.kind == FEINT and move.feint_of == side.move
    return is_own_feint and tick - side.start_tick <= move.looks_until
