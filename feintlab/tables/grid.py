"""A table's text as rows of cells under a header, and back."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from feintlab.errors import InputError
from feintlab.tables.columns import Column, find_columns, roles_in

MAX_ROWS = 1000
MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 30

# What a spreadsheet would run as a formula or turn into a date, and the guard against that.
_NEEDS_GUARD = re.compile(r"'*([=+\-@]|\d+[-/]\d+$)")

Lines = Iterator[tuple[int, tuple[str, ...]]]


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


def read_lines(text: str, headings_in: Callable[[list[str]], int]) -> tuple[int, str, Lines]:
    """Find the header: of the first rows, the one with the most `headings_in` it.

    Gives that count, the separator, and the rows that are not blank from the header on, each with
    its number and as wide as the header.
    """
    known, above, separator = max(_header_place(text, mark, headings_in) for mark in ",;\t")
    return known, separator, _lines(text, separator, -above)


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would change gets an apostrophe in front, which reading takes off."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [f"'{cell}" if isinstance(cell, str) and _NEEDS_GUARD.match(cell) else cell for cell in row]
        for row in rows
    )
    return sheet.getvalue().encode("utf-8-sig")


def _lines(text: str, separator: str, above: int) -> Lines:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    width = 0
    for number, line in islice(enumerate(reader, start=1), above, None):
        cells = _cells(number, line)
        width = width or len(cells)
        if any(cells[width:]):
            raise InputError(
                f"row {number} has more cells than the header; put quotes round a cell that holds "
                f"{separator!r}, or give every column a heading"
            )
        if any(cells):
            yield number, (cells + ("",) * width)[:width]
    _refuse_open_quote(text, separator)


def _header_place(
    text: str, separator: str, headings_in: Callable[[list[str]], int]
) -> tuple[int, int, str]:
    """How many headings the likeliest header has, and minus the number of rows above it."""
    reader = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    rows = enumerate(islice(reader, _ROWS_ABOVE_HEADER))
    return max((headings_in(cells[:MAX_COLUMNS]), -at, separator) for at, cells in rows)


def _cells(number: int, line: list[str]) -> tuple[str, ...]:
    if any(line[MAX_COLUMNS:]):
        raise InputError(f"row {number} has more than the limit of {MAX_COLUMNS} columns")
    cells = (cell.strip() for cell in line[:MAX_COLUMNS])
    return tuple(cell.removeprefix("'") if _NEEDS_GUARD.match(cell) else cell for cell in cells)


def _refuse_open_quote(text: str, separator: str) -> None:
    """It would swallow every row after it."""
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    number, last = max(enumerate(reader, start=1))
    if last:
        raise InputError(f"row {number} opens a quotation mark that is never closed")
