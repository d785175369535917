"""`play` and `spar` in the real window, on an X server of the test's own, by key presses."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import ImageGrab

from feintlab import load_pupil, load_replay
from strategy.fight.step import NO_MOVE, Fight
from tests.viewer.test_window import HEIGHT, WIDTH, x_server
from viewer.colours import CORNERS, to_bytes
from viewer.overlay.scoreboard import BAR_BOTTOM

PATIENCE_S = 600


class Seat:
    def __init__(self, display, process):
        self.display, self.process = display, process

    def do(self, *words):
        environment = os.environ | {"DISPLAY": self.display}
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True).returncode

    def until(self, screens, pressing=""):
        """Wait for the window's title to name one of the screens, pressing keys meanwhile."""
        deadline = time.monotonic() + PATIENCE_S
        while self.do("search", "--name", f"feintlab .*: ({screens})$"):
            assert self.process.poll() is None, "the game stopped"
            assert time.monotonic() < deadline, f"the game never reached {screens}"
            if pressing:
                self.do("key", "--delay", "200", *pressing.split())
            time.sleep(0.05)

    def health_bars_px(self):
        row = np.asarray(ImageGrab.grab(xdisplay=self.display))[BAR_BOTTOM - 6].astype(int)
        return np.array([(np.abs(row - to_bytes(c)).max(axis=1) <= 1).sum() for c in CORNERS])

    def leave(self):
        self.do("key", "Escape")
        return json.loads(self.process.communicate(timeout=PATIENCE_S)[0])


@contextmanager
def seated(folder, arguments):
    command = [sys.executable, "-m", "feintlab", *arguments.split(), "--json"]
    command += ["--seed", "1", "--size", f"{WIDTH}x{HEIGHT}"]
    with x_server() as display:
        options = {"cwd": folder, "env": os.environ | {"DISPLAY": display}}
        with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
            try:
                seat = Seat(display, process)
                seat.do("mousemove", "500", "300")
                seat.until("welcome")
                yield seat
            finally:
                process.kill()


def healths_from_inputs(replay):
    """By the bare step, with none of the code that made the replay."""
    fight = Fight(replay.fighters, replay.rules)
    names = [[move.name for move in fighter.moves] for fighter in replay.fighters]
    pressed = {(p.tick, p.side): names[p.side].index(p.move) for p in replay.inputs}
    for tick in range(replay.total_ticks):
        fight.step(pressed.get((tick, 0), NO_MOVE), pressed.get((tick, 1), NO_MOVE))
    return fight.sides["health"].tolist()


def test_a_round_played_by_keys_is_reproduced_by_its_replay(needs_gl, tmp_path):
    (tmp_path / "short.toml").write_text("rounds = 1\nround_ticks = 480\n")
    with seated(tmp_path, "play --npc easy --rules short.toml") as seat:
        full_px = seat.health_bars_px()
        seat.do("key", "Return")
        seat.until("ending|result", pressing="j space k k k a")
        seat.until("result")
        shown = 100 * seat.health_bars_px() / full_px
        seat.do("key", "v")
        seat.until("replay")
        seat.do("key", "Escape")
        seat.until("result")
        (fight,) = seat.leave()["fights"]
    replay = load_replay(tmp_path / fight["replay"])
    own = {press.move for press in replay.inputs if press.side == 0}
    assert own and all(move.startswith(("jab", "cross", "block_high")) for move in own)
    healths = healths_from_inputs(replay)
    assert healths == fight["healths"] != [100, 100]
    assert shown == pytest.approx(healths, abs=1)
    assert fight["finished"] and len(fight["habits"]) >= 4


def test_a_pupil_keeps_a_lesson_when_the_game_is_killed(needs_gl, tmp_path):
    with seated(tmp_path, "spar") as seat:
        seat.do("key", "Return")
        seat.until("fighting")
        seat.until("ending|result", pressing="shift+a j")
        seat.process.kill()
    pupil = load_pupil(tmp_path / "pupil.json")
    assert (pupil.fights, pupil.experience.low, pupil.experience.thrust) == (1, 0, 0)
    assert pupil.experience.high > 0 and pupil.experience.reaction > 0
