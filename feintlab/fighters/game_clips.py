"""A fighter's attacks and feints as they play in a fight, one frame a tick."""

from feintlab.feint.cuts.palindrome import palindrome
from feintlab.feint.cuts.result import Feint
from feintlab.feint.cuts.style import Style
from feintlab.feint.retime import GameTime, retimed
from feintlab.feint.strikes.attack import Attack
from feintlab.strategy.fight import moves
from feintlab.strategy.record import TICKS_PER_SECOND


def in_game_time(attack: Attack, numbers: moves.Attack) -> Attack:
    release = numbers.startup_ticks + numbers.active_ticks
    time = GameTime(
        TICKS_PER_SECOND, numbers.visible_tick, numbers.startup_ticks, release, numbers.total_ticks
    )
    return retimed(attack, time)


def feint_revealed_by(attack: Attack, reveal_tick: int) -> Feint | None:
    """The latest windup feint, cut by this tick of an attack in game time, within the limits."""
    cuts = (palindrome(attack, "windup", cut, Style()) for cut in range(reveal_tick, 0, -1))
    return next((feint for feint in cuts if isinstance(feint, Feint)), None)
