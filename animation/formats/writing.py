"""A Character in the container of the user's choice."""

from collections.abc import Container

from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.formats.bvh.reader import BvhDocument
from feintlab.animation.formats.bvh.writer import bvh_bytes
from feintlab.animation.formats.fbx.reader import FbxDocument
from feintlab.animation.formats.fbx.writing.writer import fbx_bytes
from feintlab.animation.formats.gltf.writer import glb_bytes


def own_suffix(character: Character) -> str:
    """Of the container that the character came in. Any glTF is written as `.glb`."""
    return {FbxDocument: ".fbx", BvhDocument: ".bvh"}.get(type(character.document), ".glb")


def file_bytes(
    character: Character, suffix: str, *, mesh: bool = True, in_betweens: Container[Clip] = ()
) -> bytes:
    """`suffix` is `.glb` or the character's `own_suffix`.

    The clips in `in_betweens` get keys between frames where they need them, except in a BVH.
    """
    if suffix == ".bvh":
        return bvh_bytes(character)
    return (fbx_bytes if suffix == ".fbx" else glb_bytes)(
        character, mesh=mesh, in_betweens=in_betweens
    )
