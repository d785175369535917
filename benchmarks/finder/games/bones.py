"""What the readers share: a skeleton of joints, local poses, and a clip from uneven keys."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.clip import Clip
from feintlab.animation.pose import Pose, at_frames, from_matrices
from feintlab.animation.skeleton import Skeleton

FPS = 30.0


def skeleton_of(names: Sequence[str], parents: Sequence[int], rest: Pose) -> Skeleton:
    return Skeleton(tuple(names), np.array(parents), rest, np.ones(len(names), bool))


def local_poses(places: Floats, turns: Floats, parents: Sequence[int]) -> Pose:
    """From each joint's place and turn in the world, as (keys, joints, ...)."""
    world = Pose(places, turns, np.ones_like(places)).matrices()
    above = np.where(np.less(parents, 0)[:, None, None], np.eye(4), world[:, parents])
    return from_matrices(np.linalg.inv(above) @ world)


def clip_of(name: str, keys: Pose, times_s: Floats) -> Clip:
    frames = int(np.ceil((times_s[-1] - times_s[0]) * FPS - 0.01)) + 1
    at = np.interp(times_s[0] + np.arange(frames) / FPS, times_s, np.arange(len(keys)))
    return Clip(name, FPS, at_frames(keys, at))
