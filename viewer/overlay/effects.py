"""Words and sparks that come and go. Each is drawn for an age, and remembers nothing."""

import math

from feintlab.viewer.colours import WHITE, Colour
from feintlab.viewer.overlay.canvas import Canvas, Point

MARK_TICKS = 42
SPARK_TICKS = 11
SPARK_RAYS = 9
GOLDEN_ANGLE_RAD = 2.39996


def draw_mark(
    canvas: Canvas, word: str, colour: Colour, at: Point, age_ticks: float, side: int
) -> None:
    """A word that rises and fades beside `at`: to its left for side 0, to its right for side 1."""
    rise = 1 - math.exp(-age_ticks / 7)
    alpha = min(1.0, (MARK_TICKS - age_ticks) / 10)
    room = 24 * len(word) + 16
    x = min(at[0] + 8 * rise, canvas.width - room) if side else max(at[0] - 8 * rise, room)
    y = max(at[1], 150) - 18 * rise
    canvas.text(word, x, y, 32, colour, align=1 - side, style="shout", alpha=alpha, outlined=True)


def draw_spark(
    canvas: Canvas, at: Point, radius: float, colour: Colour, age_ticks: float, seed: int
) -> None:
    """A flash and a burst of rays. Much of it is in the first tick, which hit-stop draws out."""
    life = math.sqrt(age_ticks / SPARK_TICKS)
    fade = 1 - life
    canvas.spot(at, radius * (0.9 + 0.5 * life), colour, 0.6 * fade**2, "glow")
    canvas.spot(at, radius * 0.42 * fade, WHITE, fade, "glow")
    for ray in range(SPARK_RAYS):
        angle = GOLDEN_ANGLE_RAD * (ray + seed)
        reach = radius * (0.7 + 0.6 * ((ray * 5 + seed) % 7) / 6)
        near, far = reach * (0.25 + 1.15 * life), reach * (0.85 + 0.6 * life)
        widest, half_width = near + 0.3 * (far - near), radius * 0.05 * fade
        cos, sin = math.cos(angle), math.sin(angle)
        outline = ((near, 0), (widest, half_width), (far, 0), (widest, -half_width))
        corners = [(at[0] + u * cos - v * sin, at[1] + u * sin + v * cos) for u, v in outline]
        canvas.polygon(corners, WHITE if ray % 3 == 0 else colour, min(1.0, 2 * fade))
