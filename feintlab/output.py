"""Writing results: whole or not at all, and never over the user's own work.

Each output folder holds a ledger of the digests of the files that feintlab wrote there. A file that
is not in it, or that has changed since, belongs to the user.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from feintlab.errors import InputError, blaming

LEDGER = ".feintlab-written"


def json_bytes(document: object) -> bytes:
    return (json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()


def is_own_output(path: Path) -> bool:
    """Whether feintlab wrote this file, and nobody has changed it since."""
    ledger = path.parent / LEDGER
    return ledger.exists() and _entry(path, path.read_bytes()) in ledger.read_bytes().split()


def check_replaceable(paths: Iterable[Path], force: bool, inputs: Iterable[Path] = ()) -> None:
    """Raise unless every path is free, or is feintlab's own output. Inputs are never replaced."""
    sources = [source for source in inputs if source.exists()]
    for path in paths:
        with blaming(path):
            if not path.exists():
                continue
            if path.is_dir():
                raise InputError(f"{path}: is a folder; give the name of a file")
            if any(path.samefile(source) for source in sources):
                raise InputError(f"{path}: is also an input; choose another output")
            if not force and not is_own_output(path):
                raise InputError(
                    f"{path}: feintlab did not write this file, or it has been edited since; "
                    "choose another output, or use --force to replace it"
                )


def write_files(
    files: Mapping[Path, bytes], force: bool, inputs: Iterable[Path] = (), durable: bool = False
) -> None:
    """Write every file, or none if one of them is refused or cannot be stored.

    `durable` waits for the disk, so that a power cut leaves the old file or the new one.
    """
    check_replaceable(files, force, inputs)
    drafts = {path: path.with_name(f".feintlab-{os.getpid()}-{i}") for i, path in enumerate(files)}
    try:
        for path, content in files.items():
            with blaming(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path].write_bytes(content)
                if durable:
                    with drafts[path].open("ab") as stored:
                        os.fsync(stored.fileno())
                with (path.parent / LEDGER).open("ab") as ledger:
                    ledger.write(_entry(path, content) + b"\n")
        for path, draft in drafts.items():
            with blaming(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()


def _entry(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(path.name) + b"\0" + content).hexdigest().encode()
