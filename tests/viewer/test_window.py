"""The real window, on an X server of the test's own, driven by keys and mouse."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from assets.paths import BOXER_GLB
from viewer.colours import BLUE, to_bytes
from viewer.overlay import controls

WIDTH, HEIGHT = 1040, 720  # One pixel a layout unit.
TRACK_WIDTH = WIDTH - controls.TRACK_LEFT - controls.TRACK_RIGHT_MARGIN
PATIENCE_S = 120

SCENE = np.s_[120:560, 280:]
METER = np.s_[580:670]
LIST = np.s_[:600, :270]

RECORD_THEN_SHOW = f"""
from feintlab.viewing import view
from tests.viewer.scripted import scripted_replay
view(scripted_replay(), {{png!r}}, at_s=0, size=(64, 64))
view(scripted_replay(), at_s=0, size=({WIDTH}, {HEIGHT}))
"""


class Desk:
    def __init__(self, display, process):
        self.display, self.process = display, process

    def do(self, command):
        environment = os.environ | {"DISPLAY": self.display}
        subprocess.run(["xdotool", *command.split()], env=environment, check=True)

    def until(self, wanted):
        """The first screen of which `wanted` is true."""
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline:
            assert self.process.poll() is None, "the viewer stopped"
            screen = np.asarray(ImageGrab.grab(xdisplay=self.display))
            if wanted(screen):
                return screen
            time.sleep(0.05)
        pytest.fail("the screen never showed what was expected")

    def changes(self, command, before, region):
        self.do(command)
        return self.until(lambda screen: (screen[region] != before[region]).mean() > 0.002)

    def returns(self, command, expected):
        self.do(command)
        self.until(lambda screen: (screen == expected).all())


@contextmanager
def x_server(options=""):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = f"Xvfb -displayfd 1 -screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp -noreset {options}"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def display(needs_gl):
    with x_server() as name:
        yield name


@contextmanager
def running(display, program):
    environment, root = os.environ | {"DISPLAY": display}, Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", program], env=environment, cwd=root) as process:
        try:
            desk = Desk(display, process)
            desk.do("mousemove 700 300")
            yield desk
            desk.do("key Escape")
            assert process.wait(PATIENCE_S) == 0
        finally:
            process.kill()


def playhead_tick(screen):
    """Read from the white bar that stands out above the timeline, to within a tick."""
    row = screen[HEIGHT - controls.FOOTER + 7]
    columns = np.flatnonzero((row == 255).all(axis=1))
    return (columns.mean() + 0.5 - controls.TRACK_LEFT) / TRACK_WIDTH * 600 if len(columns) else -99


def at_tick(tick):
    return lambda screen: abs(playhead_tick(screen) - tick) < 1


def blue_health(screen):
    return (screen[40] == to_bytes(BLUE)).all(axis=1).sum()


def test_a_bout_answers_to_keys_and_mouse(display, tmp_path):
    with running(display, RECORD_THEN_SHOW.format(png=str(tmp_path / "first.png"))) as desk:
        start = desk.until(at_tick(0))
        assert (tmp_path / "first.png").exists()

        desk.do("key n")
        desk.until(at_tick(48))
        desk.do("key shift+Right")
        hit = desk.until(at_tick(108))
        assert blue_health(hit) == pytest.approx(blue_health(start) / 2, abs=3)
        before = desk.changes("key Left", hit, SCENE)
        assert blue_health(before) == blue_health(start)
        desk.returns("key Right", hit)

        for key, region in (("h", SCENE), ("m", METER), ("k", SCENE), ("p", np.s_[85:105])):
            desk.changes(f"key {key}", hit, region)
            desk.returns(f"key {key}", hit)
        for camera in ("mousedown 1 mousemove 800 330 mouseup 1", "click 5"):
            assert at_tick(108)(desk.changes(camera, hit, SCENE))
            desk.returns("key r", hit)

        left, y = controls.TRACK_LEFT, HEIGHT - 20
        desk.do(f"mousemove {left + TRACK_WIDTH // 2} {y} mousedown 1")
        desk.until(at_tick(300))
        desk.do(f"mousemove {left + TRACK_WIDTH * 3 // 4} {y - 200} mouseup 1")
        assert blue_health(desk.until(at_tick(450))) == 0

        desk.returns("key Home", start)
        desk.changes("key s", start, np.s_[-30:-10, -120:-70])
        desk.do("key space")
        desk.until(lambda screen: playhead_tick(screen) > 10)
        desk.returns("key s s s Left Home", start)


def test_clips_are_chosen_from_the_list(display):
    size = (WIDTH, HEIGHT)
    program = f"from feintlab.viewing import view; view({str(BOXER_GLB)!r}, at_s=0, size={size})"
    with running(display, program) as desk:
        first = desk.until(at_tick(0))
        second = desk.changes("key Down", first, LIST)
        desk.returns(f"mousemove 60 {controls.LIST_TOP + 10} click 1", first)
        desk.returns(f"mousemove 60 {controls.LIST_TOP + controls.ROW_HEIGHT + 10} click 1", second)
        contact = desk.changes("key n", second, SCENE)
        desk.changes("key k", contact, SCENE)
        desk.returns("key k", contact)


def test_a_display_without_gl_still_records_and_says_why_it_has_no_window(needs_gl, tmp_path):
    program = f"""
from feintlab.viewing import view
view({str(BOXER_GLB)!r}, {str(tmp_path / "a.png")!r}, at_s=0, size=(64, 64))
view({str(BOXER_GLB)!r})
"""
    with x_server("-extension GLX") as name:
        environment = os.environ | {"DISPLAY": name}
        done = subprocess.run(
            [sys.executable, "-c", program],
            env=environment,
            capture_output=True,
            timeout=PATIENCE_S,
        )
    assert (tmp_path / "a.png").exists()
    assert b"InputError: cannot start OpenGL 3.3 on this display; record instead" in done.stderr
