"""The user's cache folder, whose entries are plain arrays, named by a digest of what decides them.

An entry that cannot be read is worked out again, and a folder that cannot be written to only costs
time.
"""

import os
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

FOLDER_VARIABLE = "FEINTLAB_CACHE_DIR"
MAX_ENTRIES = 1000  # of each kind
MAX_BYTES = 500 * 2**20
_OWN_FILE = re.compile(r"[0-9a-f]{64}\.(npz|[0-9a-f]{32})")


def cache_path(kind: str, digest: str) -> Path:
    folder = os.environ.get(FOLDER_VARIABLE) or user_cache_path("feintlab", appauthor=False)
    return Path(folder) / kind / f"{digest}.npz"


def read_arrays(path: Path) -> dict[str, np.ndarray] | None:
    """None unless the file is whole, and was written under this name."""
    # The archive's checksums find damage, which zipfile, zlib and numpy report in a dozen ways.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        names = sorted(set(stored) - {"name", "names"})
        whole = stored.zip.testzip() is None and stored["names"].tolist() == names
        if whole and stored["name"] == path.stem:
            return {name: stored[name] for name in names}
    return None


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Store the entry whole or not at all, and drop the oldest ones past the limits."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                np.savez_compressed(file, name=path.stem, names=sorted(arrays), **arrays)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        found = {
            each: each.stat() for each in path.parent.iterdir() if _OWN_FILE.fullmatch(each.name)
        }
        newest = sorted(found, key=lambda entry: -found[entry].st_mtime)
        totals = accumulate(found[entry].st_size for entry in newest)
        for count, (entry, total) in enumerate(zip(newest, totals, strict=True), start=1):
            if count > MAX_ENTRIES or total > MAX_BYTES:
                entry.unlink()
