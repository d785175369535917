"""Forward kinematics. Results are in the file's world space and keep the pose's leading axes."""

from collections.abc import Mapping

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, unit
from feintlab.animation.kernels import chain_transforms
from feintlab.animation.pose import Pose, from_matrices
from feintlab.animation.skeleton import Skeleton


def world_matrices(skeleton: Skeleton, pose: Pose) -> Floats:
    """(..., nodes, 4, 4)."""
    world = np.empty((*pose.translation.shape[:-1], 4, 4))
    _place(skeleton, pose, world.reshape(-1, len(skeleton), 4, 4))
    return world


def world_positions(skeleton: Skeleton, pose: Pose) -> Floats:
    """(..., nodes, 3)."""
    return _place(skeleton, pose, np.empty((1, len(skeleton), 4, 4)))


def _place(skeleton: Skeleton, pose: Pose, world: Floats) -> Floats:
    parts = (
        np.ascontiguousarray(part, float).reshape(-1, len(skeleton), part.shape[-1])
        for part in (pose.translation, pose.rotation, pose.scale)
    )
    translation, rotation, scale = parts
    if not len(translation) == len(rotation) == len(scale):
        raise ValueError("the parts of a pose differ in length")
    at = np.empty_like(translation)
    chain_transforms(
        np.ascontiguousarray(skeleton.parents, np.int64), translation, rotation, scale, world, at
    )
    return at.reshape(pose.translation.shape)


def world_rotations(skeleton: Skeleton, pose: Pose) -> Floats:
    """(..., nodes, 4): the product of the local rotations, which ignores scale."""
    world = pose.rotation.copy()
    for nodes in skeleton.generations[1:]:
        above = world[..., skeleton.parents[nodes], :]
        world[..., nodes, :] = quaternion.multiply(above, world[..., nodes, :])
    return world


def local_rotations(skeleton: Skeleton, world: Floats) -> Floats:
    """The inverse of `world_rotations`."""
    above = np.where(
        (skeleton.parents < 0)[:, None], quaternion.IDENTITY, world[..., skeleton.parents, :]
    )
    return quaternion.multiply(quaternion.inverse(above), world)


def parent_matrices(skeleton: Skeleton, world: Floats, node: int) -> Floats:
    """(..., 4, 4): the space in which `node` is placed, given `world_matrices`."""
    parent = skeleton.parents[node]
    if parent < 0:
        return np.broadcast_to(np.eye(4), world[..., node, :, :].shape)
    return world[..., parent, :, :]


def transform_points(matrices: Floats, points: Floats) -> Floats:
    """(..., 4, 4) matrices applied to (..., 3) points."""
    if matrices.ndim == 2:
        return points @ matrices[:3, :3].T + matrices[:3, 3]
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def frame_at(origin: Floats, x: Floats, y: Floats) -> Floats:
    """The rigid 4x4 whose +Y is the unit vector `y`, and whose +X is as near to `x` as can be."""
    frame, x = np.eye(4), unit(x - (x @ y) * y)
    frame[:3] = np.column_stack([x, y, np.cross(x, y), origin])
    return frame


def moved(skeleton: Skeleton, pose: Pose, node: int, transform: Floats) -> Pose:
    """The pose with `node` and all below it carried by a rigid (..., 4, 4) world transform."""
    world = world_matrices(skeleton, pose)
    above = parent_matrices(skeleton, world, node)
    local = from_matrices(np.linalg.inv(above) @ transform @ world[..., node, :, :])
    out = pose.copy()
    out.translation[..., node, :] = local.translation
    out.rotation[..., node, :] = local.rotation
    return out


def turned(pose: Pose, world: Floats, turns: Mapping[int, Floats]) -> Pose:
    """The pose with each node of `turns`, and all below it, turned about that node.

    Turns are quaternions in world space, and `world` holds the pose's `world_rotations`.
    """
    out = pose.copy()
    for node, turn in turns.items():
        own = world[..., node, :]
        local = quaternion.multiply(quaternion.inverse(own), quaternion.multiply(turn, own))
        out.rotation[..., node, :] = quaternion.multiply(pose.rotation[..., node, :], local)
    return out
