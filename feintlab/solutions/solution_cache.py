"""Solved fights, kept on disk under a digest of everything that decides them.

That is the fighters' numbers, the plans, the rules and the solver's own source, so an entry cannot
outlive any of them.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from feintlab.files.cache import cache_path, read_arrays, write_arrays
from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup
from feintlab.strategy.solve.minimax import Equilibrium
from feintlab.strategy.source_digest import source_digest

VERSION = 1


def entry_path(matchup: Matchup) -> Path:
    digest = hashlib.sha256(f"{VERSION} {matchup.rules.model_dump_json()}".encode())
    digest.update(source_digest().encode())
    for table in (matchup.moves, *matchup.plan_tables, *matchup.draws.values()):
        digest.update(f"{table.shape}".encode() + table.tobytes())
    return cache_path("solutions", digest.hexdigest())


def read_entry(path: Path) -> dict[Situation, Equilibrium] | None:
    stored = read_arrays(path)
    if stored is None:
        return None
    figures, rows, columns = stored["figures"].tolist(), stored["rows"], stored["columns"]
    return {
        situation: Equilibrium(figures[at][0], figures[at][1], rows[at], columns[at])
        for at, situation in enumerate(SITUATIONS)
    }


def write_entry(path: Path, equilibria: Mapping[Situation, Equilibrium]) -> None:
    found = [equilibria[situation] for situation in SITUATIONS]
    figures = [(each.value, each.exploitability) for each in found]
    rows, columns = [each.row for each in found], [each.column for each in found]
    write_arrays(path, {"figures": figures, "rows": rows, "columns": columns})
