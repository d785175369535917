"""A frame's cost in the viewer, and in a live fight.

A bout is drawn as the window draws it, one frame for each 60th of a second. Python's share is the
CPU time of staging, camera, overlay and GL calls, with the driver's drawing switched off.
"""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.table import row, table
from benchmarks.timing import Timed, timed
from feintlab.fights.bouts import bout
from feintlab.fights.pupil_file import save_pupil
from feintlab.live.sparring import Gym
from feintlab.strategy.npc.pupil.progress import STATS, Progress
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.display import open_window
from feintlab.viewer.live.game import LiveGame
from feintlab.viewer.player import DEFAULT_SIZE, ShowPlayer
from feintlab.viewing.casting import performer, performers

SECONDS = 5


def frames(show, draw) -> list[Timed]:
    player = ShowPlayer([show])
    player.seek(show.highlight(SECONDS)[0])

    def frame():
        player.advance(1 / 60)
        draw(player.shot())

    frame()
    return [timed(frame) for _ in range(60 * SECONDS)]


def watching() -> Iterator[list[str]]:
    replay = bout("boxer").replay
    cast = performers(replay)
    with closing(open_window(DEFAULT_SIZE, "benchmark")) as window:
        from pyglet import gl

        from feintlab.viewer.gl.renderer import Renderer, is_software

        renderer, driver = Renderer(smooth=not is_software()), gl.gl_info.get_renderer()

        def draw(shot):
            renderer.present(shot)
            window.flip()
            gl.glFinish()

        frame_s = np.mean([frame.clock_s for frame in frames(BoutShow(replay, cast), draw)])
        idle = dict.fromkeys(("glDrawElements", "glClear", "glBlitFramebuffer"), lambda *_: None)
        with patch.multiple(gl, **idle):
            python_ms = [1000 * f.cpu_s for f in frames(BoutShow(replay, cast), renderer.present)]
    label = "A bout at {}×{}, on {}".format(*DEFAULT_SIZE, driver.partition(" (")[0])
    yield row(label, "{:.0f} fps", 1 / frame_s, least=15)
    yield row("Python's share of a frame, mean", "{:.1f} ms", np.mean(python_ms), most=4)
    yield row("At worst", "{:.0f} ms", max(python_ms))


def fighting() -> Iterator[list[str]]:
    """A person who presses a random key twice a second spars with a top-level pupil."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pupil.json"
        save_pupil(Progress.at_levels(dict.fromkeys(STATS, 10)), path)
        gym, rng = Gym(path, None, seed=0), np.random.default_rng(0)
        boxer = performer(gym.mettle)
        game, frames_ms = LiveGame(gym, (boxer, boxer)), []

        def frame():
            if rng.random() < 2 / 60:
                game.press(rng.choice(["A", "S", "J", "K", "L", "Space"]))
            game.advance(1 / 60)
            game.shot(DEFAULT_SIZE)

        game.press("Enter")
        while game.screen != "ending":
            frames_ms.append(1000 * timed(frame).cpu_s)
    shown = "{:.1f} ms; {:.1f} ms".format(*np.percentile(frames_ms, (50, 99)))
    yield row("A live frame without drawing: median; 99th percentile", "{}", shown)


def results() -> Iterator[str]:
    yield table(["Job", "Result"], *watching(), *fighting())
