import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from feintlab.animation import quaternion
from feintlab.animation.pose import Pose, from_matrices

A, B = Rotation.random(50, random_state=1), Rotation.random(50, random_state=2)
VECTORS = np.random.default_rng(3).normal(size=(50, 3))


def same(q, rotation):
    return np.allclose((Rotation.from_quat(q) * rotation.inv()).magnitude(), 0, atol=1e-7)


def test_agrees_with_scipy():
    a, b = A.as_quat(), B.as_quat()
    assert same(quaternion.multiply(a, b), A * B)
    assert same(quaternion.from_matrix(A.as_matrix()), A)
    assert same(quaternion.from_rotation_vector(A.as_rotvec()), A)
    assert np.allclose(quaternion.to_rotation_vector(-a), A.as_rotvec())
    assert np.allclose(quaternion.to_matrix(a), A.as_matrix())
    assert np.allclose(quaternion.rotate(a, VECTORS), A.apply(VECTORS))
    assert same(quaternion.slerp(a[0], -a[1], 0.3), Slerp([0, 1], A[:2])(0.3))


def test_between_handles_opposite_directions():
    for target in -VECTORS, VECTORS, np.roll(VECTORS, 1, axis=1):
        assert np.allclose(quaternion.rotate(quaternion.between(VECTORS, target), VECTORS), target)


def test_continuous_keys_never_flip():
    keys = quaternion.continuous(A.as_quat())
    assert same(keys, A)
    assert (np.sum(keys[1:] * keys[:-1], axis=1) >= 0).all()


def test_matrices_split_back_into_their_parts():
    pose = Pose(VECTORS, A.as_quat(), (np.abs(VECTORS) + 0.1) * [-1, 1, 1])
    assert np.allclose(from_matrices(pose.matrices()).matrices(), pose.matrices())
