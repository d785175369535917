"""Mesh arithmetic that the formats share."""

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length, unit


def unit_normals(normals: Floats | None, positions: Floats, triangles: Ints) -> Floats:
    """The given normals at length 1, with smooth ones wherever they are absent or unusable."""
    normals = np.zeros_like(positions) if normals is None else normals
    sizes = length(normals)
    usable = np.isfinite(sizes) & (sizes > 1e-12)
    if usable.all():
        return unit(normals)
    a, b, c = positions[triangles.T]
    smooth = np.zeros_like(positions)
    np.add.at(smooth, triangles, np.cross(b - a, c - a)[:, None])
    smooth[length(smooth) < 1e-25] = (0, 1, 0)
    return unit(np.where(usable[:, None], normals, smooth))


def transformed(
    matrix: Floats, positions: Floats, normals: Floats, triangles: Ints
) -> tuple[Floats, Floats, Ints]:
    """A surface carried by a 4x4 matrix, still facing outwards after a reflection."""
    linear = matrix[:3, :3]
    positions = positions @ linear.T + matrix[:3, 3]
    triangles = triangles[:, ::-1] if np.linalg.det(linear) < 0 else triangles
    normals = unit_normals(normals @ np.linalg.pinv(linear), positions, triangles)
    return positions, normals, triangles


def strongest_four(count: int, vertices: Ints, bones: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """(count, 4) influences and weights from a list of (vertex, bone, weight).

    No bone is repeated and weights sum to 1. A vertex with no weight follows bone 0.
    """
    real = np.isfinite(weights) & (weights > 0)
    width = int(bones.max(initial=0)) + 1
    pairs, pair = np.unique(
        vertices[real].astype(np.int64) * width + bones[real], return_inverse=True
    )
    totals = np.bincount(pair, weights[real], len(pairs))
    owner = pairs // width
    # By vertex, then by falling share. One key that is nearly in order sorts far faster than two.
    order = np.argsort(owner - totals / np.bincount(owner, totals)[owner] / 2, kind="stable")
    vertex, bone = np.divmod(pairs[order], width)
    rank = np.arange(len(vertex)) - np.searchsorted(vertex, vertex)
    kept = rank < 4
    influences, shares = np.zeros((count, 4), int), np.zeros((count, 4))
    influences[vertex[kept], rank[kept]] = bone[kept]
    shares[vertex[kept], rank[kept]] = totals[order][kept]
    shares[shares[:, 0] == 0, 0] = 1
    return influences, shares / shares.sum(axis=1, keepdims=True)


def tidy_weights(bones: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """`strongest_four` of (vertices, any number) tables."""
    vertices = np.repeat(np.arange(len(bones)), bones.shape[1])
    return strongest_four(len(bones), vertices, bones.ravel(), weights.ravel())


def rigid_weights(count: int) -> tuple[Ints, Floats]:
    return np.zeros((count, 4), int), np.tile([1.0, 0, 0, 0], (count, 1))
