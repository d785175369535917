"""Pose-continuity measures of a feint against its attack. Lengths are in body heights."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from feintlab.animation.arrays import Flags, Floats, length
from feintlab.animation.pose import Pose
from feintlab.feint.cuts import bearing
from feintlab.feint.recovery.guard import gap_anywhere
from feintlab.feint.recovery.torso import hand_depths
from feintlab.feint.strikes.attack import AttackClip

MAX_TELL = 0.001
MAX_JOLT = 1.25
MAX_END_GAP = 0.005
MAX_SLIDE = 0.01
MIN_CLEARANCE = 0.04
MIN_LIFT = 0.015
MAX_OVERHANG = 0.05
MAX_INTRUSION = 0.01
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
    end_gap: the furthest that any joint ends from the guard, or the attack's first or last pose.
    slide: ground travel of a planted foot, beyond the attack's own there and back.
    clearance: the nearest that the striking joint comes to the contact point, if it sets out.
        A weapon must stop short at both its grip and its tip.
    travel: how far the striking joint goes, or the tip of its weapon.
    grip_travel: how far the hand that holds a weapon goes.
    lift: the height of the lowest step that the feint adds, if it adds one.
    overhang: how far the pelvis is outside two standing feet, beyond the attack's own worst.
    intrusion: how deep a wrist is in the torso, beyond the attack's and the guard's own worst.
    """

    tell: float
    jolt: float
    end_gap: float
    slide: float
    clearance: float | None
    travel: float
    lift: float | None
    overhang: float
    intrusion: float
    grip_travel: float | None = None

    @property
    def comes_too_near(self) -> bool:
        return self.clearance is not None and not self.clearance * _MARGIN >= MIN_CLEARANCE

    def faults(self) -> list[str]:
        """One phrase for each limit that is broken."""
        found = continuity_faults(self.jolt, self.slide)
        if not self.end_gap <= MAX_END_GAP * _MARGIN:
            found.append(f"it ends {self.end_gap:.3f} heights off the stance (limit {MAX_END_GAP})")
        if self.comes_too_near:
            found.append(
                f"the limb comes within {self.clearance:.3f} heights of the contact point "
                f"(limit {MIN_CLEARANCE})"
            )
        if self.lift is not None and not self.lift >= MIN_LIFT:
            found.append(f"a stepping foot lifts only {self.lift:.3f} heights (limit {MIN_LIFT})")
        if not self.overhang <= MAX_OVERHANG:
            found.append(
                f"the hips are {self.overhang:.3f} heights outside the feet (limit {MAX_OVERHANG})"
            )
        if not self.intrusion <= MAX_INTRUSION:
            found.append(
                f"a hand goes {self.intrusion:.3f} heights into the torso (limit {MAX_INTRUSION})"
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


@dataclass(frozen=True, eq=False)
class Yardstick:
    """What an attack and its guard allow their feints.

    `at` has every node's positions in the attack, and `ends` the joints of each pose that a feint
    may end in. `floors` is the height of the ball of each standing foot. `accelerations` has each
    joint's peak, or a quarter of the striking joint's if that is more.
    """

    at: Floats
    ends: Floats
    floors: Floats
    accelerations: Floats
    overhang: float
    intrusion: float


@lru_cache(maxsize=8)
def yardstick(attack: AttackClip, guard: Pose | None = None) -> Yardstick:
    body, at = attack.body, positions(attack, attack.clip.poses)
    ends = at[[0, -1]]
    if guard is not None:
        ends = np.concatenate([ends, positions(attack, guard[None])])
    floors = np.minimum(*bearing.balls(body, ends)[[0, -1], :, 1])
    peaks = peak_accelerations(attack.motion)
    # The wrist sets the allowance: by the tip of a long blade, the body could jerk about.
    striking = peaks[np.searchsorted(attack.joints, attack.lead)]
    known = np.concatenate([at, ends[-1:]])
    return Yardstick(
        at,
        ends[:, attack.joints],
        floors,
        np.maximum(peaks, max(striking / 4, 1e-12)),
        bearing.overhang(body, known, floors, fps=0),  # at no speed, every foot counts as still
        float(hand_depths(body, known).max()),
    )


def positions(attack: AttackClip, poses: Pose) -> Floats:
    """(frames, nodes, 3) on the stage, in the attack's heights."""
    return attack.stage_positions(poses) / attack.height_m


def measure(
    attack: AttackClip,
    at: Floats,
    shared_frames: int,
    guard: Pose | None = None,
    *,
    replay: bool = False,
) -> Measures:
    """`at` is from `positions`. Its first `shared_frames` should be the attack's.

    A `replay` shows only poses of the attack, so its steps, balance and hands are the attack's own.
    """
    body, fps, source, usual = attack.body, attack.clip.fps, attack.motion, yardstick(attack, guard)
    motion = at[:, attack.joints]
    limb, lift, overhang, intrusion = motion[:, attack.striker], None, 0.0, 0.0
    ends, grip = [attack.lead, attack.tip], at[:, attack.lead]
    if not replay:
        lift = bearing.lowest_step(body, at, usual.floors, fps, shared_frames)
        overhang = bearing.overhang(body, at, usual.floors, fps) - usual.overhang
        intrusion = float(hand_depths(body, at).max()) - usual.intrusion
    return Measures(
        tell=float(length(motion[:shared_frames] - source[:shared_frames]).max(initial=0)),
        jolt=float((peak_accelerations(motion) / usual.accelerations).max()),
        end_gap=min(gap_anywhere(motion[-1], end) for end in usual.ends),
        slide=added_slide(at[:, attack.bones], [usual.at[:, attack.bones]] * 2),
        clearance=float(length(at[:, ends] - usual.at[attack.strike.contact, ends]).min()),
        travel=float(length(limb - limb[0]).max()),
        lift=lift,
        overhang=max(overhang, 0),
        intrusion=max(intrusion, 0),
        grip_travel=float(length(grip - grip[0]).max()) if attack.weapon else None,
    )


def frames_alike(attack: AttackClip, motion: Floats, within: float = MAX_TELL * _MARGIN) -> int:
    """How many frames from the start have every joint within this distance of the attack's."""
    frames = min(len(motion), len(attack.motion))
    apart = length(motion[:frames] - attack.motion[:frames]).max(axis=1) > within
    return int(apart.argmax()) if apart.any() else frames


def peak_accelerations(motion: Floats) -> Floats:
    """Of each joint, in heights per frame squared."""
    return length(np.diff(motion, 2, axis=0)).max(axis=0, initial=0)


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
