"""From a path to a Character, by what the file holds rather than what it is called."""

import codecs
import re
import stat
from pathlib import Path

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.character import Character
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.bvh.reader import read_bvh
from feintlab.animation.formats.calibration import without_calibration
from feintlab.animation.formats.damage import reporting_damage, require_finite
from feintlab.animation.formats.fbx.reader import read_fbx
from feintlab.animation.formats.fbx.records import tree
from feintlab.animation.formats.gltf.reader import read_gltf
from feintlab.animation.skeleton import Skeleton
from feintlab.animation.text import decoded

SUFFIXES = (".glb", ".gltf", ".vrm", ".vrma", ".fbx", ".bvh", ".dae")

_EXPORT = "export it as FBX or glTF from the program that made it"
_ASCII_FBX = rb"\A; fbx|(?<![^\r\n])fbxheaderextension:"
_UNPACK = "unpack it, and use the files inside"
_REFUSALS = {
    b"version https://git-lfs": "it is a Git LFS pointer, not the file itself; run `git lfs pull`",
    b"pk\x03\x04": f"it is a zip archive; {_UNPACK}",
    b"\x1f\x8b": f"it is a gzip archive; {_UNPACK}",
    b"rar!": f"it is a RAR archive; {_UNPACK}",
    b"7z\xbc\xaf": f"it is a 7-Zip archive; {_UNPACK}",
    b"blender": "it is a Blender file; export it from Blender as glTF",
    b"%yaml": "it is a Unity asset; use the FBX that it came from, or Unity's FBX Exporter",
    b"\xc1\x83\x2a\x9e": "it is an Unreal asset; export it as FBX with Asset Actions > Export",
    b"//maya ascii": "it is a Maya scene; export it from Maya as FBX",
    b"\x00\x05\x16\x07": "it is a macOS metadata file; use the one without `._` in its name",
}


def read(path: Path) -> Character:
    """Read a glTF, GLB, FBX or BVH file.

    Raises OSError, or AnimationError with a cause and a remedy but without the path.
    """
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise AnimationError("it is not a file; name a glTF, GLB, FBX or BVH file")
    limits.FILE_BYTES.check(status.st_size)
    with reporting_damage():
        character = _parse(path.read_bytes(), path)
        _check(character)
        return without_calibration(character)


def _parse(data: bytes, path: Path) -> Character:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        limits.TEXT_BYTES.check(len(data))
        data = decoded(data).encode()
    start = data[:4096].removeprefix(codecs.BOM_UTF8).lstrip().lower()
    if data.startswith(b"glTF") or start.startswith(b"{"):
        return read_gltf(data, path)
    if data.startswith(tree.MAGIC) or re.search(_ASCII_FBX, start):
        return read_fbx(data, path)
    if re.search(rb"^hierarchy\s+root\b", start, re.MULTILINE):
        return read_bvh(data, path)
    raise AnimationError(_refusal(start))


def _refusal(start: bytes) -> str:
    if not start:
        return "the file is empty; export or download it again"
    for signature, message in _REFUSALS.items():
        if start.startswith(signature):
            return message
    if b"<collada" in start:
        from_mixamo = b"mixamo" in start
        return (
            f"Collada is not read; {'download it from Mixamo as FBX' if from_mixamo else _EXPORT}"
        )
    if b"<html" in start or b"<!doctype html" in start:
        return "it is a web page, not an animation; download the raw file instead"
    return f"it is not a glTF, GLB, FBX or BVH file; {_EXPORT}"


def _check(character: Character) -> None:
    poses = {"the rest pose": character.skeleton.rest}
    poses |= {f"clip {clip.name!r}": clip.poses for clip in character.clips}
    for what, pose in poses.items():
        require_finite(what, pose.translation, pose.rotation, pose.scale)
    _check_scales(character.skeleton, [pose.scale for pose in poses.values()])
    for mesh in character.meshes:
        require_finite(f"mesh {mesh.name!r}", mesh.positions, mesh.weights, mesh.inverse_binds)


def _check_scales(skeleton: Skeleton, scales: list[Floats]) -> None:
    """Scales multiply down the hierarchy, so modest ones can still overflow."""
    largest = np.zeros(len(skeleton))
    for scale in scales:
        by_node = np.abs(scale).reshape(-1, len(skeleton), 3).max(axis=0).max(axis=1)
        largest = np.maximum(largest, by_node)
    for generation in skeleton.generations[1:]:
        largest[generation] *= largest[skeleton.parents[generation]]
    require_finite("a node's scale", largest)
