"""The minimax solver against its targets and rivals, with compiling left out.

feintlab's times are the best of three. A rival runs once, and must find the same value. OpenSpiel
is stopped after RIVAL_LIMIT_S, which makes its ratio a lower bound.
"""

import multiprocessing
from collections.abc import Iterator

import numpy as np
from scipy.optimize import linprog

from benchmarks.table import Figure, row, table
from benchmarks.timing import timed
from feintlab.fighters.loading import load_fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix, score_plans
from feintlab.strategy.plans.situations import solve_matchup, solve_situation
from feintlab.strategy.solve.minimax import minimax

RIVAL_LIMIT_S = 30
SITUATION = "a_ahead"  # In an even start the solver would gain from the game's symmetry.


def compared(job, ours, theirs, target):
    """A rival's result is the game's value, or None if it was stopped."""
    is_stopped, ratio = theirs.result is None, theirs.clock_s / ours.clock_s
    if not is_stopped and abs(theirs.result - ours.result.value) > 1e-6:
        raise RuntimeError(f"{job}: the values differ")
    shown = f"{ours.clock_s:.2f} s, {'over ' * is_stopped}{ratio:.1f}× as fast"
    return row(job, "{:.3g}×", Figure(ratio, shown), least=target)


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
        rows, columns = nashpy.Game(game).linear_program()
        return rows @ game @ columns

    return timed(value)


def by_openspiel(game):
    """In a process of its own, so that it can be stopped."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.apply(_openspiel_value, (np.eye(2),))  # Its imports are not timed.
        solving = pool.apply_async(_openspiel_value, (game,))
        waited = timed(lambda: solving.wait(RIVAL_LIMIT_S))
        return waited._replace(result=solving.get() if solving.ready() else None)


def _openspiel_value(game):
    import pyspiel
    from open_spiel.python.algorithms.lp_solver import solve_zero_sum_matrix_game

    theirs = pyspiel.create_matrix_game(game.tolist(), (-game).tolist())
    return solve_zero_sum_matrix_game(theirs)[2]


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
    yield row(f"A reward matrix of {size}: exchanges a second", "{:.1f} million", rate, least=3)
    yield row("With none shared between cells", "{:.1f} million", plain_rate, least=3)
    yield row("On two cores against one", "{:.2f}×", one.clock_s / two.clock_s, least=1.7)


def fight(boxer):
    matchup, size = fight_of(boxer, lookahead_ticks=250, combination_attacks=5)
    ours = timed(lambda: solve_situation(matchup, SITUATION), 3)
    theirs = timed(lambda: by_highs(reward_matrix(matchup, SITUATION)))
    yield compared(f"{size}, against the full matrix and HiGHS", ours, theirs, 20)


def given(boxer):
    matchup, size = fight_of(boxer, lookahead_ticks=200, combination_attacks=6)
    game = reward_matrix(matchup, SITUATION)
    ours = timed(lambda: minimax(game), 3)
    yield compared(f"A given matrix of {size}, against Nashpy", ours, by_nashpy(game), 20)
    yield compared("The same against OpenSpiel", ours, by_openspiel(game), 20)


def dense(_):
    game = np.random.default_rng(0).normal(size=(500, 500))
    ours, theirs = timed(lambda: minimax(game), 3), timed(lambda: by_highs(game))
    yield compared(f"A random matrix of side {len(game)}, against HiGHS", ours, theirs, 1 / 1.2)


def default(boxer):
    matchup, size = fight_of(boxer)
    yield row(f"The boxer, {size}", "{:.2f} s", timed(lambda: solve_matchup(matchup), 3).clock_s)


def results() -> Iterator[str]:
    boxer = load_fighter("boxer").moves
    jobs = default, matrix, fight, given, dense
    yield table(["Job", "Result"], *(cells for job in jobs for cells in job(boxer)))
