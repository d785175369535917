"""The pieces of the model, and the triangles that each may spend."""

from dataclasses import dataclass

from feintlab.assets.boxer.model import anatomy, kit
from feintlab.assets.boxer.model.shapes import Point, Shape
from feintlab.assets.boxer.rig import ALONG_ARM

Plane = tuple[Point, Point]  # a point on it, and its outward normal


@dataclass(frozen=True)
class ModelPart:
    """A shape within a box, meshed on a grid of `cell_m` and cut off square at each of `cuts`."""

    material: str
    shape: Shape
    box: tuple[Point, Point]
    cell_m: float
    triangles: int
    cuts: tuple[Plane, ...] = ()
    paired: bool = False  # drawn for the left, and built on both sides


def _between(low_m: float, high_m: float) -> tuple[Plane, Plane]:
    return ((0, low_m, 0), (0, -1, 0)), ((0, high_m, 0), (0, 1, 0))


PARTS = (
    ModelPart("skin", anatomy.SKIN, ((-0.621, 0.16, -0.16), (0.62, 1.82, 0.16)), 0.006, 5700),
    ModelPart("hair", anatomy.HAIR, ((-0.1, 1.6, -0.12), (0.1, 1.83, 0.13)), 0.003, 640),
    ModelPart(
        "team_trunks", kit.TRUNKS, ((-0.24, 0.64, -0.16), (0.24, 1.12, 0.15)), 0.006, 760,
        cuts=_between(kit.HEM_M, kit.WAISTBAND_M[0] + 0.01),
    ),
    ModelPart(
        "white", kit.WAISTBAND, ((-0.17, 0.98, -0.14), (0.17, 1.14, 0.14)), 0.006, 160,
        cuts=_between(*kit.WAISTBAND_M),
    ),
    ModelPart(
        "team_gloves", kit.GLOVE, ((0.44, 0.85, -0.1), (0.78, 1.19, 0.11)), 0.004, 520,
        cuts=((kit.CUFF_END, -ALONG_ARM),), paired=True,
    ),
    ModelPart(
        "team_boots", kit.BOOT, ((0.07, -0.042, -0.1), (0.24, 0.32, 0.23)), 0.005, 340,
        cuts=_between(0, kit.BOOT_TOP_M), paired=True,
    ),
)  # fmt: skip
