"""Joins skin, hair and kit into one closed surface, and gives it out as a mesh a material."""

from collections.abc import Iterator
from functools import reduce

import manifold3d
import numpy as np

from feintlab.animation.arrays import Flags, Floats, length, smoothstep
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import Material, Mesh
from feintlab.assets.boxer.model.colours import MATERIALS, PATCHES
from feintlab.assets.boxer.model.paint import PaintedSurface, painted
from feintlab.assets.boxer.model.parts import PARTS, ModelPart
from feintlab.assets.boxer.model.shapes import Shape, behind, both_sides, normals, trim
from feintlab.assets.boxer.model.surface import dense_mesh, simplified
from feintlab.assets.boxer.model.weights import skin_weights
from feintlab.assets.boxer.rig import REST, SKELETON

OVERRUN_M = 0.02  # how far past a cut a part is meshed
SLIVER_M = 2e-5  # edges shorter than this, left where parts meet, are collapsed


def build_meshes() -> tuple[Mesh, ...]:
    surface = reduce(painted, PATCHES, _union())
    return tuple(_mesh(surface, material) for material in MATERIALS)


def _detail(points: Floats) -> Floats:
    """Where triangles matter most: the face, the stomach and the joints that bend furthest."""
    left = np.column_stack([np.abs(points[:, 0]), points[:, 1:]])
    detail = 1 + 25 * smoothstep((0.11 - length(points - (0, 1.65, 0.095))) / 0.04)
    detail += 3 * smoothstep((0.13 - length(points - (0, 1.2, 0.11))) / 0.05)
    for joint in ("LeftArm", "LeftForeArm", "LeftLeg"):
        detail += 2 * smoothstep((0.13 - length(left - REST[joint])) / 0.06)
    return detail


def _solid(part: ModelPart) -> manifold3d.Manifold:
    ends = [behind(np.add(at, np.multiply(out, OVERRUN_M)), out) for at, out in part.cuts]
    points, faces = dense_mesh(trim(0.01, part.shape, *ends), *part.box, part.cell_m)
    detail = _detail(points)
    for at, out in part.cuts:
        detail[behind(at, out)(points) > OVERRUN_M / 2] *= 0.05
    points, faces = simplified(points, faces, detail, part.triangles)
    solid = manifold3d.Manifold(manifold3d.Mesh(points.astype("f4"), faces.astype("u4")))
    if solid.is_empty():
        raise ValueError(f"{part.material} has a gap or sliver finer than its {part.cell_m} m grid")
    for at, out in part.cuts:
        solid = solid.trim_by_plane(np.negative(out), -np.dot(at, out))
    return (solid + solid.mirror((1, 0, 0)) if part.paired else solid).as_original()


def _union() -> PaintedSurface:
    solids = [_solid(part) for part in PARTS]
    whole = (
        manifold3d.Manifold.batch_boolean(solids, manifold3d.OpType.Add)
        .simplify(SLIVER_M)
        .to_mesh()
    )
    points, faces = whole.vert_properties.astype(float), whole.tri_verts.astype(int)
    part_of = {solid.original_id(): part for part, solid in enumerate(solids)}
    counts = np.diff(whole.run_index) // 3
    parts = np.repeat([part_of[run] for run in whole.run_original_id], counts)
    return PaintedSurface(points, faces, parts, np.array([part.material for part in PARTS])[parts])


def _smooth_areas(surface: PaintedSurface) -> Iterator[tuple[Flags, Shape, float]]:
    """The faces of each area without a crease, the shape that they lie on, and its grid."""
    for number, part in enumerate(PARTS):
        left = surface.parts == number
        for cut in part.cuts:
            plane = both_sides(behind(*cut))
            flat = left & (np.abs(plane(surface.points))[surface.faces].max(axis=1) < 1e-5)
            left &= ~flat
            yield flat, plane, part.cell_m
        yield left, both_sides(part.shape), part.cell_m


def _mesh(surface: PaintedSurface, material: Material) -> Mesh:
    """A point on a crease becomes a vertex for each side, each with its own normal."""
    points: list[Floats] = []
    directions, triangles = [], []
    for area, shape, cell_m in _smooth_areas(surface):
        own = surface.faces[area & (surface.materials == material.name)]
        used, corners = np.unique(own, return_inverse=True)
        triangles.append(corners.reshape(-1, 3) + sum(map(len, points)))
        points.append(surface.points[used])
        directions.append(normals(shape, points[-1], cell_m))
    positions = np.concatenate(points)
    influences, weights = skin_weights(positions)
    return Mesh(
        name=material.name,
        positions=positions,
        normals=np.concatenate(directions),
        uvs=None,
        triangles=np.concatenate(triangles),
        influences=influences,
        weights=weights,
        bones=np.arange(len(SKELETON)),
        inverse_binds=np.linalg.inv(world_matrices(SKELETON, SKELETON.rest)),
        material=material,
    )
