"""The file that lets a tournament resume: the results of its finished blocks, by key."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from feintlab.errors import InputError
from feintlab.files.documents import checked, read_json
from feintlab.files.output import json_bytes, write_files
from feintlab.strategy.record import Record

PROGRESS_FILE = "progress.json"
VERSION = 1
MAX_BLOCKS = 200_000  # With those of earlier tournaments in the same folder; the oldest go first.
_WORK_PER_SAVE = 20  # A file that is slow to write is written less often.


class _Stored(Record):
    format: Literal["feintlab-tournament-progress"]
    version: Literal[1]
    blocks: dict[str, Annotated[str, Field(pattern=r"^[abd]+$")]]


class SavedBlocks:
    """Without a folder it is kept in memory alone. `force` starts afresh from a damaged file."""

    def __init__(self, folder: Path | None, force: bool) -> None:
        self._path = folder and folder / PROGRESS_FILE
        self._force, self._due_s = force, 0.0
        self.blocks: dict[str, str] = {}
        if self._path and self._path.is_file():
            try:
                stored = checked(_Stored, read_json(self._path, VERSION), self._path)
                self.blocks = dict(stored.blocks)
            except InputError as error:
                if not force:
                    raise InputError(f"{error}\n--force starts the tournament afresh") from error

    def add(self, key: str, letters: str) -> None:
        self.blocks[key] = letters
        if (started_s := time.monotonic()) >= self._due_s:
            self.save()
            self._due_s = started_s + _WORK_PER_SAVE * (time.monotonic() - started_s)

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.blocks.pop(key, None)

    def save(self) -> None:
        if not self._path:
            return
        blocks = dict(list(self.blocks.items())[-MAX_BLOCKS:])
        stored = {"format": "feintlab-tournament-progress", "version": VERSION, "blocks": blocks}
        write_files({self._path: json_bytes(stored)}, self._force, durable=True)
