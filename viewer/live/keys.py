"""The bar that shows the person's keys, or their gamepad's buttons."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from feintlab.viewer.colours import INK, MUTED, SLATE, WHITE, Colour, mixed
from feintlab.viewer.live.bindings import Place
from feintlab.viewer.overlay.canvas import Canvas

_ROW_HEIGHT, _CAP, _PAD = 32, 24, 9
_CELL_WIDTH = 170
_MIDDLE_WIDTH = 150
_WIDE_CAPS = {1: _CAP, 2: 34}  # by the number of letters


class ShownKey(NamedTuple):
    """One that `is_faint` would achieve nothing now."""

    place: Place
    cap: str
    what: str
    light: Colour | None = None
    is_faint: bool = False


def bar_height(keys: Sequence[ShownKey]) -> float:
    return _rows(keys) * _ROW_HEIGHT + 2 * _PAD


def draw_keys(canvas: Canvas, keys: Sequence[ShownKey]) -> None:
    top, middle, rows = canvas.height - bar_height(keys), canvas.width / 2, _rows(keys)
    canvas.box(0, top, canvas.width, bar_height(keys) + 1, INK, 0.86)
    room = middle - _MIDDLE_WIDTH / 2 - _PAD
    for place in ("left", "middle", "right"):
        own = [key for key in keys if key.place == place]
        columns = min(max(math.ceil(len(own) / rows), 3), max(len(own), 1))
        width = min(room / columns, _CELL_WIDTH)
        left = middle + _MIDDLE_WIDTH / 2 if place == "right" else _PAD + room - columns * width
        if place == "middle":
            columns, width, left = 1, _MIDDLE_WIDTH - _PAD, middle - _MIDDLE_WIDTH / 2 + _PAD
        for at, key in enumerate(own):
            x, y = left + at % columns * width, top + _PAD + (at // columns + 0.5) * _ROW_HEIGHT
            draw_key(canvas, key.cap, key.what, x, y, width, key.light, key.is_faint)


def draw_key(
    canvas: Canvas,
    key: str,
    what: str,
    x: float,
    y: float,
    room: float,
    light: Colour | None = None,
    is_faint: bool = False,
) -> None:
    width, ink = _WIDE_CAPS.get(len(key), 58), mixed(MUTED, INK, 0.25) if is_faint else WHITE
    canvas.box(x, y - _CAP / 2, width, _CAP + 2, mixed(light or SLATE, INK, 0.4))
    canvas.box(x, y - _CAP / 2, width, _CAP - 1, light or mixed(SLATE, MUTED, 0.25))
    cap_ink = INK if light else WHITE
    canvas.text(key, x + width / 2, y, 14, cap_ink, align=0.5, style="bold", room=width)
    canvas.text(what, x + width + 6, y, 14, light or ink, room=room - width - 8)


def _rows(keys: Sequence[ShownKey]) -> int:
    left, middle, right = (sum(k.place == p for k in keys) for p in ("left", "middle", "right"))
    return min(max(math.ceil(max(left, right) / 3), middle, 2), 6)
