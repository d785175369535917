"""Taking turns with other runs that write to the same folder."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from feintlab.errors import as_input_error

LOCK = ".feintlab-lock"
_QUIET_WAIT_S = 2

log = logging.getLogger(__name__)


@contextmanager
def locked(folder: Path, name: str = LOCK) -> Iterator[None]:
    """Makes the folder if need be. A thread may nest this, and a killed run frees its lock."""
    from filelock import FileLock, Timeout  # It is slow to import, and only writing needs it.

    with as_input_error(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.resolve() / name, is_singleton=True)
        try:
            lock.acquire(timeout=_QUIET_WAIT_S)
        except Timeout:
            log.info("Waiting for another run of feintlab in %s", folder)
            lock.acquire()
    try:
        yield
    finally:
        lock.release()
