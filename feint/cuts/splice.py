"""The paper's method A: the stretch-out up to a pose, then the retraction from the matching pose.

No two real poses are identical, so the nearest ones by joint position and velocity are tried, each
with the shortest join that is likely to keep the limits.
"""

from collections.abc import Iterator

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.motion.inertialization import decaying
from feintlab.animation.weapons.second_hand import gripped_at
from feintlab.feint.cuts.join import joined
from feintlab.feint.cuts.measures import (
    MAX_JOLT,
    MIN_CLEARANCE,
    peak_accelerations,
    yardstick,
)
from feintlab.feint.cuts.result import FeintClip, Refusal, measured_feint, with_weapons_clear
from feintlab.feint.cuts.style import Style
from feintlab.feint.cuts.time_path import trial_lengths
from feintlab.feint.strikes.attack import AttackClip

MAX_POSE_GAP = 0.3  # heights, at the worst joint

_JOIN_S = (0.1, 0.7)
_VELOCITY_WEIGHT_S = 0.05
_PAIRS_CONSIDERED = 8
_JOINS_TRIED = 4


def splice(attack: AttackClip, cut: int, style: Style) -> FeintClip | Refusal:
    if style.pattern != "single":
        return Refusal("splice", f"a splice cannot be {style.pattern}; use windup or retract")
    resumes, gaps = _nearest_poses(attack, cut)
    if not len(resumes):
        return Refusal("splice", f"a cut at frame {cut} has no retraction to join")
    joint = (*attack.body.skeleton.names, "the weapon's tip")[attack.joints[gaps[0].argmax()]]
    nearest = (
        f"cut at frame {cut}, the nearest pose of the retraction is "
        f"{gaps[0].max():.3f} heights away at {joint}"
    )
    resumes = resumes[gaps.max(axis=1) <= MAX_POSE_GAP]
    if not len(resumes):
        return Refusal("splice", f"{nearest} (limit {MAX_POSE_GAP})")

    misses = []
    joins = sorted(_promising_joins(attack, cut, resumes, style), key=lambda join: join[0])
    for _, tail, frames in joins[:_JOINS_TRIED]:
        poses = joined(
            attack.body,
            attack.clip.poses[: cut + 1],
            gripped_at(attack.body, attack.clip.poses, tail),
            frames,
        )
        feint = with_weapons_clear(attack, measured_feint(attack, "splice", style, cut, poses))
        if not feint.measures.faults():
            return feint
        misses.append(feint.measures)
    if not misses:
        return Refusal("splice", f"{nearest}, and too little of the retraction is left to join")
    best = min(misses, key=lambda measures: (len(measures.faults()), measures.jolt))
    return Refusal("splice", f"{nearest}, and {' and '.join(best.faults())}")


def _nearest_poses(attack: AttackClip, cut: int) -> tuple[np.ndarray, np.ndarray]:
    """Frames of the retraction, nearest first, and each joint's distance from the cut's pose."""
    motion, strike = attack.motion, attack.strike
    if not 1 <= cut < strike.contact:
        return np.zeros(0, int), np.zeros(0)
    stride = max(round(attack.clip.fps / 30), 1)
    frames = np.arange(max(strike.release, 1), strike.end - 1, stride)
    gaps = length(motion[frames] - motion[cut])
    # The way back should retrace the way out, so opposite velocities match.
    swerve = length(motion[frames] - motion[frames - 1] + motion[cut] - motion[cut - 1])
    cost = np.sqrt((gaps**2 + (swerve * attack.clip.fps * _VELOCITY_WEIGHT_S) ** 2).mean(axis=1))
    order = np.argsort(cost + gaps[:, attack.striker], kind="stable")[:_PAIRS_CONSIDERED]
    return frames[order], gaps[order]


def _promising_joins(
    attack: AttackClip, cut: int, resumes: np.ndarray, style: Style
) -> Iterator[tuple[float, np.ndarray, int]]:
    """(badness, tail's source frames, join length), judged cheaply on joint positions alone."""
    motion, fps = attack.motion, attack.clip.fps
    usual = yardstick(attack, None).accelerations
    target = motion[attack.strike.contact, attack.striker]
    lengths = np.array(trial_lengths(_JOIN_S, fps, 7))
    for rank, resume in enumerate(resumes):
        tail = _tail_frames(attack, resume, style)
        below = np.minimum(tail.astype(int), len(motion) - 2)
        after = motion[below] + (motion[below + 1] - motion[below]) * (tail - below)[:, None, None]
        for frames in lengths[lengths <= len(tail) - 2]:
            eased = after + decaying(motion[cut - 1 : cut + 1] - after[:2], frames, len(after))
            jolt = (peak_accelerations(eased) / usual).max() / MAX_JOLT
            nearness = MIN_CLEARANCE / max(length(eased[:, attack.striker] - target).min(), 1e-9)
            excess = max(jolt, nearness, 0.95)
            yield excess + 0.01 * rank + 0.05 * frames / fps, tail, int(frames)


def _tail_frames(attack: AttackClip, resume: int, style: Style) -> np.ndarray:
    """Source frames from just before `resume` to the end. A hold waits there, then eases on."""
    end, speed = attack.strike.end, style.return_speed
    hold = style.hold.frames(attack.clip.fps, attack.strike.contact)
    if not hold:
        steps = np.full(int(np.ceil((end - resume) / speed)) + 2, speed)
        return np.clip(resume - 2 * speed + np.cumsum(steps), 0, end)
    ramp = max(round(_JOIN_S[0] * attack.clip.fps), 2)
    clock = np.arange(hold + ramp + int((end - resume) / speed) + 3) - hold - 1
    frames = resume + np.cumsum(speed * np.clip(clock / ramp, 0, 1))
    return np.minimum(frames[: np.searchsorted(frames, end) + 1], end)
