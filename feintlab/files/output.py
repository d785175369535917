"""Writing results: whole or not at all, and never over the user's own work.

Each output folder holds a ledger, with a line of digest and name for each file that feintlab wrote
there. A file that is not in it, or that has changed since, belongs to the user.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from feintlab.errors import InputError, as_input_error
from feintlab.files.locks import LOCK, locked
from feintlab.signals import signals_deferred

LEDGER = ".feintlab-written"

_DRAFT = ".feintlab-draft-"
_SPARE_LINES = 64


def json_bytes(document: object) -> bytes:
    """A file name that is not valid Unicode keeps its odd bytes as JSON escapes."""
    text = json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode(errors="backslashreplace")


def is_own_output(path: Path) -> bool:
    """Whether feintlab wrote this file, and nobody has changed it since."""
    path = path.resolve()
    if f" {_spelt(path)}\n" not in _ledger_text(path.parent):
        return False
    # The file is read first, because another run adds to the ledger before it replaces a file.
    return _line(path, path.read_bytes()) in _ledger_text(path.parent)


def may_stay(path: Path, content: bytes) -> bool:
    """Whether the file holds `content`, or the user has edited it since feintlab wrote that."""
    if not (path.is_file() and _line(path, content) in _ledger_text(path.parent)):
        return False
    return path.read_bytes() == content or not is_own_output(path)


def check_replaceable(paths: Iterable[Path], force: bool, inputs: Iterable[Path] = ()) -> None:
    """Raise unless every path is free, or is feintlab's own output. Inputs are never replaced."""
    sources = {_identity(source) for source in inputs if source.exists()}
    for path in paths:
        with as_input_error(path):
            if not path.exists():
                nearest = next(above for above in path.absolute().parents if above.exists())
                if not nearest.is_dir():
                    raise InputError(f"{nearest}: is a file, where a folder is needed")
            elif not path.is_file():
                what = "a folder" if path.is_dir() else "not a plain file"
                raise InputError(f"{path}: is {what}; give the name of a file")
            elif _identity(path) in sources:
                raise InputError(f"{path}: is also an input; choose another output")
            if force or not os.path.lexists(path) or _leads_to_own_output(path):
                continue
            if path.is_symlink():
                raise InputError(
                    f"{path}: is a link; give the path that it leads to, "
                    "or use --force to replace the link itself"
                )
            raise InputError(
                f"{path}: feintlab did not write this file, or it has been edited since or holds "
                "a pupil; choose another output, or use --force to replace it"
            )


def write_files(
    files: Mapping[Path, bytes],
    force: bool,
    inputs: Iterable[Path] = (),
    durable: bool = False,
    users_own: bool = False,
) -> None:
    """Write every file, or none if one of them is refused or cannot be stored.

    A link is followed only to feintlab's own output. `durable` waits for the disk, so that a power
    cut leaves the old file or the new one. `users_own` is for what cannot be made again: it stays
    out of the ledger, so that no other output replaces it.
    """
    check_replaceable(files, force, inputs)
    files = {_destination(path): content for path, content in files.items()}
    folders = {path.parent for path in files}
    new_folders = {above for path in files for above in path.parents if not above.exists()}
    try:
        with ExitStack() as held:
            for folder in sorted(folders, key=Path.resolve):
                held.enter_context(locked(folder))
            with signals_deferred():  # No set of files is left half new.
                _replace_all(files, durable, users_own)
    except BaseException:
        _remove_unused(new_folders)
        raise


def _replace_all(files: Mapping[Path, bytes], durable: bool, users_own: bool) -> None:
    """The folders are locked, so any draft that is found there was left by a killed run."""
    folders = {path.parent for path in files}
    try:
        _remove_drafts(folders)
        for path, content in files.items():
            _write_draft(path, content, durable)
        for path, content in () if users_own else files.items():
            with as_input_error(path), (path.parent / LEDGER).open("ab") as ledger:
                ledger.write(_line(path, content).encode())
        for path in files:
            with as_input_error(path):
                _draft(path).replace(path)
    except BaseException:
        _remove_drafts(folders)
        raise
    for folder in folders:
        with suppress(OSError):  # The results are in place, and a long ledger is still right.
            _shorten_ledger(folder)


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _leads_to_own_output(path: Path) -> bool:
    return path.exists() and is_own_output(path)


def _destination(path: Path) -> Path:
    with as_input_error(path):
        return path.resolve() if path.is_symlink() and _leads_to_own_output(path) else path


def _draft(path: Path) -> Path:
    mark = hashlib.sha256(os.fsencode(path.name)).hexdigest()[:16]
    return path.with_name(f"{_DRAFT}{mark}")


def _write_draft(path: Path, content: bytes, durable: bool) -> None:
    with as_input_error(path):
        with _draft(path).open("wb") as draft:
            draft.write(content)
            if durable:
                draft.flush()
                os.fsync(draft.fileno())
        if path.exists() and not path.is_symlink():
            path.open("r+b").close()  # A locked or read-only file fails before any is replaced.
            with suppress(OSError):  # Some drives have no modes.
                shutil.copymode(path, _draft(path))


def _remove_drafts(folders: Iterable[Path]) -> None:
    for draft in [draft for folder in folders for draft in folder.glob(f"{_DRAFT}*")]:
        with suppress(OSError):
            draft.unlink()


def _remove_unused(new_folders: Iterable[Path]) -> None:
    for folder in sorted(new_folders, reverse=True):
        with suppress(OSError):
            if {path.name for path in folder.iterdir()} <= {LEDGER, LOCK}:
                shutil.rmtree(folder)


def _ledger_text(folder: Path) -> str:
    ledger = folder / LEDGER
    return ledger.read_text("latin-1") if ledger.exists() else ""


def _spelt(path: Path) -> str:
    return quote(os.fsencode(path.name))


def _line(path: Path, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {_spelt(path)}\n"


def _shorten_ledger(folder: Path) -> None:
    """Drop the lines that no longer hold, once they are most of it."""
    lines = _ledger_text(folder).splitlines(keepends=True)
    names = {os.fsdecode(unquote_to_bytes(line[:-1].rpartition(" ")[2])) for line in lines}
    paths = [path for path in folder.iterdir() if path.name in names]
    if len(lines) > 2 * len(paths) + _SPARE_LINES:
        held = {_line(path, path.read_bytes()) for path in paths if path.is_file()} & set(lines)
        draft = _draft(folder / LEDGER)
        try:
            draft.write_bytes("".join(sorted(held)).encode())
            draft.replace(folder / LEDGER)
        finally:
            draft.unlink(missing_ok=True)
