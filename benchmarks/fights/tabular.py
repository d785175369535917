"""A tabular actor-critic against the reactive boxer."""

from collections.abc import Iterator

import feintlab
from benchmarks.challengers.scripts import win_share
from benchmarks.challengers.tabular import TabularLearner
from benchmarks.fights.challenge import ring
from benchmarks.table import row, table

TICKS = 50_000_000


def results() -> Iterator[str]:
    starts, rows = (
        {"the NPC's own odds": feintlab.solve_reactive().solved.table(), "nothing": None},
        [],
    )
    for origin, start in starts.items():
        learner = TabularLearner(env := ring(), start)
        learner.train(TICKS)
        rows.append(row(f"From {origin}", "{:.0%}", win_share(env, learner.choose), most=0.65))
    yield table([f"A tabular actor-critic, after {TICKS / 1e6:g} million ticks", "Wins"], *rows)
