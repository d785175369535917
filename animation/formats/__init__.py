"""Reading and writing glTF, binary FBX and BVH files."""

from animation.formats.gltf.writer import glb_bytes
from animation.formats.reading import SUFFIXES, read
from animation.formats.writing import file_bytes, own_suffix

__all__ = ["SUFFIXES", "file_bytes", "glb_bytes", "own_suffix", "read"]
