"""What a BVH file leaves unsaid, judged from its motion: which way is up, and how it stands."""

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.formats.placement import body_joints, body_points, spread
from feintlab.animation.kinematics import world_positions
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

_Y, _Z = 1, 2
_CLEARLY = 1.5  # a body that crouches or tumbles is about as deep as it is tall


def up_axis(skeleton: Skeleton, poses: Pose) -> int:
    """Y or Z, by two of three signs: the longer extent at rest and in motion, and a floor at 0."""
    at_rest = np.ptp(body_points(skeleton, skeleton.rest), axis=0)
    moving = body_points(skeleton, spread(poses))
    extent = np.median(np.ptp(moving, axis=1), axis=0)
    off_floor = np.median(np.abs(moving.min(axis=1)), axis=0)
    tall_in_z = extent[_Z] > _CLEARLY * extent[_Y]
    signs = (at_rest[_Z] > at_rest[_Y], tall_in_z, off_floor[_Z] < off_floor[_Y])
    return _Z if sum(signs) >= 2 else _Y


def floor_gap(skeleton: Skeleton, poses: Pose, up: int) -> float:
    """How far the lowest joint usually is from height 0."""
    return float(np.median(np.abs(body_points(skeleton, spread(poses))[..., up].min(axis=1))))


def standing_pose(skeleton: Skeleton, candidates: list[Pose], poses: Pose, up: int) -> Pose:
    """The first candidate that stands, else the most upright frame, on the floor at the origin."""
    pose = next((pose for pose in candidates if _stands(body_points(skeleton, pose), up)), None)
    if pose is None:
        pose = _most_upright(skeleton, spread(poses), up) if len(poses) else candidates[0]
    points = body_points(skeleton, pose)
    ground = points[0].copy()
    ground[up] = points[:, up].min()
    pose = pose.copy()
    pose.translation[skeleton.parents < 0] -= ground
    return pose


def _stands(points: Floats, up: int) -> bool:
    """Tall, with the hips about halfway up: many rigs point their legs upwards at zero."""
    extent = np.ptp(points, axis=0)
    hips = points[0, up] - points[:, up].min()
    return bool(extent[up] > 0.6 * extent.max() and 0.25 * extent[up] < hips < 0.75 * extent[up])


def _most_upright(skeleton: Skeleton, poses: Pose, up: int) -> Pose:
    """The frame in which bones that usually point up or down do so most."""
    bones = body_joints(skeleton)[1:]
    points = world_positions(skeleton, poses)
    spans = points[:, bones] - points[:, skeleton.parents[bones]]
    usual = np.median(spans[..., up], axis=0)
    steep = np.abs(usual) > 0.7 * length(spans[0])
    return poses[int((spans[..., up] @ (np.sign(usual) * steep)).argmax())]
