"""The viewer's palette, as sRGB from 0 to 1."""

import numpy as np

from feintlab.animation.arrays import Floats

Colour = tuple[float, float, float]

GAMMA = 2.2

WHITE: Colour = (1.0, 1.0, 1.0)
INK: Colour = (0.03, 0.04, 0.08)
MUTED: Colour = (0.62, 0.67, 0.77)
SLATE: Colour = (0.17, 0.20, 0.28)
RED: Colour = (0.93, 0.22, 0.22)
BLUE: Colour = (0.18, 0.50, 1.0)
GOLD: Colour = (1.0, 0.80, 0.22)
ORANGE: Colour = (1.0, 0.55, 0.16)
VIOLET: Colour = (0.78, 0.50, 1.0)
CYAN: Colour = (0.40, 0.88, 1.0)
GREEN: Colour = (0.24, 0.80, 0.56)
PINK: Colour = (1.0, 0.24, 0.44)
STEEL: Colour = (0.30, 0.48, 0.80)

CORNERS = (RED, BLUE)
SIGNALS = (GOLD, ORANGE, VIOLET, CYAN, GREEN, PINK)


def to_linear(colour: Colour) -> Floats:
    return np.asarray(colour) ** GAMMA


def to_bytes(colour: Colour) -> tuple[int, int, int]:
    red, green, blue = (round(255 * channel) for channel in colour)
    return red, green, blue


def mixed(a: Colour, b: Colour, weight: float) -> Colour:
    red, green, blue = (x + (y - x) * weight for x, y in zip(a, b, strict=True))
    return red, green, blue
