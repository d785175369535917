"""Which key makes which move, and the bar that shows them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.fight.moves import Fighter
from feintlab.viewer.colours import INK, MUTED, SLATE, WHITE, Colour, mixed
from feintlab.viewer.overlay.canvas import Canvas

ATTACK_KEYS = "JKLUIONMHYPB1234567890TG"
DEFENCE_KEYS = "ASDQWEZXCFRV"
FEINT_KEY, ORDER_KEY = "Space", "Shift"

_ROW_HEIGHT, _CAP, _PAD = 32, 24, 9
_CELL_WIDTH = 170
_KEYBOARD = "1234567890QWERTYUIOPASDFGHJKLZXCVBNM"
_MIDDLE_WIDTH = 150


class Keymap(NamedTuple):
    """Move names by key. The left hand defends, and the right attacks, quickest attack first."""

    defences: dict[str, str]
    attacks: dict[str, str]

    @classmethod
    def of(cls, fighter: Fighter) -> "Keymap":
        quickest_first = sorted(fighter.attacks, key=lambda attack: attack.startup_ticks)
        return cls(
            {key: move.name for key, move in zip(DEFENCE_KEYS, fighter.defences, strict=False)},
            {key: move.name for key, move in zip(ATTACK_KEYS, quickest_first, strict=False)},
        )

    def move(self, key: str) -> str | None:
        return self.attacks.get(key) or self.defences.get(key)


def bar_height(keymap: Keymap) -> float:
    return _rows(keymap) * _ROW_HEIGHT + 2 * _PAD


def draw_keys(canvas: Canvas, keymap: Keymap, lights: Mapping[str, Colour], orders: bool) -> None:
    """`lights` colours some keys' caps."""
    top, middle, rows = canvas.height - bar_height(keymap), canvas.width / 2, _rows(keymap)
    canvas.box(0, top, canvas.width, bar_height(keymap) + 1, INK, 0.86)
    room = middle - _MIDDLE_WIDTH / 2 - _PAD
    for bound, on_right in ((keymap.defences, False), (keymap.attacks, True)):
        columns = min(max(math.ceil(len(bound) / rows), 3), max(len(bound), 1))
        width = min(room / columns, _CELL_WIDTH)
        left = middle + _MIDDLE_WIDTH / 2 if on_right else _PAD + room - columns * width
        for at, key in enumerate(sorted(bound, key=_KEYBOARD.index)):
            x, y = left + at % columns * width, top + _PAD + (at // columns + 0.5) * _ROW_HEIGHT
            draw_key(canvas, key, spoken(bound[key]), x, y, width, lights.get(key))
    if orders:
        x, y = _PAD + room - 2 * _CELL_WIDTH, top + _PAD + 1.5 * _ROW_HEIGHT
        what = "with a key: order that move"
        draw_key(canvas, ORDER_KEY, what, x, y, 2 * _CELL_WIDTH, lights.get(ORDER_KEY))
    for row, (key, what) in enumerate([(FEINT_KEY, "feint"), ("Esc", "pause")]):
        x, y = middle - _MIDDLE_WIDTH / 2 + _PAD, top + _PAD + (row + 0.5) * _ROW_HEIGHT
        draw_key(canvas, key, what, x, y, _MIDDLE_WIDTH - _PAD, lights.get(key))


def draw_key(
    canvas: Canvas,
    key: str,
    what: str,
    x: float,
    y: float,
    room: float,
    light: Colour | None = None,
) -> None:
    width = _CAP if len(key) == 1 else 58
    canvas.box(x, y - _CAP / 2, width, _CAP + 2, mixed(light or SLATE, INK, 0.4))
    canvas.box(x, y - _CAP / 2, width, _CAP - 1, light or mixed(SLATE, MUTED, 0.25))
    canvas.text(key, x + width / 2, y, 14, INK if light else WHITE, align=0.5, style="bold")
    canvas.text(what, x + width + 6, y, 14, light or WHITE, room=room - width - 8)


def _rows(keymap: Keymap) -> int:
    most = max(len(keymap.attacks), len(keymap.defences))
    return min(max(math.ceil(most / 3), 2), 6)
