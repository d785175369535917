"""How clips are to be written."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

from feintlab.animation.formats.naming import Prefix
from feintlab.errors import InputError

Engine = Literal["unreal", "unity", "godot", "blender"]
RootMotion = Literal["keep", "in-place", "extract"]

FPS_RANGE = (12, 240)
UNREAL_FPS = 30  # a new project's animation frame rate


@dataclass(frozen=True)
class ExportOptions:
    """`split` adds a GLB for each clip of a glTF; clips of an FBX or BVH always get a file each.

    With `mesh` None, meshes are kept unless a copy in each of those files would be too much.
    """

    engine: Engine | None = None
    fps: float | None = None
    root_motion: RootMotion = "keep"
    prefix: Prefix = "keep"
    split: bool = False
    mesh: bool | None = None

    def __post_init__(self) -> None:
        choices = (
            ("--for", self.engine or "unreal", Engine),
            ("--root-motion", self.root_motion, RootMotion),
            ("--prefix", self.prefix, Prefix),
        )
        for option, value, kind in choices:
            if value not in get_args(kind):
                raise InputError(f"{option}: expected {', '.join(get_args(kind))}, not {value!r}")
        if self.fps is None:
            return
        if not isinstance(self.fps, Real):
            raise InputError(f"fps: expected a number, not {self.fps!r}")
        if not FPS_RANGE[0] <= self.fps <= FPS_RANGE[1]:
            raise InputError(f"--fps: expected {FPS_RANGE[0]} to {FPS_RANGE[1]}, not {self.fps:g}")
        if self.engine == "unreal" and self.fps % 1:
            raise InputError(f"--fps: Unreal imports at a whole rate, not {self.fps:g}")

    @property
    def rate(self) -> float | None:
        """The frame rate of every new clip, or None for each its own."""
        fps = self.fps or (UNREAL_FPS if self.engine == "unreal" else None)
        return float(fps) if fps else None
