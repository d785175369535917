"""Games between named players, from a results file or from pairs of names."""

import csv
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from feintlab.errors import InputError, as_input_error
from feintlab.files.csv_files import Lines, is_total, read_lines
from feintlab.files.documents import read_text
from feintlab.strategy.ratings.results import Results

MAX_PLAYERS = 2000
MAX_GAMES = 5_000_000

_HEADINGS = {
    "winner": "winner winners winnername winningplayer won",
    "loser": "loser losers losername losingplayer lost",
    "winner id": "winnerid winneruid winneruuid winneruserid winnerplayerid winningplayerid "
    "idwinner",
    "loser id": "loserid loseruid loseruuid loseruserid loserplayerid losingplayerid idloser",
    "draw": "draw drawn isdraw tie tied",
    "count": "count counts times frequency freq occurrences",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_DRAWN = dict.fromkeys(("", "0", "no", "n", "false"), False) | dict.fromkeys(
    ("1", "yes", "y", "true", "x", "draw"), True
)
_NEEDS_HEADER = "expected a row that names the columns `winner` and `loser`"
_TOTALS = (
    "holds totals or scores, not games; give a row for each game, with its two players under "
    "`winner` and `loser`"
)

log = logging.getLogger(__name__)


class GameRow(NamedTuple):
    """`ids` tell the two players from others of the same name."""

    winner: str
    loser: str
    is_draw: bool = False
    times: int = 1
    ids: tuple[str, str] | None = None


def read_games(path: Path) -> tuple[tuple[str, ...], Results]:
    """The columns `winner` and `loser`, and optionally `draw` and `count`; or just two columns."""
    text = read_text(path)
    with as_input_error(path, InputError, csv.Error):
        known, _, lines = read_lines(text, lambda cells: len(set(map(_role, cells)) - {None}))
        names, results = numbered(
            _under_header(lines) if known > 1 else _without_header(text, known)
        )
        is_number = np.array([_is_figure(name) for name in names])
        winners, losers = is_number[results.winners], is_number[results.losers]
        if (winners != losers).all() and winners.all() != losers.all() and len(names) > 2:
            raise InputError(_TOTALS)
        return names, results


def pairs_as_games(pairs: Iterable[Sequence[object]]) -> Iterable[GameRow]:
    for pair in pairs:
        is_row = hasattr(pair, "__len__") and not isinstance(pair, str | bytes | Mapping | Set)
        if not is_row or len(pair) not in (2, 3):
            raise InputError(f"expected (winner, loser) or (winner, loser, draw), not {pair!r:.60}")
        winner, loser, *drawn = pair
        if _is_blank(winner) or _is_blank(loser):
            raise InputError(f"{pair!r:.60} lacks a player; a draw is (one, other, True)")
        yield GameRow(str(winner), str(loser), any(map(_is_draw, map(str, drawn))))


def numbered(games: Iterable[GameRow]) -> tuple[tuple[str, ...], Results]:
    """Players are known by their ids, or else by their names in any letter case and spacing."""
    kept, spellings = [], Counter[tuple[str, str]]()
    numbers: dict[str, int] = {}
    mirrors = total = 0
    for game in games:
        winner, loser = game.ids or (player_key(game.winner), player_key(game.loser))
        if winner == loser:
            mirrors += game.times
        elif game.times:
            spellings[winner, game.winner] += 1
            spellings[loser, game.loser] += 1
            pair = [numbers.setdefault(key, len(numbers)) for key in (winner, loser)]
            kept.append((*pair, game.is_draw, game.times))
            total += game.times
        if len(numbers) > MAX_PLAYERS or total > MAX_GAMES:
            raise InputError(f"past the limit of {MAX_PLAYERS:,} players and {MAX_GAMES:,} games")
    if not kept:
        raise InputError("no games between two different players")
    if mirrors:
        log.info("Games of a player against itself are left out: %d", mirrors)
    names = _names(spellings)
    _note_lookalikes(names.values())
    winners, losers, drawn, counts = np.array(kept).T
    results = Results(len(numbers), winners, losers, drawn > 0, counts)
    return tuple(names[key] for key in numbers), results


def _names(spellings: Counter[tuple[str, str]]) -> dict[str, str]:
    """Each player is spelt as most often, with the id if another has the same name."""
    names: dict[str, str] = {}
    for (key, spelling), _ in spellings.most_common():
        if (usual := names.setdefault(key, spelling)) != spelling:
            log.info("%r is taken to be %r", spelling, usual)
    uses = Counter(map(player_key, names.values()))
    return {
        k: name if uses[player_key(name)] == 1 else f"{name} ({k})" for k, name in names.items()
    }


@lru_cache(4 * MAX_PLAYERS)
def player_key(name: str) -> str:
    """What is left of a name without its letter case, spacing and unprintable characters."""
    words = unicodedata.normalize("NFKC", name).casefold().split()
    return "".join(filter(str.isprintable, " ".join(words)))


def _is_blank(name: object) -> bool:
    """A data frame gives NaN for an empty cell."""
    return name is None or (isinstance(name, float) and np.isnan(name)) or not str(name).strip()


def _note_lookalikes(names: Iterable[str]) -> None:
    bare: dict[str, str] = {}
    for name in names:
        if (other := bare.setdefault(re.sub(r"[\s.,_'-]", "", player_key(name)), name)) != name:
            log.info("%r and %r are rated as two players", other, name)


def _role(heading: str) -> str | None:
    return _ROLES.get(re.sub(r"[\W_]", "", heading.lower()))


def _under_header(lines: Lines) -> Iterable[GameRow]:
    _, header = next(lines)
    columns = _columns(header)
    if unused := [cell for at, cell in enumerate(header) if cell and at not in columns.values()]:
        log.info("These columns are not used: %s", ", ".join(unused))
    games = _games((line for line in lines if line[1] != header), columns)
    if header[columns["winner"]].lower() == "won":  # In standings, that heads a count or a tick.
        games = list(games)
        if all(_is_figure(name) or name.lower() in _DRAWN for game in games for name in game[:2]):
            raise InputError(_TOTALS)
    return games


def _is_figure(cell: str) -> bool:
    return re.fullmatch(r"[-+]?[\d.,]+ ?%?", cell) is not None


def _columns(header: Sequence[str]) -> dict[str, int]:
    """A player who has only an id is named by it."""
    columns = {}
    for role in _HEADINGS:
        found = [at for at, heading in enumerate(header) if _role(heading) == role]
        if len(found) > 1:
            raise InputError(f"{header[found[0]]!r} and {header[found[1]]!r} both give the {role}")
        if found:
            columns[role] = found[0]
    for role in ("winner", "loser"):
        if not columns.keys() & {role, f"{role} id"}:
            raise InputError(f"no column is named `{role}`; {_NEEDS_HEADER}")
        columns.setdefault(role, columns.get(f"{role} id", 0))
    return columns


def _without_header(text: str, headings: int) -> Iterable[GameRow]:
    """The first row is a game only if it cannot be a header that went unrecognised."""
    found, _, lines = read_lines(text, lambda cells: sum(map(bool, map(str.strip, cells))) > 1)
    if not found:
        raise InputError(f"no two columns found; {_NEEDS_HEADER}")
    number, first = next(lines)
    filled = [at for at, cell in enumerate(first) if cell]
    if len(filled) == 2 and not headings:
        columns = {"winner": filled[0], "loser": filled[1]}
        games = list(_games(chain([(number, first)], lines), columns))
        later = {player_key(name) for game in games[1:] for name in game[:2]}
        if not later or later & {player_key(first[at]) for at in filled}:
            return games
    raise InputError(f"row {number} reads {', '.join(first)!r:.80}; {_NEEDS_HEADER}")


def _games(
    lines: Iterable[tuple[int, Sequence[str]]], columns: dict[str, int]
) -> Iterable[GameRow]:
    for number, cells in lines:
        if is_total(next(filter(None, cells))) and not cells[columns["loser"]]:
            continue
        try:
            yield _game({role: cells[at] for role, at in columns.items()})
        except InputError as error:
            raise InputError(f"row {number}: {error}") from error


def _game(cells: dict[str, str]) -> GameRow:
    has_ids = {"winner id", "loser id"} <= cells.keys()
    for role in ("winner", "loser"):
        if has_ids and cells[role] and not cells[f"{role} id"]:
            raise InputError(f"has no {role} id")
        cells[role] = cells[role] or cells.get(f"{role} id", "")
        if not cells[role]:
            raise InputError(
                f"has no {role}; for a draw, name both players and add a column `draw`"
            )
    ids = None
    if has_ids:  # A data frame writes whole numbers as 7.0 once a cell is empty.
        ids = cells["winner id"].removesuffix(".0"), cells["loser id"].removesuffix(".0")
    is_draw = _is_draw(cells.get("draw", ""))
    return GameRow(cells["winner"], cells["loser"], is_draw, _count(cells.get("count", "1")), ids)


def _count(cell: str) -> int:
    """`1,200` can only be thousands, as games are whole. `1.000` could be either."""
    if re.fullmatch(r"[1-9]\d{0,2}([\s.,]\d{3}){1,3}", cell):
        if not re.fullmatch(r"\d+[.,]000", cell):
            return int(re.sub(r"\D", "", cell))
    elif re.fullmatch(r"\d{1,9}([.,]\d+)?([eE]\+?0?\d)?", cell):
        count = Decimal(cell.replace(",", "."))
        if count == int(count):
            return int(count)
    raise InputError(f"count: expected a plain whole number, not {cell!r:.40}")


def _is_draw(cell: str) -> bool:
    if (is_draw := _DRAWN.get(cell.lower().removesuffix(".0"))) is None:
        raise InputError(f"draw: expected yes, no or an empty cell, not {cell!r:.40}")
    return is_draw
