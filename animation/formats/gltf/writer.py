"""A Character as a GLB file."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import numpy as np

from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.formats import hierarchy, limits, naming
from feintlab.animation.formats.damage import check_clips, reporting_damage
from feintlab.animation.formats.gltf import keying, reusing
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.gltf.container import Json
from feintlab.animation.formats.gltf.curves import PATHS
from feintlab.animation.formats.gltf.packing import Packer
from feintlab.animation.formats.gltf.reader import GltfDocument
from feintlab.animation.formats.in_betweens import keys_of
from feintlab.animation.formats.transforms import inverse_rest_matrices
from feintlab.animation.skeleton import Skeleton


def glb_bytes(
    character: Character, *, mesh: bool = True, in_betweens: Container[Clip] = ()
) -> bytes:
    """The character with its clips, in order, as the file's only animations.

    A character read from glTF keeps its own document, and each clip that is the very object that
    `read` made keeps its own keys. Other clips get linear keys from time 0, and the morph weights
    and extras of the animation that they are a copy of.
    """
    check_clips(character)
    skeleton, source = character.skeleton, character.document
    if not isinstance(source, GltfDocument):
        from feintlab.animation.formats.gltf.building import build  # pygltflib is slow to import

        packer = build(character if mesh else replace(character, meshes=()))
        needed, nodes = keying.needed_tracks(skeleton, character.clips), range(len(skeleton))
        animations = [
            keying.keyed(*keys_of(skeleton, clip, clip in in_betweens), needed, nodes, packer)
            for clip in character.clips
        ]
        return _finished(character, packer, nodes, animations)
    with reporting_damage():
        packer = (reusing.without_animations if mesh else reusing.without_meshes)(source.gltf)
        for name, index in zip(skeleton.names, source.nodes, strict=True):
            if packer.document["nodes"][index].get("name"):
                packer.document["nodes"][index]["name"] = name
        animations = list(_animations(character, source, packer, mesh, in_betweens))
        return _finished(character, packer, source.nodes, animations)


def _animations(
    character: Character,
    source: GltfDocument,
    packer: Packer,
    mesh: bool,
    in_betweens: Container[Clip],
) -> Iterator[Json]:
    accessors, posed = Accessors(source.gltf, limits.Budget()), set(source.nodes)
    needed = keying.needed_tracks(character.skeleton, {*character.clips, *source.originals})

    def keyed(clip: Clip) -> Json:
        keys = keys_of(character.skeleton, clip, clip in in_betweens)
        return keying.keyed(*keys, needed, source.nodes, packer)

    for clip in character.clips:
        copied = clip if clip in source.originals else naming.predecessor(clip, source.originals)
        if copied is None:
            yield keyed(clip)
            continue
        original = source.originals[copied]
        channels = [c for c in original.json["channels"] if mesh or c["target"]["path"] in PATHS]
        if copied is clip and original.valid and channels:
            kept = reusing.with_channels(original.json, channels)
            yield reusing.copied_animation(kept, accessors, packer)
            continue
        others = [
            channel
            for channel in channels
            if channel["target"]["path"] not in PATHS or channel["target"].get("node") not in posed
        ]
        animation = original.json | keyed(clip)
        carried = reusing.with_channels(original.json, others)
        reusing.carry_channels(carried, original.start_s, animation, accessors, packer)
        yield animation


def _finished(
    character: Character, packer: Packer, nodes: Sequence[int], animations: list[Json]
) -> bytes:
    skeleton, names = character.skeleton, naming.unique(clip.name for clip in character.clips)
    packer.document["animations"] = [
        animation | {"name": name} for animation, name in zip(animations, names, strict=True)
    ]
    targets = {c["target"].get("node") for animation in animations for c in animation["channels"]}
    for node, index in enumerate(nodes):
        entry = packer.document["nodes"][index]
        if index in targets and entry.pop("matrix", None):  # an animated node may not have one
            entry.update({path: getattr(skeleton.rest, path)[node].tolist() for path in PATHS})
    _skin_bare_joints(skeleton, nodes, packer)
    return packer.glb()


def _skin_bare_joints(skeleton: Skeleton, nodes: Sequence[int], packer: Packer) -> None:
    """Importers make bones only of a skin's joints, and those must share a root."""
    skinned = [joint for skin in packer.document.get("skins", []) for joint in skin["joints"]]
    bare = skeleton.is_joint & ~np.isin(nodes, skinned)
    roots = hierarchy.roots_of(skeleton.parents, range(len(skeleton)))
    at_rest = inverse_rest_matrices(skeleton)
    for root in np.unique(roots[bare]):
        joints = np.flatnonzero(bare & (roots == root))
        binds = packer.inverse_binds(at_rest[joints])
        packer.add(
            "skins", {"joints": [nodes[j] for j in joints.tolist()], "inverseBindMatrices": binds}
        )
