"""A Character as a GLB file."""

from collections.abc import Sequence

import numpy as np

from animation.character import Character
from animation.errors import AnimationError
from animation.formats import hierarchy, limits, naming
from animation.formats.damage import reporting_damage
from animation.formats.gltf import keying, reusing
from animation.formats.gltf.accessors import Accessors
from animation.formats.gltf.container import Json
from animation.formats.gltf.curves import PATHS
from animation.formats.gltf.packing import Packer
from animation.formats.gltf.reader import GltfDocument
from animation.formats.transforms import inverse_rest_matrices
from animation.skeleton import Skeleton


def glb_bytes(character: Character) -> bytes:
    """The character with its clips, in order, as the file's only animations.

    A character read from glTF keeps its own document, and each clip that is the very object that
    `read` made keeps its own keys. Other clips get linear keys from time 0.
    """
    _check_clips(character)
    source = character.document
    if isinstance(source, GltfDocument):
        with reporting_damage():
            packer = reusing.without_animations(source.gltf)
            accessors = Accessors(source.gltf, limits.Budget())
            kept = [
                reusing.copied_animation(original, accessors, packer) if original else None
                for original in map(source.originals.get, character.clips)
            ]
            return _finished(character, packer, source.nodes, kept)
    from animation.formats.gltf.building import build  # pygltflib is slow to import

    nodes = range(len(character.skeleton))
    return _finished(character, build(character), nodes, [None] * len(character.clips))


def _check_clips(character: Character) -> None:
    for clip in character.clips:
        if clip.poses.rotation.shape[1:] != (len(character.skeleton), 4):
            raise AnimationError(f"clip {clip.name!r} is for another skeleton; retarget it first")
        if not all(np.isfinite(getattr(clip.poses, path)).all() for path in PATHS):
            raise AnimationError(f"clip {clip.name!r} has a value that is not a number")


def _finished(
    character: Character, packer: Packer, nodes: Sequence[int], kept: list[Json | None]
) -> bytes:
    skeleton, clips, source = character.skeleton, character.clips, character.document
    originals = source.originals if isinstance(source, GltfDocument) else {}
    needed = keying.needed_tracks(skeleton, {*clips, *originals})
    animations: list[Json] = [
        (original or keying.keyed(clip, needed, nodes, packer)) | {"name": name}
        for clip, original, name in zip(
            clips, kept, naming.unique(c.name for c in clips), strict=True
        )
    ]
    packer.document["animations"] = animations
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
