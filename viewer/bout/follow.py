"""A ringside camera that stays side-on to the fight, with A on the left.

It averages where the fighters are over the ticks before and after, so it moves smoothly, leads
the action a little, and depends on the tick alone.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.viewer.scene.camera import FOCAL_LENGTH, Camera

SAMPLE_TICKS = 15
REACH_TICKS = 75
PITCH_RAD = 0.13
LEAST_HEIGHT_M = 1.75
TARGET_SHARE = 0.545  # of the taller fighter's height
HALF_HEIGHT_SHARE = 0.67
GLOVE_M = 0.15
SIDE_MARGIN_M = 0.55
HUMAN_HEAD_M = 0.3  # The margin allows for this much.
SWAY_RAD = 0.2
SWAY_TICKS = 1300


class FollowCamera:
    """`landmarks` gives (2, points, 3) for a tick: each fighter's hips, then its extremities.

    `head_m` is how far a head reaches beyond its landmark, which matters once it lies down.
    """

    def __init__(
        self, landmarks: Callable[[int], Floats], last_tick: int, height_m: float, head_m: float
    ) -> None:
        self._height_m = max(height_m, LEAST_HEIGHT_M)
        self._sample = cache(
            lambda i: _layout(landmarks(min(max(i * SAMPLE_TICKS, 0), last_tick)), head_m)
        )

    def at(self, tick: float, aspect: float) -> Camera:
        indices = _samples(tick - REACH_TICKS, tick + REACH_TICKS)
        offsets = (np.array(indices) * SAMPLE_TICKS - tick) / REACH_TICKS
        weights = np.maximum(1 - offsets**2, 0) ** 3
        layout = weights @ np.array([self._sample(i) for i in indices]) / weights.sum()
        return _camera(
            layout, self._height_m, aspect, SWAY_RAD * math.sin(2 * math.pi * tick / SWAY_TICKS)
        )

    def steady(self, first_tick: float, last_tick: float, aspect: float) -> Camera:
        layouts = np.array([self._sample(i) for i in _samples(first_tick, last_tick)])
        layout = layouts.mean(axis=0)
        strayed_m = np.linalg.norm(layouts[:, :2] - layout[:2], axis=1)
        layout[5] = layouts[:, 5].max()
        layout[4] = (layouts[:, 4] + strayed_m).max()
        return _camera(layout, self._height_m, aspect, 0.0, nearer_m=0.6 * strayed_m.max())


def _samples(first_tick: float, last_tick: float) -> range:
    return range(math.floor(first_tick / SAMPLE_TICKS), math.ceil(last_tick / SAMPLE_TICKS) + 1)


def _layout(landmarks: Floats, head_m: float) -> Floats:
    """Six numbers: the pair's centre and direction on the floor, their half length, their top."""
    flat = landmarks[..., [0, 2]]
    middle = flat[:, 0].mean(axis=0)
    axis = flat[1, 0] - flat[0, 0]
    axis = axis / max(np.linalg.norm(axis), 1e-6)
    along = (flat - middle) @ axis
    centre = middle + axis * (along.max() + along.min()) / 2
    half_length_m = np.ptp(along) / 2 + max(head_m - HUMAN_HEAD_M, 0)
    return np.array([*centre, *axis, half_length_m, landmarks[..., 1].max()])


def _camera(
    layout: Floats, height_m: float, aspect: float, sway_rad: float, nearer_m: float = 0.0
) -> Camera:
    x, z, axis_x, axis_z, half_extent_m, top_m = layout
    height_m = max(height_m, top_m + GLOVE_M)
    half_height_m = max(HALF_HEIGHT_SHARE * height_m, (half_extent_m + SIDE_MARGIN_M) / aspect)
    distance_m = half_height_m * FOCAL_LENGTH + nearer_m
    yaw_rad = math.atan2(-axis_z, axis_x) + sway_rad
    return Camera(np.array([x, TARGET_SHARE * height_m, z]), distance_m, yaw_rad, PITCH_RAD)
