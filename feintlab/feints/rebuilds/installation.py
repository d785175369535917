"""What tells one installation of feintlab from another, for both of `feint`'s caches.

It covers every file, so that no list of what a result depends on can fall out of date.
"""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import scipy

import feintlab
from feintlab import animation, assets, feint, strategy, viewer

PACKAGES = (feintlab, animation, assets, feint, strategy, viewer)  # apart, in a checkout


@cache
def installation() -> str:
    """A digest of the names, sizes and times of its files, and of its numerical libraries."""
    files = {file for each in PACKAGES for file in files_below(Path(each.__file__ or "").parent)}
    states = [np.__version__, scipy.__version__, *map(file_state, sorted(files))]
    return hashlib.sha256(ascii(states).encode()).hexdigest()


def file_state(path: Path) -> tuple[str, int, int]:
    """Its name, its size, and when it last changed in nanoseconds."""
    status = path.stat()
    return str(path), status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)


def files_below(folder: Path) -> Iterator[Path]:
    """But for hidden ones, which feintlab's own notes are, and compiled code."""
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (Path(place, name) for name in names if not name.startswith("."))
