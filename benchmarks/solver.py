"""Time the minimax solver against its targets and rivals: python benchmarks/solver.py [PART...]

The parts are matrix, fight, given, dense, default and large. Compiling and the cache of solutions
are left out. feintlab's short times are medians of three runs; a rival runs once, and OpenSpiel is
stopped after RIVAL_LIMIT_S, which makes its ratio a lower bound. Ratios are given by the clock and
by CPU time; on a busy machine only the second means much.
"""

import multiprocessing
import sys
import time
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from feintlab.fighters.loading import load_fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix, score_plans
from feintlab.strategy.plans.situations import solve_matchup, solve_situation
from feintlab.strategy.solve.minimax import minimax

RIVAL_LIMIT_S = 30
SITUATION = "a_ahead"  # In an even start the solver would gain from the game's symmetry.


class Timed(NamedTuple):
    clock_s: float
    cpu_s: float
    result: object

    def __str__(self):
        return f"{self.clock_s:.2f} s ({self.cpu_s:.2f} s of CPU)"


def timed(work, repeats=1):
    runs = []
    for _ in range(repeats):
        clock_s, cpu_s = time.perf_counter(), time.process_time()
        result = work()
        runs.append((time.perf_counter() - clock_s, time.process_time() - cpu_s))
    return Timed(*np.median(runs, axis=0), result)


def compare(rival, theirs, ours, target):
    """A rival's result is the game's value, or None if it was stopped."""
    stopped = theirs.result is None
    outcome = "stopped" if stopped else f"value off by {abs(theirs.result - ours.result.value):.0e}"
    print(
        f"  {rival}: {theirs}, {outcome}; feintlab is {'over ' * stopped}"
        f"{theirs.clock_s / ours.clock_s:.1f}x as fast ({theirs.cpu_s / ours.cpu_s:.1f}x by CPU); "
        f"target {target}x"
    )


def by_highs(game):
    rows, columns = game.shape
    return -linprog(
        c=np.append(np.zeros(rows), -1.0),
        A_ub=np.hstack([-game.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0.0)],
        b_eq=[1.0],
        bounds=[(0, None)] * rows + [(None, None)],
    ).fun


def by_nashpy(game):
    import nashpy

    def value():
        row, column = nashpy.Game(game).linear_program()
        return row @ game @ column

    return timed(value)


def by_openspiel(game):
    """In a process of its own, which reports the CPU time it has used if it is stopped."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_openspiel_child, args=(game, sender))
    process.start()
    sender.close()
    latest = receiver.recv()
    deadline_s = time.perf_counter() + RIVAL_LIMIT_S
    while latest.result is None and receiver.poll(max(deadline_s - time.perf_counter(), 0)):
        latest = receiver.recv()
    process.kill()
    process.join()
    return latest


def _openspiel_child(game, sender):
    from concurrent.futures import ThreadPoolExecutor, wait

    import pyspiel
    from open_spiel.python.algorithms.lp_solver import solve_zero_sum_matrix_game

    theirs = pyspiel.create_matrix_game(game.tolist(), (-game).tolist())
    clock_s, cpu_s = time.perf_counter(), time.process_time()
    solving, value = ThreadPoolExecutor(1).submit(solve_zero_sum_matrix_game, theirs), None
    while value is None:
        value = solving.result()[2] if wait([solving], 0.5).done else None
        sender.send(Timed(time.perf_counter() - clock_s, time.process_time() - cpu_s, value))


def fight_of(boxer, **rules):
    matchup = match(boxer, boxer, Rules(**rules))
    return matchup, f"{len(matchup.plans[0]):,} plans a side"


def matrix(boxer):
    matchup, size = fight_of(boxer, lookahead_ticks=220, combination_attacks=4)
    (a, b), draws = matchup.plan_tables, matchup.draws[SITUATION]
    one, two = (timed(lambda n=n: reward_matrix(matchup, SITUATION, n), 3) for n in (1, 2))
    # Plans in no order, one draw at a time: almost no exchange can stand for another.
    a, b = (np.random.default_rng(0).permutation(table)[:500] for table in (a, b))
    apart = timed(lambda: [score_plans(matchup.moves, a, b, d, 1) for d in draws[:, None]])
    rate, plain_rate = (
        cells * len(draws) / run.cpu_s / 1e6
        for cells, run in ((one.result.size, one), (len(a) * len(b), apart))
    )
    print(f"The boxer's reward matrix, {size}, {len(draws)} draws a cell")
    print(f"  one core: {one}, {rate:.1f} million exchanges a second; target 3")
    print(f"  two cores: {two}, {one.clock_s / two.clock_s:.2f}x as fast; target 1.7x")
    print(f"  one core, with no exchange shared between cells or draws: {plain_rate:.1f} million")


def fight(boxer):
    matchup, size = fight_of(boxer, lookahead_ticks=250, combination_attacks=5)
    ours = timed(lambda: solve_situation(matchup, SITUATION), 3)
    print(f"A fight of {size}: {ours}")
    theirs = timed(lambda: by_highs(reward_matrix(matchup, SITUATION)))
    compare("the full matrix and HiGHS", theirs, ours, 20)


def given(boxer):
    matchup, size = fight_of(boxer, lookahead_ticks=200, combination_attacks=6)
    game = reward_matrix(matchup, SITUATION)
    ours = timed(lambda: minimax(game), 3)
    print(f"A given fight matrix of {size}: {ours}")
    compare("Nashpy", by_nashpy(game), ours, 20)
    compare("OpenSpiel", by_openspiel(game), ours, 20)


def dense(_):
    game = np.random.default_rng(0).normal(size=(500, 500))
    ours = timed(lambda: minimax(game), 3)
    print(f"A dense random 500 x 500 matrix: {ours}")
    compare("HiGHS", timed(lambda: by_highs(game)), ours, round(1 / 1.2, 2))


def default(boxer):
    matchup, size = fight_of(boxer)
    print(f"The boxer's three situations, {size}: {timed(lambda: solve_matchup(matchup), 3)}")


def large(boxer):
    ours = timed(lambda: solve_matchup(fight_of(boxer, lookahead_ticks=330)[0]))
    worst = max(found.exploitability for found in ours.result.equilibria.values())
    print(f"Three situations of {len(ours.result.matchup.plans[0]):,} plans a side: {ours}")
    print(f"  exploitability {worst:.0e} over all plans; target about 60 s")
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
        print(f"  peak memory of this process so far: {peak_gb:.2f} GB; target 2")


PARTS = {part.__name__: part for part in (matrix, large, fight, given, dense, default)}


def main(parts=()):
    boxer = load_fighter("boxer").moves
    solve_matchup(fight_of(boxer, lookahead_ticks=100)[0])
    for name in parts or PARTS:
        PARTS[name](boxer)


if __name__ == "__main__":
    main(sys.argv[1:])
