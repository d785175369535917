"""What a row says beyond its times and damage: falls, counter hits, chip, reach and throws."""

import re
from typing import Any, NamedTuple

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.tables import cells
from feintlab.fighters.tables.notes import RowNotes

BREAK_RATE = 0.75  # of Tekken's throws, which can be broken for 20 frames after the grab
GUARDABLE_LEAD_TICKS = 9  # the most after which Tekken's quickest attacks can still be blocked
FALLING_LEAD_TICKS = 15  # Tekken leaves nobody standing and helpless for this long.
# In Mortal Kombat a victim who is still reeling can always guard, and the quickest attacks take 6.
KOMBAT_LEAD_TICKS = 5
NO_COMBO = "launches; the table gives no combo damage"

_UNBREAKABLE = re.compile(
    r"unbreakable|(cannot|can't) (throw break|be (broken|escaped|teched))|throw break: none",
    re.IGNORECASE,
)
_CHIP_IN_NOTES = re.compile(
    r"^\W*(\d{1,4}) chip damage on block\s*$|chip damage on block \((\d{1,4})\)|\bchp:(\d{1,4})",
    re.IGNORECASE | re.MULTILINE,
)


class Hit(NamedTuple):
    """What a cell of advantage on hit says. `lead_ticks` is None if it has no number."""

    lead_ticks: int | None
    falls: bool


class EffectReader(RowNotes):
    def hit(self, role: str, lead_ticks: int | None) -> Hit:
        cell, is_tekken = self.row[role], self.grid.notation == "tekken"
        if is_tekken and cells.is_guardable(cell):
            return Hit(self.guardable(role, lead_ticks), False)
        is_long = (lead_ticks or 0) >= FALLING_LEAD_TICKS or bool(re.search(r"\d ?\([-+]", cell))
        is_coded = self.grid.notation != "words" and cells.is_state(cell)
        falls = cells.is_knockdown(cell) or is_coded or (is_tekken and is_long)
        if self.grid.notation == "kombat" and not falls:
            is_thrown = self.row.sort == "throw" and role == "on_hit"
            return Hit(lead_ticks if is_thrown else self.guardable(role, lead_ticks), is_thrown)
        if falls:
            combo = "combo" if role == "on_hit" else "counter_combo"
            lacks_combo = cells.is_launch(cell) and not self.amount(combo)
            self.replace_note(role, NO_COMBO if lacks_combo else "played as a knockdown")
        return Hit(lead_ticks, falls)

    def guardable(self, role: str, lead_ticks: int | None) -> int | None:
        """The lead, but no longer than leaves time to guard, if the cell or the game allows one."""
        is_kombat = self.grid.notation == "kombat"
        is_marked = self.grid.notation == "tekken" and cells.is_guardable(self.row[role])
        most_ticks = KOMBAT_LEAD_TICKS if is_kombat else GUARDABLE_LEAD_TICKS
        if not (is_kombat or is_marked) or (lead_ticks or 0) <= most_ticks:
            return lead_ticks
        self.replace_note(role, f"the victim can guard, so it is played as +{most_ticks}")
        return most_ticks

    def counter_hit(self, lead_ticks: int | None, busy_ticks: int) -> dict[str, Any]:
        lead_ticks, falls = self.hit("on_counter", lead_ticks)
        combo = self.amount("counter_combo")
        is_stated = falls or lead_ticks is not None or bool(combo)
        return {
            "counter_damage": combo or self.amount("counter_damage") or None,
            "counter_stun_ticks": None if lead_ticks is None else max(busy_ticks + lead_ticks, 1),
            "counter_knockdown": falls or bool(combo) if is_stated else None,
        }

    def chip(self, damage: float) -> float | None:
        """As a share of the damage. The table gives points, or a percentage."""
        points = self.amount("chip")
        if points is None and (found := _CHIP_IN_NOTES.search(self.row.remarks)):
            points = float(found[found.lastindex or 0])
        if not points:
            return None
        return round(min(points / (100 if self._is_percent("chip") else damage), 1.0), 9)

    def escape(self) -> float:
        """The share of a throw's grabs that are broken afterwards."""
        rate = self.amount("break_rate")
        if rate is not None:
            rate /= 100 if self._is_percent("break_rate") or rate > 1 else 1
            if rate > 1:
                raise InputError(f"{self.place('break_rate')}: expected 0% to 100%")
            return rate
        if self.grid.notation != "tekken" or _UNBREAKABLE.search(self.row.remarks):
            return 0.0
        text = f"{BREAK_RATE:.0%} of grabs are broken, so it is played for the rest of its damage"
        self.note("assumed", "break_rate", text)
        return BREAK_RATE

    def reach_m(self) -> float | None:
        """In metres or centimetres: as the cell or the heading says, or else as the sizes do."""
        length = self.amount("reach")
        if length is None:
            return None
        said = re.search(
            r"(?<![a-z])(c?m)\b", f"{self.row['reach']} {self.heading('reach')}".lower()
        )
        length /= 100 if (said[1] == "cm" if said else self.grid.has_long_reaches) else 1
        if length > 100:
            raise InputError(f"{self.place('reach')}: {self.row['reach']!r:.40} is over 100 m")
        return length

    def amount(self, role: str) -> float | None:
        """A cell's number. One that cannot be read is noted."""
        if cells.is_blank(self.row[role]):
            return None
        with as_input_error(self.place(role), InputError):
            found = cells.amount(self.number_cell(role))
        if found is None:
            self.replace_note(role, f"{self.fault(role)}; ignored")
        return found

    def number_cell(self, role: str) -> str:
        """Where other cells show that the point marks decimals, `1.350` is no thousands."""
        cell = self.row[role]
        is_padded = self.grid.has_decimal_points and re.fullmatch(r"\d\.\d\d0", cell)
        return cell[:-1] if is_padded else cell

    def _is_percent(self, role: str) -> bool:
        return "%" in self.row[role] + self.heading(role)
