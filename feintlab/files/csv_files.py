"""CSV as spreadsheets save and open it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from feintlab.errors import InputError

MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 30

# What a spreadsheet would run as a formula or turn into a date, after any guards against that.
_NEEDS_GUARD = re.compile(r"'*([=+\-@\t\r]|\d+[-/]\d+$)")
_SUMMARY = re.compile(r"((grand|row|column) )?(totals?|sum|average|mean):?", re.IGNORECASE)

Lines = Iterator[tuple[int, tuple[str, ...]]]


def read_lines(text: str, headings_in: Callable[[list[str]], int]) -> tuple[int, str, Lines]:
    """Find the header: of the first rows, the one with the most `headings_in` it.

    Gives that count, the separator, and the rows that are not blank from the header on, each with
    its number and as wide as the header.
    """
    known, above, separator = max(_header_place(text, mark, headings_in) for mark in ",;\t")
    return known, separator, _lines(text, separator, -above)


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Text that a spreadsheet would change gets an apostrophe in front; see `unguarded`."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [f"'{cell}" if isinstance(cell, str) and _NEEDS_GUARD.match(cell) else cell for cell in row]
        for row in rows
    )
    return sheet.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """The text that `csv_bytes` was given."""
    return cell.removeprefix("'") if _NEEDS_GUARD.match(cell) else cell


def is_summary(name: str) -> bool:
    """Whether a row or column of this name sums up the others."""
    return _SUMMARY.fullmatch(name) is not None


def _lines(text: str, separator: str, above: int) -> Lines:
    width = 0
    for number, line in islice(enumerate(split_rows(text, separator), start=1), above, None):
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
    rows = enumerate(islice(split_rows(text[:100_000], separator), _ROWS_ABOVE_HEADER))
    return max((headings_in(cells[:MAX_COLUMNS]), -at, separator) for at, cells in rows)


def _cells(number: int, line: list[str]) -> tuple[str, ...]:
    if any(line[MAX_COLUMNS:]):
        raise InputError(f"row {number} has more than the limit of {MAX_COLUMNS} columns")
    return tuple(unguarded(cell.strip()) for cell in line[:MAX_COLUMNS])


def _refuse_open_quote(text: str, separator: str) -> None:
    """It would swallow every row after it."""
    number, last = max(enumerate(split_rows(text + "\n\n", separator), start=1))
    if last:
        raise InputError(f"row {number} opens a quotation mark that is never closed")
