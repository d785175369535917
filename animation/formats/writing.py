"""A Character in the container of the user's choice."""

from animation.character import Character
from animation.formats.bvh.reader import BvhDocument
from animation.formats.bvh.writer import bvh_bytes
from animation.formats.fbx.reader import FbxDocument
from animation.formats.fbx.writer import fbx_bytes
from animation.formats.gltf.writer import glb_bytes


def own_suffix(character: Character) -> str:
    """Of the container that the character came in. Any glTF is written as `.glb`."""
    return {FbxDocument: ".fbx", BvhDocument: ".bvh"}.get(type(character.document), ".glb")


def file_bytes(character: Character, suffix: str, *, mesh: bool = True) -> bytes:
    """`suffix` is `.glb` or the character's `own_suffix`."""
    if suffix == ".bvh":
        return bvh_bytes(character)
    return (fbx_bytes if suffix == ".fbx" else glb_bytes)(character, mesh=mesh)
