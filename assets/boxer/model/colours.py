"""Materials, and the patches that draw the face and the trim. A viewer recolours `team` ones."""

from feintlab.animation.mesh import Material
from feintlab.assets.boxer.model.anatomy import on_head
from feintlab.assets.boxer.model.kit import BOOT_TOP_M, FOOT_X, HEM_M, at_wrist
from feintlab.assets.boxer.model.paint import PaintPatch, front_outline
from feintlab.assets.boxer.model.shapes import Shape, above, behind, below, both_sides

MATERIALS = (
    Material("skin", (0.56, 0.29, 0.165, 1.0), roughness=0.55),
    Material("hair", (0.022, 0.015, 0.013, 1.0), roughness=0.8),
    Material("lips", (0.2, 0.07, 0.045, 1.0), roughness=0.6),
    Material("white", (0.85, 0.84, 0.8, 1.0), roughness=0.6),
    Material("sole", (0.03, 0.03, 0.035, 1.0), roughness=0.9),
    Material("team_gloves", (0.68, 0.025, 0.025, 1.0), roughness=0.3),
    Material("team_trunks", (0.52, 0.02, 0.028, 1.0), roughness=0.45),
    Material("team_boots", (0.45, 0.018, 0.024, 1.0), roughness=0.5),
)


def _pair(material: str, over: str, *borders: Shape) -> PaintPatch:
    return PaintPatch(material, over, tuple(map(both_sides, borders)))


def _on_face(material: str, over: str, outline: tuple[tuple[float, float], ...]) -> PaintPatch:
    return _pair(material, over, *map(on_head, front_outline(*outline)))


def _between(axis: int, low: float, high: float) -> tuple[Shape, Shape]:
    return (lambda points: low - points[:, axis]), (lambda points: points[:, axis] - high)


_EYE = (
    (0.019, 1.685),
    (0.029, 1.680),
    (0.043, 1.681),
    (0.052, 1.690),
    (0.042, 1.695),
    (0.026, 1.692),
)
_IRIS = (
    (0.0275, 1.70),
    (0.0275, 1.686),
    (0.031, 1.682),
    (0.037, 1.682),
    (0.0405, 1.686),
    (0.0405, 1.70),
)
_EYELID = ((0.017, 1.686), (0.055, 1.690), (0.043, 1.6975), (0.025, 1.6945))
_EYEBROW = ((0.011, 1.699), (0.06, 1.709), (0.048, 1.718), (0.012, 1.709))
_MOUTH = ((-0.01, 1.621), (0.024, 1.6215), (0.012, 1.6255), (-0.01, 1.6255))
_LACES = ((FOOT_X - 0.014, 0.045), (FOOT_X + 0.014, 0.045), (0.161, 0.25), (0.133, 0.25))

PATCHES = (
    _on_face("white", "skin", _EYE),
    _on_face("hair", "white", _IRIS),
    _on_face("hair", "skin", _EYELID),
    _on_face("hair", "skin", _EYEBROW),
    _on_face("lips", "skin", _MOUTH),
    _pair("white", "team_gloves", *map(at_wrist, _between(0, -0.056, -0.022))),
    _pair("white", "team_trunks", below(HEM_M + 0.02)),
    _pair("white", "team_trunks", *_between(2, -0.016, 0.02), behind((0.12, 0, 0), (-1, 0, 0))),
    _pair("sole", "team_boots", below(0.014)),
    _pair("white", "team_boots", above(BOOT_TOP_M - 0.028)),
    _pair("white", "team_boots", *front_outline(*_LACES)),
)
