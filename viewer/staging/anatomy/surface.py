"""A fighter's skin as points that ride on its bones, sorted into body parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length
from feintlab.animation.body import Body
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.mesh import Mesh, main_bones, posed_vertices
from feintlab.animation.props import Prop

_POINTS = 10_000  # about 1.5 cm apart on a person
_PROP_POINTS = 1500
_PART_OF_ROLE = {"hips": "torso", "chest": "torso", "clavicle": "torso", "toe": "foot"}


@dataclass(frozen=True, eq=False)
class Patch:
    """Points, each fixed in the frame of its node."""

    nodes: Ints
    points: Floats

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, which: Ints | slice) -> "Patch":
        return Patch(self.nodes[which], self.points[which])

    def at(self, world: Floats) -> Floats:
        """(..., points, 3) for (..., nodes, 4, 4) matrices."""
        return transform_points(world[..., self.nodes, :3, :], self.points)

    @classmethod
    def bound(cls, nodes: Ints, positions: Floats, world: Floats) -> "Patch":
        """The patch that lies at `positions` when the nodes are at `world`."""
        return cls(nodes, transform_points(np.linalg.pinv(world)[nodes], positions))


class Surface:
    """Parts are `head`, `neck`, `torso`, and a side's `upper_arm`, `forearm`, `hand`, `thigh`,
    `shin` and `foot`, such as `left_hand`. What a hand holds is not part of it."""

    def __init__(self, body: Body, meshes: Sequence[Mesh]) -> None:
        rest = body.to_stage @ world_matrices(body.skeleton, body.skeleton.rest)
        vertices = [posed_vertices(mesh, rest) for mesh in meshes]
        owners = [main_bones(mesh) for mesh in meshes]
        joints = np.array(list(body.roles.values()))  # so that no part is empty

        def with_joints(nodes: Ints, positions: Floats) -> Patch:
            positions = np.concatenate([positions, rest[joints, :3, 3]])
            return Patch.bound(np.concatenate([nodes, joints]), positions, rest)

        self._scattered = with_joints(*_scatter(meshes, vertices, owners))
        self._vertices = with_joints(np.concatenate(owners), np.concatenate(vertices))
        self._parts = np.array(_part_names(body))
        self._patches: dict[tuple[str, ...], Patch] = {}

    def patch(self, *parts: str) -> Patch:
        """The named parts, or with none the whole body, evenly covered and in no order."""
        if parts not in self._patches:
            self._patches[parts] = self._of(self._scattered, parts)
        return self._patches[parts]

    def vertices(self, part: str) -> Patch:
        return self._of(self._vertices, (part,))

    def _of(self, patch: Patch, parts: tuple[str, ...]) -> Patch:
        chosen = np.isin(self._parts, parts) if parts else self._parts != ""
        return patch[np.flatnonzero(chosen[patch.nodes])]


def prop_patch(prop: Prop) -> Patch:
    """A prop, evenly covered and in no order."""
    vertices = [part.positions for part in prop.parts]
    nodes, points = _scatter(prop.parts, vertices, [main_bones(mesh) for mesh in prop.meshes])
    return Patch(nodes, points)[:_PROP_POINTS]


def _part_names(body: Body) -> list[str]:
    """Each node's part: that of the nearest role at or above it."""
    roles = {node: role for role, node in body.roles.items()}
    names: list[str] = []
    for node, parent in enumerate(body.skeleton.parents):
        if node not in roles:
            names.append(names[parent] if parent >= 0 else "")
            continue
        kind = roles[node].removeprefix("left_").removeprefix("right_")
        part = _PART_OF_ROLE.get(kind, kind)
        names.append(part if part == "torso" else roles[node].replace(kind, part))
    return names


def _scatter(
    meshes: Sequence[Mesh], vertices: Sequence[Floats], owners: Sequence[Ints]
) -> tuple[Ints, Floats]:
    """Points spread evenly over the triangles, each with the owner of its nearest corner."""
    corners = np.concatenate([v[mesh.triangles] for mesh, v in zip(meshes, vertices, strict=True)])
    nodes = np.concatenate([o[mesh.triangles] for mesh, o in zip(meshes, owners, strict=True)])
    areas = length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    random = np.random.default_rng(0)
    chosen = random.choice(len(areas), _POINTS, p=areas / areas.sum())
    shares = random.dirichlet(np.ones(3), _POINTS)
    return nodes[chosen, shares.argmax(axis=1)], np.einsum("pk,pkc->pc", shares, corners[chosen])
