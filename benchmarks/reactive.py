"""The reactive solver's time and memory: on the boxer, and on the fight of an earlier trial.

The trial is ../shared/tools/reactive_trial.py. Both solvers get its states, and one core. Ours runs
until its certificate is as good as the trial's result.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np

from feintlab.solutions.booking import book
from feintlab.strategy.reactive.crew import Crew
from feintlab.strategy.reactive.graph import build_graph
from feintlab.strategy.reactive.solver import STAGE_ROUNDS, Trainee
from feintlab.strategy.reactive.worlds import EDGE, WORLD, Worlds

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "shared" / "tools"))
import reactive_trial as trial

TRIAL_GAIN, TRIAL_ROUNDS, TIMED_ROUNDS = 11.0, 4000, 100


def boxer() -> None:
    started = time.perf_counter()
    solved = book(base="ring").solve_reactive_afresh()
    spent_s, peak_kb = (
        time.perf_counter() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    )
    print(
        f"The boxer, with its levels and its feints weighed: {spent_s:.0f} s and "
        f"{peak_kb / 2**20:.2f} GB (targets 180 s and 2 GB); "
        f"the best response gains {solved.best_response():.1f}"
    )


def as_worlds(theirs: trial.Worlds) -> Worlds:
    worlds, edges = np.zeros(len(theirs.first), WORLD), np.zeros(len(theirs.edges), EDGE)
    worlds["first_edge"], worlds["choices"] = theirs.first, theirs.shape
    before, *inputs, after, is_felt = theirs.edges.T
    edges["to"], edges["is_felt"], edges["inputs"] = after, is_felt, np.transpose(inputs)
    edges["damage_taken"][:, 1] = theirs.scores
    edges["views"] = np.where(is_felt, -1 - after, before * trial.INPUTS + inputs).T
    return Worlds(worlds, edges)


def against_the_trial() -> None:
    theirs = trial.Worlds(may_feint=(True, True))
    for _ in ("compiling", "timed"):
        started = time.process_time()
        trainee = Trainee(
            build_graph(as_worlds(theirs), 1), np.mean(trial.DAMAGE), trial.BEATS_A_MINUTE, Crew()
        )
        gain = np.inf
        while gain > TRIAL_GAIN and trainee.sparring.rounds < TRIAL_ROUNDS:
            for _ in range(STAGE_ROUNDS):
                trainee.sparring.play_round()
            trainee.certify()
            gain = trainee.response.bound * trial.BEATS_A_MINUTE
        ours_s = time.process_time() - started
    graph = trial.Graph(theirs, memory=1)
    for rounds in (1, TIMED_ROUNDS):
        started = time.process_time()
        trial.solve(graph, graph.even(), (0, 1), rounds, (0.15, 0.03), (0.3, 0.05), 3.0)
        theirs_s = (
            (time.process_time() - started) * TRIAL_ROUNDS / (rounds + 30)
        )  # It sweeps 30 times first.
    print(
        f"The trial's fight: certified to {gain:+.1f} in {ours_s:.1f} s of CPU. "
        f"The trial's {TRIAL_ROUNDS} rounds "
        f"take at least {theirs_s:.0f} s, from {TIMED_ROUNDS} timed: "
        f"{theirs_s / ours_s:.0f} times as long (target 5)"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ("boxer", "against_the_trial"):
        globals()[part]()
