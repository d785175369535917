"""One row as an attack. The row's numbers are kept; only what it lacks is filled in.

A table's startup includes the first active frame, so total = startup + active + recovery - 1, and
advantage = stun - active - recovery.
"""

import re

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.tables import cells, notation
from feintlab.fighters.tables.effects import EffectReader
from feintlab.fighters.tables.grid import Grid, Row
from feintlab.files.documents import checked
from feintlab.strategy.fight.moves import Attack, Level, Sort
from feintlab.strategy.fight.rules import Rules

NO_ATTACK = "so this is no attack"
TOO_QUICK = "under 2 frames, the quickest that can be played"
USUAL_BLOCK_STUN_TICKS = 20
USUAL_RECOVERY_TICKS, LEAST_RECOVERY_TICKS = 20, 10
USUAL_HIT_ADVANTAGE_TICKS = 4
BLOCK_STUN_SHARE = 2 / 3  # Of the active and recovery frames.

_LEVEL_READINGS: dict[Level, str] = {
    "head": "an attack that either block stops",
    "body": "an attack that must be blocked standing",
    "legs": "an attack that must be blocked crouching",
}
_WITHOUT_DEFAULTS = ("total", "visible", "block_stun", "hit_stun", "on_counter")
_FIRST_BLOCKED = re.compile(r"(-\d\d?) (?:on block )?(?:if|after) (?:blocking )?(?:1st|first) hit")
_TIME_READERS = {"active": cells.active_time, "recovery": cells.recovery_time}


class RowReader(EffectReader):
    def __init__(self, row: Row, grid: Grid, rules: Rules) -> None:
        super().__init__(row, grid)
        self.rules = rules
        first = next(iter(grid.lead_up_to(row)), None)
        self._opener = first and RowReader(first, grid, rules)  # a string's first hit

    def attack(self, name: str) -> Attack | None:
        """None, with a note, if the row has no damage, or no startup that can be played."""
        startup, damage = self._startup(), self._damage()
        if startup is None or not damage:
            role = "startup" if startup is None else "damage"
            fault = "0" if role == "damage" and damage == 0 else self.fault(role)
            self.notes.clear()
            self.note("left out", role, f"{fault}, {NO_ATTACK}")
            return None
        if startup.ticks < 2:
            if not self.columns["startup"].unit and re.match(r"\d?[.,]\d", self.row["startup"]):
                raise InputError(
                    f"{self.place('startup')}: {self.row['startup']!r:.40} is under 2 frames; if "
                    "the column is in seconds, head it 'Startup (s)'"
                )
            self.notes.clear()
            self.note("left out", "startup", TOO_QUICK)
            return None
        sort = self.row.sort
        level = self._level(sort)
        on_block = self._on_block(level) if sort == "strike" else None
        on_hit, falls = self.hit("on_hit", self._ticks("on_hit"))
        combo = self.amount("combo")
        falls = falls or bool(combo) or (sort == "throw" and cells.is_blank(self.row["on_hit"]))
        block_stun, hit_stun = self._ticks("block_stun"), self._ticks("hit_stun")
        stated = [(block_stun, on_block), (hit_stun, on_hit)]
        active = self._active(startup)
        recovery = self._recovery(startup.ticks, active, stated)
        busy = active + recovery
        if falls and on_hit is None and hit_stun is None:
            hit_stun = self.rules.knockdown_ticks
        if sort != "strike":
            block_stun = block_stun or busy  # It is never blocked.
        visible = self._ticks("visible")
        numbers = {
            "name": name,
            "startup_ticks": startup.ticks - 1,
            "active_ticks": active,
            "recovery_ticks": recovery,
            "damage": combo or damage,
            "level": level,
            "visible_tick": round(self.rules.timing.visible_share * (startup.ticks - 1))
            if visible is None
            else visible - 1,
            "block_stun_ticks": self._stun("block", busy, on_block, block_stun),
            "hit_stun_ticks": self._stun("hit", busy, on_hit, hit_stun),
            "sort": sort,
            "ducked": level == "head" and not self.grid.is_2d and cells.is_high(self.row["level"]),
            "knockdown": falls or None,
            "reach_m": self.reach_m(),
            "chip": self.chip(combo or damage),
            "escape": self.escape() if sort == "throw" else 0.0,
            "input_ticks": self._input_ticks(),
            **self.counter_hit(self._ticks("on_counter"), busy),
        }
        if self.grid.is_string(self.row):
            summed_up = {self.heading(role) for role in ("startup", "level")}
            self.notes = [n for n in self.notes if n.column not in summed_up or n.kind == "assumed"]
            self.replace_note("damage", "a string, played as one hit at its first's time and level")
        return checked(Attack, numbers, f"row {self.row.number} ({name})")

    def _input_ticks(self) -> int:
        is_tekken = self.grid.notation == "tekken"
        return notation.input_ticks(self.row.command) if is_tekken else 0

    def _startup(self) -> cells.Time | None:
        """Tables give a string the startup of its first hit, of its last, or of none."""
        own = self._time("startup")
        first = self._opener and self._opener._time("startup")
        return first if first and not (own and own.ticks == first.ticks) else own

    def _on_block(self, level: Level) -> int | None:
        """A string stops short once its opening low is blocked."""
        own = self.guardable("on_block", self._ticks("on_block"))
        first = self._opener._ticks("on_block") if self._opener and level == "legs" else None
        if first is None and level == "legs" and (said := _FIRST_BLOCKED.search(self.row.remarks)):
            first = int(said[1])
        if first is None or (own is not None and own <= first):
            return own
        self.replace_note("on_block", f"played as its first hit's {first:+}, since that is a low")
        return first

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
        if recovery is None and total is None:
            total = cells.total_time(self.row["recovery"])
        implied = [] if total is None else [total + 1 - startup - active]
        if recovery is not None:
            if implied and implied[0] != recovery:
                total = startup + active + recovery - 1
                self.note("simplified", "total", f"startup, active and recovery make it {total}")
            return recovery
        implied += [s - lead - active for s, lead in stuns if s is not None and lead is not None]
        if implied and implied[0] < 0 and total is not None:
            self.note("simplified", "total", "it ends before the attack does; ignored")
        if possible := [ticks for ticks in implied if ticks >= 0]:
            return possible[0]
        on_block = stuns[0][1]
        usual = (
            USUAL_RECOVERY_TICKS if on_block is None else USUAL_BLOCK_STUN_TICKS - on_block - active
        )
        needed = (1 - lead - active for _, lead in stuns if lead is not None)
        recovery = max(usual, LEAST_RECOVERY_TICKS, *needed)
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
        cell = self.number_cell("damage")
        first = self._opener.row["damage"] if self._opener else ""
        if first.isdigit() and re.fullmatch(rf"(?=\d{{3}}){first}\d+", cell):
            return None  # A spreadsheet has run its hits together: `12,20` is now `1220`.
        has_hits = cells.hits_in(self.row["level"]) > 1 or ", " in cell or cell.count(",") > 1
        has_hits = has_hits or self.grid.notation == "tekken"  # Its damage has no decimals.
        is_pair = self.grid.separator == "," and len(cell.rpartition(",")[2]) != 3
        with as_input_error(self.place("damage"), InputError):
            found = cells.damage(cell, commas_part_hits=has_hits or is_pair)
        if found and (not found[1] or "," in cell):
            self._simplified("damage", f"one hit of {found[0]:g}")
        return found[0] if found else None

    def _level(self, sort: Sort) -> Level:
        cell = self.row["level"]
        found = cells.level(cell, names_guards=self.grid.names_guards)
        if not found:
            if sort == "strike":
                self._assume("level", _LEVEL_READINGS["head"])
            return "body" if sort == "unblockable" else "head"
        if self.grid.has_overheads and cell.lower() in ("m", "mid", "middle"):
            found = "head", False
        if not found[1] and sort == "strike":
            self._simplified("level", _LEVEL_READINGS[found[0]])
        return found[0]

    def _time(self, role: str) -> cells.Time | None:
        if role not in self.columns:
            return None
        read = _TIME_READERS.get(role, cells.time)
        with as_input_error(self.place(role), InputError):
            found = read(self.row[role], self.columns[role].unit or "frames")
        if found and not (found.is_whole and (role in ("startup", "active") or not found.until)):
            self._simplified(role, found.ticks)
        return found

    def _ticks(self, role: str) -> int | None:
        found = self._time(role)
        is_quiet = role in _WITHOUT_DEFAULTS
        if is_quiet and not found and not cells.is_blank(self.row[role]):
            self.note("simplified", role, f"{self.fault(role)}; ignored")
        return found.ticks if found else None

    def _simplified(self, role: str, reading: object) -> None:
        if isinstance(reading, int):
            reading = f"{reading:+} frames" if role.startswith("on_") else f"{reading} frames"
        if not any(note.column == self.heading(role) for note in self.notes):
            self.note("simplified", role, f"{self.row[role]!r:.40} read as {reading}")

    def _assume(self, role: str, value: str) -> None:
        self.note("assumed", role, f"{self.fault(role)}; took {value}")
