"""One feint, to an animator's exact settings."""

from dataclasses import replace
from functools import lru_cache

from feintlab.animation.pose import Pose
from feintlab.feint.cuts.palindrome import palindrome, stage_frames
from feintlab.feint.cuts.recover import recover
from feintlab.feint.cuts.result import FeintClip, Method, Refusal
from feintlab.feint.cuts.splice import splice
from feintlab.feint.cuts.style import Amount, Style
from feintlab.feint.strikes.attack import AttackClip

_HURRIES = (1.25, 1.6, 2.0)  # times the return speed, to fit a length


def feint_at(
    attack: AttackClip,
    method: Method,
    cut: int,
    style: Style,
    guard: Pose | None = None,
    frames: int | None = None,
) -> FeintClip | Refusal:
    """The feint that is cut at this frame of the method's stage, with its measures.

    `guard` is from `recovery.guard.stood_for`. With `frames`, the feint lasts just that long: a
    hold makes up the time, after a quicker return if need be.
    """
    if frames is not None:
        return _fitted(attack, method, cut, style, guard, frames)
    found = _cut(attack, method, cut, style, guard)
    # Clips are told apart by identity, and an animator may order the same feint twice.
    return replace(found, clip=replace(found.clip)) if isinstance(found, FeintClip) else found


@lru_cache(maxsize=8)  # Every length is fitted from the same few.
def _cut(
    attack: AttackClip, method: Method, cut: int, style: Style, guard: Pose | None
) -> FeintClip | Refusal:
    if method == "recover":
        return recover(attack, cut, style, guard)
    if method == "splice":
        return splice(attack, cut, style)
    return palindrome(attack, method, cut, style)


def quickest(
    attack: AttackClip, feint: FeintClip, guard: Pose | None, frames: int = 0
) -> FeintClip:
    """The feint with its return hurried until it fits `frames`, or as far as the limits allow."""
    style = feint.style
    for hurry in _HURRIES:
        if len(feint.clip) - 1 <= frames:
            break
        speed = min(round(style.return_speed * hurry, 2), 4)
        tried = feint_at(attack, feint.method, feint.cut, replace(style, return_speed=speed), guard)
        if isinstance(tried, FeintClip) and len(tried.clip) < len(feint.clip):
            feint = tried
    return feint


def _fitted(
    attack: AttackClip, method: Method, cut: int, style: Style, guard: Pose | None, frames: int
) -> FeintClip | Refusal:
    feint = feint_at(attack, method, cut, style, guard)
    if isinstance(feint, Refusal):
        return feint
    feint = shortest = quickest(attack, feint, guard, frames)
    fps = attack.clip.fps
    hold = style.hold.frames(fps, stage_frames(attack, method))
    for _ in range(4):  # a hold can change the turn or the steps, and so the length
        spare = frames + 1 - len(feint.clip)
        if not spare or (hold := hold + spare) < 0:
            break
        held = replace(shortest.style, hold=Amount(hold, "frames"))
        feint = feint_at(attack, method, cut, held, guard)
        if isinstance(feint, Refusal):
            return feint
    if len(feint.clip) == frames + 1:
        return feint
    reason = (
        f"cut at frame {cut}, it takes {shortest.clip.duration_s:.3f} s, not {frames / fps:.3f}"
    )
    return Refusal(method, reason)
