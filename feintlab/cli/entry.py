"""The program's start, and what becomes of its errors."""

import atexit
import gc
import io
import logging
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NoReturn

from feintlab.cli.terminal import PlainStream
from feintlab.errors import InputError

INTERRUPTED = 130
# At Python's usual 700, a fifth of the time that imports and FBX files take goes on collecting.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # The collections on the way out would free what is freed anyway.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    with redirect_stdout(PlainStream(sys.stdout)), redirect_stderr(PlainStream(sys.stderr)):
        _run_and_report()


def _run_and_report() -> None:
    notes = logging.getLogger("feintlab")
    notes.setLevel(logging.INFO)
    notes.handlers = [logging.StreamHandler()]
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail("out of memory; try a smaller input, a shorter lookahead or fewer workers")
    except OSError as error:
        _drop_unwritten_output()
        if isinstance(error, BrokenPipeError):  # The reader has all it wants, as with `| head`.
            sys.exit(1)
        _fail(str(error))


def _run() -> None:
    from feintlab.cli.app import app  # Here, so that Ctrl-C while it loads is caught too.

    try:
        app(prog_name="feintlab")
    finally:
        print(end="", flush=True)


def _drop_unwritten_output() -> None:
    """Python would otherwise try to write it again on the way out, and report that failure too."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str) -> NoReturn:
    print(f"error: {message}", file=sys.stderr)
    sys.exit(2)
