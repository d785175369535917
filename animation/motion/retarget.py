"""Carrying a clip to a rig with other names, proportions, bone rolls and rest pose.

Each part turns away from its own T-pose as the source's part does. Travel is scaled by leg length,
and the legs are bent so that the balls of the feet follow the source's paths: what was planted
stays planted. Joints that the source lacks keep their rest pose, but an IK target or weapon bone
that rests on a hand or foot goes with it.
"""

from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import FLAT, Body
from feintlab.animation.clip import Clip
from feintlab.animation.humanoid.names import fingers
from feintlab.animation.kinematics import local_rotations, world_rotations
from feintlab.animation.limb import FEET, HANDS, SIDES
from feintlab.animation.motion.connected import connected
from feintlab.animation.motion.feet import (
    ball_of_foot,
    drop_to_reach,
    with_ankles_at,
    with_hips_shifted,
)
from feintlab.animation.motion.followers import IN_HAND, Followers
from feintlab.animation.motion.t_pose import t_pose
from feintlab.animation.pose import Pose

_SINK_SMOOTHING_S = 0.1


def retargeted(clip: Clip, source: Body, target: Body) -> Clip:
    if _same_rig(source, target):
        return clip
    if whole := connected(source):
        clip, source = replace(clip, poses=whole.inward(clip.poses)), whole.body
    whole = connected(target)
    jointed = whole.body if whole else target
    poses = _follow_feet(clip, _copy_turns(clip.poses, source, jointed), source, jointed)
    rest = target.skeleton.rest[None]
    riders = Followers.of(target, rest, near=IN_HAND)
    poses = riders.attached(whole.outward(poses) if whole else poses, riders.offsets(rest))
    return replace(clip, poses=poses)


def _same_rig(a: Body, b: Body) -> bool:
    """Whether a clip of one plays on the other as it is."""
    if a.skeleton.names != b.skeleton.names or (a.skeleton.parents != b.skeleton.parents).any():
        return False
    return a.roles == b.roles and np.allclose(
        a.skeleton.rest.matrices(), b.skeleton.rest.matrices(), atol=1e-5
    )


def _copy_turns(poses: Pose, source: Body, target: Body) -> Pose:
    neutral = t_pose(target)
    across = quaternion.multiply(quaternion.inverse(target.stage_rotation), source.stage_rotation)
    away = quaternion.multiply(
        world_rotations(source.skeleton, poses),
        quaternion.inverse(world_rotations(source.skeleton, t_pose(source))),
    )
    away[..., :3] = quaternion.rotate(across, away[..., :3])

    drivers = _drivers(source, target)
    turns = np.tile(quaternion.IDENTITY, (len(poses), len(target.skeleton), 1))
    for node, parent in enumerate(target.skeleton.parents):
        if node in drivers:
            a, b, weight = drivers[node]
            turns[:, node] = quaternion.slerp(away[:, a], away[:, b], weight)
        elif parent >= 0:
            turns[:, node] = turns[:, parent]
    world = quaternion.multiply(turns, world_rotations(target.skeleton, neutral))
    rotation = quaternion.continuous(local_rotations(target.skeleton, world))
    return replace(neutral.repeated(len(poses)), rotation=rotation)


def _drivers(source: Body, target: Body) -> dict[int, tuple[int, int, float]]:
    """For each driven target node: the two source nodes between which it lies, and how far."""
    drivers = {}
    for top, bottom in ("chest", "hips"), ("head", "chest"):
        theirs, ours = (_between(body, bottom, top) for body in (source, target))
        for node, place in zip(ours, np.linspace(0, len(theirs) - 1, len(ours)), strict=True):
            drivers[node] = (theirs[int(place)], theirs[int(np.ceil(place))], place % 1)
    pairs = [(node, source.roles[r]) for r, node in target.roles.items() if r in source.roles]
    for hand in HANDS:
        given, wanted = (fingers(b.skeleton, b.node(hand)) for b in (source, target))
        for finger, nodes in wanted.items():
            pairs.extend(zip(nodes[:3], given.get(finger, []), strict=False))
    return drivers | {node: (other, other, 0.0) for node, other in pairs}


def _between(body: Body, bottom: str, top: str) -> list[int]:
    line = body.skeleton.lineage(body.roles[top])
    return line[line.index(body.roles[bottom]) :] if body.roles[bottom] in line else line[-1:]


def _follow_feet(clip: Clip, poses: Pose, source: Body, target: Body) -> Pose:
    toes = all(f"{side}_toe" in body.roles for side in SIDES for body in (source, target))

    def landmarks(body: Body, pose: Pose) -> tuple[Floats, Floats, Floats]:
        at = body.stage_positions(pose)
        ankles = body.ankles
        balls = [ball_of_foot(body, foot) for foot in FEET] if toes else ankles
        pelvis = body.midway(at, "thigh")
        return pelvis, at[..., ankles, :], at[..., balls, :]

    (their_leg, their_ankle, their_ball), (our_leg, our_ankle, our_ball) = (
        _standing_heights(body, *landmarks(body, t_pose(body))) for body in (source, target)
    )
    ratio = our_leg / their_leg
    up = np.array([0.0, 1.0, 0.0])
    pelvis, _, balls = landmarks(source, clip.poses)
    pelvis = (pelvis - their_ankle * up) * ratio + our_ankle * up
    balls = (balls - their_ball * up) * ratio + our_ball * up
    poses = with_hips_shifted(target, poses, pelvis - landmarks(target, poses)[0])

    _, free_ankles, free_balls = landmarks(target, poses)
    stance = (free_balls[0] - balls[0]) * FLAT  # wider hips or longer feet, fixed once
    ankles = balls + stance + free_ankles - free_balls
    sink = _smooth_cover(drop_to_reach(target, poses, ankles), round(_SINK_SMOOTHING_S * clip.fps))
    return with_ankles_at(target, with_hips_shifted(target, poses, -sink[:, None] * up), ankles)


def _standing_heights(
    body: Body, pelvis: Floats, ankles: Floats, balls: Floats
) -> tuple[float, float, float]:
    """The leg's length, and the height of ankle and ball when the foot is flat on the floor."""
    rest = body.stage_positions(body.skeleton.rest)
    above_ball = float((ankles - balls)[:, 1].mean())
    ankle = float(rest[body.ankles, 1].min())
    if not 0 < ankle < 0.15 * body.stature_m:  # the rest pose does not stand on the floor
        ankle = max(above_ball + 0.012 * body.stature_m, 0.04 * body.stature_m)
    return float(length(pelvis - ankles.mean(axis=0))), ankle, ankle - above_ball


def _smooth_cover(values: Floats, radius: int) -> Floats:
    """A smooth curve that is nowhere below `values`."""

    def windows(series: Floats) -> Floats:
        padded = np.pad(series, radius, mode="edge")
        return np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1)

    weights = np.hanning(2 * radius + 3)[1:-1]
    return windows(windows(values).max(axis=1)) @ (weights / weights.sum())
