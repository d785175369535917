"""Smooth closed shapes, each a skin stretched over a row of ellipses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length, unit


@dataclass(frozen=True, eq=False)
class Shape:
    positions: Floats
    normals: Floats
    triangles: Ints


def loft(centres: Floats, radii: Floats, sides: int = 14, across: Floats | None = None) -> Shape:
    """Parallel ellipses about `centres`, with (rings, 2) radii: the first along `across`.

    Vertices are listed ring by ring.
    """
    axis = unit(centres[-1] - centres[0])
    if across is None or length(np.cross(axis, across)) < 1e-3:
        across = np.eye(3)[np.abs(axis).argmin()]
    second = unit(np.cross(axis, across))
    first = np.cross(second, axis)
    angles = np.arange(sides) * 2 * np.pi / sides
    radii = np.maximum(radii, 1e-4)
    grid = (
        centres[:, None]
        + (radii[:, :1] * np.cos(angles))[..., None] * first
        + (radii[:, 1:] * np.sin(angles))[..., None] * second
    )
    around = np.roll(grid, -1, axis=1) - np.roll(grid, 1, axis=1)
    normals = unit(np.cross(around, np.gradient(grid, axis=0)))
    here = np.arange(len(centres) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    corners = [here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]]
    return Shape(grid.reshape(-1, 3), normals.reshape(-1, 3), np.stack(corners, -1).reshape(-1, 3))


def capsule(start: Floats, end: Floats, radii: Sequence[float], sides: int = 14) -> Shape:
    """A round-ended rod whose two or more `radii` are evenly spaced from `start` to `end`."""
    axis = unit(end - start) if length(end - start) > 1e-6 else np.array([0.0, 1.0, 0.0])
    cap = np.linspace(0, np.pi / 2, 5)[:-1]
    centres = [
        start - np.outer(np.cos(cap) * radii[0], axis),
        np.linspace(start, end, len(radii)),
        end + np.outer(np.cos(cap[::-1]) * radii[-1], axis),
    ]
    profile = np.concatenate([np.sin(cap) * radii[0], radii, np.sin(cap[::-1]) * radii[-1]])
    return loft(np.concatenate(centres), np.stack([profile, profile], axis=1), sides)


def joined(shapes: Sequence[Shape]) -> Shape:
    starts = np.cumsum([0, *(len(shape.positions) for shape in shapes)])
    return Shape(
        np.concatenate([shape.positions for shape in shapes]),
        np.concatenate([shape.normals for shape in shapes]),
        np.concatenate([s.triangles + start for s, start in zip(shapes, starts, strict=False)]),
    )


def is_solid(positions: Floats, triangles: Ints) -> bool:
    """Whether the triangles close up and face outwards, so that no back of one can be seen."""
    corners = positions[triangles]
    welded = np.unique(positions, axis=0, return_inverse=True)[1].ravel()[triangles]
    starts, ends = welded.ravel(), np.roll(welded, -1, axis=1).ravel()
    edges, reverses = starts * len(positions) + ends, ends * len(positions) + starts
    return bool(np.isin(edges, reverses).all() and np.linalg.det(corners).sum() > 0)
