"""Unit quaternions as (..., 4) arrays in glTF's order, x y z w. Leading axes broadcast."""

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.kernels import cross_product, quaternion_product

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation b, then a."""
    return quaternion_product(a, b)


def inverse(q: Floats) -> Floats:
    return q * np.array([-1.0, -1.0, -1.0, 1.0])


def rotate(q: Floats, vectors: Floats) -> Floats:
    twice = 2 * cross_product(q[..., :3], vectors)
    return vectors + q[..., 3:] * twice + cross_product(q[..., :3], twice)


def from_rotation_vector(vectors: Floats) -> Floats:
    """From axis times angle in radians."""
    half = length(vectors)[..., None] / 2
    return np.concatenate([vectors * 0.5 * np.sinc(half / np.pi), np.cos(half)], axis=-1)


def to_rotation_vector(q: Floats) -> Floats:
    """Axis times angle, the short way round: q and -q give the same."""
    q = np.where(q[..., 3:] < 0, -q, q)
    half = np.arctan2(length(q[..., :3]), q[..., 3])[..., None]
    return q[..., :3] * 2 / np.sinc(half / np.pi)


def between(a: Floats, b: Floats) -> Floats:
    """The shortest rotation that turns direction a into direction b."""
    a, b = np.broadcast_arrays(unit(a), unit(b))
    q = np.concatenate([cross_product(a, b), 1 + dot(a, b)[..., None]], axis=-1)
    opposed = q[..., 3] < 1e-12
    if opposed.any():
        least = np.eye(3)[np.abs(a).argmin(axis=-1)]
        half_turn = np.concatenate([cross_product(a, least), np.zeros_like(q[..., 3:])], axis=-1)
        q = np.where(opposed[..., None], half_turn, q)
    return unit(q)


def slerp(a: Floats, b: Floats, weight: Floats | float) -> Floats:
    """From a (weight 0) to b (weight 1), the short way. `weight` has no quaternion axis."""
    cosine = dot(a, b)
    angle = np.arccos(np.minimum(np.abs(cosine), 1.0)) / np.pi
    of_a = (1 - weight) * np.sinc((1 - weight) * angle)
    of_b = weight * np.sinc(weight * angle) * np.where(cosine < 0, -1.0, 1.0)
    return unit(a * of_a[..., None] + b * of_b[..., None])


def continuous(keys: Floats) -> Floats:
    """The same rotations, signed so that neighbours along axis 0 never have a negative dot."""
    flips = np.concatenate([keys[:1, ..., 3] < 0, dot(keys[1:], keys[:-1]) < 0])
    return np.where((np.cumsum(flips, axis=0) % 2 == 1)[..., None], -keys, keys)


def to_matrix(q: Floats) -> Floats:
    """(..., 3, 3) matrices that multiply column vectors."""
    x, y, z, w = q[..., 0], q[..., 1], q[..., 2], q[..., 3]
    out = np.empty((*q.shape[:-1], 3, 3))
    out[..., 0, 0] = 1 - 2 * (y * y + z * z)
    out[..., 0, 1] = 2 * (x * y - z * w)
    out[..., 0, 2] = 2 * (x * z + y * w)
    out[..., 1, 0] = 2 * (x * y + z * w)
    out[..., 1, 1] = 1 - 2 * (x * x + z * z)
    out[..., 1, 2] = 2 * (y * z - x * w)
    out[..., 2, 0] = 2 * (x * z - y * w)
    out[..., 2, 1] = 2 * (y * z + x * w)
    out[..., 2, 2] = 1 - 2 * (x * x + y * y)
    return out


def from_matrix(m: Floats) -> Floats:
    """From (..., 3, 3) rotation matrices."""
    trace = m[..., 0, 0] + m[..., 1, 1] + m[..., 2, 2]
    # Row i of `outer` is the quaternion times four times its component i.
    outer = np.empty((*m.shape[:-2], 4, 4))
    outer[..., :3, :3] = m + np.swapaxes(m, -1, -2) + (1 - trace)[..., None, None] * np.eye(3)
    spin = m[..., [2, 0, 1], [1, 2, 0]] - m[..., [1, 2, 0], [2, 0, 1]]
    outer[..., 3, :3] = outer[..., :3, 3] = spin
    outer[..., 3, 3] = 1 + trace
    best = np.diagonal(outer, axis1=-2, axis2=-1).argmax(axis=-1)
    return unit(np.take_along_axis(outer, best[..., None, None], axis=-2)[..., 0, :])
