"""The files that hold tables: CSV, and workbooks with a sheet for each character."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.tables.grid import Grid, NoHeader, read_grid
from feintlab.files.csv_files import MAX_COLUMNS
from feintlab.files.documents import MAX_FILE_BYTES, read_text
from feintlab.files.names import named

READ_WORKBOOKS = (".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES
MAX_SHEET_ROWS = 50_000  # blank ones included


def grid_in(path: Path, sheet: str | None) -> Grid:
    """The table of one fighter. `sheet` names it, in a file that holds several."""
    grids = grids_in(path, sheet)
    with as_input_error(path, InputError):
        if sheet is not None:
            return grids[named(sheet, filter(None, grids), "sheet or character")]
        if len(grids) > 1:
            raise InputError(
                f"holds {len(grids)} fighters ({', '.join(islice(grids, 5))}"
                f"{', ...' * (len(grids) > 5)}); name one, as in {path.name}:{next(iter(grids))}"
            )
    return next(iter(grids.values()))


def grids_in(path: Path, only_sheet: str | None = None) -> dict[str, Grid]:
    """Each fighter's table, by its sheet or its Character column. One with neither has no name."""
    if path.suffix.lower() == ".json":
        raise InputError(
            f"{path}: JSON is not read as a fighter. Save frame data as CSV or .xlsx, with a row "
            "for each move and at least the columns Move, Startup and Damage"
        )
    if path.suffix.lower() not in READ_WORKBOOKS:
        text = read_text(path)
        with as_input_error(path, InputError, csv.Error):
            return read_grid(text).by_character()
    texts = _sheets(path, only_sheet)
    grids: dict[str, Grid] = {}
    for title, text in texts.items():
        with as_input_error(f"{path}: sheet {title!r}", InputError, csv.Error):
            try:
                found = read_grid(text).by_character()
            except NoHeader:  # A cover, a legend or a change log.
                continue
        grids |= found if len(found) > 1 else {title: next(iter(found.values()))}
    if not grids:
        raise InputError(f"{path}: no sheet has a header with Move, Startup and Damage")
    return grids


def _sheets(path: Path, only: str | None) -> dict[str, str]:
    """Each visible sheet as CSV text, or just the one that is named `only` if there is one."""
    from openpyxl import load_workbook

    with as_input_error(path):
        size = path.stat().st_size
    try:
        with zipfile.ZipFile(path) as packed:
            unpacked = sum(part.file_size for part in packed.infolist())
        if size > MAX_FILE_BYTES or unpacked > MAX_UNPACKED_BYTES:
            raise InputError(
                f"larger than the limit of {MAX_FILE_BYTES >> 20} MB, or 4 times that unpacked"
            )
        with (
            warnings.catch_warnings(action="ignore"),  # of styles and extensions, which are unread
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            wanted = [s for s in book.worksheets if s.title.casefold() == (only or "").casefold()]
            shown = [s for s in book.worksheets if s.sheet_state == "visible"]
            return {sheet.title: _as_csv(sheet) for sheet in wanted or shown}
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise InputError(f"{path}: cannot be read as an .xlsx workbook ({error})") from error


def _as_csv(sheet: Any) -> str:
    sheet.reset_dimensions()  # Some programs write them wrongly.
    text = io.StringIO()
    csv.writer(text, delimiter=";", lineterminator="\n").writerows(_rows(sheet))
    return text.getvalue()


def _rows(sheet: Any) -> Iterator[list[str]]:
    for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS), start=1):
        cells = [_as_text(cell) for cell in row]
        if number > MAX_SHEET_ROWS:
            if any(cells):
                raise InputError(f"sheet {sheet.title!r} has over {MAX_SHEET_ROWS:,} rows")
            return
        yield cells


def _as_text(cell: Any) -> str:
    """A range such as 12-14 that was turned into a date stays a date, which no column accepts."""
    value = cell.value
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float | int) and re.search(r'^[^"]*%', cell.number_format or ""):
        return f"{100 * value:.12g}%"
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
