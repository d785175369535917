"""What the front door may ask to be told. Importing this costs nothing, unlike numba."""

from collections.abc import Callable

# Each is called once, if a kernel ever has to be compiled rather than read from the cache.
before_compiling: list[Callable[[], object]] = []
