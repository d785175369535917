"""Compiling the hot loops."""

import hashlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from strategy.notices import before_compiling

Function = TypeVar("Function", bound=Callable[..., Any])

_KERNEL_FILES = (
    "fight/step.py",
    "fight/controller.py",
    "fight/exchange.py",
    "solve/matrix.py",
    "live/follower.py",
)
_SOURCE = b"".join((Path(__file__).parent / name).read_bytes() for name in _KERNEL_FILES)
_DIGEST = hashlib.sha256(_SOURCE).hexdigest()[:8]

# A live NPC's record begins with the fields of an exchange's, so that they share kernels.
warnings.filterwarnings("ignore", r"Record\(.* has been considered a subtype of Record\(")


def kernel(function: Function) -> Function:
    """Compile a function that allocates nothing. It runs without the GIL, and is cached on disk.

    Numba notices a change only in a function's own file, though the cached code includes the
    functions that it calls. So the cache entry is named for the source of all the kernels.
    """
    function.__qualname__ += f"_{_DIGEST}"
    # No reference counts, and no calls between kernels.
    options: dict[str, Any] = {"nogil": True, "_nrt": False, "forceinline": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the install nor the user's cache folder can be written to.
        return cast(Function, numba.njit(**options)(function))


class _FirstCompilation(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("strategy."):
            while before_compiling:
                before_compiling.pop()()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
