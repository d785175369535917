"""One move after another, under the paper's physical constraint.

The first move's end pose must match the next one's start pose, lead foot included. A small gap is
bridged; the rest are refused. After a feint the next move starts at the cancel time, so it overlaps
the return, as a boxer's does. A baked chain can also cross a wide gap, by recovering into the next
move's stance with real steps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, product
from typing import Literal

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import FLAT, Body
from feintlab.animation.clip import Clip
from feintlab.animation.limb import FEET, SIDES, Limb
from feintlab.animation.motion.feet import ball_of_foot, with_hips_shifted
from feintlab.animation.motion.followers import Followers
from feintlab.animation.motion.root_motion import placed, stays_rooted
from feintlab.animation.pose import Pose, concatenate, mix
from feintlab.feint.cuts.join import joined
from feintlab.feint.cuts.measures import added_slide, continuity_faults, peak_accelerations
from feintlab.feint.cuts.time_path import trial_lengths
from feintlab.feint.recovery.easing import coasted
from feintlab.feint.recovery.footwork import Gait
from feintlab.feint.recovery.guard import stood_at
from feintlab.feint.recovery.way_home import Outing, ReturnTimes
from feintlab.feint.strikes.attack import AttackClip

MAX_GAP = 0.16  # heights, at the worst body part

_FREE_GAP = 0.06  # closed unseen during the next move's wind-up
_BRIDGE_SPEED = 2.0  # heights a second, for the gap beyond that
_SQUARE = 0.05  # feet nearer than this, front to back, have no lead
_JOIN_S = (0.15, 0.6)
_BRAKE_S, _STEP_ACROSS_S = 0.1, 0.3
_SLOWINGS = (1.0, 1.3, 1.7, 2.2)


@dataclass(frozen=True, eq=False)
class Posture:
    """Where each body part is, in heights from the floor under the hips, facing the opponent."""

    parts: Floats
    joints: list[str]
    lead: str | None


@dataclass(frozen=True)
class Link:
    """Whether one pose may follow another. `gap` is in heights, at `joint`."""

    gap: float
    joint: str
    bridge_s: float
    refusal: str | None


@dataclass(frozen=True, eq=False)
class ChainPart:
    """A move in a chain. The next one may start at its frame `free`."""

    clip: Clip
    free: int
    limb_node: int


@dataclass(frozen=True, eq=False)
class Chain:
    """`starts` holds the frame at which each of the named `parts` begins."""

    clip: Clip
    parts: tuple[str, ...]
    starts: tuple[int, ...]
    jolt: float
    slide: float


def lead_foot(body: Body, pose: Pose, heading_rad: float = 0.0) -> Literal["left", "right"] | None:
    at = body.stage_positions(pose) / body.stature_m
    ahead = np.array([np.sin(heading_rad), 0, np.cos(heading_rad)])
    lead = (at[body.node(Limb.LEFT_FOOT)] - at[body.node(Limb.RIGHT_FOOT)]) @ ahead
    return None if abs(lead) < _SQUARE else "left" if lead > 0 else "right"


def posture(body: Body, pose: Pose, heading_rad: float = 0.0) -> Posture:
    at = body.stage_positions(pose) / body.stature_m
    nodes = [node for role, node in body.roles.items() if role not in ("hips", "chest")]
    turn = quaternion.from_rotation_vector(np.array([0, -heading_rad, 0]))
    parts = quaternion.rotate(turn, at[nodes] - body.midway(at, "thigh") * FLAT)
    return Posture(
        parts, [body.skeleton.names[n] for n in nodes], lead_foot(body, pose, heading_rad)
    )


def posture_at(attack: AttackClip, frame: int) -> Posture:
    return posture(attack.body, attack.clip.poses[frame], attack.strike.heading_rad)


def link(end: Posture, start: Posture) -> Link:
    """Both postures are of one body."""
    gaps = length(end.parts - start.parts)
    gap, joint = float(gaps.max()), end.joints[gaps.argmax()]
    refusal = None
    if {end.lead, start.lead} == set(SIDES):
        refusal = (
            f"it ends with the {end.lead} foot forward, and the next starts with the {start.lead}"
        )
    elif gap > MAX_GAP:
        refusal = f"{joint} is {gap:.3f} heights from where the next move starts (limit {MAX_GAP})"
    return Link(gap, joint, max(gap - _FREE_GAP, 0) / _BRIDGE_SPEED, refusal)


def bake_chain(body: Body, parts: Sequence[ChainPart]) -> Chain | str:
    """The parts, which share a frame rate, as one clip; or the reason why they cannot be joined."""
    joints = np.flatnonzero(body.skeleton.is_joint)
    fps, poses, starts = parts[0].clip.fps, parts[0].clip.poses, [0]
    height_m = np.ptp(body.stage_positions(poses[0])[joints, 1])

    def motion(run: Pose) -> Floats:
        return body.stage_positions(run)[:, joints] / height_m

    sources = [motion(part.clip.poses) for part in parts]
    usual = np.max([peak_accelerations(source) for source in sources], axis=0)
    usual = np.maximum(
        usual, usual[np.searchsorted(joints, [p.limb_node for p in parts])].max() / 4
    )
    jolt = slide = 0.0
    for count, (first, second) in enumerate(pairwise(parts), start=2):
        between = link(posture(body, first.clip.poses[-1]), posture(body, second.clip.poses[0]))
        misses = []
        earliest, bridge = starts[-1] + max(first.free, 1), round(between.bridge_s * fps)
        direct = () if between.refusal else _joins(body, poses, earliest, second.clip, bridge)
        for trial, start in chain(direct, _stepped_joins(body, poses, earliest, second.clip)):
            moving = motion(trial)
            jolt = float((peak_accelerations(moving) / usual).max())
            slide = added_slide(moving, sources[:count])
            if not continuity_faults(jolt, slide):
                poses = trial
                starts.append(start)
                break
            misses.append((len(continuity_faults(jolt, slide)), jolt, slide))
        else:
            faults = " and ".join(continuity_faults(*min(misses)[1:]))
            return f"{first.clip.name} into {second.clip.name}: {faults}"
    names = tuple(part.clip.name for part in parts)
    return Chain(Clip("_into_".join(names), fps, poses), names, tuple(starts), jolt, slide)


def _joins(
    body: Body, poses: Pose, earliest: int, clip: Clip, bridge: int
) -> Iterator[tuple[Pose, int]]:
    """Ways to join `clip` on, the soonest first, each with the frame at which it starts.

    A lunge may have to land, or come part of the way back, before the next move can begin. That
    move stands on one of the feet where it is, by choice the one that has moved less, and the other
    foot steps to its place.
    """
    balls = [ball_of_foot(body, foot) for foot in FEET]
    stance = body.stage_positions(clip.poses[0])[balls]
    lengths = trial_lengths(_JOIN_S, clip.fps, 4)
    last = len(poses) - 1
    rooted, followers = (
        stays_rooted(body, body.stage_positions(poses)),
        Followers.of(body, clip.poses),
    )
    held = followers.offsets(clip.poses)

    def stood(offset: Floats) -> Pose:
        if not rooted:
            return placed(body, clip.poses, offset)
        return followers.attached(with_hips_shifted(body, clip.poses, offset), held)

    timings = [(int(at), bridge) for at in np.unique(np.linspace(earliest, last, 5).round())]
    for at, wait in [*timings, (last, bridge + lengths[-1])]:
        offsets = (body.stage_positions(poses[at])[balls] - stance) * FLAT
        runs = [stood(offset) for offset in sorted(offsets, key=np.linalg.norm)]
        # A move that is already under way in its first frame gathers that speed beforehand.
        before = -coasted(np.arange(wait + 1.0, 0, -1), max(wait + 1, _BRAKE_S * clip.fps))
        for frames, run in product(lengths, runs):
            tail = concatenate([mix(run[0], run[1], before), run])
            yield joined(body, poses[: at + 1], tail, min(frames, len(tail) - 2)), at + wait


def _stepped_joins(
    body: Body, poses: Pose, earliest: int, clip: Clip
) -> Iterator[tuple[Pose, int]]:
    """As `_joins`, after a recovery whose guard is the first pose of `clip`."""
    stance = stood_at(body, clip.poses[:1], poses[0])[0]
    move, fps = Outing(body, Clip("", clip.fps, poses), stance, None), clip.fps
    for slowing, cut in product(_SLOWINGS, (earliest, len(poses) - 1)):
        back = _STEP_ACROSS_S * fps * slowing
        way = move.way_home(cut).poses(
            ReturnTimes(
                _BRAKE_S * fps * slowing, 0, back, back, Gait(slowing, 0.2, pivots=slowing < 1.5)
            )
        )
        stepped = concatenate([poses[: cut + 1], way])
        yield from islice(_joins(body, stepped, len(stepped) - 1, clip, 0), 0, 8, 2)
