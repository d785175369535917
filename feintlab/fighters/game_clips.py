"""A fighter's attacks and feints as they play in a fight, one frame a tick."""

from dataclasses import replace

from feintlab.animation.clip import Clip
from feintlab.feint.cuts.palindrome import palindrome
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.cuts.selling import sold
from feintlab.feint.cuts.single import feint_at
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


def feint_in_game_time(attack: AttackClip, move: moves.Feint) -> Clip:
    """The attack up to the move's reveal, and back to where it began by the move's end.

    Where no feint keeps the limits, the attack is broken off, for the staging to blend back.
    """
    style = Style(in_place=True)
    found = feint_at(attack, "recover", move.reveal_tick, style, None, move.total_ticks)
    feint = found if isinstance(found, FeintClip) else feint_revealed_by(attack, move.reveal_tick)
    clip = sold(attack, feint) if feint else attack.clip.trimmed(0, max(move.reveal_tick, 1))
    return replace(clip, name=move.name)
