"""FBX polygons and skin clusters as Meshes, one for each material."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats import geometry, limits
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.fbx.materials import Materials
from feintlab.animation.formats.fbx.records.index import ABSENT
from feintlab.animation.formats.fbx.records.tree import FbxRecord
from feintlab.animation.formats.fbx.rig import geometric_matrices
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.mesh import Material, Mesh


@dataclass(frozen=True, eq=False)
class _Binding:
    """`shape` carries the file's vertices to the space that `inverse_binds` start from."""

    influences: Ints
    weights: Floats
    bones: Ints
    inverse_binds: Floats
    shape: Floats
    skinned: bool


class _Corners:
    """The corners of all polygons in a row, each with its vertex and its polygon."""

    def __init__(self, scene: Scene, record: FbxRecord, vertex_count: int) -> None:
        self.scene, self.record = scene, record
        stored = scene.array(record, "PolygonVertexIndex", int)
        scene.budget.spend(limits.TRIANGLES, len(stored) / 3)
        last = stored < 0  # the last corner of a polygon has its bits flipped
        self.vertex = np.where(last, ~stored, stored)
        self.polygon = last.cumsum() - last
        if self.vertex.max(initial=-1) >= vertex_count:
            raise damaged("a polygon uses a vertex that does not exist")

    def triangles(self) -> Ints:
        """Each polygon as a fan of corners."""
        first = np.flatnonzero(np.diff(self.polygon, prepend=-1))[self.polygon]
        third = np.flatnonzero(np.arange(len(first)) - first >= 2)
        return np.stack([first[third], third - 1, third], axis=1)

    def layer(self, kind: str, values_name: str, width: int) -> NDArray[Any] | None:
        """(corners, width) from the first layer of a kind. None if it is absent or unusable."""
        layer = self.record.child(f"LayerElement{kind}")
        values = self.scene.array(layer, values_name)
        values[np.isnan(values)] = 0
        values.clip(-limits.MAGNITUDE, limits.MAGNITUDE, values)
        index = {
            b"ByPolygonVertex": np.arange(len(self.vertex)),
            b"ByPolygon": self.polygon,
            b"AllSame": np.zeros_like(self.vertex),
        }.get(layer.value("MappingInformationType"), self.vertex)
        try:
            if layer.value("ReferenceInformationType") != b"Direct":
                indirect = self.scene.array(layer, f"{values_name}Index", int)
                index = indirect[index] if len(indirect) else index
            return values[: len(values) // width * width].reshape(-1, width).take(index, axis=0)
        except IndexError:
            return None


def read_meshes(scene: Scene, models: Ints, path: Path) -> Iterator[Mesh]:
    """`models` has the object of each of the skeleton's nodes."""
    shapes = scene.inputs(models, "Geometry", b"Mesh")
    if len(shapes.sources):
        place = {model: node for node, model in enumerate(models.tolist())}
        materials = Materials(scene, path)
        for model, shape in zip(models[shapes.targets], shapes.sources, strict=True):
            yield from _meshes_of(scene, model, shape, place, materials)


def _meshes_of(
    scene: Scene, model: int, shape: int, place: Mapping[int, int], materials: Materials
) -> Iterator[Mesh]:
    record, (name,) = scene.record(shape), scene.names([model])
    vertices = scene.array(record, "Vertices").reshape(-1, 3)
    scene.budget.spend(limits.VERTICES, len(vertices))
    require_finite(f"mesh {name!r}", vertices)
    corners = _Corners(scene, record, len(vertices))
    triangles = corners.triangles()
    if not len(triangles):
        return
    binding = _binding(scene, model, shape, place, len(vertices))
    normals = corners.layer("Normal", "Normals", 3)
    if normals is None:
        normals = geometry.unit_normals(None, vertices, corners.vertex[triangles])[corners.vertex]
    uvs = corners.layer("UV", "UV", 2)
    slots = scene.attached(model, "Material")
    slot_of = corners.layer("Material", "Materials", 1)
    chosen = np.zeros(len(triangles)) if slot_of is None else slot_of[triangles[:, 0], 0]
    chosen = chosen.clip(0, max(len(slots) - 1, 0)).astype(int)
    looks = np.hstack([normals, *([] if uvs is None else [uvs])], dtype=np.float32)
    for slot in np.unique(chosen):
        scene.budget.spend(limits.MESHES, 1)
        kept, welded = _welded(corners.vertex, looks, triangles[chosen == slot])
        vertex = corners.vertex[kept]
        positions, facing, welded = geometry.transformed(
            binding.shape, vertices[vertex], normals[kept], welded
        )
        texture = materials.texture(slots[slot]) if slots else ABSENT
        yield Mesh(
            name,
            positions,
            facing,
            None if uvs is None else _from_top_left(scene, uvs[kept], texture),
            welded,
            binding.influences[vertex],
            binding.weights[vertex],
            binding.bones,
            binding.inverse_binds,
            materials.material(slots[slot], uvs is not None) if slots else Material(),
            binding.skinned,
        )


def _welded(vertex: Ints, looks: Floats, triangles: Ints) -> tuple[Ints, Ints]:
    """One corner for each different vertex and row of `looks`, and the triangles renumbered so.

    Most corners of a vertex look alike. Only those on a seam need sorting, which is slow.
    """
    corners, at_vertex = triangles.ravel(), np.empty(vertex.max() + 1, int)
    at_vertex[vertex[corners]] = corners
    twin = at_vertex[vertex[corners]]
    seam = (looks.take(corners, axis=0) != looks.take(twin, axis=0)).any(axis=1)
    rows = np.column_stack([vertex[corners[seam]], looks[corners[seam]]]) + 0.0  # -0 is 0.
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    twin[seam] = corners[seam][first][which]
    is_kept = np.zeros(len(vertex), bool)
    is_kept[twin] = True
    return np.flatnonzero(is_kept), (is_kept.cumsum() - 1)[twin].reshape(-1, 3)


def _from_top_left(scene: Scene, uvs: Floats, texture: int) -> Floats:
    placing = scene.properties([texture], "Texture")
    moved = uvs * placing.vectors(b"Scaling", 1)[:, :2] + placing.vectors(b"Translation")[:, :2]
    require_finite("a texture's placement", moved)
    return moved * (1, -1) + (0, 1)


def _binding(
    scene: Scene, model: int, geometry_object: int, place: Mapping[int, int], count: int
) -> _Binding:
    (geometric,) = geometric_matrices(scene.properties([model], "Model"))
    skins = scene.attached(geometry_object, "Deformer", b"Skin")
    found = scene.inputs(skins[:1], "Deformer", b"Cluster").sources
    bound = scene.inputs(found, "Model")
    with_bone, first = np.unique(bound.targets, return_index=True)
    places = [place[bone] for bone in bound.sources[first]]
    linked = list(zip(places, scene.index.records(found[with_bone]), strict=True))
    if not any(cluster.value("Indexes") for _, cluster in linked):
        bones, binds = np.array([place[model]]), np.eye(4)[None]
        return _Binding(*geometry.rigid_weights(count), bones, binds, geometric, skinned=False)
    nodes, clusters = zip(*sorted(linked, key=lambda pair: pair[0]), strict=True)
    vertices = [scene.array(cluster, "Indexes", int) for cluster in clusters]
    weights = [scene.array(cluster, "Weights") for cluster in clusters]
    sizes = [len(run) for run in vertices]
    vertex = np.concatenate(vertices)
    if sizes != [len(run) for run in weights] or ((vertex < 0) | (vertex >= count)).any():
        raise damaged(f"the skin of {scene.names([model])[0]!r} does not match its vertices")
    influences, shares = geometry.strongest_four(
        count, vertex, np.repeat(np.arange(len(nodes)), sizes), np.concatenate(weights)
    )
    # A cluster's Transform leads from the mesh to its bone, and TransformLink on to the world.
    to_bones = np.array([_matrix(scene, cluster, "Transform") for cluster in clusters]) @ geometric
    shape = _matrix(scene, clusters[0], "TransformLink") @ to_bones[0]
    if np.linalg.matrix_rank(shape[:3, :3]) < 3:
        shape = np.eye(4)
    binds = to_bones @ np.linalg.inv(shape)
    return _Binding(influences, shares, np.array(nodes), binds, shape, skinned=True)


def _matrix(scene: Scene, record: FbxRecord, name: str) -> Floats:
    values = scene.array(record, name)
    require_finite("a skin", values)
    matrix = values.reshape(4, 4).T if len(values) else np.eye(4)
    matrix[3] = (0, 0, 0, 1)
    return matrix
