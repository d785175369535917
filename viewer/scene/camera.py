"""A level camera that looks at a point, and the user's orbit about that point."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats

FOCAL_LENGTH = 1 / math.tan(math.radians(32) / 2)
NEAR_M = 0.2
FAR_M = 60.0
PITCH_LIMITS_RAD = (-0.05, 1.45)
ZOOM_LIMITS = (0.35, 2.6)


@dataclass(frozen=True, eq=False)
class Camera:
    """At yaw 0 it stands on the target's +Z side, with +X to its right. Pitch raises it."""

    target: Floats
    distance_m: float
    yaw_rad: float
    pitch_rad: float

    @cached_property
    def axes(self) -> Floats:
        """Rows: right, up and backwards."""
        sin_yaw, cos_yaw = math.sin(self.yaw_rad), math.cos(self.yaw_rad)
        sin_pitch, cos_pitch = math.sin(self.pitch_rad), math.cos(self.pitch_rad)
        return np.array(
            [
                [cos_yaw, 0.0, -sin_yaw],
                [-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch],
                [sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch],
            ]
        )

    @cached_property
    def eye(self) -> Floats:
        return self.target + self.axes[2] * self.distance_m

    def matrix(self, aspect: float) -> Floats:
        """4x4, from the world to OpenGL's clip space."""
        view = np.eye(4)
        view[:3, :3] = self.axes
        view[:3, 3] = -self.axes @ self.eye
        lens = np.zeros((4, 4))
        lens[0, 0], lens[1, 1] = FOCAL_LENGTH / aspect, FOCAL_LENGTH
        lens[2, 2:] = (FAR_M + NEAR_M) / (NEAR_M - FAR_M), 2 * FAR_M * NEAR_M / (NEAR_M - FAR_M)
        lens[3, 2] = -1
        return lens @ view

    def project(self, points: Floats, width: float, height: float) -> Floats:
        """(..., 3): x and y from the top left of a picture, and metres in front of the camera."""
        seen = (points - self.eye) @ self.axes.T
        depth_m = -seen[..., 2]
        scale = FOCAL_LENGTH * height / 2 / np.maximum(depth_m, NEAR_M)
        return np.stack(
            [width / 2 + seen[..., 0] * scale, height / 2 - seen[..., 1] * scale, depth_m], axis=-1
        )


@dataclass(frozen=True)
class Orbit:
    """How far the user has moved from the camera that a show chose."""

    yaw_rad: float = 0.0
    pitch_rad: float = 0.0
    zoom: float = 1.0

    def turned(self, yaw_rad: float, pitch_rad: float) -> "Orbit":
        pitch_rad = _within(self.pitch_rad + pitch_rad, (-0.3, PITCH_LIMITS_RAD[1]))
        return replace(self, yaw_rad=self.yaw_rad + yaw_rad, pitch_rad=pitch_rad)

    def zoomed(self, factor: float) -> "Orbit":
        return replace(self, zoom=_within(self.zoom * factor, ZOOM_LIMITS))

    def applied(self, camera: Camera) -> Camera:
        return Camera(
            camera.target,
            camera.distance_m * self.zoom,
            camera.yaw_rad + self.yaw_rad,
            _within(camera.pitch_rad + self.pitch_rad, PITCH_LIMITS_RAD),
        )


def framing(
    points: Floats, aspect: float, yaw_rad: float = -1.0, pitch_rad: float = 0.14, fill: float = 0.9
) -> Camera:
    """The nearest camera that holds the (..., 3) points within `fill` of the picture.

    The default looks at a body that faces +Z from its front right, so it strikes to the right.
    """
    points = points.reshape(-1, 3)
    axes = Camera(np.zeros(3), 1.0, yaw_rad, pitch_rad).axes
    seen = points @ axes.T
    centre = (seen.min(axis=0) + seen.max(axis=0)) / 2
    seen = seen - centre
    reach = np.maximum(np.abs(seen[:, 0]) / aspect, np.abs(seen[:, 1]))
    distance_m = float((reach * FOCAL_LENGTH / fill + seen[:, 2]).max())
    return Camera(centre @ axes, max(distance_m, 5 * NEAR_M), yaw_rad, pitch_rad)


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
