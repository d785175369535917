"""Timing a call or a whole command, and naming the machine. Commands need a POSIX system."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from loky import cpu_count

LINEAR_GROWTH = 12  # The most that ten times the work may cost, with room for noise.


class Timed(NamedTuple):
    clock_s: float
    cpu_s: float
    result: Any


class Finished(NamedTuple):
    clock_s: float
    peak_mb: float
    output: bytes


def timed(work: Callable[[], Any], runs: int = 1) -> Timed:
    """The quickest of the runs. CPU time is that of this process, over all its threads."""

    def once() -> Timed:
        clock_s, cpu_s = time.perf_counter(), time.process_time()
        result = work()
        return Timed(time.perf_counter() - clock_s, time.process_time() - cpu_s, result)

    return min((once() for _ in range(runs)), key=lambda run: run.clock_s)


def command(*arguments: object, **environment: object) -> Finished:
    """`feintlab` as a new process, with no cached solution or cut."""
    line = [sys.executable, "-m", "feintlab", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as cache:
        changes = {"FEINTLAB_CACHE_DIR": cache} | {k: str(v) for k, v in environment.items()}

        def run() -> tuple[bytes, int, Any]:
            with subprocess.Popen(line, env=os.environ | changes, stdout=subprocess.PIPE) as child:
                return child.stdout.read(), *os.wait4(child.pid, 0)[1:]

        clock_s, _, (output, status, usage) = timed(run)
    if status:
        raise RuntimeError(f"{' '.join(line)} failed")
    return Finished(clock_s, _megabytes(usage), output)


def peak_gb() -> float:
    """The most memory that this process has held."""
    import resource

    return _megabytes(resource.getrusage(resource.RUSAGE_SELF)) / 1000


def _megabytes(usage: Any) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def machine() -> str:
    listing = subprocess.getoutput("LC_ALL=C lscpu") if shutil.which("lscpu") else ""
    model = re.search(r"^Model name: +(.+)", listing, re.M)
    processor = model[1] if model else platform.machine()
    software = f"{platform.system()}, Python {platform.python_version()}"
    return f"*{cpu_count()} {processor} cores, {software}.*"
