"""What cutting gives: a feint that keeps every limit, or a refusal with the figure it missed."""

from dataclasses import dataclass
from typing import Literal

from feintlab.animation.arrays import length
from feintlab.animation.clip import Clip
from feintlab.animation.pose import Pose
from feintlab.feint.cuts.measures import VISIBLE_TRAVEL, Measures, frames_alike, measure
from feintlab.feint.strikes.attack import AttackClip

Method = Literal["splice", "windup", "retract"]
Pattern = Literal["single", "double", "nested"]
METHODS: tuple[Method, ...] = ("splice", "windup", "retract")

_CANCEL_DELAY_S = 0.1


@dataclass(frozen=True, eq=False)
class FeintClip:
    """`cut` is how many frames of the attack's stage play at full speed before the turn begins.

    The other times are frames of `clip`. Up to `reveal` the feint is the attack; a `retract` feint
    starts from the other end, so its reveal is the last frame within VISIBLE_TRAVEL of the attack.
    At `turn` the limb is furthest out, and from `cancel` another move may start.
    """

    method: Method
    pattern: Pattern
    clip: Clip
    cut: int
    reveal: int
    turn: int
    cancel: int
    measures: Measures


@dataclass(frozen=True)
class Refusal:
    method: Method
    reason: str


def measured_feint(
    attack: AttackClip, method: Method, pattern: Pattern, cut: int, poses: Pose
) -> FeintClip:
    """Name and measure a candidate. The name depends only on the attack, the method and the cut."""
    motion = attack.motion_of(poses)
    if method == "retract":
        shared, reveal = 0, max(frames_alike(attack, motion, VISIBLE_TRAVEL) - 1, 0)
    else:
        shared = frames_alike(attack, motion)
        reveal = shared - 1
    limb = motion[:, attack.striker]
    turn = int(length(limb - limb[0]).argmax())
    commits = reveal if method != "retract" and pattern == "single" else turn
    cancel = min(commits + max(round(_CANCEL_DELAY_S * attack.clip.fps), 1), len(poses) - 1)
    label = method if pattern == "single" else f"{method}_{pattern}"
    clip = Clip(f"{attack.clip.name}_{label}_{cut:02d}", attack.clip.fps, poses)
    return FeintClip(
        method, pattern, clip, cut, reveal, turn, cancel, measure(attack, motion, shared)
    )
