"""A root bone for a character whose hips have none, in its skeleton and in its own document."""

import copy
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits, naming
from feintlab.animation.formats.bvh import text
from feintlab.animation.formats.bvh.reader import BvhDocument
from feintlab.animation.formats.damage import reporting_damage
from feintlab.animation.formats.fbx.reader import FbxDocument
from feintlab.animation.formats.fbx.writing.editing import FbxEditor, leaf, row, table
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.gltf.container import Json
from feintlab.animation.formats.gltf.reader import GltfDocument
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

_BVH_ROOT = (
    b"ROOT %s\n{\nOFFSET 0 0 0\n"
    b"CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\nJOINT"
)


@dataclass(frozen=True, eq=False)
class Rooting:
    """The new joint is node `hips`, at the origin of the hips' parent. Later nodes move up."""

    source: Character
    hips: int

    def node(self, old: Ints | int) -> Ints:
        return np.asarray(old + (np.asarray(old) >= self.hips))

    def pose(self, old: Pose) -> Pose:
        """The same pose, or run of poses, with the root at rest."""
        new = Pose(
            np.insert(old.translation, self.hips, 0, axis=-2),
            np.insert(old.rotation, self.hips, self._turn, axis=-2),
            np.insert(old.scale, self.hips, 1, axis=-2),
        )
        back, hips = quaternion.inverse(self._turn), np.s_[..., self.hips + 1, :]
        new.translation[hips] = quaternion.rotate(back, new.translation[hips])
        new.rotation[hips] = quaternion.multiply(back, new.rotation[hips])
        return new

    @cached_property
    def character(self) -> Character:
        old, at = self.source.skeleton, self.hips
        name = naming.unique([*old.names, "root"])[-1]
        parents = np.insert(self.node(old.parents), at, old.parents[at])
        parents[at + 1] = at
        names = (*old.names[:at], name, *old.names[at:])
        skeleton = Skeleton(names, parents, self.pose(old.rest), np.insert(old.is_joint, at, True))
        meshes = tuple(replace(mesh, bones=self.node(mesh.bones)) for mesh in self.source.meshes)
        clips = {clip: replace(clip, poses=self.pose(clip.poses)) for clip in self.source.clips}
        with reporting_damage():
            document = self._document(name, clips)
        return Character(self.source.name, skeleton, meshes, tuple(clips.values()), document)

    @cached_property
    def _turn(self) -> Floats:
        """A file's roots carry the turn that makes Y up."""
        document = self.source.document
        is_root = self.source.skeleton.parents[self.hips] < 0
        if is_root and isinstance(document, FbxDocument | BvhDocument):
            return document.placement.turn
        return quaternion.IDENTITY

    def _document(self, name: str, clips: Mapping[Clip, Clip]) -> object:
        document = self.source.document
        if isinstance(document, BvhDocument):
            return _in_bvh(document, name, self.hips)
        if isinstance(document, FbxDocument):
            takes = {clips.get(clip, clip): take for clip, take in document.originals.items()}
            return replace(_in_fbx(document, name, self.hips), originals=takes)
        if isinstance(document, GltfDocument):
            own = {clips[clip]: keys for clip, keys in document.originals.items() if clip in clips}
            local = self.source.skeleton.rest.matrices()[self.hips]
            return replace(_in_gltf(document, name, self.hips, local), originals=own)
        return None


def _in_fbx(document: FbxDocument, name: str, hips: int) -> FbxDocument:
    editor, child = FbxEditor(document.data), document.models[hips]
    above = {0, *document.models}
    upward = [
        link
        for link in editor.links
        if link.values[:2] == (b"OO", child) and link.values[2] in above
    ]
    editor.links = [link for link in editor.links if link not in upward]
    settings = table(
        row(b"InheritType", b"enum", b"", b"", "I", 1),
        row(b"DefaultAttributeIndex", b"int", b"Integer", b"", "I", 0),
    )
    label, parent = name.encode() + b"\0\1", upward[-1].values[2] if upward else 0
    version = leaf("Version", "I", 232)
    root = editor.add("Model", label + b"Model", b"LimbNode", version, settings, to=parent)
    models = [*document.models[:hips], root, *document.models[hips:]]
    flags = leaf("TypeFlags", "S", b"Skeleton")
    editor.add("NodeAttribute", label + b"NodeAttribute", b"LimbNode", flags, to=root)
    editor.connect(child, root)
    return replace(document, data=editor.finished(), models=models)


def _in_gltf(document: GltfDocument, name: str, hips: int, local: Floats) -> GltfDocument:
    """`local` is the hips' rest matrix."""
    source, child = document.gltf, document.nodes[hips]
    json: Json = copy.deepcopy(source.json | {"animations": []})
    views = list(source.views)
    root, accessors = len(json["nodes"]), Accessors(source, limits.Budget())
    for key, owners in (("children", json["nodes"]), ("nodes", json.get("scenes", []))):
        for owner in owners:
            if child in owner.get(key, ()):
                owner[key][owner[key].index(child)] = root
    json["nodes"].append({"name": name, "children": [child]})
    replaced = []
    for skin in (skin for skin in json.get("skins", []) if child in skin["joints"]):
        if skin.get("skeleton") == child:
            skin["skeleton"] = root
        if "inverseBindMatrices" in skin:
            replaced.append(
                {"input": skin["inverseBindMatrices"], "output": skin["inverseBindMatrices"]}
            )
            binds = accessors.floats(skin["inverseBindMatrices"])[: len(skin["joints"])]
            own = binds[skin["joints"].index(child)].reshape(4, 4) @ local.T  # columns first
            views.append(np.vstack([binds, own.ravel()]).astype("<f4").tobytes())
            json["bufferViews"].append({})
            skin["inverseBindMatrices"] = len(json["accessors"])
            stored = {"componentType": 5126, "count": len(binds) + 1, "type": "MAT4"}
            json["accessors"].append(stored | {"bufferView": len(views) - 1})
        skin["joints"].append(root)
    # The writer drops whatever only animations use, and so the old bind matrices too.
    json["animations"] = [*source.json.get("animations", []), {"samplers": replaced}]
    nodes = [*document.nodes[:hips], root, *document.nodes[hips:]]
    return replace(document, gltf=replace(source, json=json, views=views), nodes=nodes)


def _in_bvh(document: BvhDocument, name: str, hips: int) -> BvhDocument:
    """The hips lose their OFFSET, since readers differ on whether their position adds to it."""
    old = document.bvh
    if hips or sum(joint.parent < 0 for joint in old.joints) > 1:
        raise AnimationError("a root bone cannot be added to a BVH with several ROOTs")
    hierarchy = re.sub(rb"(?i)\bOFFSET(\s+[^\s{}]+){3}", b"OFFSET 0 0 0", old.hierarchy, count=1)
    hierarchy = re.sub(rb"(?i)\bROOT\b", _BVH_ROOT % name.encode(), hierarchy, count=1)
    bvh = text.parse(hierarchy[: hierarchy.rindex(b"}") + 1] + b"\n}\n")
    return replace(document, bvh=bvh, origins=np.vstack([np.zeros((2, 3)), document.origins[1:]]))
