"""The real window, on an X server of the test's own, driven by keys and mouse."""

import os
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from feintlab.assets.paths import BOXER_GLB
from feintlab.viewer import controls
from feintlab.viewer.colours import BLUE, to_bytes
from tests.viewer.desk import PATIENCE_S, running, x_server

WIDTH, HEIGHT = 1040, 720  # One pixel a layout unit.
TRACK_WIDTH = WIDTH - controls.TRACK_LEFT - controls.TRACK_RIGHT_MARGIN

SCENE = np.s_[120:560, 280:]
METER = np.s_[580:670]
LIST = np.s_[:600, :270]

RECORD_THEN_SHOW = f"""
from feintlab.viewing import view
from tests.viewer.scripted import scripted_replay
view(scripted_replay(), {{png!r}}, at_s=0, size=(64, 64))
view(scripted_replay(), at_s=0, size=({WIDTH}, {HEIGHT}))
"""


@contextmanager
def viewing(program):
    with running(["-c", program], (WIDTH, HEIGHT)) as desk:
        desk.do("mousemove 700 300")
        yield desk
        desk.leave()


def playhead_tick(screen):
    """Read from the white bar that stands out above the timeline, to within a tick."""
    row = screen[HEIGHT - controls.FOOTER + 7]
    columns = np.flatnonzero((row == 255).all(axis=1))
    return (columns.mean() + 0.5 - controls.TRACK_LEFT) / TRACK_WIDTH * 600 if len(columns) else -99


def at_tick(tick):
    return lambda screen: abs(playhead_tick(screen) - tick) < 1


def blue_health(screen):
    return (screen[40] == to_bytes(BLUE)).all(axis=1).sum()


def test_a_bout_answers_to_keys_and_mouse(needs_gl, tmp_path):
    with viewing(RECORD_THEN_SHOW.format(png=str(tmp_path / "first.png"))) as desk:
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
        desk.sees(lambda screen: playhead_tick(screen) > 10)
        desk.returns("key s s s Left Home", start)


def test_clips_are_chosen_from_the_list(needs_gl):
    size = (WIDTH, HEIGHT)
    program = f"from feintlab.viewing import view; view({str(BOXER_GLB)!r}, at_s=0, size={size})"
    with viewing(program) as desk:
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
    with x_server((64, 64), "-extension GLX") as name:
        environment = os.environ | {"DISPLAY": name}
        done = subprocess.run(
            [sys.executable, "-c", program],
            env=environment,
            capture_output=True,
            timeout=PATIENCE_S,
        )
    assert (tmp_path / "a.png").exists()
    assert b"InputError: cannot start OpenGL 3.3 on this display; record instead" in done.stderr
