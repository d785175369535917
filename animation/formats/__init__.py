"""Reading glTF, GLB, binary FBX and BVH files, and writing GLB."""

from animation.formats.reading import SUFFIXES, read

__all__ = ["SUFFIXES", "read"]
