"""The attack that makes the most of an opponent who cannot yet defend."""

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.moves import SORTS
from feintlab.strategy.fight.state import ATTACK, NO_MOVE, MoveNumbers

_THROW = SORTS.index("throw")


@kernel
def punisher(moves: np.ndarray, lead_ticks: int, gap_mm: int) -> int:
    """The most damaging of `moves` that lands within the lead, or NO_MOVE. No throw is certain."""
    best = NO_MOVE
    for index in range(len(moves)):
        move = moves[index]
        is_strike = move.kind == ATTACK and move.total_ticks > 0 and move.sort != _THROW
        lands = move.motion_ticks + move.startup_ticks < lead_ticks and gap_mm <= move.reach_mm
        if is_strike and lands and (best == NO_MOVE or _merit(move) > _merit(moves[best])):
            best = index
    return best


@kernel
def _merit(move: MoveNumbers) -> tuple[float, int, int]:
    """Ties in damage go to the better lead afterwards, so that the order of moves is no matter."""
    lead_ticks = move.hit_stun_ticks + move.startup_ticks - move.total_ticks
    return move.damage, 0 if move.down_ticks else lead_ticks, -move.startup_ticks
