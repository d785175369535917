"""A payoff matrix as CSV, with or without the names of its rows and columns."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from feintlab.errors import InputError, as_input_error
from feintlab.files.csv_files import csv_bytes, is_summary, split_rows, unguarded
from feintlab.files.documents import read_text

_NUMBER = re.compile(r"[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+\u2212]?[1-9]\d{0,2},\d{3}")

Line = tuple[int, list[str]]  # Its number in the file, and its cells.


@dataclass(frozen=True, eq=False)
class MatrixTable:
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    entries: np.ndarray


def unnamed(entries: np.ndarray) -> MatrixTable:
    rows, columns = entries.shape
    return MatrixTable(_numbered("row", rows), _numbered("column", columns), entries)


def matrix_csv(table: MatrixTable) -> bytes:
    rows = zip(table.row_names, table.entries, strict=True)
    return csv_bytes(chain([["", *table.column_names]], ([n, *row.tolist()] for n, row in rows)))


def read_matrix(path: Path) -> MatrixTable:
    """Commas, semicolons or tabs separate cells. Blank rows and columns, and titles, are skipped.

    The top row names the columns if it has no numbers, or if its first cell is empty. The first
    column names the rows if it has no numbers, or if the cell above it is empty.
    """
    text = read_text(path)
    with as_input_error(path, csv.Error):
        separator = _separator(text)
        lines = _table_lines(text, separator)
    if not any(_is_number(cell) for _, cells in lines for cell in cells):
        raise InputError(f"{path}: no numbers found; expected a CSV table of payoffs")
    top = lines[0][1]
    has_corner = not top[0] or "\\" in top[0]
    has_header = has_corner or not any(map(_is_number, top))
    body = lines[has_header:]
    has_names = has_corner or not any(_is_number(cells[0]) for _, cells in body)
    width = max((len(cells) for _, cells in body), default=0) - has_names
    if width < 1:
        raise InputError(f"{path}: has names, but no payoffs")

    table = unnamed(_entries(path, body, has_names, width, separator))
    rows = [cells[0] for _, cells in body] if has_names else table.row_names
    columns = table.column_names
    if has_header:
        columns = tuple(top[has_names and (has_corner or len(top) > width) :])
        if len(columns) != width:
            raise InputError(
                f"{path}: line {lines[0][0]} names {len(columns)} columns, but rows have {width}"
            )
    _refuse_totals(path, "row", rows[-1], table.entries)
    _refuse_totals(path, "column", columns[-1], table.entries.T)
    return MatrixTable(_names(path, "row", rows), _names(path, "column", columns), table.entries)


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def _separator(text: str) -> str:
    """The one that finds the most numbers in the last lines."""
    tail = text.rstrip().rsplit("\n", 20)[-20:]

    def numbers(separator: str) -> int:
        rows = split_rows("\n".join(tail), separator)
        return sum(_is_number(cell.strip()) for row in rows for cell in row)

    present = [separator for separator in ";\t," if any(separator in line for line in tail)]
    return max(present, key=numbers) if len(present) > 1 else (*present, ",")[0]


def _table_lines(text: str, separator: str) -> list[Line]:
    """The lines of the table itself, without its margins."""
    rows = enumerate(split_rows(text, separator), start=1)
    lines = [(number, [cell.strip() for cell in row]) for number, row in rows]
    lines = [(number, cells) for number, cells in lines if any(cells)]
    numeric = [at for _, cells in lines[-1:] for at, cell in enumerate(cells) if _is_number(cell)]
    titles = takewhile(lambda line: _is_title(line[1], numeric), lines[:-2])
    lines = lines[len(list(titles)) :]
    if len(lines) == 2 and _is_title(lines[0][1], numeric) and lines[0][1][0]:
        del lines[0]
    used = {at for _, cells in lines for at, cell in enumerate(cells) if cell}
    tidy = [(number, [c for at, c in enumerate(cells) if at in used]) for number, cells in lines]
    for _, cells in tidy:
        while not cells[-1]:
            cells.pop()
    return tidy


def _is_title(cells: list[str], numeric_columns: list[int]) -> bool:
    """A lone cell of text, unless it stands over the table's only column of numbers."""
    filled = [at for at, cell in enumerate(cells) if cell]
    if len(filled) > 1 or _is_number(cells[filled[0]]):
        return False
    return filled != numeric_columns


def _entries(path: Path, body: list[Line], skip: int, width: int, separator: str) -> np.ndarray:
    rows = []
    marks: set[str] = set()
    for number, cells in body:
        payoffs = cells[skip:] + [""] * (width + skip - len(cells))
        for column, cell in enumerate(payoffs, start=skip + 1):
            if not _is_number(cell):
                found = f"{cell!r:.40} is not a number" if cell else "a payoff is missing"
                raise InputError(f"{path}: line {number}, cell {column}: {found}")
            if separator != ";" and "," in cell and _THOUSANDS.fullmatch(cell):
                raise InputError(
                    f"{path}: line {number}, cell {column}: the comma in {cell!r} could mark "
                    "thousands or decimals; save the numbers without one"
                )
        marks |= set(".,") & set("".join(payoffs))
        rows.append(np.array([float(c.replace(",", ".").replace("\u2212", "-")) for c in payoffs]))
    if len(marks) > 1:
        raise InputError(f"{path}: has numbers with points and numbers with commas; use one kind")
    return np.array(rows)


def _refuse_totals(path: Path, kind: str, last_name: str, lines: np.ndarray) -> None:
    """A spreadsheet's closing sums would otherwise be solved as one more choice."""
    if len(lines) > 2 and is_summary(last_name):
        raise InputError(
            f"{path}: the last {kind}, {last_name!r}, looks like a summary of the others; "
            "delete it, or rename it if it is a choice"
        )


def _numbered(kind: str, count: int) -> tuple[str, ...]:
    return tuple(f"{kind} {number}" for number in range(1, count + 1))


def _names(path: Path, kind: str, cells: Sequence[str]) -> tuple[str, ...]:
    names = tuple(map(unguarded, cells))
    if not all(names):
        raise InputError(f"{path}: {kind} {names.index('') + 1} has no name, though others have")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{path}: {count} {kind}s are named {name!r}; give each its own name")
    return names
