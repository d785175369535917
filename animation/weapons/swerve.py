"""Turning a wrist by as little as keeps its weapon out of the things in its way."""

from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, unit

_HOLD, _EASE = 3, 6  # frames either side for which a turn must do, and over which it is eased
REACH_FRAMES = _HOLD + 2 * _EASE  # no further frame bears on a turn

_ANGLES_RAD = np.radians([8, 17, 28, 42, 60, 80])
_SIDES = 10
_COST_OF_TURN = 0.012  # metres of depth for each radian
_SOFTNESS = 0.001  # metres of depth within which two turns are as good
_FLOOR_M = 0.02


def swerves(wrists: Floats, points: Floats, centres: Floats, radii: Floats) -> Floats:
    """(frames, 3) rotation vectors, in the wrist's own space, at about 60 frames a second.

    `wrists` are (frames, 4, 4) matrices into a space in metres, whose floor is y = 0. `points`
    cover the weapon, in the wrist's space. The obstacles are spheres: (frames, n, 3) `centres` and
    (frames, n) `radii`.
    """
    turns = _turns(unit(points[length(points).argmax()]))
    swung = quaternion.rotate(quaternion.from_rotation_vector(turns)[:, None], points)

    def depths(rows: np.ndarray, places: Floats) -> Floats:
        """(rows, turns): of the deepest point."""
        axes, origins = wrists[rows, :3, :3], wrists[rows, None, :3, 3]
        at = places.reshape(-1, 3) @ axes.swapaxes(1, 2)
        spheres = centres[rows] - origins
        squares = (at**2).sum(-1)[:, None] + (spheres**2).sum(-1)[..., None]
        squares -= 2 * spheres @ at.swapaxes(1, 2)
        inside = (radii[rows, :, None] - np.sqrt(np.maximum(squares, 0))).max(axis=1)
        inside = np.maximum(inside, _FLOOR_M - at[..., 1] - origins[..., 1])
        return np.maximum(inside, 0).reshape(len(rows), len(places), -1).max(axis=2)

    blocked = depths(np.arange(len(wrists)), points[None])[:, 0] > 0
    if not blocked.any():
        return np.zeros((len(wrists), 3))
    rows = np.flatnonzero(maximum_filter1d(blocked, 2 * _HOLD + 1))
    costs = np.zeros((len(wrists), len(turns)))
    costs[rows] = depths(rows, swung)
    costs = _eased(maximum_filter1d(costs, 2 * _HOLD + 1, axis=0)) + _COST_OF_TURN * length(turns)
    best = costs.min(axis=1, keepdims=True)
    shares = np.exp((best - costs) / _SOFTNESS)
    return _eased(shares @ turns / shares.sum(axis=1, keepdims=True))


def _turns(blade: Floats) -> Floats:
    """Rotation vectors square to the blade, all round it. The first is none."""
    first = unit(np.cross(blade, np.eye(3)[np.abs(blade).argmin()]))
    round_rad = np.arange(_SIDES) * 2 * np.pi / _SIDES
    axes = np.outer(np.cos(round_rad), first) + np.outer(np.sin(round_rad), np.cross(blade, first))
    return np.array([np.zeros(3), *(angle * axis for angle, axis in product(_ANGLES_RAD, axes))])


def _eased(values: Floats) -> Floats:
    return gaussian_filter1d(values, _EASE / 3, axis=0, mode="nearest", radius=_EASE)
