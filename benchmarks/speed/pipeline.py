"""Whole commands by the clock, and how time and memory grow with ten times the work."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.outside import MIXAMO, outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import LINEAR_GROWTH, command
from feintlab.animation.formats import glb_bytes, read
from feintlab.animation.pose import concatenate


def main_job_s(clips: Path, out: Path, compiled: Path) -> float:
    steps = ("feint", clips, "-o", out / "feints"), ("bout", clips, "-o", out / "replay.json")
    return sum(command(*step, NUMBA_CACHE_DIR=compiled).clock_s for step in steps)


def growth(what: str, *lines: tuple[object, ...]) -> list[str]:
    runs = [command(*line) for line in lines]
    usual, tenfold = (f"{run.clock_s:.1f} s, {run.peak_mb:.0f} MB" for run in runs)
    grown = max(runs[1].clock_s / runs[0].clock_s, runs[1].peak_mb / runs[0].peak_mb)
    return row(what, "{}×", usual, Figure(grown, tenfold), most=LINEAR_GROWTH)


def long_take(clips: Path, out: Path, repeats: int) -> Path:
    character = read(clips / "Lead Jab.fbx")
    clip = character.clips[0]
    take = replace(clip, poses=concatenate([clip.poses] * repeats))
    path = out / f"take-{repeats}.glb"
    path.write_bytes(glb_bytes(replace(character, clips=(take,))))
    return path


def games_file(out: Path, games: int) -> Path:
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


def results() -> Iterator[str]:
    clips = outside(MIXAMO)
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        first_s, later_s = (main_job_s(clips, out / n, out / "compiled") for n in ("1", "2"))
        help_s = min(command("--help").clock_s for _ in range(5))
        yield table(
            ["Command", "Time"],
            row("`--help`", "{:.2f} s", help_s, most=0.3),
            row("`feint` and then `bout`, on Mixamo", "{:.1f} s", later_s, most=10),
            row("The same on a first run, which compiles", "{:.1f} s", first_s, most=60),
        )

        for copy in range(10):
            shutil.copytree(clips, out / "many" / str(copy))
        folders = [("feint", f, "-o", out / f"{f.name}-feints") for f in (clips, out / "many")]
        takes = [("feint", long_take(clips, out, n), "-o", out / f"take{n}") for n in (3, 30)]
        ratings = [("rate", games_file(out, games)) for games in (20_000, 200_000)]
        command("bout")  # It may have to compile.
        yield table(
            ["Job", "Usual", "Ten times the work"],
            growth("`feint` on Mixamo", *folders),
            growth("`feint` on a take of three jabs", *takes),
            growth("200 bouts", ("bout", "--count", 200), ("bout", "--count", 2000)),
            growth("Rating 20,000 games", *ratings),
        )
