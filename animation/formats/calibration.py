"""A T-pose on a clip's first frame, put there for retargeting tools. It is no part of the motion.

The frame after it is held in its place, so that times do not shift.
"""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.character import Character
from feintlab.animation.formats.placement import (
    FEWEST_BODY_JOINTS,
    body_joints,
    body_points,
    spread,
)
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

NOTE = "a T-pose on the first frame is not taken for motion"
_LONGEST_JUMP_S = 1 / 23
_SYMMETRIC_SHARE = 0.85  # of the joints: those that carry a weapon have no twin


def starts_mocap(skeleton: Skeleton, poses: Pose) -> bool:
    """Whether the body jumps out of a first frame that is symmetric, or mostly zeros."""
    if not _jump(skeleton, poses):
        return False
    unturned = np.abs(poses.rotation[0, :, 3]) > 1 - 1e-9
    turns_later = (np.abs(spread(poses[1:]).rotation[..., 3]) < 1 - 1e-9).any(axis=0)
    mostly_zero = (unturned & turns_later).sum() >= turns_later.sum() / 2
    return bool(mostly_zero or _symmetric(_shapes(skeleton, poses[0])))


def without_calibration(character: Character) -> Character:
    """For a character just read. Clips are changed in place, as its document knows them.

    A clip that was sampled faster than its keys takes two or four frames to leave the pose.
    """
    skeleton, found = character.skeleton, False
    if NOTE in character.notes or len(body_joints(skeleton)) < FEWEST_BODY_JOINTS:
        return character
    for clip in character.clips:
        key_step = max(int(clip.fps * _LONGEST_JUMP_S), 1)
        if _starts_keyed(skeleton, clip.poses[::key_step]):
            shapes = _shapes(skeleton, clip.poses[: key_step + 1])
            steps = length(np.diff(shapes, axis=0)).max(axis=1)
            hold(clip.poses, int(np.flatnonzero(steps > steps.max() / 5)[-1]) + 1)
            found = True
    return replace(character, notes=(*character.notes, NOTE)) if found else character


def hold(poses: Pose, frame: int) -> None:
    """Put a frame in the place of those before it."""
    for track in (poses.translation, poses.rotation, poses.scale):
        track[:frame] = track[frame]


def _starts_keyed(skeleton: Skeleton, poses: Pose) -> bool:
    """An animator may snap out of a symmetric stance on purpose, but then comes back to it."""
    if (jump := _jump(skeleton, poses)) < 0.15:
        return False
    first, later = _shapes(skeleton, poses[0]), _shapes(skeleton, spread(poses[:0:-1]))
    nearest = length(later - first).max(axis=1).min() / np.ptp(first, axis=0).max()
    return bool(nearest > jump / 3) and _symmetric(first)


def _jump(skeleton: Skeleton, poses: Pose) -> float:
    """How far the first step goes, in body sizes. It is 0 unless that is far more than the next."""
    if len(poses) < 3:
        return 0
    shapes = _shapes(skeleton, poses[:12])
    steps = length(np.diff(shapes, axis=0)).max(axis=1) / np.ptp(shapes[0], axis=0).max()
    return float(steps[0]) if steps[0] >= max(0.05, 5 * np.median(steps[1:])) else 0


def _shapes(skeleton: Skeleton, poses: Pose) -> Floats:
    points = body_points(skeleton, poses)
    return points - points[..., :1, :]


def _symmetric(shape: Floats) -> bool:
    shape, tolerance = shape[:500], 0.03 * np.ptp(shape, axis=0).max()
    misses = (length(shape[:, None] - shape * mirror).min(axis=1) for mirror in 1 - 2 * np.eye(3))
    return any((miss < tolerance).mean() >= _SYMMETRIC_SHARE for miss in misses)
