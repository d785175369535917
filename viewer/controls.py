"""The window's own furniture: the timeline, the list of clips and the help, and where each lies."""

from collections.abc import Sequence

from feintlab.viewer.colours import GOLD, INK, MUTED, SLATE, WHITE, mixed
from feintlab.viewer.overlay.canvas import Canvas
from feintlab.viewer.show import Show

FOOTER = 40
TRACK_LEFT, TRACK_RIGHT_MARGIN = 52, 300
TRACK_HEIGHT = 18
LIST_WIDTH, LIST_TOP, ROW_HEIGHT = 270, 38, 23
HELP_WIDTH, HELP_ROW_HEIGHT = 600, 28


def on_timeline(canvas: Canvas, y: float) -> bool:
    return y >= canvas.height - FOOTER


def on_play_button(canvas: Canvas, x: float, y: float) -> bool:
    return on_timeline(canvas, y) and x < TRACK_LEFT - 12


def timeline_share(canvas: Canvas, x: float) -> float:
    return (x - TRACK_LEFT) / _track_width(canvas)


def list_row_at(canvas: Canvas, count: int, chosen: int, x: float, y: float) -> int | None:
    rows = _listed(canvas, count, chosen)
    row = rows.start + int((y - LIST_TOP) // ROW_HEIGHT)
    return row if x < LIST_WIDTH and row in rows else None


def draw_timeline(canvas: Canvas, show: Show, time_s: float, playing: bool, speed: float) -> None:
    middle = canvas.height - FOOTER / 2
    top, per_s = middle - TRACK_HEIGHT / 2, _track_width(canvas) / (show.duration_s or 1.0)
    canvas.box(0, canvas.height - FOOTER, canvas.width, FOOTER, INK, 0.88)
    canvas.box(TRACK_LEFT, top, _track_width(canvas), TRACK_HEIGHT, mixed(SLATE, INK, 0.4))
    for band in show.bands:
        x, width = TRACK_LEFT + band.start_s * per_s, (band.end_s - band.start_s) * per_s
        if width:
            canvas.box(x, top, width - 1, TRACK_HEIGHT, band.colour)
        else:
            canvas.box(x - 1, top + 3, 2, TRACK_HEIGHT - 6, band.colour)
        if band.label and width > 40:
            canvas.text(band.label, x + width / 2, middle, 12, INK, align=0.5, room=width - 6)
    canvas.box(TRACK_LEFT + time_s * per_s - 1.5, top - 5, 3, TRACK_HEIGHT + 10, WHITE)
    if playing:
        canvas.box(18, middle - 8, 5, 16, WHITE)
        canvas.box(27, middle - 8, 5, 16, WHITE)
    else:
        canvas.polygon(((19, middle - 9), (34, middle), (34, middle), (19, middle + 9)), WHITE)
    x = canvas.width - TRACK_RIGHT_MARGIN
    canvas.text(f"{time_s:.2f} s", x + 78, middle, 13, align=1)
    canvas.text(f"frame {int(time_s * show.fps + 1e-6)}", x + 90, middle, 13, MUTED)
    if speed != 1:
        canvas.text(f"{speed:g}x", x + 184, middle, 13, GOLD, style="bold")
    canvas.text("H help", canvas.width - 14, middle, 13, MUTED, align=1)


def draw_list(canvas: Canvas, shows: Sequence[Show], chosen: int) -> None:
    rows = _listed(canvas, len(shows), chosen)
    if not rows:
        return
    canvas.box(0, 0, LIST_WIDTH, LIST_TOP + len(rows) * ROW_HEIGHT + 8, INK, 0.72)
    canvas.text(f"CLIP {chosen + 1} OF {len(shows)}", 12, 20, 12, MUTED, style="bold")
    for row in rows:
        y = LIST_TOP + (row - rows.start) * ROW_HEIGHT
        if row == chosen:
            canvas.box(0, y, LIST_WIDTH, ROW_HEIGHT, SLATE)
            canvas.box(0, y, 4, ROW_HEIGHT, GOLD)
        colour = WHITE if row == chosen or shows[row].cues_s else MUTED
        canvas.text(shows[row].title, 12, y + ROW_HEIGHT / 2, 13, colour, room=LIST_WIDTH - 22)


def draw_help(canvas: Canvas, rows: Sequence[tuple[str, str]]) -> None:
    height = (len(rows) + 1) * HELP_ROW_HEIGHT
    left, top = (canvas.width - HELP_WIDTH) / 2, (canvas.height - FOOTER - height) / 2
    canvas.box(left, top, HELP_WIDTH, height, INK, 0.92)
    for index, (keys, action) in enumerate(rows, start=1):
        y = top + index * HELP_ROW_HEIGHT
        canvas.text(keys, left + 140, y, 16, GOLD, align=1, style="bold")
        canvas.text(action, left + 162, y, 16)


def _track_width(canvas: Canvas) -> float:
    return canvas.width - TRACK_LEFT - TRACK_RIGHT_MARGIN


def _listed(canvas: Canvas, count: int, chosen: int) -> range:
    """The page of the list that holds the chosen row. A single show has no list."""
    room = int((canvas.height - FOOTER - LIST_TOP - 16) // ROW_HEIGHT)
    first = chosen // room * room
    return range(first, min(first + room, count)) if count > 1 else range(0)
