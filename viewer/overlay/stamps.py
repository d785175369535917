"""The masks through which the overlay's quads are coloured: lettering and a few soft shapes."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from feintlab.viewer.overlay.fonts import bundled_font, system_font_for

Style = Literal["plain", "bold", "shout"]
Shape = Literal["solid", "disc", "glow", "stroke"]

FONT_FILES = {
    "plain": "DejaVuSans.ttf",
    "bold": "DejaVuSans-Bold.ttf",
    "shout": "DejaVuSans-BoldOblique.ttf",
}
SHAPE_PIXELS = 96
MAX_LETTERS = 200


class Lettering(NamedTuple):
    """One line of text, thickened all round by `outline_px`."""

    text: str
    style: Style
    size_px: int
    outline_px: int = 0


Stamp = Shape | Lettering


def font(style: Style, size_px: int, text: str = "") -> ImageFont.FreeTypeFont:
    """DejaVu Sans, or a system font if `text` has letters that need one."""
    return _opened(system_font_for(text) or bundled_font(FONT_FILES[style]), size_px)


@cache
def _opened(path: Path, size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size_px)


@lru_cache(maxsize=4096)
def fitted(text: str, style: Style, size_px: int, room_px: int) -> str:
    """`text` as one printable line, cut short with an ellipsis if it is wider than the room."""
    line = "".join(letter if letter.isprintable() else " " for letter in text[:MAX_LETTERS])
    face = font(style, size_px, line)
    while len(line) > 1 and (width_px := face.getlength(line)) > room_px:
        line = line[: max(min(len(line) - 2, int(len(line) * room_px / width_px)), 0)] + "…"
    return line


@lru_cache(maxsize=2048)
def mask(stamp: Stamp) -> Image.Image:
    """An 8-bit mask. Lettering has a margin of its outline plus one pixel."""
    if isinstance(stamp, Lettering):
        return _lettering(stamp)
    x = np.linspace(-1, 1, SHAPE_PIXELS)[None].repeat(SHAPE_PIXELS, axis=0)
    radius = np.hypot(x, x.T)
    cover = {
        "solid": np.ones_like(x),
        "disc": (1 - radius) * 8,
        "glow": np.maximum(1 - radius, 0) ** 2 * 1.6,
        "stroke": (1 - np.abs(x.T)) * 2,
    }[stamp]
    return Image.fromarray((255 * np.clip(cover, 0, 1)).astype(np.uint8))


def _lettering(stamp: Lettering) -> Image.Image:
    face = font(stamp.style, stamp.size_px, stamp.text)
    margin = stamp.outline_px + 1
    slant_px = stamp.size_px // 6 if stamp.style == "shout" else 0
    width = int(face.getlength(stamp.text)) + 1 + slant_px
    ascent_px, descent_px = font(
        stamp.style, stamp.size_px
    ).getmetrics()  # Every font shares a baseline.
    image = Image.new("L", (width + 2 * margin, ascent_px + descent_px + 2 * margin))
    ImageDraw.Draw(image).text(
        (margin, margin + ascent_px), stamp.text, 255, face, "ls", stroke_width=stamp.outline_px
    )
    return image
