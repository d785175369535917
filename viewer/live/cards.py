"""The screens before and between fights."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from feintlab.animation.arrays import smoothstep
from feintlab.strategy.coaching.coach import CoachNote
from feintlab.viewer.colours import GOLD, GREEN, INK, MUTED, SLATE, STEEL, WHITE, Colour
from feintlab.viewer.live.keys import draw_key
from feintlab.viewer.overlay.canvas import Canvas

_WIDTH, _MARGIN = 860, 36
_HEAD_HEIGHT, _LINE_HEIGHT, _GAUGE_HEIGHT, _FOOT_HEIGHT = 104, 26, 29, 58
_NOTE_HEIGHT = 52
_LINE_LETTERS = 88
_TRACK_LEFT, _TRACK_WIDTH = 150, 330
_FILL_S = (0.3, 1.4)
_CHOICE_WIDTH = 190


class Gauge(NamedTuple):
    """A stat's level `before` and `after` a fight. The fraction is the way to the next level."""

    name: str
    before: float
    after: float
    top: int
    note: str


@dataclass(frozen=True)
class Card:
    title: str
    detail: str
    lines: Sequence[str] = ()
    gauges: Sequence[Gauge] = ()
    colour: Colour = WHITE
    notes: Sequence[CoachNote] = ()


def draw_card(
    canvas: Canvas, card: Card, choices: Sequence[tuple[str, str]], age_s: float, footer: float
) -> None:
    """`choices` are keys and what they do. The card keeps `footer` clear at the bottom."""
    lines = [part for line in card.lines for part in textwrap.wrap(line, _LINE_LETTERS)]
    gauges_height = len(card.gauges) * _GAUGE_HEIGHT + 8 * bool(card.gauges)
    height = _HEAD_HEIGHT + gauges_height + len(lines) * _LINE_HEIGHT + _FOOT_HEIGHT
    height += (len(card.notes) * _NOTE_HEIGHT + _LINE_HEIGHT + 8) * bool(card.notes)
    middle, room = canvas.width / 2, _WIDTH - 2 * _MARGIN
    left, y = middle - _WIDTH / 2, max((canvas.height - footer + 70 - height) / 2, 0)
    canvas.box(left, y, _WIDTH, height, INK, 0.9)
    canvas.box(left, y, _WIDTH, 4, card.colour)
    canvas.text(card.title, middle, y + 42, 42, card.colour, align=0.5, style="shout", room=room)
    canvas.text(card.detail, middle, y + 80, 17, MUTED, align=0.5, room=room)
    y += _HEAD_HEIGHT
    filled = float(smoothstep((age_s - _FILL_S[0]) / (_FILL_S[1] - _FILL_S[0])))
    for row, gauge in enumerate(card.gauges):
        _draw_gauge(canvas, gauge, left + _MARGIN, y + (row + 0.5) * _GAUGE_HEIGHT, filled)
    y += gauges_height
    for row, line in enumerate(lines):
        canvas.text(line, left + _MARGIN, y + (row + 0.5) * _LINE_HEIGHT, 16, room=room)
    y += len(lines) * _LINE_HEIGHT
    if card.notes:
        heading = "WHAT COST YOU MOST. Press a number to see it happen"
        canvas.text(heading, left + _MARGIN, y + 8 + _LINE_HEIGHT / 2, 14, GOLD, style="bold")
        y += _LINE_HEIGHT + 8
    for number, note in enumerate(card.notes, 1):
        draw_key(canvas, str(number), "", left + _MARGIN, y + _NOTE_HEIGHT / 2, _CHOICE_WIDTH)
        canvas.text(note.fault, left + _MARGIN + 36, y + 15, 16, room=room - 36)
        canvas.text(note.advice, left + _MARGIN + 36, y + 37, 15, GREEN, room=room - 36)
        y += _NOTE_HEIGHT
    y += _FOOT_HEIGHT / 2
    for at, (key, what) in enumerate(choices):
        x = middle + (at - len(choices) / 2) * _CHOICE_WIDTH + 24
        draw_key(canvas, key, what, x, y, _CHOICE_WIDTH, GOLD if at == 0 else None)


def _draw_gauge(canvas: Canvas, gauge: Gauge, x: float, y: float, filled: float) -> None:
    now = gauge.after - (gauge.after - gauge.before) * (1 - filled)
    has_risen, step = int(now) > int(gauge.before), _TRACK_WIDTH / gauge.top
    canvas.text(gauge.name.upper(), x, y, 15, style="bold")
    level = str(int(now))
    canvas.text(
        level, x + _TRACK_LEFT - 14, y, 18, GOLD if has_risen else WHITE, align=1, style="bold"
    )
    for at in range(gauge.top):
        for reached, colour in ((gauge.top, SLATE), (now, GREEN), (gauge.before, STEEL)):
            if (share := min(reached - at, 1)) > 0:
                canvas.box(x + _TRACK_LEFT + at * step, y - 8, share * (step - 3), 16, colour)
    x += _TRACK_LEFT + _TRACK_WIDTH + 12
    if has_risen:
        canvas.text("LEVEL UP", x, y, 14, GOLD, style="shout")
    canvas.text(gauge.note, x + 88, y, 14, MUTED, room=230)
