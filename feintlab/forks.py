"""Forks of this process that work through a list of tasks beside it.

Each works forwards from a place of its own, since neighbouring tasks tend to share what they load.
One that meets another's work moves to the middle of the longest stretch that nobody has claimed.
Claims take no lock, which a killed fork could leave shut: at worst a task is done twice.
"""

import gc
import mmap
import multiprocessing
import os
import pickle
import re
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, TypeVar

from feintlab.parallel import leave_ctrl_c_to_parent
from feintlab.signals import signals_deferred

_FREE, _CLAIMED = b"\0", b"\1"

Result = TypeVar("Result")


class Claims:
    """Which tasks have been taken, in memory that forks share. The first `done` are."""

    def __init__(self, total: int, done: int) -> None:
        self._marks = mmap.mmap(-1, total)
        self._marks[:done] = _CLAIMED * done

    def __len__(self) -> int:
        return self._marks[:].count(_CLAIMED)

    def taken_from(self, place: int) -> Iterator[int]:
        """Tasks for the caller, until none is left."""
        while True:
            if self._marks[place : place + 1] != _FREE:
                stretches = (found.span() for found in re.finditer(_FREE + b"+", self._marks[:]))
                start, stop = max(stretches, key=lambda span: span[1] - span[0], default=(0, 0))
                if start == stop:
                    return
                place = (start + stop) // 2
            self._marks[place : place + 1] = _CLAIMED
            yield place
            place += 1

    def close(self) -> None:
        """Leave nothing to take, so that everybody stops after the task in hand."""
        self._marks[:] = _CLAIMED * len(self._marks)


@contextmanager
def forks_at_work(
    result_of: Callable[[int], Result], total: int, results: dict[int, Result], count: int
) -> Iterator[Claims]:
    """`count` forks take the tasks after those in `results`, and the caller should join in.

    On leaving, what they have finished is added to `results`. An error in any of them stops all.
    """
    done = len(results)
    claims, forks = Claims(total, done), []
    with ExitStack() as files:
        # A fork must not collect this process's garbage: closing an OpenGL display there waits for
        # threads that the fork does not have.
        gc.freeze()
        try:
            for number in range(1, count + 1):
                start = done + (total - done) * number // (count + 1)
                file = files.enter_context(tempfile.TemporaryFile())
                fork = multiprocessing.get_context("fork").Process(
                    target=_work, args=(result_of, claims, start, file), daemon=True
                )
                # Python prints and then drops an interrupt that comes in its hooks around a fork.
                with signals_deferred():
                    fork.start()
                    forks.append((fork, file))
            yield claims
        finally:
            gc.unfreeze()
            claims.close()
            for fork, file in forks:
                fork.join()
                results.update(_stored_in(file))


def _work(result_of: Callable[[int], object], claims: Claims, start: int, file: IO[bytes]) -> None:
    """Results go to a file, which unlike a pipe needs nobody to be reading it."""
    leave_ctrl_c_to_parent()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # The fork was made while kills were deferred.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(Exception):  # The parent runs the task again, and so meets the error itself.
        for place in claims.taken_from(start):
            pickle.dump((place, result_of(place)), file, pickle.HIGHEST_PROTOCOL)
            file.flush()
    claims.close()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _stored_in(file: IO[bytes]) -> Iterator[tuple[int, Result]]:
    """The last result of a fork that died may be cut off."""
    file.seek(0)
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(file)
