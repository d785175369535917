"""Holding back Ctrl-C and kills while there is something to save."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def signal_handlers_kept() -> Iterator[list[signal.Signals]]:
    """Whatever takes over Ctrl-C or a kill meanwhile loses it again. Gives the signals in force.

    On macOS, pyglet's first window takes them, to end the process without any `finally`.
    """
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {n: signal.getsignal(n) for n in _SIGNALS if is_main}
    try:
        yield [n for n, handler in handlers.items() if handler not in (None, signal.SIG_IGN)]
    finally:
        for number, handler in handlers.items():
            if handler is not None:
                signal.signal(number, handler)


@contextmanager
def signals_deferred() -> Iterator[list[int]]:
    """Ctrl-C, a kill and a closed terminal only join this list, and take effect afterwards.

    An error comes before them, since it may say that something was not saved.
    """
    noted: list[int] = []
    with signal_handlers_kept() as numbers:
        for number in numbers:
            signal.signal(number, lambda number, _: noted.append(number))
        yield noted
    if noted:
        signal.raise_signal(noted[0])
