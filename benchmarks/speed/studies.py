"""Josie against one linear program a state, the tables of `win`, and a balance study."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linprog

import feintlab
from benchmarks.outside import STEVE, outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import timed
from feintlab.strategy.games.game import State
from feintlab.strategy.games.induction import solve_backwards
from feintlab.strategy.plans.policies.win.policy import win_model

SAMPLE = 1000
TWELVE = "1;2;1+2;f+2;df+1;df+2;d+1;db+2;b+1;b+2;uf+2;f,F+2"


def by_linprog(payoffs):
    positive = payoffs + 1
    found = linprog(-np.ones(positive.shape[1]), A_ub=positive, b_ub=np.ones(len(positive)))
    return -1 / found.fun - 1


def josie() -> list[str]:
    """`linprog` is timed on a seeded sample of the states, and must find the same values."""
    game, chance = feintlab.load_game(), np.random.default_rng(0)
    own_s, _, solved = timed(lambda: solve_backwards(game, game.start, 1), 5)
    steps = game.health // solved.health_step
    states = [
        State(
            str(chance.choice(list(game.subgames))),
            *(solved.health_step * chance.integers(1, steps, 2, endpoint=True)).tolist(),
            int(chance.integers(1, game.turns, endpoint=True)),
        )
        for _ in range(SAMPLE)
    ]
    matrices = [solved.payoffs(state) for state in states]
    sample_s, _, values = timed(lambda: list(map(by_linprog, matrices)), 3)
    np.testing.assert_allclose(values, list(map(solved.chance, states)), atol=1e-6)
    ratio = sample_s / SAMPLE * solved.states / own_s
    label = f"Josie's {solved.states:,} states on one core, against `linprog` on a sample"
    return row(label, "{:,}×", Figure(ratio, f"{own_s:.3f} s, {ratio:,.0f}× as fast"), least=1000)


def win() -> list[str]:
    win_model(feintlab.solve("boxer", lookahead=100).solved)  # It may have to compile.
    solved = feintlab.solve("boxer").solved
    clock_s, _, model = timed(lambda: win_model(solved))
    states = sum(part.grid.chances[1:].size for part in (model.whole, model.late))
    return row(f"The boxer's {states:,} states for `win`", "{:.1f} s", clock_s, most=60)


def balance() -> list[str]:
    run = timed(lambda: feintlab.study_balance(outside(STEVE), moves=TWELVE, workers=1))
    return row("`study balance` on twelve of Steve's moves", "{:.1f} s of CPU", run.cpu_s)


def results() -> Iterator[str]:
    yield table(["Job", "Result"], josie(), win(), balance())
