"""A glTF's triangles, skins and base colours."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats import geometry, limits, links
from feintlab.animation.formats.damage import damaged
from feintlab.animation.formats.gltf.accessors import COMPONENTS, Accessors, as_floats
from feintlab.animation.formats.gltf.compression import DRACO, draco_mesh
from feintlab.animation.formats.gltf.container import Gltf, Json, pick
from feintlab.animation.mesh import Material, Mesh

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def read_meshes(accessors: Accessors, place: Mapping[int, int]) -> Iterator[Mesh]:
    """One Mesh for each primitive of triangles. `place` maps the file's nodes to the skeleton's."""
    gltf = accessors.gltf
    texture = cache(lambda image: links.as_texture(pick(gltf.images, image, "images")))
    for index in place:
        node = gltf.item("nodes", index)
        if "mesh" not in node:
            continue
        mesh = gltf.item("meshes", node["mesh"])
        for primitive in mesh["primitives"]:
            accessors.budget.spend(limits.MESHES, 1)
            drawn = primitive.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN)
            if not drawn or "POSITION" not in primitive["attributes"]:
                continue
            attributes, triangles = _surface(accessors, primitive)
            if not len(triangles):
                continue
            positions = _morphed(
                accessors, attributes, primitive, node.get("weights") or mesh.get("weights", [])
            )
            material, slot = _material(gltf, primitive, attributes)
            uvs = _uvs(attributes, slot)
            if uvs is not None:
                images = (texture(image) for image in _images(gltf, slot))
                material = replace(material, texture=next(filter(None, images), None))
            rigid = Mesh(
                str(node.get("name") or mesh.get("name") or index),
                positions,
                geometry.unit_normals(attributes.get("NORMAL"), positions, triangles),
                uvs,
                triangles,
                *geometry.rigid_weights(len(positions)),
                np.array([place[index]]),
                np.eye(4)[None],
                material,
                skinned=False,
            )
            if "skin" in node and "JOINTS_0" in attributes:
                yield _skinned(
                    rigid, attributes, gltf.item("skins", node["skin"]), accessors, place
                )
            else:
                yield rigid


def _surface(accessors: Accessors, primitive: Json) -> tuple[dict[str, Floats], Ints]:
    attributes = {name: accessors.floats(i) for name, i in primitive["attributes"].items()}
    corners = accessors.integers(primitive["indices"])[:, 0] if "indices" in primitive else None
    if draco := primitive.get("extensions", {}).get(DRACO):
        unpacked, corners = draco_mesh(pick(accessors.gltf.views, draco["bufferView"], "views"))
        for name, identity in draco["attributes"].items():
            accessor = accessors.gltf.item("accessors", primitive["attributes"][name])
            stored = unpacked[identity].astype(COMPONENTS[accessor["componentType"]])
            attributes[name] = as_floats(stored, accessor)
    count = len(attributes["POSITION"])
    accessors.budget.spend(limits.VERTICES, count)
    corners = np.arange(count) if corners is None else corners
    mode = _TRIANGLES if draco else primitive.get("mode", _TRIANGLES)
    accessors.budget.spend(limits.TRIANGLES, len(corners) / (3 if mode == _TRIANGLES else 1))
    if (
        any(len(values) != count for values in attributes.values())
        or any(attributes[name].shape[1] != 3 for name in {"POSITION", "NORMAL"} & set(attributes))
        or ((corners < 0) | (corners >= count)).any()
    ):
        raise damaged("the parts of a mesh do not match")
    if mode == _TRIANGLES:
        return attributes, corners[: len(corners) // 3 * 3].reshape(-1, 3)
    i = np.arange(len(corners) - 2)
    picks = (i, i + 1 + i % 2, i + 2 - i % 2) if mode == _STRIP else (i + 1, i + 2, 0 * i)
    return attributes, corners[np.stack(picks, axis=1)]


def _morphed(
    accessors: Accessors, attributes: dict[str, Floats], primitive: Json, weights: list[float]
) -> Floats:
    positions = attributes["POSITION"]
    for weight, target in zip(weights, primitive.get("targets", []), strict=False):
        if weight and "POSITION" in target:
            accessors.budget.spend(limits.UNPACKED_BYTES, positions.nbytes)
            offsets = accessors.floats(target["POSITION"]).reshape(positions.shape)
            positions = positions + float(weight) * offsets
    return positions


def _skinned(
    mesh: Mesh,
    attributes: dict[str, Floats],
    skin: Json,
    accessors: Accessors,
    place: Mapping[int, int],
) -> Mesh:
    sets = [n for n in range(8) if f"JOINTS_{n}" in attributes]
    joints = np.hstack([attributes[f"JOINTS_{n}"] for n in sets]).astype(int)
    weights = np.hstack([attributes[f"WEIGHTS_{n}"] for n in sets]).reshape(joints.shape)
    accessors.budget.spend(limits.UNPACKED_BYTES, 128 * len(skin["joints"]))
    bones = np.array([place[joint] for joint in skin["joints"]], int)
    binds: Floats = np.tile(np.eye(4), (len(bones), 1, 1))
    if "inverseBindMatrices" in skin:
        columns = accessors.floats(skin["inverseBindMatrices"])[: len(bones)]
        binds = columns.reshape(len(bones), 4, 4).transpose(0, 2, 1)
    joints = np.where(weights > 0, joints, 0)
    if joints.min() < 0 or joints.max() >= len(bones):
        raise damaged(f"mesh {mesh.name!r} follows a joint that its skin lacks")
    influences, weights = geometry.tidy_weights(joints, weights)
    return replace(
        mesh, influences=influences, weights=weights, bones=bones, inverse_binds=binds, skinned=True
    )


def _material(gltf: Gltf, primitive: Json, attributes: dict[str, Floats]) -> tuple[Material, Json]:
    """The material without its texture, and the slot that names the texture."""
    if "material" not in primitive and "COLOR_0" not in attributes:
        return Material(), {}
    entry = gltf.item("materials", primitive["material"]) if "material" in primitive else {}
    if glossy := entry.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness"):
        factor, slot = glossy.get("diffuseFactor"), glossy.get("diffuseTexture", {})
        roughness = 1 - glossy.get("glossinessFactor", 1)
    else:
        metallic = entry.get("pbrMetallicRoughness", {})
        factor, slot = metallic.get("baseColorFactor"), metallic.get("baseColorTexture", {})
        roughness = metallic.get("roughnessFactor", 1)
    colour = np.array(factor or (1, 1, 1, 1), float)
    if "COLOR_0" in attributes:  # a Mesh has no vertex colours, so their mean stands in
        colour[:3] *= attributes["COLOR_0"][:, :3].mean(axis=0)
    if entry.get("alphaMode", "OPAQUE") == "OPAQUE":
        colour[3] = 1
    red, green, blue, alpha, roughness = np.nan_to_num([*colour, roughness]).clip(0, 1).tolist()
    return Material(
        str(entry.get("name", "material")), (red, green, blue, alpha), None, roughness
    ), slot


def _images(gltf: Gltf, slot: Json) -> list[int]:
    """The images that could fill a texture slot: the plain one, then those of extensions."""
    texture = gltf.item("textures", slot["index"]) if slot else {}
    choices = (texture, *texture.get("extensions", {}).values())
    return [choice["source"] for choice in choices if "source" in choice]


def _uvs(attributes: dict[str, Floats], slot: Json) -> Floats | None:
    change = slot.get("extensions", {}).get("KHR_texture_transform", {})
    uvs = attributes.get(f"TEXCOORD_{change.get('texCoord', slot.get('texCoord', 0))}")
    if uvs is None:
        return None
    cosine, sine = np.cos(change.get("rotation", 0)), np.sin(change.get("rotation", 0))
    turn = np.array([[cosine, -sine], [sine, cosine]]).reshape(2, 2)
    moved = uvs * change.get("scale", 1) @ turn + change.get("offset", 0)
    return np.nan_to_num(moved).reshape(len(uvs), 2).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
