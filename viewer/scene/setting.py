"""Everything that stands still, with its light already painted in."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from feintlab.animation.arrays import Floats, Ints, smoothstep
from feintlab.viewer.colours import Colour, to_bytes

FLOOR_PIXELS = 1024
STUDIO_HALF_WIDTH_M = 7.0
STUDIO_SKY: Colour = (0.11, 0.13, 0.19)


@dataclass(frozen=True, eq=False)
class Scenery:
    """Triangles with an sRGB colour at each vertex."""

    positions: Floats
    colours: Floats
    triangles: Ints


@dataclass(frozen=True, eq=False)
class Setting:
    """`floor` covers a square about the origin, with +X to its right and +Z at its bottom.

    `backdrop` repeats round a distant wall. `rigging` fades where it would hide the actors.
    """

    sky: Colour
    floor: Image.Image
    floor_half_width_m: float
    backdrop: Image.Image | None = None
    platform: Scenery | None = None
    rigging: Scenery | None = None


def rigging_fade_m(camera_distance_m: float) -> tuple[float, float]:
    """The depths at which rigging starts to show and is whole. From afar, all of it shows."""
    clear_m = camera_distance_m - 0.9 - 2.5 * max(camera_distance_m - 7.0, 0.0)
    return clear_m, clear_m + 0.7


def floor_radii_m(half_width_m: float) -> Floats:
    """(FLOOR_PIXELS, FLOOR_PIXELS): each pixel's distance from the centre."""
    across = np.linspace(-half_width_m, half_width_m, FLOOR_PIXELS, dtype=np.float32)
    return np.hypot(across, across[:, None])


@cache
def studio() -> Setting:
    """A pool of light on a floor ruled every half metre."""
    floor = Image.new("RGB", (FLOOR_PIXELS, FLOOR_PIXELS), to_bytes((0.42, 0.46, 0.55)))
    draw = ImageDraw.Draw(floor)
    for at in np.linspace(0, FLOOR_PIXELS, round(4 * STUDIO_HALF_WIDTH_M) + 1):
        for line in ((at, 0, at, FLOOR_PIXELS), (0, at, FLOOR_PIXELS, at)):
            draw.line(line, to_bytes((0.50, 0.54, 0.63)))
    dusk = smoothstep(floor_radii_m(STUDIO_HALF_WIDTH_M) / STUDIO_HALF_WIDTH_M * 1.1 - 0.08)
    mask = Image.fromarray((255 * dusk).astype(np.uint8))
    floor.paste(to_bytes(STUDIO_SKY), mask=mask)
    return Setting(STUDIO_SKY, floor, STUDIO_HALF_WIDTH_M)
