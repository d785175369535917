"""A T-pose at either end of a clip, put there for retargeting tools. It is no part of the motion.

The nearest frame of motion is held in its place, so that times do not shift.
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

NOTE = "a T-pose at the start or the end is not taken for motion"
_LONGEST_JUMP_S = 1 / 23
_WIDE = 0.8  # of a T-pose: its arms' span over its height, or the other way round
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
    """For a character just read. Clips are changed in place, as its document knows them."""
    skeleton, found = character.skeleton, False
    if len(body_joints(skeleton)) < FEWEST_BODY_JOINTS:
        return character
    for clip in character.clips:
        key_step = max(int(clip.fps * _LONGEST_JUMP_S), 1)
        for poses in clip.poses, clip.poses[::-1]:
            if frames := _calibration_frames(skeleton, poses, key_step, poses is clip.poses):
                hold(poses, frames)
                found = True
    if not found or NOTE in character.notes:
        return character
    return replace(character, notes=(*character.notes, NOTE))


def hold(poses: Pose, frame: int) -> None:
    """Put a frame in the place of those before it."""
    for track in (poses.translation, poses.rotation, poses.scale):
        track[:frame] = track[frame]


def _calibration_frames(skeleton: Skeleton, poses: Pose, key_step: int, is_start: bool) -> int:
    """How many the run begins with. Frames are `key_step` apart if sampled faster than keyed.

    Any symmetric pose is suspect on the first frame alone. One that is held, or comes last, may be
    a stance in a stepped animation, so it must have its arms out. And an animator who snaps out of
    a stance on purpose comes back to it, in any other way than by a last jump into a T-pose.
    """
    leaves = _last_still_frame(poses)
    keys = poses[leaves::key_step]
    turns_sharply = np.abs(np.diff(keys.rotation[:2], axis=0)).max(initial=0) > 0.1
    if not turns_sharply or (jump := _jump(skeleton, keys)) < 0.15:
        return 0
    first = _shapes(skeleton, keys[0])
    _, narrower, wider = np.sort(np.ptp(first, axis=0))
    is_wide = narrower > _WIDE * wider
    if not (_symmetric(first) and (is_wide or (is_start and not leaves))):
        return 0
    rest = keys[:0:-1]
    if is_wide and _jump(skeleton, rest[(last := _last_still_frame(rest)) :]):
        rest = rest[last + 1 :]
    if length(_shapes(skeleton, spread(rest)) - first).max(axis=1).min() < wider * jump / 3:
        return 0
    shapes = _shapes(skeleton, poses[leaves : leaves + key_step + 1])
    steps = length(np.diff(shapes, axis=0)).max(axis=1)
    return leaves + int(np.flatnonzero(steps > steps.max() / 5)[-1]) + 1


def _last_still_frame(poses: Pose) -> int:
    """Of those that the run begins with."""
    frame, turns = 0, poses.rotation
    while frame + 1 < len(turns) and np.abs(turns[frame + 1] - turns[0]).max() < 1e-4:
        frame += 1
    return frame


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
