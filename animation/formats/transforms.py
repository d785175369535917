"""Euler angles and matrices as files give them."""

import numpy as np

from animation import quaternion
from animation.arrays import Floats, length, unit
from animation.kinematics import world_matrices
from animation.pose import Pose, from_matrices
from animation.skeleton import Skeleton


def from_euler(degrees: Floats, axes: str) -> Floats:
    """Quaternions for (..., len(axes)) turns about fixed axes such as "XYZ", in that order."""
    half = np.radians(degrees) / 2
    sines, cosines = np.sin(half), np.cos(half)
    parts = [np.zeros(half.shape[:-1]) + value for value in quaternion.IDENTITY]
    for column, axis in enumerate(axes):
        i = "XYZ".index(axis)
        j, k = (i + 1) % 3, (i + 2) % 3
        s, c = sines[..., column], cosines[..., column]
        parts[i], parts[3] = c * parts[i] + s * parts[3], c * parts[3] - s * parts[i]
        parts[j], parts[k] = c * parts[j] - s * parts[k], c * parts[k] + s * parts[j]
    return np.stack(parts, axis=-1)


def decomposed(matrices: Floats) -> Pose:
    """`from_matrices`, also right for a matrix that squashes one axis to nothing."""
    columns = np.swapaxes(matrices[..., :3, :3], -1, -2)
    flat = length(columns) == 0
    normals = unit(np.cross(np.roll(columns, -1, axis=-2), np.roll(columns, -2, axis=-2)))
    whole = matrices.copy()
    whole[..., :3, :3] = np.swapaxes(np.where(flat[..., None], normals, columns), -1, -2)
    pose = from_matrices(whole)
    pose.scale[flat] = 0
    return pose


def inverse_rest_matrices(skeleton: Skeleton) -> Floats:
    """(nodes, 4, 4), with the identity for a node that is scaled to nothing."""
    world = world_matrices(skeleton, skeleton.rest)
    world[~(np.abs(np.linalg.det(world)) > 1e-30)] = np.eye(4)
    return np.linalg.inv(world)
