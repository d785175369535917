"""A weapon or a shield on its own, and the plain ones that need no file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length, unit
from feintlab.animation.mesh import Material, Mesh
from feintlab.animation.props import PropKind

STEEL = Material("steel", (0.78, 0.81, 0.86, 1.0), roughness=0.25)
_BRASS = Material("brass", (0.62, 0.42, 0.12, 1.0), roughness=0.35)
_WOOD = Material("wood", (0.25, 0.12, 0.05, 1.0))
_LEATHER = Material("leather", (0.06, 0.035, 0.025, 1.0))
_PAINT = Material("team", (0.55, 0.03, 0.03, 1.0), roughness=0.5)

Pieces = Iterator[tuple[Any, Material]]  # each a trimesh.Trimesh


@dataclass(frozen=True, eq=False)
class PropModel:
    """In metres on a fighter 1.8 m tall, and held at the origin.

    A weapon points along +Y, with its edge towards +X. A shield faces +Y.
    """

    name: str
    kind: PropKind
    parts: tuple[Mesh, ...]

    @property
    def points(self) -> Floats:
        return np.concatenate([part.positions for part in self.parts])

    @property
    def length_m(self) -> float:
        return float(np.ptp(self.points, axis=0).max())


def faceted(name: str, positions: Floats, triangles: Ints, material: Material) -> Mesh:
    """A mesh with flat faces, on no skeleton yet."""
    corners = positions[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    corners, normals = corners[length(normals) > 0], normals[length(normals) > 0]
    count = 3 * len(corners)
    return Mesh(
        name,
        corners.reshape(-1, 3),
        unit(normals).repeat(3, axis=0),
        None,
        np.arange(count).reshape(-1, 3),
        np.zeros((count, 4), int),
        np.tile([1.0, 0, 0, 0], (count, 1)),
        np.zeros(1, int),
        np.eye(4)[None],
        material,
        skinned=False,
    )


@cache
def plain(name: str) -> PropModel:
    """One of WEAPONS or SHIELDS."""
    pieces = (WEAPONS | SHIELDS)[name]()
    parts = (faceted(name, np.array(m.vertices), np.array(m.faces), paint) for m, paint in pieces)
    return PropModel(name, "weapon" if name in WEAPONS else "shield", tuple(parts))


def _turned(profile: list[tuple[float, float]], sides: int = 10, flat: float = 1.0) -> Any:
    """A solid about +Y from (radius, height) pairs, squashed along Z to `flat` of its width."""
    import trimesh  # Slow to import, and most fighters are unarmed.

    solid = trimesh.creation.revolve(np.array(profile), sections=sides)
    solid.vertices = solid.vertices[:, [0, 2, 1]] * (1, 1, -flat)
    return solid


def _rod(radius: float, low: float, high: float) -> Any:
    return _turned([(0, low), (radius, low), (radius, high), (0, high)])


def _blade(half_width: float, low: float, high: float) -> Any:
    shoulder = high - 3.5 * half_width
    return _turned([(0, low), (half_width, low), (0.8 * half_width, shoulder), (0, high)], 4, 0.38)


def _hull(outline: list[tuple[float, float, float]]) -> Any:
    """The solid round (x, y, half thickness) corners."""
    import trimesh

    corners = np.array(outline)
    return trimesh.convex.convex_hull(np.concatenate([corners, corners * (1, 1, -1)]))


def _sword(hilt: float = 0.07, blade: float = 0.85, half_width: float = 0.034) -> Pieces:
    cross = 3.2 * half_width
    yield _blade(half_width, 0.08, blade), STEEL
    yield _hull([(x, y, 0.014) for x in (-cross, cross) for y in (0.062, 0.085)]), _BRASS
    yield _rod(0.016, -hilt, 0.062), _LEATHER
    yield _turned([(0, -hilt - 0.045), (0.028, -hilt - 0.02), (0, -hilt + 0.01)]), _BRASS


def _spear() -> Pieces:
    yield _rod(0.016, -0.55, 1.15), _WOOD
    yield _rod(0.02, 1.08, 1.16), _BRASS
    yield _turned([(0, 1.13), (0.042, 1.22), (0, 1.45)], 4, 0.25), STEEL


def _axe() -> Pieces:
    yield _rod(0.018, -0.12, 0.7), _WOOD
    socket = [(-0.035, y, 0.022) for y in (0.57, 0.66)]
    yield _hull([*socket, (0.17, 0.49, 0.002), (0.2, 0.61, 0.002), (0.17, 0.73, 0.002)]), STEEL


def _round_shield() -> Pieces:
    yield _turned([(0, 0), (0.27, -0.02), (0.27, -0.005)], 20), _WOOD
    yield _turned([(0.27, -0.005), (0.17, 0.022), (0, 0.035)], 20), _PAINT
    rim = [(0.265, -0.025), (0.29, -0.025), (0.29, 0.003), (0.265, 0.003), (0.265, -0.025)]
    yield _turned(rim, 20), STEEL
    yield _turned([(0, 0.02), (0.07, 0.028), (0.05, 0.06), (0, 0.075)]), STEEL


WEAPONS: dict[str, Callable[[], Pieces]] = {
    "sword": _sword,
    "greatsword": lambda: _sword(0.24, 1.2, 0.044),
    "spear": _spear,
    "axe": _axe,
}
SHIELDS: dict[str, Callable[[], Pieces]] = {"round": _round_shield}
TWO_HANDED = ("greatsword", "spear")
