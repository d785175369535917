"""Pose-continuity measures of a feint against its attack. Lengths are in body heights."""

from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Flags, Floats, length
from feintlab.feint.strikes.attack import AttackClip

MAX_TELL = 0.001
MAX_JOLT = 1.25
MAX_END_GAP = 0.005
MAX_SLIDE = 0.01
MIN_CLEARANCE = 0.04
CONVINCING_TRAVEL = 0.1
VISIBLE_TRAVEL = 0.05

_PLANTED_LIFT = 0.015
_FOOT_ZONE = 0.1
_MARGIN = 0.995  # files store 32-bit keys, so a feint must be inside each limit, not on it


@dataclass(frozen=True)
class Measures:
    """
    tell: the furthest that any joint is from the attack, up to the reveal.
    jolt: the worst joint's peak acceleration over its peak in the attack.
    end_gap: the furthest that any joint ends from the attack's first or last pose.
    slide: ground travel of a planted foot, beyond the attack's own there and back.
    clearance: the nearest that the striking joint comes to the contact point.
    travel: how far the striking joint goes.
    """

    tell: float
    jolt: float
    end_gap: float
    slide: float
    clearance: float
    travel: float

    def faults(self) -> list[str]:
        """One phrase for each limit that is broken."""
        found = continuity_faults(self.jolt, self.slide)
        if not self.end_gap <= MAX_END_GAP * _MARGIN:
            found.append(f"it ends {self.end_gap:.3f} heights off the stance (limit {MAX_END_GAP})")
        if not self.clearance * _MARGIN >= MIN_CLEARANCE:
            found.append(
                f"the limb comes within {self.clearance:.3f} heights of the contact point "
                f"(limit {MIN_CLEARANCE})"
            )
        return found


def continuity_faults(jolt: float, slide: float) -> list[str]:
    found = []
    if not jolt <= MAX_JOLT * _MARGIN:
        found.append(
            f"a joint accelerates {jolt:.2f} times as hard as it should (limit {MAX_JOLT})"
        )
    if not slide <= MAX_SLIDE * _MARGIN:
        found.append(f"a planted foot slides {slide:.3f} heights (limit {MAX_SLIDE})")
    return found


def measure(attack: AttackClip, motion: Floats, shared_frames: int) -> Measures:
    """`motion` is from `attack.motion_of`. Its first `shared_frames` should be the attack's."""
    source = attack.motion
    limb = motion[:, attack.striker]
    return Measures(
        tell=float(length(motion[:shared_frames] - source[:shared_frames]).max(initial=0)),
        jolt=float((peak_accelerations(motion) / usual_accelerations(attack)).max()),
        end_gap=float(length(motion[-1] - source[[0, -1]]).max(axis=1).min()),
        slide=added_slide(motion, [source, source]),
        clearance=float(length(limb - source[attack.strike.contact, attack.striker]).min()),
        travel=float(length(limb - limb[0]).max()),
    )


def frames_alike(attack: AttackClip, motion: Floats, within: float = MAX_TELL * _MARGIN) -> int:
    """How many frames from the start have every joint within this distance of the attack's."""
    frames = min(len(motion), len(attack.motion))
    apart = length(motion[:frames] - attack.motion[:frames]).max(axis=1) > within
    return int(apart.argmax()) if apart.any() else frames


def peak_accelerations(motion: Floats) -> Floats:
    """Of each joint, in heights per frame squared."""
    return length(np.diff(motion, 2, axis=0)).max(axis=0, initial=0)


def usual_accelerations(attack: AttackClip) -> Floats:
    """Each joint's peak in the attack, or a quarter of the striking joint's if that is more."""
    peaks = peak_accelerations(attack.motion)
    return np.maximum(peaks, max(peaks[attack.striker] / 4, 1e-12))


def added_slide(motion: Floats, sources: list[Floats]) -> float:
    """The most that a joint of the feet slides in `motion` beyond its sum over `sources`."""
    heights = sources[0][0, :, 1]
    feet: Flags = heights < heights.min() + _FOOT_ZONE
    floor = np.min([source[:, feet, 1].min(axis=0) for source in sources], axis=0)

    def slid(run: Floats) -> Floats:
        planted = run[:, feet, 1] < floor + _PLANTED_LIFT
        steps = length(np.diff(run[:, feet][..., [0, 2]], axis=0))
        return np.sum(steps, axis=0, where=planted[:-1] & planted[1:])

    return float((slid(motion) - sum(map(slid, sources))).max(initial=0))
