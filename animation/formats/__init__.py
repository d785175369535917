"""Reading glTF, GLB, binary FBX and BVH files, and writing GLB."""

from animation.formats.gltf.writer import glb_bytes
from animation.formats.reading import SUFFIXES, read

__all__ = ["SUFFIXES", "glb_bytes", "read"]
