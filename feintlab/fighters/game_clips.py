"""A fighter's attacks and feints as they play in a fight, one frame a tick."""

from feintlab.feint.cuts.palindrome import palindrome
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.cuts.style import Style
from feintlab.feint.retime import GameTime, retimed
from feintlab.feint.strikes.attack import AttackClip
from feintlab.strategy.fight import moves
from feintlab.strategy.record import TICKS_PER_SECOND


def in_game_time(attack: AttackClip, numbers: moves.Attack) -> AttackClip:
    release = numbers.startup_ticks + numbers.active_ticks
    time = GameTime(
        TICKS_PER_SECOND, numbers.visible_tick, numbers.startup_ticks, release, numbers.total_ticks
    )
    return retimed(attack, time)


def feint_revealed_by(attack: AttackClip, reveal_tick: int) -> FeintClip | None:
    """The latest windup feint, cut by this tick of an attack in game time, within the limits."""
    cuts = (palindrome(attack, "windup", cut, Style()) for cut in range(reveal_tick, 0, -1))
    return next((feint for feint in cuts if isinstance(feint, FeintClip)), None)
