"""Choosing which cuts of an attack become feints."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import length
from feintlab.feint.cuts.measures import CONVINCING_TRAVEL
from feintlab.feint.cuts.palindrome import palindrome, stage_frames
from feintlab.feint.cuts.result import FeintClip, Method, Refusal
from feintlab.feint.cuts.splice import splice
from feintlab.feint.cuts.style import Amount, Style
from feintlab.feint.strikes.attack import AttackClip

DEFAULT_LENGTHS = 3
_MOST_CUTS_TRIED = 24


@dataclass(frozen=True)
class Order:
    """What is wanted of each method: one `cut`, one total `length`, or `lengths` different cuts.

    With none of them, up to DEFAULT_LENGTHS feints that travel far enough to convince.
    """

    cut: Amount | None = None
    length: Amount | None = None
    lengths: int | None = None
    style: Style = Style()  # noqa: RUF009 (frozen)


def cut_feints(
    attack: AttackClip, method: Method, order: Order
) -> tuple[list[FeintClip], list[Refusal]]:
    """Feints from the earliest cut to the latest, and a refusal if there are too few."""
    fps, stage = attack.clip.fps, stage_frames(attack, method)
    if order.cut is not None:
        cuts = [order.cut.frames(fps, stage)]
    else:
        most = max(_MOST_CUTS_TRIED, 2 * (order.lengths or 0))
        cuts = _spread(list(range(1, stage)), most) or [1]
    tried = [feint_at(attack, method, cut, order.style) for cut in cuts]
    passing = [feint for feint in tried if isinstance(feint, FeintClip)]
    if not passing:
        return [], [_most_telling(attack, method, cuts, tried)]
    if order.length is not None:
        fitted = _fitted(
            attack, passing, order.length.frames(fps, len(attack.clip) - 1), order.style
        )
        return ([fitted], []) if isinstance(fitted, FeintClip) else ([], [fitted])
    if order.cut is not None:
        return passing, []

    convincing = [feint for feint in passing if feint.measures.travel > CONVINCING_TRAVEL * 1.001]
    if order.lengths is None:
        if convincing:
            return _spread(convincing, DEFAULT_LENGTHS), []
        return [], [_most_telling(attack, method, cuts, tried)]
    chosen = _spread(convincing if len(convincing) >= order.lengths else passing, order.lengths)
    refusals = [] if convincing else [_most_telling(attack, method, cuts, tried)]
    if len(chosen) < order.lengths:
        reason = (
            f"only {len(chosen)} of {order.lengths} lengths exist: the stage has {stage} frames "
            f"at {fps:g} fps, and a cut must leave room to turn within the limits"
        )
        refusals.append(Refusal(method, reason))
    return chosen, refusals


def feint_at(attack: AttackClip, method: Method, cut: int, style: Style) -> FeintClip | Refusal:
    if method == "splice":
        return splice(attack, cut, style)
    return palindrome(attack, method, cut, style)


def _spread(items: list, count: int) -> list:
    """Up to `count` items, evenly spaced, always with the last."""
    if len(items) <= count:
        return items
    return [items[i] for i in np.linspace(len(items) - 1, 0, count).round().astype(int)[::-1]]


def _most_telling(
    attack: AttackClip, method: Method, cuts: list[int], tried: list[FeintClip | Refusal]
) -> Refusal:
    """Why the first cut that would have gone far enough to convince was refused."""
    limb = attack.motion[:: -1 if method == "retract" else 1, attack.striker]
    gone = length(limb - limb[0])
    refused = [(cut, no) for cut, no in zip(cuts, tried, strict=True) if isinstance(no, Refusal)]
    far = [no for cut, no in refused if cut < len(gone) and gone[cut] >= CONVINCING_TRAVEL]
    travel = max((f.measures.travel for f in tried if isinstance(f, FeintClip)), default=None)
    if travel is None:
        return far[0] if far else refused[-1][1]
    reason = f"the limb travels only {travel:.3f} heights, and {CONVINCING_TRAVEL} convinces"
    return Refusal(method, f"{reason}; {far[0].reason}" if far else reason)


def _fitted(
    attack: AttackClip, passing: list[FeintClip], frames: int, style: Style
) -> FeintClip | Refusal:
    """The deepest feint that is no longer than `frames`, made up to that length by a hold."""
    method, fps = passing[0].method, attack.clip.fps
    for feint in reversed(passing):
        hold = style.hold.frames(fps, stage_frames(attack, method))
        fitted: FeintClip | Refusal = feint
        for _ in range(3):  # a hold can change the turn or the join, and so the length
            if isinstance(fitted, Refusal) or (hold := hold + frames + 1 - len(fitted.clip)) < 0:
                break
            fitted = feint_at(
                attack, method, feint.cut, replace(style, hold=Amount(hold, "frames"))
            )
            if isinstance(fitted, FeintClip) and len(fitted.clip) == frames + 1:
                return fitted
    lengths_s = [feint.clip.duration_s for feint in passing]
    return Refusal(
        method,
        f"no feint of {frames / fps:.3f} s keeps the limits; "
        f"this attack gives {min(lengths_s):.3f} to {max(lengths_s):.3f} s",
    )
