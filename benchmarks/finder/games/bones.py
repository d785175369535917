"""What the readers share: a skeleton of joints, and a clip from uneven keys."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.clip import Clip
from feintlab.animation.pose import Pose, at_frames
from feintlab.animation.skeleton import Skeleton

FPS = 30.0


def skeleton_of(names: Sequence[str], parents: Sequence[int], rest: Pose) -> Skeleton:
    return Skeleton(tuple(names), np.array(parents), rest, np.ones(len(names), bool))


def clip_of(name: str, keys: Pose, times_s: Floats) -> Clip:
    frames = int(np.ceil((times_s[-1] - times_s[0]) * FPS - 0.01)) + 1
    at = np.interp(times_s[0] + np.arange(frames) / FPS, times_s, np.arange(len(keys)))
    return Clip(name, FPS, at_frames(keys, at))
