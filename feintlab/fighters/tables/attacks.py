"""One row as an attack. The row's numbers are kept; only what it lacks is filled in.

A table's startup includes the first active frame, so total = startup + active + recovery - 1, and
advantage = stun - active - recovery.
"""

import re

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.tables import cells
from feintlab.fighters.tables.columns import title
from feintlab.fighters.tables.grid import Grid, Row
from feintlab.fighters.tables.notes import Kind, Note
from feintlab.files.documents import checked
from feintlab.strategy.fight.moves import Attack, Level
from feintlab.strategy.fight.rules import Rules

CANNOT_USE, NO_COLUMN, NO_ATTACK = "cannot use", "no such column", "so this is no attack"
TOO_QUICK = "under 2 frames, the quickest that can be played"
USUAL_BLOCK_STUN_TICKS = 20
USUAL_RECOVERY_TICKS = 20
USUAL_HIT_ADVANTAGE_TICKS = 4
BLOCK_STUN_SHARE = 2 / 3  # Of the active and recovery frames.

_LEVEL_READINGS: dict[Level, str] = {
    "head": "high, which either block stops",
    "body": "mid, which must be blocked standing",
    "legs": "low, which must be blocked crouching",
}
_TIME_READERS = {"active": cells.active_time, "recovery": cells.recovery_time}


class RowReader:
    """Gathers `notes` as it reads."""

    def __init__(self, row: Row, grid: Grid, rules: Rules) -> None:
        self.row, self.columns, self.grid, self.rules = row, row.columns, grid, rules
        self.notes: list[Note] = []

    def note(self, kind: Kind, role: str, text: str) -> None:
        self.notes.append(Note(kind, self.row.number, self.row["move"], self._heading(role), text))

    def attack(self, name: str) -> Attack | None:
        """None, with a note, if the row has no damage, or no startup that can be played."""
        startup, damage = self._time("startup"), self._damage()
        if startup is None or not damage:
            role = "startup" if startup is None else "damage"
            fault = "0" if role == "damage" and damage == 0 else self._fault(role)
            self.notes.clear()
            self.note("left out", role, f"{fault}, {NO_ATTACK}")
            return None
        if startup.ticks < 2:
            if not self.columns["startup"].unit and re.match(r"\d?[.,]\d", self.row["startup"]):
                raise InputError(
                    f"{self._place('startup')}: {self.row['startup']!r:.40} is under 2 frames; if "
                    "the column is in seconds, head it 'Startup (s)'"
                )
            self.notes.clear()
            self.note("left out", "startup", TOO_QUICK)
            return None
        on_block, on_hit = self._ticks("on_block"), self._ticks("on_hit")
        block_stun, hit_stun = self._ticks("block_stun"), self._ticks("hit_stun")
        stated = [(block_stun, on_block), (hit_stun, on_hit)]
        active = self._active(startup)
        recovery = self._recovery(startup.ticks, active, stated)
        busy = active + recovery
        if hit_stun is None and cells.is_knockdown(self.row["on_hit"]):
            hit_stun = self.rules.knockdown_ticks
            self.note("simplified", "on_hit", f"a knockdown, played as {hit_stun} frames of stun")
        elif on_hit is not None and cells.is_timed_knockdown(self.row["on_hit"]):
            text = f"a knockdown, played as {on_hit:+} on an opponent who stays standing"
            self.note("simplified", "on_hit", text)
        visible = self._ticks("visible")
        numbers = {
            "name": name,
            "startup_ticks": startup.ticks - 1,
            "active_ticks": active,
            "recovery_ticks": recovery,
            "damage": damage,
            "level": self._level(),
            "visible_tick": round(self.rules.timing.visible_share * (startup.ticks - 1))
            if visible is None
            else visible - 1,
            "block_stun_ticks": self._stun("block", busy, on_block, block_stun),
            "hit_stun_ticks": self._stun("hit", busy, on_hit, hit_stun),
            "reach_m": self._reach_m(),
        }
        return checked(Attack, numbers, f"row {self.row.number} ({name})")

    def _reach_m(self) -> float | None:
        """In metres, unless the heading or the cell says `cm`."""
        if "reach" not in self.columns or cells.is_blank(self.row["reach"]):
            return None
        found = re.fullmatch(
            r"(\d{1,9}(?:[.,]\d{1,9})?)\s*(c?m)?", self.row["reach"].strip().lower()
        )
        if not found:
            raise InputError(f"{self._place('reach')}: {self.row['reach']!r:.40} is no length")
        unit = found[2] or ("cm" if "cm" in self.columns["reach"].heading.lower() else "m")
        return float(found[1].replace(",", ".")) / (100 if unit == "cm" else 1)

    def _active(self, startup: cells.Time) -> int:
        """Its own column, or the range of a startup such as `i13~14`."""
        found = self._time("active")
        if found and found.until and found.ticks == startup.ticks <= found.until:
            startup, found = found, None
        elif found and found.until:
            self._simplified("active", found.ticks)
        if found and found.ticks > 0:
            if startup.until:
                self._simplified("startup", startup.ticks)
            return found.ticks
        if startup.until and startup.until >= startup.ticks:
            return startup.until - startup.ticks + 1
        if "active" in self.columns:
            self._assume("active", "1 frame")
        return 1

    def _recovery(
        self, startup: int, active: int, stuns: list[tuple[int | None, int | None]]
    ) -> int:
        """`stuns` holds the stun and the advantage, on block and then on hit."""
        recovery, total = self._ticks("recovery"), self._ticks("total")
        implied = [] if total is None else [total + 1 - startup - active]
        if recovery is not None:
            if implied and implied[0] != recovery:
                total = startup + active + recovery - 1
                self.note("simplified", "total", f"startup, active and recovery make it {total}")
            return recovery
        implied += [s - lead - active for s, lead in stuns if s is not None and lead is not None]
        if implied:
            return implied[0]
        on_block = stuns[0][1]
        usual = (
            USUAL_RECOVERY_TICKS if on_block is None else USUAL_BLOCK_STUN_TICKS - on_block - active
        )
        recovery = max(usual, 1, *(1 - lead - active for _, lead in stuns if lead is not None))
        self._assume("recovery", f"{recovery} frames")
        return recovery

    def _stun(self, event: str, busy: int, advantage: int | None, stun: int | None) -> int:
        """The advantage is the figure that players check, so it has the last word."""
        role = f"on_{event}"
        if advantage is not None:
            needed = busy + advantage
            if needed < 1:
                text = f"{advantage:+} needs a longer recovery; played as {1 - busy:+}"
                self.note("simplified", role, text)
            elif stun not in (None, needed):
                self.note("simplified", f"{event}_stun", f"{advantage:+} makes it {needed} frames")
            return max(needed, 1)
        if stun is None:
            on_hit = event == "hit"
            stun = busy + USUAL_HIT_ADVANTAGE_TICKS if on_hit else round(BLOCK_STUN_SHARE * busy)
            self._assume(role, f"{stun - busy:+}")
        return stun

    def _damage(self) -> float | None:
        cell = self.row["damage"]
        has_hits = "," in self.row["level"] or ", " in cell or cell.count(",") > 1
        is_pair = self.grid.separator == "," and len(cell.rpartition(",")[2]) != 3
        with as_input_error(self._place("damage"), InputError):
            found = cells.damage(cell, commas_part_hits=has_hits or is_pair)
        if found and (not found[1] or "," in cell):
            self._simplified("damage", f"one hit of {found[0]:g}")
        return found[0] if found else None

    def _level(self) -> Level:
        found = cells.level(self.row["level"], names_guards=self.grid.names_guards)
        if not found:
            self._assume("level", _LEVEL_READINGS["head"])
            return "head"
        if not found[1]:
            self._simplified("level", _LEVEL_READINGS[found[0]])
        return found[0]

    def _time(self, role: str) -> cells.Time | None:
        if role not in self.columns:
            return None
        read = _TIME_READERS.get(role, cells.time)
        with as_input_error(self._place(role), InputError):
            found = read(self.row[role], self.columns[role].unit or "frames")
        if found and not (found.is_whole and (role in ("startup", "active") or not found.until)):
            self._simplified(role, found.ticks)
        return found

    def _ticks(self, role: str) -> int | None:
        found = self._time(role)
        is_quiet = role in ("total", "visible", "block_stun", "hit_stun")  # No default is noted.
        if is_quiet and not found and not cells.is_blank(self.row[role]):
            self.note("simplified", role, f"{self._fault(role)}; ignored")
        return found.ticks if found else None

    def _simplified(self, role: str, reading: object) -> None:
        if isinstance(reading, int):
            reading = f"{reading:+} frames" if role.startswith("on_") else f"{reading} frames"
        if not any(note.column == self._heading(role) for note in self.notes):
            self.note("simplified", role, f"{self.row[role]!r:.40} read as {reading}")

    def _assume(self, role: str, value: str) -> None:
        self.note("assumed", role, f"{self._fault(role)}; took {value}")

    def _fault(self, role: str) -> str:
        if role not in self.columns:
            return NO_COLUMN
        cell = self.row[role]
        return "blank" if cells.is_blank(cell) else f"{CANNOT_USE} {cell!r:.40}"

    def _heading(self, role: str) -> str:
        return self.columns[role].heading if role in self.columns else title(role)

    def _place(self, role: str) -> str:
        return f"row {self.row.number} ({self.row['move']}), {self._heading(role)}"
