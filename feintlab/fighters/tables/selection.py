"""Which rows of a table are played."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from feintlab.errors import InputError
from feintlab.fighters.tables.conditions import Reason, condition_of
from feintlab.fighters.tables.grid import Grid, Row
from feintlab.files.csv_files import is_total
from feintlab.files.names import named

_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")


def left_out(grid: Grid, moves: str | Sequence[str] | None) -> dict[Row, Reason]:
    """The rows that `moves` does not choose; by default, those that need more than neutral."""
    rows = grid.rows
    if not moves:
        return {row: reason for row in rows if (reason := _not_plain(row, grid))}
    choices = [moves] if isinstance(moves, str) else moves
    chosen = {row for choice in choices for row in _chosen(grid, choice.strip())}
    return {
        row: _not_a_move(row) or ("move", "not chosen by --moves")
        for row in rows
        if row not in chosen or _not_a_move(row)
    }


def _not_a_move(row: Row) -> Reason | None:
    if not row["move"]:
        return "move", "blank"
    return ("move", "a summary of other rows") if is_total(row["move"]) else None


def _not_plain(row: Row, grid: Grid) -> Reason | None:
    use = row["use"].lower()
    if reason := _not_a_move(row):
        return reason
    if use in _YES + _NO:
        return None if use in _YES else ("use", "switched off")
    return condition_of(row, grid)


def _chosen(grid: Grid, choice: str) -> Iterator[Row]:
    """A move's own name may hold commas and spaces, so a list is split only where it must be."""
    splits = [[choice], *([p.strip() for p in choice.split(s) if p.strip()] for s in ";, ")]
    parts = max(splits, key=lambda s: sum(bool(_matches(grid, p)) for p in s) / max(len(s), 1))
    if parts is splits[2]:
        for first, second in pairwise(parts):
            if any(row["move"] == f"{first},{second}" for row in grid.rows):
                raise InputError(
                    f"--moves: '{first},{second}' could be one move or two; put ; between moves"
                )
    for part in parts:
        if not (found := _matches(grid, part)):
            try:
                named(part, (row["move"] for row in grid.rows), "move")
            except InputError as error:
                raise InputError(f"--moves: {error}") from error
        yield from found


def _matches(grid: Grid, part: str) -> list[Row]:
    rows = grid.rows
    if exact := [row for row in rows if row["move"] == part]:
        return exact
    folded = part.casefold()
    pattern = "*" if folded == "all" else folded.replace("[", "[[]")
    if folded == "plain":
        return [row for row in rows if not _not_plain(row, grid)]
    return [row for row in rows if fnmatchcase(row["move"].casefold(), pattern)]
