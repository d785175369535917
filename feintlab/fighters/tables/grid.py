"""A frame-data table's text as rows of cells, known by the roles of their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import median

from feintlab.errors import InputError
from feintlab.fighters.tables.cells import (
    is_blank,
    is_cost,
    is_knockdown,
    level,
    names_either_block,
    proves_decimal_point,
    sort,
    time,
)
from feintlab.fighters.tables.columns import Column, find_columns, roles_in
from feintlab.fighters.tables.notation import Notation, earlier_presses, notation_of
from feintlab.files.csv_files import read_lines
from feintlab.strategy.fight.moves import Sort

MAX_ROWS = 1000  # for one fighter
MAX_ROSTER_ROWS = 20_000
_NO_HEADER = "no header found; a frame-data table needs Move, Startup and Damage"
_STAND_INS = {"move": "command", "command": "move"}
_NUMBERS = ("reach", "combo", "counter_combo", "chip", "on_counter")
_AMOUNTS = ("damage", "counter_damage", "combo", "counter_combo", "chip", "feint_cost")
_SECTION = re.compile(r"[^a-z\d]{4,}\d?|\D*([a-z]{3}s|[Ss]tance|[Mm]ode):?")
_LONGEST_COMMAND = 100
_LONGEST_REACH_M = 10  # A column of greater lengths is in centimetres.


class NoHeader(InputError):
    """The text is no frame-data table at all."""


@dataclass(frozen=True, eq=False)
class Row:
    """`number` counts as a spreadsheet does. `cells` has one for each heading."""

    number: int
    cells: tuple[str, ...]
    columns: dict[str, Column]

    def __getitem__(self, role: str) -> str:
        """The cell with this role, on one line; empty if there is no such column.

        A move's name and its command stand in for each other.
        """
        return self._cell(role) or self._cell(_STAND_INS.get(role, role))

    def _cell(self, role: str) -> str:
        column = self.columns.get(role)
        return " ".join(self.cells[column.index].split()) if column else ""

    @property
    def command(self) -> str:
        return self["command"][:_LONGEST_COMMAND]

    @property
    def sort(self) -> Sort:
        return sort(self["level"], self["on_block"])

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def remarks(self) -> str:
        """Its notes and tags, with their line breaks."""
        roles = (self.columns[role] for role in ("notes", "tags") if role in self.columns)
        return "\n".join(self.cells[column.index] for column in roles).replace(";", "\n")


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    columns: dict[str, Column]
    rows: tuple[Row, ...]
    separator: str

    def by_character(self) -> dict[str, "Grid"]:
        """A blank cell under Character goes with the name above it."""
        groups: dict[str, list[Row]] = {}
        spellings: dict[str, str] = {}
        name = next((row["character"] for row in self.rows if row["character"]), "")
        for row in self.rows:
            name = row["character"] or name
            groups.setdefault(spellings.setdefault(name.casefold(), name), []).append(row)
        if max(map(len, groups.values())) > MAX_ROWS:
            raise InputError(f"more than the limit of {MAX_ROWS:,} rows for one fighter")
        return {name: replace(self, rows=tuple(rows)) for name, rows in groups.items()}

    @cached_property
    def by_command(self) -> dict[str, Row]:
        return {row.command: row for row in reversed(self.rows)}

    def is_string(self, row: Row) -> bool:
        return any(earlier_presses(row.command, self.notation))

    def lead_up_to(self, row: Row) -> list[Row]:
        """Those of a string's earlier presses that have rows of their own."""
        presses = earlier_presses(row.command, self.notation)
        return [self.by_command[command] for command in presses if command in self.by_command]

    @cached_property
    def sections(self) -> dict[Row, str]:
        """The title that each row is under: a lone cell such as `Jumping attacks` or `SUPERS`."""
        found, title = {}, ""
        for row in self.rows:
            if len(row.filled) == 1 and _SECTION.fullmatch(row.filled[0][:_LONGEST_COMMAND]):
                title = row.filled[0][:_LONGEST_COMMAND]
            found[row] = title
        return found

    @cached_property
    def notation(self) -> Notation:
        attacks = [row for row in self.rows if row["startup"]]
        return notation_of((row.command for row in attacks), self.has_overheads, self.has_mids)

    @cached_property
    def is_2d(self) -> bool:
        """Whether it is of a game in which crouching is a guard, and ducks nothing."""
        has_guards = "level" in self.columns and "guard" in self.columns["level"].heading.lower()
        is_marked = has_guards or self.names_guards or self.notation == "numpad"
        return is_marked and self.notation in ("numpad", "words")

    @cached_property
    def has_mids(self) -> bool:
        return any(row["level"].lower() in ("m", "mid", "middle") for row in self.rows)

    @cached_property
    def has_decimal_points(self) -> bool:
        return any(proves_decimal_point(row[role]) for row in self.rows for role in _AMOUNTS)

    @cached_property
    def has_overheads(self) -> bool:
        """Beside those, a mid is what either block stops."""
        return any(row["level"].lower() in ("overhead", "oh") for row in self.rows)

    @cached_property
    def has_meter_moves(self) -> bool:
        """A cost that most moves have is stamina or meter gained, and marks no supers."""
        costly = sum(is_cost(row["meter"]) for row in self.rows)
        return 0 < 2 * costly <= len(self.rows)

    @cached_property
    def has_long_reaches(self) -> bool:
        lengths = [float(n[0]) for row in self.rows if (n := re.match(r"\d{1,9}", row["reach"]))]
        return bool(lengths) and median(lengths) > _LONGEST_REACH_M

    @cached_property
    def names_guards(self) -> bool:
        """Whether levels are the blocks that work, as in 2D games: `All` or `LH`, `High`, `Low`."""
        if not any(names_either_block(row["level"]) for row in self.rows):
            return False
        return not self.has_mids or "guard" in self.columns["level"].heading.lower()


def read_grid(text: str) -> Grid:
    """Commas, semicolons, tabs or bars separate cells. Titles and blank rows are skipped."""
    known, separator, lines = read_lines(text or "\n", lambda cells: len(roles_in(cells)))
    if known < 2:
        raise NoHeader(_NO_HEADER)
    _, header = next(lines)
    if not roles_in(header) & {"startup", "damage"}:
        raise NoHeader(_NO_HEADER)
    columns = find_columns(header)
    body = list(islice((line for line in lines if line[1] != header), MAX_ROSTER_ROWS + 1))
    if len(body) > MAX_ROSTER_ROWS:
        raise InputError(f"more than the limit of {MAX_ROSTER_ROWS:,} rows")
    if not body:
        raise InputError("has a header, but no moves")
    columns = _with_unnamed(header, columns, [cells for _, cells in body])
    return Grid(header, columns, tuple(Row(*line, columns) for line in body), separator)


def _with_unnamed(
    header: Sequence[str], named: dict[str, Column], rows: Sequence[Sequence[str]]
) -> dict[str, Column]:
    """Levels go under many headings, and `Guard` can head either them or the advantage on block."""
    columns = dict(named)
    filled = [[cell for cell in column if not is_blank(cell)] for column in zip(*rows, strict=True)]
    for index, (heading, cells) in enumerate(zip(header, filled, strict=True)):
        if heading.lower() == "guard" and cells and all(time(cell, "frames") for cell in cells):
            columns = {role: column for role, column in columns.items() if column.index != index}
            columns.setdefault("on_block", Column(index, heading, None))
    levels = filled[columns["level"].index] if "level" in columns else []
    if levels and 2 * sum(cell[0].isdigit() for cell in levels) > len(levels):
        del columns["level"]  # Guilty Gear's attack level, which is a strength.
    movable = ("type", "category", "reach", "notes")
    read = {column.index for role, column in columns.items() if role not in movable}
    for index, (heading, cells) in enumerate(zip(header, filled, strict=True)):
        if "level" not in columns and index not in read and _are_levels(heading, cells):
            columns = {role: column for role, column in columns.items() if column.index != index}
            columns["level"] = Column(index, heading, None)
    for role in _NUMBERS:  # `Range: short` and `Combo: yes` are other things under those names.
        cells = filled[columns[role].index] if role in columns else []
        if cells and not any(re.search(r"\d", cell) or is_knockdown(cell) for cell in cells):
            del columns[role]
    return columns


def _are_levels(heading: str, cells: Sequence[str]) -> bool:
    """High and low could as well be a risk or a priority, so the heading must fit too."""
    fits = re.search(r"type|height|guard|block|propert|zone|area|target|range", heading.lower())
    return bool(fits) and 2 * sum(_is_level(cell) for cell in cells) > len(cells)


def _is_level(cell: str) -> bool:
    """`1.5 m` is a length."""
    return bool(level(cell, names_guards=False)) and not re.search(r"\d", cell)
