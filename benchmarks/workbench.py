"""Time a new cut on screen, and a folder's rebuild: python benchmarks/workbench.py [CLIPS]

A cut is timed from the key that asks for it until the frame that shows it has been drawn. No cut
has been tried before. Rebuilds are timed in this process, after a run on the
boxer's jab has paid for imports and compiled code.
"""

import os
import shutil
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from feintlab.feints.making import write_feints
from feintlab.viewer.activity import Key
from feintlab.viewer.display import open_window
from feintlab.viewer.workbench import widgets
from feintlab.viewer.workbench.bench import Workbench
from feintlab.viewer.workbench.editor import Selection
from feintlab.workbench.editing import open_session

DEFAULT_CLIPS = Path(__file__).resolve().parents[2] / "shared/clips/mixamo/boxing"
CUT_TARGET_S, REBUILD_TARGET = 0.1, 0.2
NUDGES = 3


def timed(work, *arguments, **options):
    """Seconds by the clock, and of CPU in this process."""
    began = np.array([time.perf_counter(), time.process_time()])
    work(*arguments, **options)
    return np.array([time.perf_counter(), time.process_time()]) - began


def rebuilds(clips, folder):
    write_feints(["boxer"], folder / "warm-up", False, clip="jab")
    first, again, cached = (
        timed(write_feints, [str(clips)], folder / name, False) for name in ("out", "out", "new")
    )
    print(f"first run: {first[0]:.2f} s")
    print(f"unchanged: {again[0]:.3f} s, {again[0] / first[0]:.1%} (target {REBUILD_TARGET:.0%})")
    print(f"into a new folder, with no attack cut again: {cached[0]:.2f} s")
    return again[0] / first[0] < REBUILD_TARGET


def cuts(clips, folder):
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

            for row in (row for row in session.rows() if row.feints):
                session.select(Selection(row.name, 0))
                while isinstance(session.worth(True), str):  # The fight model may be compiling.
                    time.sleep(0.05)
                show()
                for _ in range(NUDGES):
                    times.append(timed(show, "COMMA"))
                    session.commit()  # As the next frame would.
    for name, column in zip(("by the clock", "of CPU"), 1000 * np.transpose(times), strict=True):
        median, slow = np.percentile(column, (50, 90))
        print(f"{len(column)} new cuts, {name}: median {median:.0f} ms, 90% within {slow:.0f} ms")
    return np.percentile(times, 90, axis=0)[0] < CUT_TARGET_S


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["FEINTLAB_CACHE_DIR"] = str(folder / "cache")
        clips = shutil.copytree(sys.argv[1] if sys.argv[1:] else DEFAULT_CLIPS, folder / "clips")
        met = [rebuilds(clips, folder), cuts(clips, folder)]
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
