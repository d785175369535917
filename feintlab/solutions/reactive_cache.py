"""Reactive solutions on disk: those that ship with the package, and the user's cache.

An entry is named for the game that it solves: every state, choice and score that the real step
gives. So any change that alters the fight is solved afresh, and no other change matters.
"""

from pathlib import Path

import numpy as np

from feintlab.assets.paths import SOLUTIONS
from feintlab.files.cache import cache_path, read_arrays, write_arrays
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.solution import Findings, ReactiveSolution
from feintlab.strategy.reactive.table import OddsTable
from feintlab.strategy.reactive.worlds import Worlds

VERSION = 1  # of the arrays, and of the method. Raise it to have every fight solved again.


def entry_path(game: BeatGame, found: Worlds) -> Path:
    """In the user's cache. One that ships has the same name."""
    salt = f"{VERSION} {game.beat_ticks} {game.is_symmetric} {list(LEVELS.values())}"
    return cache_path("solutions", found.digest(salt))


def stored(game: BeatGame, found: Worlds) -> ReactiveSolution | None:
    path = entry_path(game, found)
    if not (arrays := read_arrays(SOLUTIONS / path.name) or read_arrays(path)):
        return None
    findings = {
        side: Findings(
            OddsTable(*(arrays[f"{field}_{side}"] for field in OddsTable._fields)),
            *(arrays[f"{field}_{side}"] for field in Findings._fields[1:]),
        )
        for side in (0, 1)
        if f"keys_{side}" in arrays
    }
    lone_feints = tuple(arrays["lone_feints"].tolist()) or None
    return ReactiveSolution(game, found, findings, int(arrays["rounds"]), lone_feints)


def store(solution: ReactiveSolution, folder: Path | None = None) -> Path:
    path = entry_path(solution.game, solution.worlds)
    path = folder / path.name if folder else path
    arrays = {
        "rounds": np.array(solution.rounds),
        "lone_feints": np.array(solution.lone_feints or ()),
    }
    for side, findings in solution.findings.items():
        fields = findings.table._asdict() | findings._asdict()
        arrays |= {f"{field}_{side}": array for field, array in fields.items() if field != "table"}
    write_arrays(path, arrays)
    return path
