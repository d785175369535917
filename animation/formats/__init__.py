"""Reading and writing glTF, FBX and BVH files."""

from feintlab.animation.formats.gltf.writer import glb_bytes
from feintlab.animation.formats.reading import SUFFIXES, read
from feintlab.animation.formats.writing import file_bytes, own_suffix

__all__ = ["SUFFIXES", "file_bytes", "glb_bytes", "own_suffix", "read"]
