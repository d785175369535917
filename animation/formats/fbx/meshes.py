"""FBX polygons and skin clusters as Meshes, one for each material."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats import geometry, limits
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.fbx.materials import Materials
from feintlab.animation.formats.fbx.rig import geometric_matrix
from feintlab.animation.formats.fbx.scene import Scene, name_of, vector
from feintlab.animation.formats.fbx.tree import FbxRecord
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
        first = np.searchsorted(self.polygon, self.polygon)
        third = np.flatnonzero(np.arange(len(first)) - first >= 2)
        return np.stack([first[third], third - 1, third], axis=1)

    def layer(self, kind: str, values_name: str, width: int) -> NDArray[Any] | None:
        """(corners, width) from the first layer of a kind. None if it is absent or unusable."""
        layer = self.record.child(f"LayerElement{kind}")
        values = self.scene.array(layer, values_name)
        index = {
            b"ByPolygonVertex": np.arange(len(self.vertex)),
            b"ByPolygon": self.polygon,
            b"AllSame": np.zeros_like(self.vertex),
        }.get(layer.value("MappingInformationType"), self.vertex)
        try:
            if layer.value("ReferenceInformationType") != b"Direct":
                indirect = self.scene.array(layer, f"{values_name}Index", int)
                index = indirect[index] if len(indirect) else index
            rows = values[: len(values) // width * width].reshape(-1, width)[index]
        except IndexError:
            return None
        return np.nan_to_num(rows).clip(-limits.MAGNITUDE, limits.MAGNITUDE)


def read_meshes(
    scene: Scene, place: Mapping[FbxRecord, int], materials: Materials
) -> Iterator[Mesh]:
    """`place` maps models to the skeleton's nodes."""
    for model in place:
        for record in scene.attached(model, "Geometry", b"Mesh"):
            yield from _meshes_of(scene, model, record, place, materials)


def _meshes_of(
    scene: Scene,
    model: FbxRecord,
    record: FbxRecord,
    place: Mapping[FbxRecord, int],
    materials: Materials,
) -> Iterator[Mesh]:
    vertices = scene.array(record, "Vertices").reshape(-1, 3)
    scene.budget.spend(limits.VERTICES, len(vertices))
    require_finite(f"mesh {name_of(model)!r}", vertices)
    corners = _Corners(scene, record, len(vertices))
    triangles = corners.triangles()
    if not len(triangles):
        return
    binding = _binding(scene, model, record, place, len(vertices))
    normals = corners.layer("Normal", "Normals", 3)
    if normals is None:
        normals = geometry.unit_normals(None, vertices, corners.vertex[triangles])[corners.vertex]
    positions, normals, triangles = geometry.transformed(
        binding.shape, vertices[corners.vertex], normals, triangles
    )
    uvs = corners.layer("UV", "UV", 2)
    slots = scene.attached(model, "Material")
    slot_of = corners.layer("Material", "Materials", 1)
    chosen = np.zeros(len(triangles)) if slot_of is None else slot_of[triangles[:, 0], 0]
    chosen = chosen.clip(0, max(len(slots) - 1, 0)).astype(int)
    identity = np.column_stack([corners.vertex, normals, *([] if uvs is None else [uvs])])
    for slot in np.unique(chosen):
        scene.budget.spend(limits.MESHES, 1)
        kept, welded = _welded(identity, triangles[chosen == slot])
        texture = materials.texture(slots[slot]) if slots else None
        yield Mesh(
            name_of(model),
            positions[kept],
            normals[kept],
            None if uvs is None else _from_top_left(scene, uvs[kept], texture),
            welded,
            binding.influences[corners.vertex[kept]],
            binding.weights[corners.vertex[kept]],
            binding.bones,
            binding.inverse_binds,
            materials.material(slots[slot], uvs is not None) if slots else Material(),
            binding.skinned,
        )


def _welded(identity: Floats, triangles: Ints) -> tuple[Ints, Ints]:
    """One corner for each distinct row of `identity`, and the triangles renumbered to them."""
    rows = identity[triangles.ravel()].astype(np.float32)
    keys = rows.view(f"V{rows.shape[1] * 4}")[:, 0]
    _, first, welded = np.unique(keys, return_index=True, return_inverse=True)
    return triangles.ravel()[first], welded.reshape(-1, 3)


def _from_top_left(scene: Scene, uvs: Floats, texture: FbxRecord | None) -> Floats:
    properties = scene.properties(texture) if texture else {}
    moved = uvs * vector(properties, b"Scaling", 1)[:2] + vector(properties, b"Translation")[:2]
    require_finite("a texture's placement", moved)
    return moved * (1, -1) + (0, 1)


def _binding(
    scene: Scene, model: FbxRecord, record: FbxRecord, place: Mapping[FbxRecord, int], count: int
) -> _Binding:
    geometric = geometric_matrix(scene.properties(model))
    linked = [
        (place[bone], cluster)
        for skin in scene.attached(record, "Deformer", b"Skin")[:1]
        for cluster in scene.attached(skin, "Deformer", b"Cluster")
        for bone in scene.attached(cluster, "Model")[:1]
    ]
    if not any(cluster.value("Indexes") for _, cluster in linked):
        bones, binds = np.array([place[model]]), np.eye(4)[None]
        return _Binding(*geometry.rigid_weights(count), bones, binds, geometric, skinned=False)
    nodes, clusters = zip(*sorted(linked, key=lambda pair: pair[0]), strict=True)
    vertices = [scene.array(cluster, "Indexes", int) for cluster in clusters]
    weights = [scene.array(cluster, "Weights") for cluster in clusters]
    sizes = [len(run) for run in vertices]
    vertex = np.concatenate(vertices)
    if sizes != [len(run) for run in weights] or ((vertex < 0) | (vertex >= count)).any():
        raise damaged(f"the skin of {name_of(model)!r} does not match its vertices")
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
