"""The coach's notes, each shown around its moment of the replay."""

from collections.abc import Sequence

from feintlab.strategy.coaching.coach import CoachNote
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.viewer.colours import GOLD, GREEN, INK, WHITE
from feintlab.viewer.overlay.canvas import Canvas

BEFORE_TICKS, AFTER_TICKS = 50, 70
WIDTH, HEIGHT = 800, 58


def moment_s(note: CoachNote) -> float:
    """Where to start playing, to see it come."""
    return max(note.tick - BEFORE_TICKS, 0) / TICKS_PER_SECOND


def draw_note(canvas: Canvas, notes: Sequence[CoachNote], tick: float, bottom: float) -> None:
    """The advice lights up as its moment comes."""
    near = [note for note in notes if -BEFORE_TICKS <= tick - note.tick < AFTER_TICKS]
    if not near:
        return
    note, middle, top = (
        min(near, key=lambda n: abs(tick - n.tick)),
        canvas.width / 2,
        bottom - HEIGHT,
    )
    has_come = tick >= note.tick
    canvas.box(middle - WIDTH / 2, top, WIDTH, HEIGHT, INK, 0.85)
    canvas.box(
        middle - WIDTH / 2, top, WIDTH * min(1 + (tick - note.tick) / BEFORE_TICKS, 1), 3, GOLD
    )
    canvas.text(note.fault, middle, top + 19, 16, align=0.5, room=WIDTH - 16)
    advice, colour = f"Better here: {note.better}", GREEN if has_come else WHITE
    canvas.text(advice, middle, top + 42, 18, colour, align=0.5, style="bold", room=WIDTH - 16)
