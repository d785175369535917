"""Measure parts of docs/results.md, and rewrite them there.

A NAME is a part, such as `fights.ring`, or a room of parts, such as `fights`. With none, all are
run. A slow part runs only when it is named, or with --slow. Run `speed` on an idle machine.

It needs the `test` and `benchmark` extras, and other people's clips in ../shared.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed

from benchmarks import page
from benchmarks.outside import ROOT
from benchmarks.parts import PARTS, SLOW, WINDOWED, chosen, is_timing
from benchmarks.table import MISSED
from benchmarks.timing import timed


def measured(name: str) -> str | None:
    """A part's text, or None if it failed. Each runs in a process of its own."""
    command = [sys.executable, "-m", "benchmarks.parts", name]
    if name in WINDOWED and not os.environ.get("DISPLAY") and shutil.which("xvfb-run"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1280x760x24", *command]
    with tempfile.TemporaryDirectory() as empty:
        changes = {"PYTHONUTF8": "1"} | ({"FEINTLAB_CACHE_DIR": empty} if is_timing(name) else {})
        options = {"cwd": ROOT, "env": os.environ | changes, "encoding": "utf-8"}
        run = timed(lambda: subprocess.run(command, capture_output=True, **options))
    if run.result.returncode:
        print(f"== {name} failed, and keeps its old text\n{run.result.stderr}", flush=True)
        return None
    print(f"== {name}, in {run.clock_s:.0f} s\n{run.result.stdout}", flush=True)
    return run.result.stdout


def main(arguments: list[str]) -> int:
    listed = (f"  {name:20}{s:5} s{', slow' * (name in SLOW)}" for name, s in PARTS.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="\n".join(["parts, and roughly what each takes on two cores:", *listed]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--slow", action="store_true", help="run the slow parts too")
    parser.add_argument("--print", action="store_true", help="leave the page as it is")
    given = parser.parse_args(arguments)
    try:
        names = chosen(given.names, given.slow)
    except KeyError as error:
        parser.error(f"no part or room is called {error}; --help lists them")

    texts = {}
    longest_first = sorted(names, key=lambda name: -PARTS[name])
    timings, others = ([n for n in longest_first if is_timing(n) == kind] for kind in (True, False))
    for group, at_once in (timings, 1), (others, 2):
        pool = ThreadPoolExecutor(at_once)
        try:
            running = {pool.submit(measured, name): name for name in group}
            for done in as_completed(running):
                text = texts[running[done]] = done.result()
                if text and not given.print:
                    page.rewrite(running[done], text)
        finally:
            pool.shutdown(cancel_futures=True)
    if missed := [name for name in names if MISSED in (texts[name] or "")]:
        print(f"Targets are missed in: {', '.join(missed)}")
    if failed := [name for name in names if not texts[name]]:
        print(f"Not measured, and left as they were: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
