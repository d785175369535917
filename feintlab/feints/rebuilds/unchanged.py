"""Telling, without reading a clip, that a run would write just what its folder already holds.

A run leaves a receipt in the cache. It holds for as long as the options and the installation are
the same, and no file has changed among those that were written, those that were read, and those
that could have been: anything in or below a clip's folder, such as a texture, and any character
that a search might find.
"""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from feintlab.clips.folders import clip_files
from feintlab.clips.hosts import searched_files
from feintlab.clips.library import Library, clip_path
from feintlab.errors import InputError
from feintlab.feints.rebuilds.installation import file_state, files_below, installation
from feintlab.fighters.from_recipe import RECIPE
from feintlab.files.cache import cache_path, read_arrays, write_arrays

_MOST_WATCHED = 20_000
_LISTS = ("read", "bare", "written")


class Receipt:
    """Make it before the run reads anything. `options` must have a `repr` that tells them apart."""

    def __init__(self, paths: Sequence[Path | str], folder: Path, options: object) -> None:
        self._paths, self._folder, self._began_ns = paths, folder.resolve(), time.time_ns()
        run = ascii((Path.cwd(), paths, self._folder, options, installation()))
        self._path = cache_path("receipts", hashlib.sha256(run.encode()).hexdigest())

    def holds(self) -> bool:
        with suppress(OSError, InputError):
            if stored := read_arrays(self._path):
                read, bare, written = ([*map(Path, stored[key].tolist())] for key in _LISTS)
                return stored["state"] == self._state(self._watched(read, bare, written), written)
        return False

    def write(self, library: Library, others: Iterable[Path], written: Iterable[Path]) -> None:
        """`others` are files that were read besides the library's."""
        read, written = [*library.paths, *others], [path.resolve() for path in written]
        bare = [rig.path for rig in library.rigs if not rig.character.has_skin]
        with suppress(OSError, InputError):
            watched = self._watched(read, bare, written)
            # A file that changed during the run may have been read before that.
            if not library.errors and all(file_state(path)[2] < self._began_ns for path in watched):
                lists = ([*map(str, paths)] for paths in (read, bare, written))
                state = self._state(watched, written)
                write_arrays(self._path, {"state": state, **dict(zip(_LISTS, lists, strict=True))})

    def _watched(self, read: list[Path], bare: list[Path], written: list[Path]) -> dict[Path, bool]:
        """Each file, and whether it is compared by its contents as well as by its times."""
        inputs = [*clip_files(map(clip_path, self._paths)), *read, self._folder / RECIPE]
        folders = sorted({path.parent.resolve() for path in inputs[:-1]})
        near = [file for folder in folders for file in _files_near(folder)]
        for folder in {path.parent for path in bare}:
            near += (file.resolve() for file in searched_files(folder))
        watched = dict.fromkeys(near, False) | {path.resolve(): True for path in inputs}
        outputs = set(written)
        return {p: watched[p] for p in sorted(watched) if p not in outputs and p.exists()}

    def _state(self, watched: dict[Path, bool], written: list[Path]) -> str:
        def contents(path: Path) -> str:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

        states = [
            (*file_state(path), is_read and contents(path)) for path, is_read in watched.items()
        ]
        return hashlib.sha256(json.dumps([states, [*map(contents, written)]]).encode()).hexdigest()


def _files_near(folder: Path) -> list[Path]:
    files = list(islice(files_below(folder), _MOST_WATCHED + 1))
    if len(files) > _MOST_WATCHED:
        raise InputError(f"{folder}: too many files to watch")
    return files
