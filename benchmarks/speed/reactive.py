"""The reactive solver's time and memory: on the boxer, and on the fight of an earlier trial.

The trial is ../shared/tools/reactive_trial.py. Both solvers get its states, and one core. Ours runs
until its certificate is as good as the trial's result.
"""

import sys
from collections.abc import Iterator
from importlib import import_module

import numpy as np

from benchmarks.outside import outside
from benchmarks.table import Figure, row, table
from benchmarks.timing import peak_gb, timed
from feintlab.solutions.booking import book
from feintlab.strategy.reactive.crew import Crew
from feintlab.strategy.reactive.graph import build_graph
from feintlab.strategy.reactive.solver import STAGE_ROUNDS, Trainee
from feintlab.strategy.reactive.worlds import EDGE, WORLD, Worlds

TRIAL_GAIN, TRIAL_ROUNDS, TIMED_ROUNDS = 11.0, 4000, 100


def as_worlds(trial, theirs) -> Worlds:
    worlds, edges = np.zeros(len(theirs.first), WORLD), np.zeros(len(theirs.edges), EDGE)
    worlds["first_edge"], worlds["choices"] = theirs.first, theirs.shape
    before, *inputs, after, is_felt = theirs.edges.T
    edges["to"], edges["is_felt"], edges["inputs"] = after, is_felt, np.transpose(inputs)
    edges["damage_taken"][:, 1] = theirs.scores
    edges["views"] = np.where(is_felt, -1 - after, before * trial.INPUTS + inputs).T
    return Worlds(worlds, edges)


def against_the_trial(trial) -> Figure:
    """How many times as fast ours is. The trial's time is extrapolated from its first rounds."""
    theirs = trial.Worlds(may_feint=(True, True))

    def ours() -> None:
        graph = build_graph(as_worlds(trial, theirs), 1)
        trainee, gain = Trainee(graph, np.mean(trial.DAMAGE), trial.BEATS_A_MINUTE, Crew()), np.inf
        while gain > TRIAL_GAIN:
            if trainee.sparring.rounds >= TRIAL_ROUNDS:
                raise RuntimeError(f"certified only to {gain:.1f}")
            for _ in range(STAGE_ROUNDS):
                trainee.sparring.play_round()
            trainee.certify()
            gain = trainee.response.bound * trial.BEATS_A_MINUTE

    graph = trial.Graph(theirs, memory=1)

    def their_rounds(count: int) -> None:
        trial.solve(graph, graph.even(), (0, 1), count, (0.15, 0.03), (0.3, 0.05), 3.0)

    ours_s = timed(ours, 2).cpu_s
    their_rounds(1)  # It compiles. Each run also sweeps 30 times before its rounds.
    theirs_s = timed(lambda: their_rounds(TIMED_ROUNDS)).cpu_s * TRIAL_ROUNDS / (TIMED_ROUNDS + 30)
    return Figure(theirs_s / ours_s, f"{ours_s:.1f} s of CPU, {theirs_s / ours_s:.0f}× as fast")


def results() -> Iterator[str]:
    sys.path.insert(0, str(outside("tools/reactive_trial.py").parent))
    boxer_s, boxer_gb = timed(book(base="ring").solve_reactive_afresh).clock_s, peak_gb()
    ratio = against_the_trial(import_module("reactive_trial"))
    yield table(
        ["Reactive NPC", "Result"],
        row("The boxer solved and certified, with levels", "{:.0f} s", boxer_s, most=180),
        row("Memory", "{:.2f} GB", boxer_gb, most=2),
        row("A prototype's fight, against its extrapolated time", "{}×", ratio, least=5),
    )
