"""Compiling the hot loops."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

from feintlab.strategy.source_digest import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# No reference counts, and no calls between kernels.
_OPTIONS: dict[str, Any] = {"nogil": True, "_nrt": False, "forceinline": True}
_SCALARS = {bool: "?", int: "i4", float: "f8"}

# Numba's `int` leaves an unsigned number unsigned, and adding a signed one to that gives a float.
wide = cast(Callable[[Any], int], np.int64)


def record_type(declared: type) -> np.dtype:
    """The dtype of an array of `declared`, a class whose annotations name and type its fields.

    A kernel reads a record of that array just as Python reads an instance of the class. A field is
    a bool, an int, a float, another such class, or anything `Annotated` with its dtype.
    """
    fields = [
        (name, _SCALARS.get(kind) or getattr(kind, "__metadata__", [0])[0] or record_type(kind))
        for name, kind in get_type_hints(declared, include_extras=True).items()
    ]
    return np.dtype(fields, align=True)


def also_in_kernels(function: Function) -> Function:
    """Let kernels call a function, which stays plain Python for everyone else."""
    return register_jitable(**_OPTIONS)(function)


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. It runs without the GIL, and is cached on disk.

    Numba notices a change only in a function's own file, though the cached code includes the
    functions that it calls. So the cache entry is named for the source of the whole package.
    """
    return _compiled(function, _OPTIONS)


def loose_kernel(function: Function) -> Function:
    """A `kernel` that may sum in any order, so its last digits differ between machines."""
    return _compiled(function, _OPTIONS | {"fastmath": True, "error_model": "numpy"})


def _compiled(function: Function, options: dict[str, Any]) -> Function:
    function.__qualname__ += f"_{source_digest()}"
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
