"""Compiling the hot loops."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from feintlab.strategy.source_digest import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. It runs without the GIL, and is cached on disk.

    Numba notices a change only in a function's own file, though the cached code includes the
    functions that it calls. So the cache entry is named for the source of the whole package.
    """
    function.__qualname__ += f"_{source_digest()}"
    # No reference counts, and no calls between kernels.
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "forceinline": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder can be written to.
        return cast(Function, numba.njit(**options)(function))


@cache
def _announce_once() -> None:
    logging.getLogger(__name__).info("Compiling for this machine; later runs start sooner")


class _BeforeCompiling(event.Listener):
    """Gives notice of the wait, and deletes what earlier code left in the kernel's cache folder."""

    def on_start(self, started: event.Event) -> None:
        dispatcher = started.data["dispatcher"]
        if not dispatcher.py_func.__qualname__.endswith(source_digest()):
            return
        _announce_once()
        if folder := dispatcher.stats.cache_path:
            for entry in Path(folder).glob("*.nb[ic]"):
                if source_digest() not in entry.name:
                    with suppress(OSError):  # Another process got there first, or has it open.
                        entry.unlink()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _BeforeCompiling())
