"""Fitting solids to a character and its props, for weapons to keep out of."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import Body
from feintlab.animation.bulk import DIRECTIONS, Bulk
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import EXTREMITIES
from feintlab.animation.mesh import Mesh, main_bones, posed_vertices
from feintlab.animation.props import Prop
from feintlab.animation.weapons.shape import scattered

Piece = tuple[str, int, Floats]

_LIMB_PARTS = tuple(role for limb in EXTREMITIES for role in limb.roles[:2])
# Of a rig without a mesh, in body heights.
_RADII = {"head": 0.065, "torso": 0.085, "thigh": 0.05, "shin": 0.036, "arm": 0.028}
_SKULL = 0.05  # from the head's joint to its middle
_WEAPON_SLICES = 3
_OUTLINE_POINTS = 48
_IN_THE_FIST_M = 0.08


def bulk_of(body: Body, meshes: Sequence[Mesh]) -> Bulk:
    """The `head`, the `torso`, and the upper and lower half of each limb, named by their roles.

    `meshes` hold no prop. Without any, the body has a person's build.
    """
    world = _rest(body)
    pieces = list(_of_meshes(body, meshes, world)) if meshes else []
    return Bulk.around(pieces or list(_of_bones(body, world)), world)


@lru_cache(maxsize=16)
def prop_bulk(body: Body, prop: Prop) -> Bulk:
    """A weapon is cut into lengths, since an axe is mostly air."""
    world = _rest(body)
    points = prop.at(world, scattered(prop.parts))
    outwards = np.argsort(length(points - prop.at(world, prop.butt)))
    slices = np.array_split(points[outwards], _WEAPON_SLICES if prop.kind == "weapon" else 1)
    return Bulk.around([(prop.kind, prop.node, each) for each in slices], world)


@lru_cache(maxsize=16)
def outline(body: Body, weapon: Prop) -> Floats:
    """Points spread as widely as can be over what is outside the fist, in its node's space."""
    points = np.concatenate([weapon.tip[None], scattered(weapon.parts)[:1500]])
    placed = weapon.at(_rest(body), points)
    apart = length(placed - weapon.at(_rest(body), weapon.grip))
    apart[apart < _IN_THE_FIST_M] = 0
    chosen = []
    for _ in range(_OUTLINE_POINTS):
        chosen.append(int(apart.argmax()))
        apart = np.minimum(apart, length(placed - placed[chosen[-1]]))
    return points[chosen]


def _rest(body: Body) -> Floats:
    return body.to_stage @ world_matrices(body.skeleton, body.skeleton.rest)


def _spine(body: Body) -> list[int]:
    """From the hips to the neck."""
    line = body.skeleton.lineage(body.roles["head"])[:-1]
    return line[line.index(body.roles["hips"]) :] if body.roles["hips"] in line else line[-1:]


def _of_meshes(body: Body, meshes: Sequence[Mesh], world: Floats) -> Iterator[Piece]:
    """A vertex belongs to the nearest part at or above its main bone. Hands and feet have none."""
    parts = dict.fromkeys([*_spine(body), body.roles["hips"], body.roles["chest"]], "torso")
    parts |= {body.roles[role]: role for role in ("head", *_LIMB_PARTS)}
    stops = {*parts, *map(body.node, EXTREMITIES)}
    bearers = np.arange(len(body.skeleton))
    for node, parent in enumerate(body.skeleton.parents):
        if node not in stops and parent >= 0:
            bearers[node] = bearers[parent]
    vertices = np.concatenate([posed_vertices(mesh, world) for mesh in meshes])
    borne_by = bearers[np.concatenate([main_bones(mesh) for mesh in meshes])]
    for node, part in parts.items():
        if len(points := vertices[borne_by == node]) > 3:
            yield part, node, points


def _of_bones(body: Body, world: Floats) -> Iterator[Piece]:
    at, roles = world[:, :3, 3], body.roles

    def rod(size: str, *ends: Floats) -> Floats:
        return np.concatenate([end + _RADII[size] * body.stature_m * DIRECTIONS for end in ends])

    pelvis, shoulders, head = body.midway(at, "thigh"), body.midway(at, "upper_arm"), roles["head"]
    waist = (pelvis + shoulders) / 2
    yield "head", head, rod("head", at[head] + (0, _SKULL * body.stature_m, 0))
    yield "torso", roles["hips"], rod("torso", pelvis, waist)
    yield "torso", roles["chest"], rod("torso", waist, 0.3 * waist + 0.7 * shoulders)
    for limb in EXTREMITIES:
        chain, sizes = body.chain(limb), ("arm", "arm") if limb.is_arm else ("thigh", "shin")
        for role, size, node, end in zip(limb.roles, sizes, chain, chain[1:], strict=False):
            yield role, node, rod(size, at[node], at[end])
