"""What clips are inspected on: any skeleton, with whatever meshes it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.body import STAGE_HEIGHT_M, Body
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import Mesh, posed_vertices
from feintlab.animation.props import Prop
from feintlab.animation.skeleton import Skeleton
from feintlab.viewer.scene.costume import Costume, dressed

FRAMED_VERTICES = 600


@dataclass(frozen=True, eq=False)
class Subject:
    """Something that clips move. `to_stage` takes its file's world to metres above the floor.

    `weapons` are keyed by the node of the wrist that wields them.
    """

    skeleton: Skeleton
    costume: Costume
    to_stage: Floats
    weapons: Mapping[int, Prop] = field(default_factory=dict)

    def world(self, clip: Clip, times_s: Floats | float) -> Floats:
        return self.to_stage @ world_matrices(self.skeleton, clip.at(times_s))

    def outline(self, world: Floats) -> Floats:
        return _outline(self.costume.meshes, world)

    def striking_point(self, world: Floats, node: int) -> Floats:
        """(..., 3): where a joint is, or the tip of the weapon that it wields."""
        weapon = self.weapons.get(node)
        return weapon.at(world, weapon.tip) if weapon else world[..., node, :3, 3]


def subject_of(body: Body, meshes: Sequence[Mesh]) -> Subject:
    weapons = {body.node(prop.hand): prop for prop in body.props if prop.kind == "weapon"}
    return Subject(body.skeleton, dressed(body, meshes), body.to_stage, weapons)


def unknown_subject(skeleton: Skeleton, meshes: Sequence[Mesh]) -> Subject:
    """For what is no humanoid: as large as a person, and resting on the middle of the floor."""
    points = _outline(meshes, world_matrices(skeleton, skeleton.rest))
    low, high = points.min(axis=0), points.max(axis=0)
    scale = STAGE_HEIGHT_M / ((high - low).max() or 1.0)
    to_stage = np.diag([scale, scale, scale, 1.0])
    to_stage[:3, 3] = -scale * np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
    return Subject(skeleton, Costume(tuple(meshes)), to_stage)


def _outline(meshes: Sequence[Mesh], world: Floats) -> Floats:
    """Some of the posed vertices, or the nodes if there are no meshes."""
    if not meshes:
        return world[:, :3, 3]
    stride = sum(len(mesh.positions) for mesh in meshes) // FRAMED_VERTICES + 1
    return np.concatenate([posed_vertices(_thinned(mesh, stride), world) for mesh in meshes])


def _thinned(mesh: Mesh, stride: int) -> Mesh:
    return replace(
        mesh,
        positions=mesh.positions[::stride],
        influences=mesh.influences[::stride],
        weights=mesh.weights[::stride],
    )
