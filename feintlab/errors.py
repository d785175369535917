"""The error that the public API raises for anything the user can put right."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """Bad input. The message names the file or option, the cause and, where it can, the cure."""


@contextmanager
def as_input_error(source: Path | str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn OS errors, undecodable text and errors of `kinds` into an InputError about `source`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise InputError(f"{source}: {error}") from error
    except kinds as error:
        raise InputError(f"{source}: {error}") from error


def check_seed(seed: int | None) -> None:
    if seed is not None and seed < 0:
        raise InputError(f"seed: expected a whole number from 0, not {seed}")
