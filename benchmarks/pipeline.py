"""Whole commands by the clock, and how time and memory grow with ten times the work.

    python benchmarks/pipeline.py [CLIPS]

Every command is a new process with no cached solution. Memory is its peak resident size. Needs a
POSIX system.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from feintlab.animation.formats import glb_bytes, read
from feintlab.animation.pose import concatenate

DEFAULT_CLIPS = Path(__file__).resolve().parents[2] / "shared/clips/mixamo/boxing"


def run(*arguments: object, **environment: str) -> tuple[float, float]:
    """Seconds and megabytes."""
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "feintlab", *map(str, arguments)],
            env=os.environ | {"FEINTLAB_CACHE_DIR": cache} | environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"feintlab {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main_job(clips: Path, out: Path, **environment: str) -> float:
    feints = run("feint", clips, "-o", out / "feints", **environment)[0]
    return feints + run("bout", clips, "-o", out / "replay.json", **environment)[0]


def growth(what: str, usual: tuple[object, ...], tenfold: tuple[object, ...]) -> None:
    (seconds, megabytes), (more_s, more_mb) = run(*usual), run(*tenfold)
    print(
        f"{what}: {seconds:.1f} s, {megabytes:.0f} MB; ten times: {more_s:.1f} s, {more_mb:.0f} MB"
    )


def long_take(clips: Path, out: Path, repeats: int) -> Path:
    character = read(clips / "Lead Jab.fbx")
    clip = character.clips[0]
    take = replace(clip, poses=concatenate([clip.poses] * repeats))
    path = out / f"take-{repeats}.glb"
    path.write_bytes(glb_bytes(replace(character, clips=(take,))))
    return path


def results(out: Path, games: int) -> Path:
    random = np.random.default_rng(0)
    pairs = np.array([random.choice(24, 2, replace=False) for _ in range(games)])
    upsets = random.random(games) < 0.3
    winners = np.where(upsets, pairs.max(axis=1), pairs.min(axis=1))
    rows = (
        f"p{winner},p{total - winner}"
        for winner, total in zip(winners, pairs.sum(axis=1), strict=True)
    )
    path = out / f"results-{games}.csv"
    path.write_text("\n".join(["winner,loser", *rows]))
    return path


def main(clips: Path = DEFAULT_CLIPS) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        print(f"--help: {min(run('--help')[0] for _ in range(5)):.2f} s (target 0.3)")
        first_s = main_job(clips, out, NUMBA_CACHE_DIR=str(out / "compiled"))
        print(f"feint, then bout, compiling: {first_s:.1f} s (target 60)")
        later_s = main_job(clips, out, NUMBA_CACHE_DIR=str(out / "compiled"))
        print(f"feint, then bout: {later_s:.1f} s (target about 10)")

        for copy in range(10):
            shutil.copytree(clips, out / "many" / str(copy))
        growth(
            "Feints from the folder",
            ("feint", clips, "-o", out / "a"),
            ("feint", out / "many", "-o", out / "b"),
        )
        takes = [("feint", long_take(clips, out, n), "-o", out / f"take{n}") for n in (3, 30)]
        growth("Feints from a take of 3 jabs", *takes)
        growth("200 bouts", ("bout", "--count", 200), ("bout", "--count", 2000))
        growth("Rating 20,000 games", *[("rate", results(out, n)) for n in (20_000, 200_000)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
