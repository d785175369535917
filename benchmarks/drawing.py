"""Time the viewer: python benchmarks/drawing.py [FIGHTER] [--seconds N]

It draws a bout as the window does, at 1280x720 with the frame meter, one frame for each 60th of a
second. With a display that is in a real window; without one, offscreen. "Python" is this thread's
CPU time for staging, camera, overlay and GL calls, with the driver's drawing switched off.
"""

import argparse
import time
from contextlib import closing
from unittest.mock import patch

import numpy as np

from feintlab.fights.bouts import bout
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.display import has_display, offscreen_painter, open_window
from feintlab.viewer.player import DEFAULT_SIZE, ShowPlayer
from feintlab.viewing.casting import performers

PYTHON_TARGET_MS = 4
RATE_TARGET_FPS = 15


def timed(show, seconds, draw):
    """(frames, 3) milliseconds: on the wall, in this thread and in all threads."""
    player = ShowPlayer([show])
    player.seek(show.highlight(seconds)[0])
    draw(player.shot())
    clocks = []
    for _ in range(round(60 * seconds) + 1):
        clocks.append((time.perf_counter(), time.thread_time(), time.process_time()))
        player.advance(1 / 60)
        draw(player.shot())
    return 1000 * np.diff(clocks, axis=0)


def measure(new_show, seconds, finish):
    from pyglet import gl

    from feintlab.viewer.gl.renderer import Renderer, is_software

    renderer = Renderer(smooth=not is_software())

    def draw(shot):
        renderer.present(shot)
        finish()
        gl.glFinish()

    wall_ms, _, cpu_ms = timed(new_show(), seconds, draw).mean(axis=0)
    idle = dict.fromkeys(("glDrawElements", "glClear", "glBlitFramebuffer"), lambda *_: None)
    with patch.multiple(gl, **idle):
        python_ms = timed(new_show(), seconds, renderer.present)[:, 1]
    print(f"renderer: {gl.gl_info.get_renderer()}")
    print(
        f"Python a frame: mean {python_ms.mean():.2f} ms (target {PYTHON_TARGET_MS}), "
        f"median {np.median(python_ms):.2f}, worst {python_ms.max():.1f}"
    )
    print(
        f"frames a second: {1000 / wall_ms:.1f} (target {RATE_TARGET_FPS}), "
        f"using {cpu_ms:.0f} ms of CPU a frame over all threads"
    )
    return python_ms.mean() < PYTHON_TARGET_MS and 1000 / wall_ms >= RATE_TARGET_FPS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fighter", nargs="?", default="boxer")
    parser.add_argument("--seconds", type=float, default=5.0)
    options = parser.parse_args()
    replay = bout(options.fighter).replay
    cast = performers(replay)
    if has_display():
        with closing(open_window(DEFAULT_SIZE, "benchmark")) as window:
            met = measure(lambda: BoutShow(replay, cast), options.seconds, window.flip)
    else:
        with offscreen_painter():
            met = measure(lambda: BoutShow(replay, cast), options.seconds, lambda: None)
    raise SystemExit(0 if met else 1)


if __name__ == "__main__":
    main()
