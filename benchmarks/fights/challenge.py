"""Scripts and the best response against the reactive boxer, and against its exported controller."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import feintlab
from benchmarks.challengers.exported import Exported, ExportedPlans, compiled
from benchmarks.challengers.responder import simulated_gain
from benchmarks.challengers.scripts import (
    SCRIPTS,
    blind_loop_share,
    keep_away_and_kick,
    script_share,
)
from benchmarks.table import MISSED, row, table
from feintlab.env import BatchEnv
from feintlab.strategy.ratings.intervals import Z_95

BOUTS, OFFSETS_TICKS = 1000, (1, 3, 6)
FEINT = "jab feint 1"


def ring(count: int = BOUTS, **options: object) -> BatchEnv:
    return BatchEnv(npc="reactive", count=count, seed=0, **options)


def shipped(folder: Path) -> BatchEnv:
    Exported(env := ring(), compiled(folder, BOUTS))
    return env


def loop_against_minimax() -> list[float]:
    """Against ours, and against the export with its rush rule and without."""
    envs = [BatchEnv(npc="minimax", count=BOUTS, seed=0) for _ in range(3)]
    with tempfile.TemporaryDirectory() as name:
        feintlab.make_npc(feintlab.solve()).save(folder := Path(name))
        shares = [blind_loop_share(envs[0], FEINT)]
        for env, with_rush_rule in zip(envs[1:], (True, False), strict=True):
            ExportedPlans(env, folder, with_rush_rule)
            shares.append(blind_loop_share(env, FEINT))
    return shares


def results() -> Iterator[str]:
    report, rows, export_gains = feintlab.solve_reactive(), [], []
    with tempfile.TemporaryDirectory() as name:
        feintlab.make_npc(report).save(folder := Path(name))
        for script in SCRIPTS:
            ours = [script_share(ring(), script, ticks) for ticks in (None, *OFFSETS_TICKS)]
            theirs = [script_share(shipped(folder), script, at) for at in (None, *OFFSETS_TICKS)]
            export_gains += [b - a for a, b in zip(ours, theirs, strict=True)]
            label = script.__name__.replace("_", " ").capitalize()
            rows.append(row(label, "{:.0%}", ours[0], max(ours[1:]), max(theirs), most=0.6))
        (rules := folder / "off-beat.toml").write_text("wait_for_beat = false\n")
        off_beat = script_share(ring(rules=rules), keep_away_and_kick, None)
    gain, error = simulated_gain(report.solved, "reactive", count=200, minutes=5)
    yield (
        f"Wins in {BOUTS:,} bouts against the boxer. A script presses on every tick, or only at "
        f"the best of {len(OFFSETS_TICKS)} offsets from the beat."
    )
    yield table(["Script", "Every tick", "At an offset", "Best against the C++ export"], *rows)
    if max(export_gains) > Z_95 * (0.5 / BOUTS) ** 0.5:  # The widest interval of a difference.
        yield f"No script should do better against the export: {MISSED}."
    yield (
        f"With `wait_for_beat = false`, keep away and kick wins {off_beat:.0%}. The best opponent, "
        f"certified at {report.best_response_per_minute:.1f} a minute, gains {gain:.1f} ± "
        f"{Z_95 * error:.1f} when played."
    )
    yield (
        "A blind loop of feint and jab wins {:.0%} against `minimax`, {:.0%} against its export, "
        "and {:.0%} without the rush rule."
    ).format(*loop_against_minimax())
