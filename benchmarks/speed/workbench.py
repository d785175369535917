"""A new cut on screen, and a folder's rebuild.

A cut is timed from the key that asks for it until the frame that shows it has been drawn. No cut
has been tried before. Rebuilds are timed in this process, after a run on the boxer's jab has paid
for imports and compiled code.
"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.outside import MIXAMO, outside
from benchmarks.table import row, table
from benchmarks.timing import timed
from feintlab.feints.making import write_feints
from feintlab.viewer.activity import Key
from feintlab.viewer.display import open_window
from feintlab.viewer.workbench import widgets
from feintlab.viewer.workbench.bench import Workbench
from feintlab.viewer.workbench.editor import Selection
from feintlab.workbench.editing import open_session

NUDGES = 3


def rebuild_share(clips, folder):
    write_feints(["boxer"], folder / "warm-up", False, clip="jab")
    build = partial(write_feints, [str(clips)], folder / "out", False)
    first, again = timed(build), timed(build)
    return again.clock_s / first.clock_s


def cuts_ms(clips, folder):
    session, times = open_session((clips,), folder / "out"), []
    with widgets.started():
        bench = Workbench(session)
        with closing(open_window(bench.size, "benchmark")) as window:
            from pyglet import gl

            from feintlab.viewer.gl.renderer import Renderer, is_software

            renderer = Renderer(smooth=not is_software())

            def show(*keys):
                for key in keys:
                    bench.press(Key(key))
                renderer.present(bench.shot())
                window.flip()
                gl.glFinish()

            for line in (line for line in session.rows() if line.feints):
                session.select(Selection(line.name, 0))
                while isinstance(session.worth(True), str):  # The fight model may be compiling.
                    time.sleep(0.05)
                show()
                for _ in range(NUDGES):
                    times.append(1000 * timed(partial(show, "COMMA")).clock_s)
                    session.commit()  # As the next frame would.
    return times


def results() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clips = shutil.copytree(outside(MIXAMO), folder / "clips")
        share = rebuild_share(clips, folder)
        median_ms, slow_ms = np.percentile(cuts_ms(clips, folder), (50, 90))
    yield table(
        ["Workbench, on Mixamo", "Result"],
        row("A new cut on screen, median", "{:.0f} ms", median_ms),
        row("Nine in ten within", "{:.0f} ms", slow_ms, most=100),
        row("An unchanged rebuild, against the first", "{:.0%}", share, most=0.2),
    )
