"""Time to save before macOS ends a process that has a window."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_before_quitting: list[Callable[[], None]] = []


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
