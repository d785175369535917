"""A frame-data table's text as rows of cells, known by the roles of their columns."""

from dataclasses import dataclass
from functools import cached_property

from feintlab.errors import InputError
from feintlab.sheets import read_lines
from feintlab.tables.cells import names_either_block
from feintlab.tables.columns import Column, find_columns, roles_in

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
        levels = [row["level"] for row in self.rows]
        if not any(map(names_either_block, levels)):
            return False
        has_mids = any(level.lower() in ("m", "mid", "middle") for level in levels)
        return not has_mids or "guard" in self.columns["level"].heading.lower()


def read_grid(text: str) -> Grid:
    """Commas, semicolons or tabs separate cells. Titles and blank rows are skipped."""
    known, separator, lines = read_lines(text, lambda cells: len(roles_in(cells)))
    if known < 2:
        raise InputError("no header found; a frame-data table needs Move, Startup and Damage")
    _, header = next(lines)
    columns = find_columns(header)
    rows: list[Row] = []
    for number, cells in lines:
        if cells != header:
            rows.append(Row(number, cells, columns))
        if len(rows) > MAX_ROWS:
            raise InputError(f"more than the limit of {MAX_ROWS:,} rows")
    if not rows:
        raise InputError("has a header, but no moves")
    return Grid(header, columns, tuple(rows), separator)
