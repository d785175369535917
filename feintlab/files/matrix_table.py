"""A payoff matrix as CSV, with or without the names of its rows and columns."""

import csv
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile
from pathlib import Path

import numpy as np

from feintlab.errors import InputError, as_input_error
from feintlab.files.csv_files import csv_bytes, likeliest_separator, split_rows, unguarded
from feintlab.files.documents import read_text
from feintlab.files.number_cells import is_number, number_in

_NOTES = re.compile(r"(note|comment|remark|description)s?", re.IGNORECASE)
_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2},\d{3}\D*")
# What people write above the names of the rows.
_CORNER = re.compile(
    r"#|no\.|nr\.?|id|index|number|(move|name|row|player|action|option|choice|plan|payoff)s?"
    r"|strateg(y|ies)|player ?[1a]|p1",
    re.IGNORECASE,
)
_TWO_SIDES = re.compile(r"/|\bvs?\b|\bversus\b", re.IGNORECASE)
# What a row or column beside the payoffs may be called, and how it follows from them.
_SUMMARIES: dict[str, Callable[..., np.ndarray] | None] = {
    r"min(imum|ima)?s?|maxi?min|worst|lowest|smallest|security|guaranteed": np.min,
    r"max(imum|ima)?s?|mini?max|best|highest|largest": np.max,
    r"totals?|sums?": np.sum,
    r"averages?|avg|means?": np.mean,
    r"medians?": np.median,
    r"prob(ability)?|expected|ev": None,
}
# The other words in such a name, as in `Min of row` or `Worst-case payoff`.
_FILLER = re.compile(
    r"(grand|overall|row|col|column|of|per|in|each|the|case|level|value|payoff|score|outcome"
    r"|result|utility|win|rate)s?"
)
_ROUNDING = 0.051
_TAIL_LETTERS = 1_000_000
_NAME_THEM = "name both the rows and the columns, and leave the corner cell empty"

Line = tuple[int, list[str]]  # Its number in the file, and its cells.

log = logging.getLogger(__name__)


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

    The top row names the columns if it has no numbers, and the first column likewise the rows.
    Names that are numbers are known by the cell in the corner. Rows and columns that sum up the
    payoffs are left out.
    """
    text = read_text(path, is_result=True)
    with as_input_error(path, InputError, csv.Error):
        tail = "\n".join(text[-_TAIL_LETTERS:].rstrip().rsplit("\n", 20)[-20:])
        separator = likeliest_separator(
            tail, lambda rows: sum(is_number(cell.strip()) for row in rows for cell in row)
        )
        return _table(_names_first(_table_lines(text, separator)), separator)


def _table(lines: list[Line], separator: str) -> MatrixTable:
    if not any(is_number(cell) for _, cells in lines for cell in cells):
        raise InputError("no numbers found; expected a CSV table of payoffs")
    top = lines[0][1]
    has_corner = _has_corner(lines)
    has_header = has_corner or not any(map(is_number, top))
    body = lines[has_header:]
    has_names = has_corner or not any(is_number(cells[0]) for _, cells in body)
    width = max((len(cells) for _, cells in body), default=0) - has_names
    if width < 1:
        raise InputError("has names, but no payoffs")

    rows = _numbered("row", len(body))
    if has_names:
        rows = tuple(cells[0] for _, cells in body)
    columns = _numbered("column", width)
    if has_header:
        columns = tuple(top[has_names and (has_corner or len(top) > width) :])
    is_summary_column = [_summary(name) is not None for name in columns]
    if len(columns) != width:
        raise InputError(f"line {lines[0][0]} names {len(columns)} columns, but rows have {width}")
    entries = _entries(body, has_names, is_summary_column, separator)
    choices = _choices("row", rows, entries[:, np.logical_not(is_summary_column)])
    answers = _choices("column", columns, entries[choices].T)
    entries = entries[np.ix_(choices, answers)]
    if np.isnan(entries).any():
        raise InputError("a payoff is missing, where a row and a column named like totals meet")
    return MatrixTable(
        _names("row", [rows[at] for at in choices]),
        _names("column", [columns[at] for at in answers]),
        entries,
    )


def _has_corner(lines: list[Line]) -> bool:
    """Whether the first cell heads both a row and a column of names, which may then be numbers."""
    corner, *top = lines[0][1]
    if not corner or "\\" in corner:
        return True
    side = [cells[0] for _, cells in lines[1:]]
    if is_number(corner):
        if len(top) > 1 and len(side) == len(top) + 1 and corner == "0" and _counts([corner, *top]):
            raise InputError(f"line {lines[0][0]} could number the columns; {_NAME_THEM}")
        return False
    # The numbers that could be names, and how many rows or columns there are with them.
    if top and all(map(is_number, top)):
        names, across, kind = top, len(lines), "first row could number the columns"
    elif side and all(map(is_number, side)) and not any(map(is_number, top)):
        names, across, kind = side, len(top) + 1, "first column could number the rows"
    else:
        return False
    squares_it = across == len(names) + 1
    if _CORNER.fullmatch(corner) or (_TWO_SIDES.search(corner) and _counts(names)):
        if across > 1 and (_counts(names) or squares_it):
            return True
        is_unclear = across not in (1, len(names))
    else:
        is_unclear = _counts(names) and across > 1 and (squares_it or len(names) > 3)
    if is_unclear:
        raise InputError(f"the {kind}, or hold payoffs; {_NAME_THEM}")
    return False


def _counts(cells: Sequence[str]) -> bool:
    """Whether they run 1, 2, 3 or 0, 1, 2."""
    runs = ([str(first + n) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and [cell.removesuffix(".") for cell in cells] in runs


def _table_lines(text: str, separator: str) -> list[Line]:
    """The lines of the table itself, without its margins."""
    rows = enumerate(split_rows(text, separator), start=1)
    lines = [(number, [sys.intern(cell.strip()) for cell in row]) for number, row in rows]
    lines = [(number, cells) for number, cells in lines if any(cells)]
    numeric = [at for _, cells in lines[-1:] for at, cell in enumerate(cells) if is_number(cell)]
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


def _names_first(lines: list[Line]) -> list[Line]:
    """Without any column of notes, and with the names in front wherever they stood."""
    top = lines[0][1] if len(lines) > 1 else []
    notes = {at for at, heading in enumerate(top) if at and _NOTES.fullmatch(heading)}
    names = [at for at, heading in enumerate(top) if at and _CORNER.fullmatch(heading)]

    def is_text(at: int) -> bool:
        return not any(is_number(cell) for _, cells in lines[1:] for cell in cells[at : at + 1])

    notes, names = set(filter(is_text, notes)), list(filter(is_text, names))
    if not (notes or names) or max(len(cells) for _, cells in lines) > len(top):
        return lines
    if names and (not top[0] or _CORNER.fullmatch(top[0])):
        notes.add(0)  # It only numbers them.
    order = [*names[:1], *(at for at in range(len(top)) if at not in {*notes, *names[:1]})]
    return [(n, [cells[at] if at < len(cells) else "" for at in order]) for n, cells in lines]


def _is_title(cells: list[str], numeric_columns: list[int]) -> bool:
    """A lone cell of text, unless it stands over the table's only column of numbers."""
    filled = [at for at, cell in enumerate(cells) if cell]
    if len(filled) > 1 or is_number(cells[filled[0]]):
        return False
    return filled != numeric_columns


def _entries(
    body: list[Line], skip: int, is_summary_column: Sequence[bool], separator: str
) -> np.ndarray:
    """NaN where a row and a column that may be summaries meet, and there is no number."""
    rows = []
    spelt: set[str] = set()
    for number, cells in body:
        payoffs = cells[skip:] + [""] * (len(is_summary_column) + skip - len(cells))
        row = np.array(list(map(number_in, payoffs)), dtype=float)
        rows.append(row)
        for at in np.flatnonzero(np.isnan(row)).tolist():
            if not (is_summary_column[at] and _summary(cells[0])):
                cell = payoffs[at]
                found = f"{cell!r:.40} is not a number" if cell else "a payoff is missing"
                raise InputError(f"line {number}, cell {at + skip + 1}: {found}")
        for at, cell in enumerate(payoffs if separator != ";" else (), start=skip + 1):
            if "," in cell and _THOUSANDS.fullmatch(cell):
                raise InputError(
                    f"line {number}, cell {at}: the comma in {cell!r} could mark thousands or "
                    "decimals; save the numbers without one"
                )
        spelt.update(cell for cell in payoffs if is_number(cell))
    if all(any(mark in cell for cell in spelt) for mark in ".,"):
        raise InputError("has numbers with points and numbers with commas; use one kind")
    pointed = [cell.replace(".", ",") for cell in spelt if "." in cell]
    if separator == ";" and pointed and all(map(_THOUSANDS.fullmatch, pointed)):
        raise InputError("its points could mark thousands or decimals; use a decimal comma")
    plain = [cell for cell in spelt if "%" not in cell]
    if len(plain) < len(spelt) and (large := [c for c in plain if abs(number_in(c) or 0) > 1]):
        raise InputError(f"has percentages, and {min(large)!r} without a sign; use one kind")
    return np.array(rows)


def _summary(name: str) -> str | None:
    """The key in _SUMMARIES that a name fits, as `Row min.` does."""
    words = re.findall(r"[^\W_]+", re.sub(r"^(row|column|col)", "", name.lower()))
    word = "".join(word for word in words if not _FILLER.fullmatch(word))
    return next((key for key in _SUMMARIES if re.fullmatch(key, word)), None)


def _choices(kind: str, names: Sequence[str], lines: np.ndarray) -> list[int]:
    """The rows, or the columns, that are strategies. A summary must prove to be one."""
    summaries = {at: key for at, name in enumerate(names) if (key := _summary(name))}
    others = [at for at in range(len(names)) if at not in summaries]
    if len(others) < 2 or not lines.size:
        return list(range(len(names)))
    proven = set()
    for at, key in summaries.items():
        function = _SUMMARIES[key]
        slack = 0 if function in (np.min, np.max) else _ROUNDING  # Those two copy a cell.
        if function and np.allclose(lines[at], function(lines[others], axis=0), atol=slack):
            log.info("The %s %r sums up the others, and is left out", kind, names[at])
            proven.add(at)
        elif at > others[-1]:
            raise InputError(
                f"the {kind} {names[at]!r} looks like a summary of the others; "
                "delete it, or rename it if it is a choice"
            )
    return [at for at in range(len(names)) if at not in proven]


def _numbered(kind: str, count: int) -> tuple[str, ...]:
    return tuple(f"{kind} {number}" for number in range(1, count + 1))


def _names(kind: str, cells: Sequence[str]) -> tuple[str, ...]:
    names = tuple(map(unguarded, cells))
    if not all(names):
        raise InputError(f"{kind} {names.index('') + 1} has no name, though others have")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{count} {kind}s are named {name!r}; give each its own name")
    return names
