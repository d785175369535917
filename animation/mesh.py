"""Triangles that follow a skeleton."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import Floats, Ints, unit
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


def main_bones(mesh: Mesh) -> Ints:
    """(vertices,): the node that moves each vertex most."""
    heaviest = mesh.weights.argmax(axis=1)[:, None]
    return mesh.bones[np.take_along_axis(mesh.influences, heaviest, axis=1)[:, 0]]


def rigid(mesh: Mesh, node: int, transform: Floats | None = None) -> Mesh:
    """The triangles fixed to `node`, in whose space they lie once moved by a 4x4 `transform`."""
    count = len(mesh.positions)
    if transform is not None:
        mesh = replace(
            mesh,
            positions=transform_points(transform, mesh.positions),
            normals=unit(mesh.normals @ np.linalg.pinv(transform[:3, :3])),
            triangles=mesh.triangles[:, :: -1 if np.linalg.det(transform) < 0 else 1],
        )
    return replace(
        mesh,
        influences=np.zeros((count, 4), int),
        weights=np.tile([1.0, 0, 0, 0], (count, 1)),
        bones=np.array([node]),
        inverse_binds=np.eye(4)[None],
        skinned=False,
    )


def part_of(mesh: Mesh, triangles: Ints) -> Mesh:
    """Only these of its triangles, and only the vertices that they use."""
    used, corners = np.unique(mesh.triangles[triangles], return_inverse=True)
    return replace(
        mesh,
        positions=mesh.positions[used],
        normals=mesh.normals[used],
        uvs=None if mesh.uvs is None else mesh.uvs[used],
        triangles=corners.reshape(-1, 3),
        influences=mesh.influences[used],
        weights=mesh.weights[used],
    )
