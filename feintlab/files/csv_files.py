"""CSV as spreadsheets save and open it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from feintlab.errors import InputError

MAX_COLUMNS = 200
_ROWS_ABOVE_HEADER = 30
_HEAD_LETTERS = 100_000
_SEPARATORS = ";\t,|"  # A tie goes to the first: a comma may mark decimals, and a bar a list.

# What a spreadsheet would run as a formula or turn into a date, after any guards against that.
_NEEDS_GUARD = re.compile(r"'*([=+\-@\t\r]|\d+[-/]\d+$)")
_TOTAL = re.compile(r"((grand|row|column) )?(totals?|sum|average|mean):?", re.IGNORECASE)

Rows = Iterator[list[str]]
Lines = Iterator[tuple[int, tuple[str, ...]]]


def read_lines(text: str, headings_in: Callable[[list[str]], int]) -> tuple[int, str, Lines]:
    """Find the header: of the first rows, the one with the most `headings_in` it.

    Gives that count, the separator, and the rows that are not blank from the header on, each with
    its number and as wide as the header.
    """

    def header_place(rows: Rows) -> tuple[int, int]:
        """How many headings the likeliest header has, and minus the number of rows above it."""
        first = enumerate(islice(rows, _ROWS_ABOVE_HEADER))
        return max((headings_in(cells[:MAX_COLUMNS]), -at) for at, cells in first)

    separator = likeliest_separator(text[:_HEAD_LETTERS], header_place)
    known, above = header_place(split_rows(text[:_HEAD_LETTERS], separator))
    return known, separator, _lines(text, separator, -above)


def likeliest_separator(sample: str, sense_in: Callable[[Rows], Any]) -> str:
    """Of the separators in some lines of a file, the one whose rows make the most sense."""
    present = [mark for mark in _SEPARATORS if mark in sample]
    return max(present, key=lambda mark: sense_in(split_rows(sample, mark)), default=",")


def split_rows(text: str, separator: str) -> Rows:
    lines = (unicodedata.normalize("NFC", line[0]) for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return sheet.getvalue().encode("utf-8-sig")


def is_total(name: str) -> bool:
    """Whether a row of this name, under a list of moves or games, sums up the others."""
    return _TOTAL.fullmatch(name) is not None


def guarded(text: str) -> str:
    """Text that a spreadsheet would change gets an apostrophe in front."""
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell.removeprefix("'") if _NEEDS_GUARD.match(cell) else cell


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


def _cells(number: int, line: list[str]) -> tuple[str, ...]:
    if any(line[MAX_COLUMNS:]):
        raise InputError(f"row {number} has more than the limit of {MAX_COLUMNS} columns")
    return tuple(unguarded(cell.strip()) for cell in line[:MAX_COLUMNS])


def _refuse_open_quote(text: str, separator: str) -> None:
    """It would swallow every row after it."""
    number, last = max(enumerate(split_rows(text + "\n\n", separator), start=1))
    if last:
        raise InputError(f"row {number} opens a quotation mark that is never closed")
