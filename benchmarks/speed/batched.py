"""A tick's cost: in a batch with every observation and mask, and in the exported C++ controller."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import feintlab
from benchmarks.challengers.exported import compiled
from benchmarks.table import row, table
from benchmarks.timing import timed
from feintlab.engines.npc_trace import TRACE_FILE
from feintlab.env import BatchEnv

STEPS, COUNTS, TRACE_REPEATS = 2000, (64, 1024), 200


def million_ticks_per_s(npc: str | None, count: int) -> float:
    """The learners press a random move on a tenth of the ticks. Only `step` is timed."""
    env = BatchEnv(count=count, npc=npc, seed=0)
    rng, shape = np.random.default_rng(0), env.reset()[1].shape
    env.step(np.zeros(shape[:-1], int))
    spent_s = 0.0
    for _ in range(STEPS):
        actions = rng.integers(shape[-1], size=shape[:-1]) * (rng.random(shape[:-1]) < 0.1)
        spent_s += timed(partial(env.step, actions)).cpu_s
    return STEPS * count / spent_s / 1e6


def controller_ns() -> float:
    """On the trace that is exported with it."""
    with tempfile.TemporaryDirectory() as name:
        feintlab.make_npc(feintlab.solve_reactive()).save(folder := Path(name))
        trace = np.loadtxt(
            folder / TRACE_FILE, np.int64, delimiter=",", skiprows=1, usecols=range(11)
        )
        decide, ticks = compiled(folder, 1), np.tile(trace, (TRACE_REPEATS, 1))
        return timed(lambda: decide(ticks)).cpu_s / len(ticks) * 1e9


def results() -> Iterator[str]:
    opponents = {
        "Two learners": None,
        "Against `minimax`": "minimax",
        "Against `reactive`": "reactive",
    }
    rows = (
        row(label, "{:.1f}", *(million_ticks_per_s(npc, count) for count in COUNTS), least=1)
        for label, npc in opponents.items()
    )
    heads = ["`BatchEnv`, million ticks a CPU second", *(f"{count:,} bouts" for count in COUNTS)]
    yield table(heads, *rows)
    yield table(
        ["The exported controller", "A tick"],
        row("C++, with `-O2`", "{:,.0f} ns", controller_ns(), most=1000),
    )
