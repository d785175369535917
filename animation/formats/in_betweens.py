"""Extra keys for readers that blend quaternions in a straight line, as Blender does.

Such a reader runs early and late between two frames. Where a joint turns very far in one frame that
shows, so keys are added there. They lie on the clip's own path, and change nothing for others.
"""

from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_positions
from feintlab.animation.pose import Pose, at_frames
from feintlab.animation.skeleton import Skeleton

_TOLERANCE = 4e-4  # of the skeleton's size: 0.7 mm on a person
_WORST_SHARES = (0.21, 0.79)  # of the way between two keys
_MOST_HALVINGS = 3


def keys_of(skeleton: Skeleton, clip: Clip, in_betweens: bool) -> tuple[Floats, Pose]:
    """The times in seconds, and the poses, to store for a clip."""
    frames = _key_frames(skeleton, clip) if in_betweens else np.arange(len(clip), dtype=float)
    poses = clip.poses if len(frames) == len(clip) else at_frames(clip.poses, frames)
    return frames / clip.fps, poses


def _key_frames(skeleton: Skeleton, clip: Clip) -> Floats:
    """Every frame's number, and fractions of frames where they are needed."""
    frames: Floats = np.arange(len(clip), dtype=float)
    start = world_positions(skeleton, clip.poses[0])[skeleton.is_joint]
    if len(clip) < 2 or len(start) < 2:
        return frames
    for _ in range(_MOST_HALVINGS):
        keys = quaternion.continuous(at_frames(clip.poses, frames).rotation)
        wide = np.zeros(len(frames) - 1, bool)
        for share in _WORST_SHARES:
            true = at_frames(clip.poses, frames[:-1] + share * np.diff(frames))
            straight = replace(true, rotation=unit(keys[:-1] + share * np.diff(keys, axis=0)))
            miss = length(world_positions(skeleton, true) - world_positions(skeleton, straight))
            wide |= (
                miss[:, skeleton.is_joint].max(axis=1) > _TOLERANCE * np.ptp(start, axis=0).max()
            )
        if not wide.any():
            break
        frames = np.union1d(frames, (frames[:-1] + np.diff(frames) / 2)[wide])
    return frames
