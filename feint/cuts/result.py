"""What cutting gives: a feint that keeps every limit, or a refusal with the figure it missed."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from feintlab.animation.clip import Clip
from feintlab.animation.pose import Pose, concatenate
from feintlab.animation.weapons.swerve import cleared_between
from feintlab.feint.cuts.measures import VISIBLE_TRAVEL, Measures, frames_alike, measure, positions
from feintlab.feint.cuts.style import Style
from feintlab.feint.strikes.attack import AttackClip

Method = Literal["splice", "windup", "retract", "recover"]
METHODS: tuple[Method, ...] = ("recover", "windup", "splice", "retract")  # by preference

_CANCEL_DELAY_S = 0.1


@dataclass(frozen=True, eq=False)
class FeintClip:
    """`cut` is how many frames of the attack's stage play at full speed before the turn begins.

    The other times are frames of `clip`. Up to `reveal` the feint is the attack; a `retract` feint
    starts from the other end, so its reveal is the last frame within VISIBLE_TRAVEL of the attack.
    At `turn` the limb reverses, and from `cancel` another move may start.
    """

    method: Method
    style: Style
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
    attack: AttackClip,
    method: Method,
    style: Style,
    cut: int,
    poses: Pose,
    *,
    turn: int | None = None,
    guard: Pose | None = None,
) -> FeintClip:
    """Name and measure a candidate. The name depends only on the attack, the method and the cut.

    Unless `turn` is given, it is where the limb stops going the way that it went at the reveal.
    """
    at, pattern = positions(attack, poses), style.pattern
    motion = at[:, attack.joints]
    shared = 0 if method == "retract" else frames_alike(attack, motion)
    reveal = max((shared or frames_alike(attack, motion, VISIBLE_TRAVEL)) - 1, 0)
    if turn is None:
        strides = np.diff(motion[max(reveal - 1, 0) :, attack.striker], axis=0)
        turn = max(reveal - 1, 0) + int(np.append(strides @ strides[:1].sum(0) <= 0, True).argmax())
    reveal = min(reveal, max(turn, cut))
    commits = reveal if method != "retract" and pattern == "single" else turn
    cancel = min(commits + max(round(_CANCEL_DELAY_S * attack.clip.fps), 1), len(poses) - 1)
    label = method if pattern == "single" else f"{method}_{pattern}"
    clip = Clip(f"{attack.clip.name}_{label}_{cut:02d}", attack.clip.fps, poses)
    measures = measure(attack, at, shared, guard, replay=method in ("windup", "retract"))
    return FeintClip(method, style, clip, cut, reveal, max(turn, reveal), cancel, measures)


def with_weapons_clear(
    attack: AttackClip, feint: FeintClip, guard: Pose | None = None
) -> FeintClip:
    """A candidate whose new motion, from its cut on, takes any weapon round its owner.

    That is slow, so one that already breaks a limit is left as it is.
    """
    poses, cut = feint.clip.poses, feint.cut
    if feint.measures.faults():
        return feint
    tail = poses[cut:]
    if (clear := cleared_between(attack.body, tail, attack.clip.fps)) is tail:
        return feint
    poses = concatenate([poses[: cut + 1], clear[1:-1], poses[-1:]])
    return measured_feint(
        attack, feint.method, feint.style, cut, poses, turn=feint.turn, guard=guard
    )
