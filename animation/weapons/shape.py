"""Telling from its triangles alone what a prop is, which way it points and where it is held."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.errors import AnimationError
from feintlab.animation.kinematics import frame_at
from feintlab.animation.mesh import Mesh
from feintlab.animation.props import PropKind

_POINTS = 6000
_SLICES = 30
_LONG, _FLAT = 1.35, 0.5  # the longest side over the next, and the shortest over that
_BLADE = 1.8  # width over thickness
_POINTED = 0.5  # share of its usual width that is left near a point
_HALF_FIST = 0.06  # of a sword's length
_ON_A_HAFT, _ON_A_POLE = 0.15, 0.28  # of the length, from the butt
_POLE = 12  # length over greatest width
_ORIGIN_AS_GRIP = (0.03, 0.42)  # of the length, from the butt


def scattered(meshes: Sequence[Mesh]) -> Floats:
    """Points spread evenly over the meshes as they lie, however finely each part is modelled."""
    import trimesh  # Slow to import, and most fighters are unarmed.

    corners = np.concatenate([mesh.positions[mesh.triangles] for mesh in meshes])
    whole = trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners), process=False)
    if not whole.area > 0:
        raise AnimationError("its triangles have no area")
    return np.array(trimesh.sample.sample_surface(whole, _POINTS, seed=0)[0])


def principal_axes(points: Floats) -> Floats:
    """Rows, from the longest to the shortest."""
    return np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2]


def kind_of(points: Floats) -> PropKind | None:
    """A weapon is long, and a shield broad and flat. A mug or a glove is neither."""
    along, across, through = (points @ principal_axes(points).T).T
    long, broad, thick = map(np.ptp, (along, across, through))
    # Unlike a broad axe, a shield is wide for most of its length.
    usual = np.median([np.ptp(across[rows]) for rows in _slices(along) if len(rows)])
    if usual > 0.35 * long and thick < _FLAT * broad:
        return "shield"
    return "weapon" if long > _LONG * broad and usual < 0.35 * long else None


def weapon_frame(points: Floats) -> Floats:
    """4x4, with the origin at the grip, +Y towards the tip and +X towards the edge.

    The widest place is a guard if a blade runs from it, and else the head on a haft. The file's
    own origin is the grip, if it lies on the handle.
    """
    centre, axis = shaft(points)
    along = (points - centre) @ axis
    sections = [points[rows] - np.outer(along[rows], axis) for rows in _slices(along)]
    widths, thicknesses = np.array([_sides(section) for section in sections]).T
    widest = int(widths.argmax())
    if widest > _SLICES / 2:
        axis, along, widest = -axis, -along, _SLICES - 1 - widest
        widths, thicknesses = widths[::-1], thicknesses[::-1]
    rest = slice((widest + _SLICES) // 2 - 3, (widest + _SLICES) // 2 + 4)
    is_flat = np.median(widths[rest]) > _BLADE * np.median(thicknesses[rest])
    whole = np.ptp(along)
    if is_flat or widths[-1] < _POINTED * np.median(widths[rest]):
        has_guard = widths[widest] > 1.3 * np.median(widths[rest]) and widest < 0.4 * _SLICES
        share = max(widest / _SLICES - _HALF_FIST, widest / _SLICES / 2) if has_guard else 0.12
        if widths[-1] > 2 * widths[0] and not has_guard:  # It is the other end that is pointed.
            axis, along = -axis, -along
    else:
        axis, along = -axis, -along
        share = _ON_A_POLE if whole > _POLE * widths.max() else _ON_A_HAFT
    own = (-centre @ axis - along.min()) / whole
    on_shaft = length(np.cross(centre, axis)) < 0.03 * whole
    if on_shaft and _ORIGIN_AS_GRIP[0] < own < _ORIGIN_AS_GRIP[1]:
        share = own
    aside = points - centre - np.outer(along, axis)
    held = np.abs(along - along.min() - share * whole) < _HALF_FIST * whole / 2
    grip = centre + (along.min() + share * whole) * axis
    if held.any():  # The hilt of a curved sword is off the line of its blade.
        grip = grip + aside[held].mean(axis=0)
    edge = principal_axes(aside)[0]
    edge *= np.sign((aside @ edge).max() + (aside @ edge).min()) or 1
    return frame_at(grip, edge, axis)


def shield_frame(points: Floats) -> Floats:
    """4x4, with the origin behind the middle, +Y the way that it bulges and +X its shorter way."""
    _, across, normal = principal_axes(points)
    centre = points.mean(axis=0)
    out = (points - centre) @ normal
    radii = length(points - centre - np.outer(out, normal))
    if np.median(out[radii < np.median(radii)]) < np.median(out[radii >= np.quantile(radii, 0.8)]):
        normal, out = -normal, -out
    return frame_at(
        centre + np.quantile(out[radii < np.median(radii)], 0.2) * normal, across, normal
    )


def shaft(points: Floats) -> tuple[Floats, Floats]:
    """A point and the direction of the line through the narrow parts, whatever the head's shape."""
    centre, axis = points.mean(axis=0), principal_axes(points)[0]
    for _ in range(3):
        sections = [points[rows] for rows in _slices(points @ axis) if len(rows) > 2]
        middles = np.array([section.mean(axis=0) for section in sections])
        widths = [length(np.cross(s - s.mean(axis=0), axis)).max() for s in sections]
        narrow = middles[widths <= np.quantile(widths, 0.6)]
        if len(narrow) > 2:
            centre, axis = narrow.mean(axis=0), principal_axes(narrow)[0]
    return centre, axis


def _slices(along: Floats) -> list[np.ndarray]:
    places = ((along - along.min()) / np.ptp(along) * _SLICES).astype(int).clip(max=_SLICES - 1)
    return [np.flatnonzero(places == place) for place in range(_SLICES)]


def _sides(section: Floats) -> Floats:
    """The width and the thickness of a flat cut."""
    if len(section) < 3:
        return np.zeros(2)
    return np.ptp(section @ principal_axes(section)[:2].T, axis=0)
