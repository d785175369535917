"""Motion warping: moving the end of a limb a little, for a while."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, smoothstep, unit
from feintlab.animation.body import Body
from feintlab.animation.kinematics import transform_points, turned, world_matrices, world_rotations
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose
from feintlab.viewer.staging.anatomy.rig import MeasuredLimb
from feintlab.viewer.staging.curves import envelope, smoothed, window

_STRAIGHTEST, _FOLDED = 0.995, 0.55  # of the length of a limb
_EASE_TICKS, _LARGE_RAD = 2.0, 0.6  # A leg that turns by more is eased for longer.
_LANDING_TICKS = 4
_LEAST_BEND_RAD, _MOST_BEND_RAD = 0.12, 2.45


@dataclass(frozen=True, eq=False)
class PoseRun:
    """A fighter's poses from `first_tick`. `places` lead from the file's world to the ring."""

    side: int
    body: Body
    first_tick: int
    poses: Pose
    places: Floats

    def matrices(self) -> Floats:
        return self.places[:, None] @ world_matrices(self.body.skeleton, self.poses)


@dataclass(frozen=True, eq=False)
class Warp:
    """From `first_tick`, extra local `turns` of a fighter's `nodes`: (ticks, nodes, 4)."""

    side: int
    nodes: tuple[int, ...]
    first_tick: int
    turns: Floats


def warped(run: PoseRun, warp: Warp) -> PoseRun:
    rows = np.arange(len(run.poses)) + run.first_tick - warp.first_tick
    inside = np.flatnonzero((rows >= 0) & (rows < len(warp.turns)))
    poses, at = run.poses.copy(), np.ix_(inside, np.array(warp.nodes))
    poses.rotation[at] = quaternion.multiply(poses.rotation[at], warp.turns[rows[inside]])
    return replace(run, poses=poses)


def warp_by(run: PoseRun, limb: MeasuredLimb, offsets: Floats, tick: int) -> Warp:
    """The warp that moves the centre of a limb's tip by about (ticks, 3) `offsets` in the ring.

    It is exact on `tick`, where the limb can reach. Elsewhere it is eased in the joints, because a
    straight limb snaps when its end is moved smoothly.
    """
    nodes = list(limb.chain)
    local = np.einsum("tij,tj->ti", np.linalg.inv(run.places[:, :3, :3]), offsets)
    moved = _moved(run.body, run.poses, limb, local).rotation[:, nodes]
    exact = quaternion.to_rotation_vector(
        quaternion.multiply(quaternion.inverse(run.poses.rotation[:, nodes]), moved)
    )
    row, is_leg = tick - run.first_tick, limb.chain[2] in run.body.ankles
    eased = smoothed(exact, _EASE_TICKS * max(is_leg * length(exact[row]).max() / _LARGE_RAD, 1))
    near = window(np.arange(len(eased), dtype=float) - row, -9, 0, 0, 9)[:, None, None]
    turns = eased + near * (exact[row] - eased[row])

    world = run.matrices()
    hinge, bends_rad = _hinge(world, limb)
    overstretch = -(turns[:, 1] @ hinge) - np.maximum(bends_rad - _LEAST_BEND_RAD, 0)
    overfold = turns[:, 1] @ hinge - np.maximum(_MOST_BEND_RAD - bends_rad, 0)
    turns[:, 1] += (np.maximum(overstretch, 0) - np.maximum(overfold, 0))[:, None] * hinge
    if is_leg:
        heights_m = limb.outline.at(world)[..., 1].min(axis=1)  # a foot on the canvas stays put
        lifted = smoothstep(heights_m / np.clip(heights_m[row], 0.05, 0.25))
        gently = 1 - envelope(1 - lifted, _LANDING_TICKS)
        turns *= (gently + near[:, 0, 0] * (lifted - gently))[:, None, None]
    return Warp(run.side, limb.chain, run.first_tick, quaternion.from_rotation_vector(turns))


def _hinge(world: Floats, limb: MeasuredLimb) -> tuple[Floats, Floats]:
    """The axis of the elbow or knee in its own frame, and how far it is bent at each tick."""
    root, middle, end = (world[:, node, :3, 3] for node in limb.chain)
    upper, lower = unit(middle - root), unit(end - middle)
    axes = np.einsum("tij,ti->tj", world[:, limb.chain[1], :3, :3], np.cross(upper, lower))
    return unit(axes.sum(axis=0)), np.arccos(np.clip(dot(upper, lower), -1, 1))


def _moved(body: Body, poses: Pose, limb: MeasuredLimb, offsets: Floats) -> Pose:
    """The limb swings about its root, which spares the wrist, then bends or straightens."""
    skeleton, chain = body.skeleton, limb.chain
    world = world_matrices(skeleton, poses)
    root, middle, end = (world[:, node, :3, 3] for node in chain)
    span = length(middle - root) + length(end - middle)
    if limb.bends:  # a folded limb would have to whirl to move its end far
        offsets = offsets * smoothstep(length(end - root) / (_FOLDED * span))[:, None] ** 2
    now = transform_points(world[:, limb.centre.nodes[0]], limb.centre.points[0]) - root
    swing = quaternion.between(now, now + offsets)
    rotations = world_rotations(skeleton, poses)
    own = rotations[:, chain[0]]
    swung = quaternion.multiply(swing, own)
    out = turned(poses, rotations, {chain[0]: swing})
    if not limb.bends:
        return out

    goal = quaternion.rotate(swing, end - root - now) + now + offsets
    longest = np.maximum(_STRAIGHTEST * span, length(end - root))
    allowed = np.clip(length(goal), np.minimum(0.35 * span, length(end - root)), longest)
    hinges = quaternion.rotate(quaternion.inverse(own), np.cross(middle - root, end - middle))
    bulge = np.cross(goal, quaternion.rotate(swung, hinges.sum(axis=0)))
    out = reach(skeleton, out, chain, root + unit(goal) * allowed[:, None], bulge)
    is_armed = limb.prop is not None and limb.prop.kind == "weapon"
    return _pointed(body, out, limb, root + now + offsets) if is_armed else out


def _pointed(body: Body, poses: Pose, limb: MeasuredLimb, targets: Floats) -> Pose:
    """A weapon does what the arm could not: the wrist turns it towards the targets."""
    wrist = limb.chain[2]
    world = world_matrices(body.skeleton, poses)
    grip = world[:, wrist, :3, 3]
    turn = quaternion.between(limb.centre.at(world)[:, 0] - grip, targets - grip)
    return turned(poses, world_rotations(body.skeleton, poses), {wrist: turn})
