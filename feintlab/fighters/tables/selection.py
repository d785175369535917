"""Which rows of a table are played."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from feintlab.errors import InputError
from feintlab.fighters.tables.cells import is_throw
from feintlab.fighters.tables.grid import Row
from feintlab.files.csv_files import is_total
from feintlab.files.names import named

Reason = tuple[str, str]  # The role of the column that shows it, and the words.

STANCE, STRING, JUMP, THROW = "needs a stance", "a string", "needs a jump", "a throw"

_STRING = re.compile(r"\d[a-z]{0,2} ?[,~>] ?[a-z+/]{0,6}\d", re.IGNORECASE)  # 1,2 but not f,F+2
_STATE = r"([a-z]{1,5}\.)+|ws|h?fc|bt|after"  # FLK.1, ws2
_STANCE = re.compile(rf"({_STATE})[a-z,+/]*[1-4](\+[1-4])*([,~]\S*)?", re.IGNORECASE)
_NAMED_STANCE = re.compile(r"([A-Z]+\.)*[A-Z]{3}\.\S+")  # ALB.d
_JUMP = re.compile(r"[nfb]?j\.\S+|(?-i:j[1-9]?[A-Z]{1,2})", re.IGNORECASE)  # j.HK, j2K
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")


def left_out(rows: Sequence[Row], moves: str | Sequence[str] | None) -> dict[Row, Reason]:
    """The rows that `moves` does not choose; by default, all but the plain moves."""
    if not moves:
        return {row: reason for row in rows if (reason := _not_plain(row))}
    choices = [moves] if isinstance(moves, str) else moves
    chosen = {row for choice in choices for row in _chosen(rows, choice.strip())}
    return {
        row: _not_a_move(row) or ("move", "not chosen by --moves")
        for row in rows
        if row not in chosen or _not_a_move(row)
    }


def _not_a_move(row: Row) -> Reason | None:
    if not row["move"]:
        return "move", "blank"
    return ("move", "a summary of other rows") if is_total(row["move"]) else None


def _not_plain(row: Row) -> Reason | None:
    use = row["use"].lower()
    if reason := _not_a_move(row):
        return reason
    if use in _YES + _NO:
        return None if use in _YES else ("use", "switched off")
    if _STANCE.fullmatch(row["move"]) or _NAMED_STANCE.fullmatch(row["move"]):
        return "move", STANCE
    if _JUMP.fullmatch(row["move"]):
        return "move", JUMP
    if _STRING.search(row["move"]):
        return "move", STRING
    return ("level", THROW) if is_throw(row["level"]) else None


def _chosen(rows: Sequence[Row], choice: str) -> Iterator[Row]:
    """A move's own name may hold commas and spaces, so a list is split only where it must be."""
    splits = [[choice], *([p.strip() for p in choice.split(s) if p.strip()] for s in ";, ")]
    parts = max(splits, key=lambda s: sum(bool(_matches(rows, p)) for p in s) / max(len(s), 1))
    if parts is splits[2]:
        for first, second in pairwise(parts):
            if any(row["move"] == f"{first},{second}" for row in rows):
                raise InputError(
                    f"--moves: '{first},{second}' could be one move or two; put ; between moves"
                )
    for part in parts:
        if not (found := _matches(rows, part)):
            try:
                named(part, (row["move"] for row in rows), "move")
            except InputError as error:
                raise InputError(f"--moves: {error}") from error
        yield from found


def _matches(rows: Sequence[Row], part: str) -> list[Row]:
    if exact := [row for row in rows if row["move"] == part]:
        return exact
    folded = part.casefold()
    pattern = "*" if folded == "all" else folded.replace("[", "[[]")
    if folded == "plain":
        return [row for row in rows if not _not_plain(row)]
    return [row for row in rows if fnmatchcase(row["move"].casefold(), pattern)]
