"""A list of coloured quads, for either painter to draw in order."""

import math
from collections.abc import Sequence

from feintlab.viewer.colours import INK, WHITE, Colour
from feintlab.viewer.overlay.stamps import Lettering, Shape, Stamp, Style, fitted, mask

Point = Sequence[float]
Size = tuple[int, int]

LAYOUT_SIZE = (1040, 720)
SMALLEST_TEXT_PX = 7


class Canvas:
    """Drawing is in layout units from the top left, of which there are at least LAYOUT_SIZE.

    So a layout is the same in a thumbnail and on a HiDPI screen, unless `scale` sets the pixels
    in a unit. Each of `quads` holds the x and y in pixels of four corners, clockwise from the top
    left of its stamp, and then RGBA.
    """

    def __init__(self, size: Size, scale: float | None = None) -> None:
        self.size = size
        self.scale = scale or min(size[0] / LAYOUT_SIZE[0], size[1] / LAYOUT_SIZE[1])
        self.width, self.height = size[0] / self.scale, size[1] / self.scale
        self.stamps: list[Stamp] = []
        self.quads: list[tuple[float, ...]] = []

    def polygon(
        self, corners: Sequence[Point], colour: Colour, alpha: float = 1.0, shape: Shape = "solid"
    ) -> None:
        """A convex shape of four corners."""
        self.stamps.append(shape)
        self.quads.append((*(v * self.scale for c in corners for v in c[:2]), *colour, alpha))

    def box(
        self, x: float, y: float, width: float, height: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        """On whole pixels, and at least one each way."""
        left, top = round(x * self.scale), round(y * self.scale)
        right = max(round((x + width) * self.scale), left + 1)
        bottom = max(round((y + height) * self.scale), top + 1)
        self._upright("solid", left, top, right, bottom, colour, alpha)

    def spot(
        self, at: Point, radius: float, colour: Colour, alpha: float = 1.0, shape: Shape = "disc"
    ) -> None:
        x, y, reach = at[0] * self.scale, at[1] * self.scale, radius * self.scale
        self._upright(shape, x - reach, y - reach, x + reach, y + reach, colour, alpha)

    def line(
        self, start: Point, end: Point, width: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        (x0, y0), (x1, y1) = start[:2], end[:2]
        half = (0.5 * width + 0.7 / self.scale) / max(math.hypot(x1 - x0, y1 - y0), 1e-6)
        dx, dy = (y1 - y0) * half, (x0 - x1) * half
        corners = ((x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy))
        self.polygon(corners, colour, alpha, "stroke")

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = WHITE,
        *,
        align: float = 0.0,
        style: Style = "plain",
        alpha: float = 1.0,
        room: float = LAYOUT_SIZE[0],
        outlined: bool = False,
    ) -> float:
        """Draw a line centred on `y` and give its width. It starts at `x`, or at `align` 1 ends."""
        size_px = max(round(size * self.scale), SMALLEST_TEXT_PX)
        line = fitted(text, style, size_px, round(room * self.scale))
        letters = Lettering(line, style, size_px)
        width, height = mask(letters).size
        left, top = round(x * self.scale - align * width), round(y * self.scale - height / 2)
        if outlined:
            edge = max(size_px // 11, 1)
            outline = letters._replace(outline_px=edge)
            right, bottom = left + width + edge, top + height + edge
            self._upright(outline, left - edge, top - edge, right, bottom, INK, 0.85 * alpha**2)
        self._upright(letters, left, top, left + width, top + height, colour, alpha)
        return width / self.scale

    def _upright(
        self, stamp: Stamp, x0: float, y0: float, x1: float, y1: float, rgb: Colour, alpha: float
    ) -> None:
        self.stamps.append(stamp)
        self.quads.append((x0, y0, x1, y0, x1, y1, x0, y1, *rgb, alpha))
