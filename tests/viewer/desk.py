"""A program's real window on an X server of its own, driven by keys and mouse."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

PATIENCE_S = 600  # Only a failing test waits this long.
ROOT = Path(__file__).parents[2]


class Desk:
    def __init__(self, display, process):
        self.display, self.process = display, process

    def do(self, command):
        assert self._xdotool(*command.split()), command

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def sees(self, wanted):
        """The first screen of which `wanted` is true."""
        return next(filter(wanted, (self.screen() for _ in self._polls("what was expected"))))

    def until(self, wanted):
        """The same for a picture at rest, which must not be caught half drawn."""
        return self.sees(lambda screen: wanted(screen) and np.array_equal(screen, self.screen()))

    def changes(self, command, before, region):
        self.do(command)
        return self.until(lambda screen: (screen[region] != before[region]).mean() > 0.002)

    def returns(self, command, expected):
        self.do(command)
        self.until(lambda screen: np.array_equal(screen, expected))

    def until_titled(self, screens, pressing=""):
        """Wait for the window's title to name one of the screens, pressing keys meanwhile."""
        for _ in self._polls(screens):
            if self._xdotool("search", "--name", f"feintlab .*: ({screens})$"):
                return
            if pressing:
                self.do(f"key --delay 200 {pressing}")

    def leave(self):
        """Press Esc, and return what the program printed."""
        self.do("key Escape")
        printed, _ = self.process.communicate(timeout=PATIENCE_S)
        assert self.process.returncode == 0
        return printed

    def _polls(self, awaited):
        started = time.monotonic()
        while (waited_s := time.monotonic() - started) < PATIENCE_S:
            assert self.process.poll() is None, "the program stopped"
            yield
            time.sleep(min(0.05 + waited_s / 8, 0.5))  # Polling takes CPU from the program.
        pytest.fail(f"the window never showed {awaited}")

    def _xdotool(self, *words):
        environment = os.environ | {"DISPLAY": self.display}
        done = subprocess.run(["xdotool", *words], env=environment, capture_output=True)
        return done.returncode == 0


@contextmanager
def x_server(size, options=""):
    """Xvfb picks a free display, and names it once it is ready, so tests can run side by side."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = f"Xvfb -displayfd 1 -screen 0 {size[0]}x{size[1]}x24 -nolisten tcp -noreset {options}"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def running(arguments, size, folder=ROOT):
    """Python with those arguments, on a screen of that size with the pointer in its middle."""
    with x_server(size) as display:
        options = {"cwd": folder, "env": os.environ | {"DISPLAY": display}}
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        # A shell makes its background jobs deaf to Ctrl-C, and they would pass that on.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        with subprocess.Popen([sys.executable, *arguments], **options) as p:
            try:
                desk = Desk(display, p)
                desk.do(f"mousemove {size[0] // 2} {size[1] // 2}")
                yield desk
            finally:
                p.kill()
