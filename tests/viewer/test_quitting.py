"""However the window is left, its activities are closed once, guests first."""

import signal
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from feintlab.signals import signal_handlers_kept
from feintlab.viewer import quitting
from tests.viewer.desk import PATIENCE_S, running

PROGRAM = """
import os, signal, sys
from feintlab.viewer import window
from feintlab.viewer.player import ShowPlayer
from feintlab.viewer.watching import Watching

class Noting(Watching):
    frames = 0

    def advance(self, elapsed_s):
        import pyglet.app
        (own,) = pyglet.app.windows
        self.frames += 1
        if self.title == "host":
            self.guest = Noting(player, "guest")
        elif self.frames == 3:
            own.dispatch_event("on_key_press", None, 0)
            own.dispatch_event("on_key_release", None, 0)
            {ending}
            print("frame finished")
        return False

    def close(self):
        print(self.title, "saved", flush=True)

Noting.shot = lambda self: None
window._Loop._draw = lambda self: None
player = ShowPlayer([], (320, 200))
window.run(Noting(player, "host"))
print("returned")
"""
SAVED = ["guest saved", "host saved"]


@pytest.mark.parametrize(
    ("ending", "status", "printed"),
    [
        ("own.dispatch_event('on_close')", 0, ["frame finished", *SAVED, "returned"]),
        ("os.kill(os.getpid(), signal.SIGINT)", -signal.SIGINT, ["frame finished", *SAVED]),
        ("os.kill(os.getpid(), signal.SIGTERM)", -signal.SIGTERM, ["frame finished", *SAVED]),
        ("1 / 0", 1, SAVED),
    ],
)
def test_each_way_out_saves(ending, status, printed, needs_gl):
    with running(["-c", PROGRAM.format(ending=ending)], (320, 200)) as desk:
        out, _ = desk.process.communicate(timeout=PATIENCE_S)
        assert (desk.process.returncode, out.decode().splitlines()) == (status, printed)


def test_signals_that_a_library_takes_over_are_given_back():
    before = signal.getsignal(signal.SIGTERM)
    with signal_handlers_kept():
        signal.signal(signal.SIGTERM, lambda *_: None)
    assert signal.getsignal(signal.SIGTERM) is before


def test_cocoas_notice_of_quitting_saves_while_the_window_is_open(monkeypatch):
    """With a stand-in for pyglet's bridge to Objective-C, which spells `_` as `:`."""
    methods, cocoapy, saved = {}, MagicMock(get_selector=str, get_NSString=str), []
    cocoapy.ObjCSubclass().method = lambda _: (
        lambda method: methods.setdefault(method.__name__.replace("_", ":"), method)
    )
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", SimpleNamespace(cocoapy=cocoapy))
    monkeypatch.setattr(quitting, "sys", SimpleNamespace(platform="darwin", stdout=sys.stdout))
    monkeypatch.setattr(quitting, "_cocoa_observer", quitting._cocoa_observer.__wrapped__)
    with quitting.before_cocoa_quits(lambda: saved.append("fight")):
        centre = cocoapy.ObjCClass().defaultCenter()
        observer, selector, name, _ = centre.addObserver_selector_name_object_.call_args.args
        methods[selector](observer, None)
    methods[selector](observer, None)
    assert (name, saved) == ("NSApplicationWillTerminateNotification", ["fight"])
