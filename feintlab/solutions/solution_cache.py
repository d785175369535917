"""Solved fights, kept on disk under a digest of everything that decides them.

That is the fighters' numbers, the plans, the rules and the solver's own source, so an entry cannot
outlive any of them. Entries are plain arrays. One that cannot be read is solved again, and a folder
that cannot be written to only costs time.
"""

import hashlib
import os
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup
from feintlab.strategy.solve.minimax import Equilibrium
from feintlab.strategy.source_digest import source_digest

FOLDER_VARIABLE = "FEINTLAB_CACHE_DIR"
VERSION = 1
MAX_ENTRIES = 1000
_OWN_FILE = re.compile(r"[0-9a-f]{64}\.(npz|[0-9a-f]{32})")


def entry_path(matchup: Matchup) -> Path:
    digest = hashlib.sha256(f"{VERSION} {matchup.rules.model_dump_json()}".encode())
    digest.update(source_digest().encode())
    for table in (matchup.moves, *matchup.plan_tables, *matchup.draws.values()):
        digest.update(f"{table.shape}".encode() + table.tobytes())
    folder = os.environ.get(FOLDER_VARIABLE) or user_cache_path("feintlab", appauthor=False)
    return Path(folder) / "solutions" / f"{digest.hexdigest()}.npz"


def read_entry(path: Path) -> dict[Situation, Equilibrium] | None:
    """None unless the file is whole, and was written under this name."""
    # The archive's checksums find damage, which zipfile, zlib and numpy report in a dozen ways.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        if stored.zip.testzip() is None and stored["name"] == path.stem:
            figures, rows, columns = stored["figures"].tolist(), stored["rows"], stored["columns"]
            return {
                situation: Equilibrium(figures[at][0], figures[at][1], rows[at], columns[at])
                for at, situation in enumerate(SITUATIONS)
            }
    return None


def write_entry(path: Path, equilibria: Mapping[Situation, Equilibrium]) -> None:
    """Store the entry whole or not at all, and drop the oldest ones past MAX_ENTRIES."""
    found = [equilibria[situation] for situation in SITUATIONS]
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                np.savez_compressed(
                    file,
                    name=path.stem,
                    figures=[(each.value, each.exploitability) for each in found],
                    rows=[each.row for each in found],
                    columns=[each.column for each in found],
                )
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        entries = [entry for entry in path.parent.iterdir() if _OWN_FILE.fullmatch(entry.name)]
        for old in sorted(entries, key=lambda entry: entry.stat().st_mtime)[:-MAX_ENTRIES]:
            old.unlink()
