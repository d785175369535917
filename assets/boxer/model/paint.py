"""Patches of colour with clean edges: the mesh is cut along each patch's border."""

from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.assets.boxer.model.shapes import Shape, behind

ON_BORDER_M = 1e-4


@dataclass(frozen=True)
class PaintedSurface:
    points: Floats
    faces: Ints
    parts: Ints  # the part that each face came from
    materials: np.ndarray  # each face's material, by name


@dataclass(frozen=True)
class PaintPatch:
    """Turns material `over` into `material` wherever it is inside all of `borders`."""

    material: str
    over: str
    borders: tuple[Shape, ...]


def front_outline(*corners: tuple[float, float]) -> tuple[Shape, ...]:
    """The borders of a convex (x, y) polygon, anticlockwise, drawn on the front of the body."""
    edges = zip(corners, (*corners[1:], corners[0]), strict=True)
    sides = (behind((x0, y0, 0), (y1 - y0, x0 - x1, 0)) for (x0, y0), (x1, y1) in edges)
    return (*sides, behind((0, 0, 0), (0, 0, -1)))


def painted(surface: PaintedSurface, patch: PaintPatch) -> PaintedSurface:
    for border in patch.borders:
        touched = surface.materials == patch.over
        for other in patch.borders:
            touched &= other(surface.points)[surface.faces].min(axis=1) < -ON_BORDER_M
        surface = _cut(surface, surface.faces[touched], border(surface.points))
    centres = surface.points[surface.faces].mean(axis=1)
    inside = np.all([border(centres) < 0 for border in patch.borders], axis=0)
    materials = np.where(
        inside & (surface.materials == patch.over), patch.material, surface.materials
    )
    return PaintedSurface(surface.points, surface.faces, surface.parts, materials)


def _cut(surface: PaintedSurface, faces: Ints, distance: Floats) -> PaintedSurface:
    """Split the edges of `faces` where `distance` is zero. Their neighbours are split to match."""
    edges = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    edges = np.unique(np.sort(edges), axis=0)
    ends = distance[edges]
    a, b = edges[(ends.min(axis=1) < -ON_BORDER_M) & (ends.max(axis=1) > ON_BORDER_M)].T
    share = (distance[a] / (distance[a] - distance[b]))[:, None]
    points = np.concatenate(
        [surface.points, surface.points[a] * (1 - share) + surface.points[b] * share]
    )
    middles = {
        frozenset(edge): len(surface.points) + n for n, edge in enumerate(zip(a, b, strict=True))
    }

    def split(i: int, j: int, k: int) -> list[tuple[int, int, int]]:
        for p, q, r in ((i, j, k), (j, k, i), (k, i, j)):
            if middle := middles.get(frozenset((p, q))):
                return split(p, middle, r) + split(middle, q, r)
        return [(i, j, k)]

    near = np.isin(surface.faces, a).any(axis=1)
    pieces = [(n, face) for n in np.flatnonzero(near) for face in split(*surface.faces[n])]
    source = np.array([*np.flatnonzero(~near), *(n for n, _ in pieces)])
    faces = np.array([*surface.faces[~near].tolist(), *(face for _, face in pieces)])
    return PaintedSurface(points, faces, surface.parts[source], surface.materials[source])
