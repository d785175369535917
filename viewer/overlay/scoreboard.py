"""Health, round and clock across the top, and banners across the middle."""

import math
from dataclasses import dataclass

from feintlab.viewer.colours import CORNERS, GOLD, INK, MUTED, SLATE, WHITE, Colour, mixed
from feintlab.viewer.overlay.canvas import Canvas

MARGIN = 40
BAR_TOP, BAR_BOTTOM = 22, 48
CLOCK_HALF_WIDTH = 62
BANNER_HALF_WIDTH = 220
SLANT = 0.35


@dataclass(frozen=True)
class Scoreboard:
    """Healths are shares of the full bar. `recent_healths` lag behind, to show what a blow took."""

    names: tuple[str, str]
    healths: tuple[float, float]
    recent_healths: tuple[float, float]
    round_number: int
    seconds_left: float


def draw_scoreboard(canvas: Canvas, score: Scoreboard) -> None:
    middle = canvas.width / 2
    for side, colour in enumerate(CORNERS):
        health = score.healths[side]
        _draw_bar(canvas, side, 1.0, INK, border=3)
        _draw_bar(canvas, side, 1.0, SLATE)
        _draw_bar(canvas, side, score.recent_healths[side], mixed(GOLD, WHITE, 0.5))
        _draw_bar(canvas, side, health, colour)
        _draw_bar(canvas, side, health, mixed(colour, WHITE, 0.22), bottom=BAR_TOP + 9)
        x, name = canvas.width - MARGIN if side else MARGIN, score.names[side].upper()
        canvas.text(name, x, 68, 22, align=side, style="shout", room=middle - 150, outlined=True)
    minutes, seconds = divmod(math.ceil(score.seconds_left), 60)
    clock = f"{minutes}:{seconds:02}"
    canvas.text(clock, middle, 35, 36, align=0.5, style="bold", outlined=True)
    canvas.text(f"ROUND {score.round_number}", middle, 68, 17, MUTED, align=0.5, style="bold")


def draw_banner(canvas: Canvas, headline: str, detail: str, colour: Colour, alpha: float) -> None:
    """A call is low, clear of faces. A result, with its detail, is above whoever lies fallen."""
    middle, y = canvas.width / 2, canvas.height * (0.4 if detail else 0.64)
    top, bottom = y - 42, y + (66 if detail else 42)
    corners = ((-1, top), (1, top), (1, bottom), (-1, bottom))
    plate = [(middle + side * BANNER_HALF_WIDTH + SLANT * (y - at), at) for side, at in corners]
    canvas.polygon(plate, INK, 0.72 * alpha)
    canvas.text(headline, middle, y, 54, colour, align=0.5, style="shout", alpha=alpha)
    if detail:
        canvas.text(detail, middle, y + 44, 21, align=0.5, style="bold", alpha=alpha)


def _draw_bar(
    canvas: Canvas,
    side: int,
    share: float,
    colour: Colour,
    border: float = 0,
    bottom: float = BAR_BOTTOM,
) -> None:
    """It grows outwards from the clock."""
    if share <= 0:
        return
    middle, outwards = canvas.width / 2, 1 if side else -1
    near = CLOCK_HALF_WIDTH - border
    far = CLOCK_HALF_WIDTH + share * (middle - MARGIN - CLOCK_HALF_WIDTH - 9) + border
    top, bottom = BAR_TOP - border, bottom + border
    corners = ((near, top), (far, top), (far, bottom), (near, bottom))
    slanted = [(middle + outwards * (x + SLANT * (BAR_BOTTOM - y)), y) for x, y in corners]
    canvas.polygon(slanted, colour)
