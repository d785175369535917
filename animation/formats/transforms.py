"""Euler angles and matrices as files give them."""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.pose import Pose, from_matrices
from feintlab.animation.skeleton import Skeleton

_GIMBAL_LOCK = 1e-6  # the cosine of the middle angle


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


def to_euler(rotations: Floats, axes: str, near: Floats) -> Floats:
    """The inverse of `from_euler` for a (frames, nodes, 4) run and three different axes.

    Of the angles that give a rotation, each frame takes those nearest to the frame before, and the
    first those nearest to `near`. So curves neither wrap at 180 degrees nor flip at a pole.
    """
    i, j, k = ("XYZ".index(axis) for axis in axes)
    sign = 1 if (j - i) % 3 == 1 else -1
    m = np.moveaxis(quaternion.to_matrix(unit(rotations)), (-2, -1), (0, 1))
    cosine = np.hypot(m[i, i], m[j, i])
    locked = cosine < _GIMBAL_LOCK
    first = np.where(
        locked, np.arctan2(-sign * m[j, k], m[j, j]), np.arctan2(sign * m[k, j], m[k, k])
    )
    last = np.where(locked, 0, np.arctan2(sign * m[j, i], m[i, i]))
    run = np.degrees(np.stack([first, np.arctan2(-sign * m[k, i], cosine), last], axis=-1))
    for angles, at_pole in zip(run, locked, strict=True):
        # At a pole the outer axes coincide, so the last angle stays and the first does the work.
        angles[at_pole, 2] = near[at_pole, 2]
        angles[at_pole, 0] += sign * np.sign(angles[at_pole, 1]) * near[at_pole, 2]
        steps = (np.stack([angles, angles * (1, -1, 1) + 180]) - near + 180) % 360 - 180
        sizes = length(steps)
        angles[:] = near = near + np.where((sizes[0] <= sizes[1])[:, None], steps[0], steps[1])
    return run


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
