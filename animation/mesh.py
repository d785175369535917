"""Triangles that follow a skeleton."""

from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.kinematics import transform_points


@dataclass(frozen=True)
class Material:
    """`colour` is linear RGBA and multiplies `texture`, the bytes of a PNG or JPEG file."""

    name: str = "default"
    colour: tuple[float, float, float, float] = (0.6, 0.6, 0.6, 1.0)
    texture: bytes | None = None
    roughness: float = 0.7


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles of one material.

    A vertex lies at the weighted sum of `world[bones[b]] @ inverse_binds[b] @ position` over its
    four `influences` b. Weights sum to 1. A rigid mesh, such as a sword, has its node as its one
    bone and `skinned` false. `uvs` have their origin at the top left, as in glTF.
    """

    name: str
    positions: Floats  # (vertices, 3)
    normals: Floats  # (vertices, 3)
    uvs: Floats | None  # (vertices, 2)
    triangles: Ints  # (triangles, 3), anticlockwise
    influences: Ints  # (vertices, 4), indices into `bones`
    weights: Floats  # (vertices, 4)
    bones: Ints  # (bones,), nodes of the skeleton
    inverse_binds: Floats  # (bones, 4, 4)
    material: Material
    skinned: bool = True


def posed_vertices(mesh: Mesh, world: Floats) -> Floats:
    """(vertices, 3) for one frame's (nodes, 4, 4) world matrices."""
    palette = world[mesh.bones] @ mesh.inverse_binds
    blended = np.einsum("vk,vkij->vij", mesh.weights, palette[mesh.influences])
    return transform_points(blended, mesh.positions)
