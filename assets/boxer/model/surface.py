"""From a shape to a closed mesh: surface nets, then quadric edge collapses down to a budget."""

from itertools import product

import numpy as np
from scipy import sparse

from feintlab.animation.arrays import Flags, Floats, Ints, dot, length, unit
from feintlab.assets.boxer.model.shapes import Point, Shape, normals

COARSE = 4  # cells a side in the blocks that are skipped when far from the surface
EVENNESS = 0.004  # how much even triangles, which bend well, count against a close fit


def dense_mesh(shape: Shape, low: Point, high: Point, cell_m: float) -> tuple[Floats, Ints]:
    """One vertex in each grid cell that the surface crosses, one quad on each crossed edge."""
    inside = _sample(shape, np.array(low), np.array(high), cell_m)
    quads = []
    for axis in range(3):
        u, v = np.eye(3, dtype=int)[[(axis + 1) % 3, (axis + 2) % 3]]
        edges = np.argwhere(np.diff(inside, axis=axis))
        ring = np.stack([edges - u - v, edges - v, edges, edges - u], axis=1)
        quads.append(np.where(inside[*edges.T][:, None, None], ring, ring[:, ::-1]))
    numbers = np.ravel_multi_index(np.concatenate(quads).reshape(-1, 3).T, inside.shape)
    cells, corners = np.unique(numbers, return_inverse=True)
    points = (np.column_stack(np.unravel_index(cells, inside.shape)) + 0.5) * cell_m + low
    for _ in range(3):
        points -= normals(shape, points, cell_m / 2) * shape(points)[:, None]
    return points, corners.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _sample(shape: Shape, low: Floats, high: Floats, cell_m: float) -> Flags:
    """Which grid points lie inside the shape."""
    counts = np.ceil((high - low) / (COARSE * cell_m)).astype(int)
    blocks = np.argwhere(np.ones(counts)) * COARSE
    distance = shape(low + (blocks + (COARSE - 1) / 2) * cell_m)
    inside = np.kron((distance < 0).reshape(counts), np.ones((COARSE,) * 3, bool))
    near = blocks[np.abs(distance) < COARSE * cell_m]
    for within in product(range(COARSE), repeat=3):
        inside[*(near + within).T] = shape(low + (near + within) * cell_m) < 0
    return inside


def simplified(points: Floats, faces: Ints, detail: Floats, budget: int) -> tuple[Floats, Ints]:
    """About `budget` triangles, spent where the surface curves and each point's `detail` is high.

    Each round collapses the cheapest edges that are too far apart to disturb one another.
    """
    points, quadrics = points.copy(), _quadrics(points, faces, detail)
    shuffle = np.random.default_rng(0)
    while len(faces) > budget:
        tails, heads = faces.ravel(), faces[:, [1, 2, 0]].ravel()
        a, b = tails[tails < heads], heads[tails < heads]
        middle = np.column_stack([(points[a] + points[b]) / 2, np.ones(len(a))])
        cost = np.einsum("ei,eij,ej->e", middle, quadrics[a] + quadrics[b], middle)
        cheap = shuffle.permutation(np.flatnonzero(cost <= np.quantile(cost, 0.2)))
        a, b = _apart(a[cheap], b[cheap], tails, heads, len(points))
        merged = quadrics[a] + quadrics[b]
        best = np.linalg.solve(merged[:, :3, :3], -merged[:, :3, 3:])[..., 0]
        safe = np.flatnonzero(~_folds(points, faces, a, b, best))[: (len(faces) - budget + 1) // 2]
        points[a[safe]], quadrics[a[safe]] = best[safe], merged[safe]
        renamed = np.arange(len(points))
        renamed[b[safe]] = a[safe]
        faces = renamed[faces]
        faces = faces[(faces != faces[:, [1, 2, 0]]).all(axis=1)]
    used, faces = np.unique(faces, return_inverse=True)
    return points[used], faces.reshape(-1, 3)


def _quadrics(points: Floats, faces: Ints, detail: Floats) -> Floats:
    """(points, 4, 4): squared distance from each point's tangent plane and, a little, itself."""
    spans = np.zeros_like(points)
    np.add.at(spans, faces, _spans(points[faces])[:, None])
    form = np.einsum("pi,pj->pij", unit(spans), unit(spans)) + EVENNESS * np.eye(3)
    away = np.concatenate([np.tile(np.eye(3), (len(points), 1, 1)), -points[..., None]], axis=2)
    return away.transpose(0, 2, 1) @ form @ away * (length(spans) * detail)[:, None, None]


def _apart(a: Ints, b: Ints, tails: Ints, heads: Ints, count: int) -> tuple[Ints, Ints]:
    """The edges, first come first served, that share no triangle and leave the mesh manifold."""
    linked = sparse.csr_array((np.ones(len(tails), np.int8), (tails, heads)), shape=(count, count))
    manifold = (linked[a] * linked[b]).sum(axis=1) == 2
    starts, neighbours = linked.indptr.tolist(), linked.indices.tolist()
    busy: set[int] = set()
    chosen = []
    for edge in np.column_stack([a, b])[manifold].tolist():
        if busy.isdisjoint(edge):
            chosen.append(edge)
            for end in edge:
                busy.update(neighbours[starts[end] : starts[end + 1]])
    first, second = np.transpose(chosen)
    return first, second


def _folds(points: Floats, faces: Ints, a: Ints, b: Ints, best: Floats) -> Flags:
    """Which collapses would turn a triangle over."""
    owner = np.full(len(points), -1)
    owner[a] = owner[b] = np.arange(len(a))
    faces = faces[(owner[faces] >= 0).sum(axis=1) == 1]
    moved = points.copy()
    moved[a] = moved[b] = best
    turned = dot(unit(_spans(points[faces])), unit(_spans(moved[faces]))) < 0.3
    return np.isin(np.arange(len(a)), owner[faces[turned]])


def _spans(corners: Floats) -> Floats:
    """Each triangle's normal, as long as twice its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
