"""A frame-data table's text as rows of cells, known by the roles of their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from feintlab.errors import InputError
from feintlab.fighters.tables.cells import is_blank, level, names_either_block, time
from feintlab.fighters.tables.columns import Column, find_columns, roles_in
from feintlab.files.csv_files import read_lines

MAX_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Row:
    """`number` counts as a spreadsheet does. `cells` has one for each heading."""

    number: int
    cells: tuple[str, ...]
    columns: dict[str, Column]

    def __getitem__(self, role: str) -> str:
        """The cell with this role, on one line; empty if there is no such column."""
        column = self.columns.get(role)
        return " ".join(self.cells[column.index].split()) if column else ""


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    columns: dict[str, Column]
    rows: tuple[Row, ...]
    separator: str

    @cached_property
    def names_guards(self) -> bool:
        """Whether levels are the blocks that work, as in 2D games: `All` or `LH`, `High`, `Low`."""
        named = [row["level"] for row in self.rows]
        if not any(map(names_either_block, named)):
            return False
        has_mids = any(cell.lower() in ("m", "mid", "middle") for cell in named)
        return not has_mids or "guard" in self.columns["level"].heading.lower()


def read_grid(text: str) -> Grid:
    """Commas, semicolons or tabs separate cells. Titles and blank rows are skipped."""
    known, separator, lines = read_lines(text, lambda cells: len(roles_in(cells)))
    if known < 2:
        raise InputError("no header found; a frame-data table needs Move, Startup and Damage")
    _, header = next(lines)
    columns = find_columns(header)
    body = list(islice((line for line in lines if line[1] != header), MAX_ROWS + 1))
    if len(body) > MAX_ROWS:
        raise InputError(f"more than the limit of {MAX_ROWS:,} rows")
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
    read = {column.index for column in columns.values()}
    for index, (heading, cells) in enumerate(zip(header, filled, strict=True)):
        if index not in read and heading and _are_levels(heading, cells):
            columns.setdefault("level", Column(index, heading, None))
    return columns


def _are_levels(heading: str, cells: Sequence[str]) -> bool:
    """High and low could as well be a risk or a priority, so the heading must fit too."""
    fits = re.search(r"type|height|guard|block|propert|zone|area|target", heading.lower())
    return bool(fits) and 2 * sum(bool(level(c, names_guards=False)) for c in cells) > len(cells)
