"""A new glTF document for a character that did not come from one."""

import json
from dataclasses import dataclass, field

import numpy as np
import pygltflib

from feintlab.animation.arrays import Floats, Ints, unit
from feintlab.animation.character import Character
from feintlab.animation.formats import geometry, hierarchy, links
from feintlab.animation.formats.gltf.packing import INDEX_DATA, VERTEX_DATA, Packer
from feintlab.animation.formats.transforms import inverse_rest_matrices
from feintlab.animation.mesh import Material, Mesh
from feintlab.animation.skeleton import Skeleton


@dataclass(eq=False)
class _Skin:
    """Each joint's inverse bind matrix. Meshes that agree on them share a skin."""

    binds: dict[int, Floats] = field(default_factory=dict)

    def accepts(self, mesh: Mesh, root_of: Ints) -> bool:
        if not np.isin(root_of[mesh.bones], root_of[list(self.binds)]).any():
            return False  # another character
        ours = [self.binds.get(b, m) for b, m in zip(mesh.bones, mesh.inverse_binds, strict=True)]
        return np.allclose(ours, mesh.inverse_binds, rtol=1e-5, atol=1e-5)


def build(character: Character) -> Packer:
    """Skeleton node i is node i. A mesh goes on the spare node of its name, or on a new one."""
    builder = _DocumentBuilder(character.skeleton)
    for mesh in character.meshes:
        if len(mesh.triangles):
            builder.add(mesh)
    return builder.finished(character.name)


class _DocumentBuilder:
    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.packer = skeleton, Packer({}, [])
        rest = skeleton.rest
        self.gltf = pygltflib.GLTF2(asset=pygltflib.Asset(generator="feintlab"), scene=0)
        self.gltf.nodes = [
            pygltflib.Node(
                name=name,
                children=list(skeleton.children[node]),
                translation=rest.translation[node].tolist(),
                rotation=unit(rest.rotation[node]).clip(-1, 1).tolist(),
                scale=rest.scale[node].tolist(),
            )
            for node, name in enumerate(skeleton.names)
        ]
        self.roots = np.flatnonzero(skeleton.parents < 0).tolist()
        self.root_of = hierarchy.roots_of(skeleton.parents, range(len(skeleton)))
        self.spare = {
            name: node
            for node, name in enumerate(skeleton.names)
            if not skeleton.is_joint[node] and not skeleton.children[node]
        }
        self.holders: dict[tuple[object, ...], pygltflib.Node] = {}
        self.skins: list[_Skin] = []
        self.materials: dict[Material, int] = {}
        self.textures: dict[bytes, int] = {}

    def add(self, mesh: Mesh) -> None:
        surface = mesh.positions, mesh.normals, mesh.triangles
        if not mesh.skinned:
            surface = geometry.transformed(mesh.inverse_binds[0], *surface)
        positions, normals, triangles = surface
        normals = geometry.unit_normals(normals, positions, triangles)
        attributes = pygltflib.Attributes(
            POSITION=self.packer.accessor(positions, VERTEX_DATA, bounds=True),
            NORMAL=self.packer.accessor(normals, VERTEX_DATA),
        )
        if mesh.uvs is not None:
            attributes.TEXCOORD_0 = self.packer.accessor(mesh.uvs, VERTEX_DATA)
        if mesh.skinned:
            skin, joints = self._skin(mesh)
            influences, weights = geometry.tidy_weights(joints[mesh.influences], mesh.weights)
            weights = weights.astype(np.float32)
            influences[weights == 0] = 0
            attributes.JOINTS_0 = self.packer.accessor(influences.astype("<u2"), VERTEX_DATA)
            attributes.WEIGHTS_0 = self.packer.accessor(weights, VERTEX_DATA)
            holder = self._skinned_holder(mesh.name, skin)
        else:
            holder = self._rigid_holder(mesh.name, int(mesh.bones[0]))
        if holder.mesh is None:
            holder.mesh = len(self.gltf.meshes)
            self.gltf.meshes.append(pygltflib.Mesh(name=mesh.name))
        corners = triangles.reshape(-1, 1).astype("<u2" if len(positions) < 0xFFFF else "<u4")
        self.gltf.meshes[holder.mesh].primitives.append(
            pygltflib.Primitive(
                attributes=attributes,
                indices=self.packer.accessor(corners, INDEX_DATA),
                material=self._material(mesh.material, textured=mesh.uvs is not None),
            )
        )

    def finished(self, name: str) -> Packer:
        root_of = self.root_of
        trees = [set(root_of[list(skin.binds)].tolist()) for skin in self.skins]
        if joined := sorted({root for tree in trees if len(tree) > 1 for root in tree}):
            # glTF requires a skin's joints to have a common root.
            self.roots = [root for root in self.roots if root not in joined]
            self.gltf.nodes[self._new_node("Armature", None)].children = joined
        at_rest = inverse_rest_matrices(self.skeleton)
        for skin, tree in zip(self.skins, trees, strict=True):
            joints = np.flatnonzero(self.skeleton.is_joint & np.isin(root_of, list(tree)))
            binds = skin.binds | {j: at_rest[j] for j in joints.tolist() if j not in skin.binds}
            matrices = self.packer.inverse_binds(np.array(list(binds.values())))
            self.gltf.skins.append(pygltflib.Skin(joints=list(binds), inverseBindMatrices=matrices))
        self.gltf.scenes = [pygltflib.Scene(name=name, nodes=self.roots)]
        self.packer.document = json.loads(self.gltf.gltf_to_json()) | self.packer.document
        return self.packer

    def _skin(self, mesh: Mesh) -> tuple[int, Ints]:
        """The skin that takes the mesh, and each of its bones' place in that skin."""
        skin = next((skin for skin in self.skins if skin.accepts(mesh, self.root_of)), None)
        if skin is None:
            self.skins.append(skin := _Skin())
        for bone, matrix in zip(mesh.bones.tolist(), mesh.inverse_binds, strict=True):
            skin.binds.setdefault(bone, matrix)
        place = {bone: i for i, bone in enumerate(skin.binds)}
        return self.skins.index(skin), np.array([place[bone] for bone in mesh.bones])

    def _skinned_holder(self, name: str, skin: int) -> pygltflib.Node:
        if (name, skin) not in self.holders:
            node = self.spare.pop(name, None)
            if node is None or self.gltf.nodes[node].mesh is not None:
                node = self._new_node(name, None)
            self.gltf.nodes[node].skin = skin
            self.holders[name, skin] = self.gltf.nodes[node]
        return self.holders[name, skin]

    def _rigid_holder(self, name: str, node: int) -> pygltflib.Node:
        taken = self.skeleton.is_joint[node] or self.gltf.nodes[node].skin is not None
        if (name, None, node) not in self.holders:
            holder = (
                self._new_node(name, node) if taken and name != self.skeleton.names[node] else node
            )
            self.holders[name, None, node] = self.gltf.nodes[holder]
        return self.holders[name, None, node]

    def _new_node(self, name: str, parent: int | None) -> int:
        siblings = self.roots if parent is None else self.gltf.nodes[parent].children
        siblings.append(len(self.gltf.nodes))
        self.gltf.nodes.append(pygltflib.Node(name=name))
        return len(self.gltf.nodes) - 1

    def _material(self, material: Material, textured: bool) -> int:
        if not textured:
            material = Material(material.name, material.colour, None, material.roughness)
        if material not in self.materials:
            self.materials[material] = len(self.gltf.materials)
            surface = pygltflib.PbrMetallicRoughness(
                baseColorFactor=np.clip(material.colour, 0, 1).tolist(),
                metallicFactor=0.0,
                roughnessFactor=float(np.clip(material.roughness, 0, 1)),
            )
            if material.texture:
                surface.baseColorTexture = pygltflib.TextureInfo(
                    index=self._texture(material.texture)
                )
            self.gltf.materials.append(
                pygltflib.Material(
                    name=material.name,
                    pbrMetallicRoughness=surface,
                    alphaMode="BLEND" if material.colour[3] < 1 else "OPAQUE",
                    alphaCutoff=None,
                )
            )
        return self.materials[material]

    def _texture(self, data: bytes) -> int:
        if data not in self.textures:
            self.textures[data] = len(self.gltf.images)
            image = pygltflib.Image(
                bufferView=self.packer.view(data), mimeType=links.image_type(data)
            )
            self.gltf.images.append(image)
            self.gltf.textures.append(pygltflib.Texture(source=self.textures[data]))
        return self.textures[data]
