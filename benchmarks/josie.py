"""Time all of Josie against one linear program a state: python benchmarks/josie.py

`linprog` is timed on a seeded sample of the same states, in the same run, and its values are
compared with the table's. Compiling is left out, and so is building the sample's matrices.
"""

import os
import time

import numpy as np
from scipy.optimize import linprog

from feintlab.solutions.games import load_game
from feintlab.strategy.games.game import State
from feintlab.strategy.games.induction import solve_backwards

TARGET_RATIO = 1000
SAMPLE = 1000
REPEATS = 5


def by_linprog(payoffs):
    positive = payoffs + 1
    found = linprog(-np.ones(positive.shape[1]), A_ub=positive, b_ub=np.ones(len(positive)))
    return -1 / found.fun - 1


def median_s(work):
    times_s = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - started)
    return float(np.median(times_s))


def main():
    game, chance = load_game(), np.random.default_rng(0)
    solved = solve_backwards(game, game.start)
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
    error = max(
        abs(by_linprog(m) - solved.chance(s)) for m, s in zip(matrices, states, strict=True)
    )
    state_s = median_s(lambda: list(map(by_linprog, matrices))) / SAMPLE
    all_s = state_s * solved.states
    print(f"linprog: {1000 * state_s:.2f} ms a state, so {all_s:.0f} s for {solved.states:,}")
    print(f"largest difference on {SAMPLE} states: {error:.1e}")
    for workers in sorted({1, os.cpu_count() or 1}):
        own_s = median_s(lambda workers=workers: solve_backwards(game, game.start, workers))
        print(f"feintlab, {workers} workers: {own_s:.3f} s, {all_s / own_s:,.0f} times faster")
    print(f"target: {TARGET_RATIO:,} times")
    raise SystemExit(all_s / own_s < TARGET_RATIO)


if __name__ == "__main__":
    main()
