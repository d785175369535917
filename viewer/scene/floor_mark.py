"""A ring of colour on the canvas, under a fighter who wears no team colours."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.mesh import Material, Mesh
from feintlab.viewer.colours import Colour, to_linear
from feintlab.viewer.scene.costume import Costume
from feintlab.viewer.scene.shapes import loft
from feintlab.viewer.scene.shot import PosedCostume

RADII_M = (0.43, 0.36)
HEIGHT_M = 0.004


def floor_marks(costumes: Iterable[Costume], places: Iterable[Floats]) -> Iterator[PosedCostume]:
    for costume, place in zip(costumes, places, strict=True):
        if costume.corner:
            world = np.eye(4)
            world[[0, 2], 3] = place[[0, 2]]
            yield PosedCostume(_ring(costume.corner), world[None])


@cache
def _ring(colour: Colour) -> Costume:
    centres = np.outer([HEIGHT_M, 2 * HEIGHT_M], [0.0, 1.0, 0.0])
    shape = loft(centres, np.outer(RADII_M, [1.0, 1.0]), 40)
    count, (red, green, blue) = len(shape.positions), to_linear(colour)
    surface = (shape.positions, shape.normals, None, shape.triangles)
    binding = (np.zeros((count, 4), int), np.full((count, 4), 0.25), np.zeros(1, int))
    material = Material("corner", (red, green, blue, 1.0), roughness=1.0)
    return Costume((Mesh("floor mark", *surface, *binding, np.eye(4)[None], material),), colour)
