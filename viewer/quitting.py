"""The ways in which a process with a window is ended from outside, and time to save before them."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_before_quitting: list[Callable[[], None]] = []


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
def signals_noted() -> Iterator[list[int]]:
    """Ctrl-C, a kill and a closed terminal only join this list, and take effect afterwards."""
    noted: list[int] = []
    with signal_handlers_kept() as numbers:
        for number in numbers:
            signal.signal(number, lambda number, _: noted.append(number))
        yield noted
    if noted:
        signal.raise_signal(noted[0])


@contextmanager
def before_cocoa_quits(save: Callable[[], None]) -> Iterator[None]:
    """Cmd-Q, the Dock's Quit and logging out end the process from within macOS's own code."""
    if sys.platform == "darwin":
        _cocoa_observer()
    _before_quitting.append(save)
    try:
        yield
    finally:
        _before_quitting.remove(save)


@cache  # An Objective-C class is defined only once, and the observer must outlive the call.
def _cocoa_observer() -> Any:
    from pyglet.libs.darwin import cocoapy as untyped

    cocoapy: Any = untyped
    subclass = cocoapy.ObjCSubclass("NSObject", "FeintlabQuitObserver")

    @subclass.method("v@")
    def willTerminate_(self: Any, notification: Any) -> None:
        for save in _before_quitting:
            save()
        sys.stdout.flush()

    observer = cocoapy.ObjCClass("FeintlabQuitObserver").alloc().init()
    cocoapy.ObjCClass("NSNotificationCenter").defaultCenter().addObserver_selector_name_object_(
        observer,
        cocoapy.get_selector("willTerminate:"),
        cocoapy.get_NSString("NSApplicationWillTerminateNotification"),
        None,
    )
    return subclass, observer
