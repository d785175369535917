"""One picture, described in full. Whatever draws it keeps no state that shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from PIL import Image

from feintlab.animation.arrays import Floats
from feintlab.viewer.overlay.canvas import Canvas, Size
from feintlab.viewer.scene.camera import Camera
from feintlab.viewer.scene.costume import Costume
from feintlab.viewer.scene.setting import Setting


@dataclass(frozen=True, eq=False)
class PosedCostume:
    """A costume posed by (nodes, 4, 4) world matrices, in metres with the floor at y = 0.

    With `alpha` under 1 it is a ghost: pale, see-through and without a shadow. `flash` lights it
    up, from 0 to 1.
    """

    costume: Costume
    world: Floats
    alpha: float = 1.0
    flash: float = 0.0


class Panels(NamedTuple):
    """Dear ImGui's draw data for a window of `size`, whose picture has its top left at `corner`."""

    drawn: Any
    size: Size
    corner: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Shot:
    """The picture has the size of `overlay`. Only a window shows `panels` around it."""

    setting: Setting
    camera: Camera
    actors: tuple[PosedCostume, ...]
    overlay: Canvas
    panels: Panels | None = None


Painter = Callable[[Shot], Image.Image]
