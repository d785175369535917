"""Fights solved without their matrix, against the whole matrix and one linear program over it."""

import numpy as np
import pytest
from scipy.optimize import linprog

from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans import situations
from feintlab.strategy.plans.matchup import SITUATIONS, match
from feintlab.strategy.plans.matrix import reward_matrix
from feintlab.strategy.plans.situations import solve_matchup, solve_situation
from feintlab.strategy.solve import double_oracle, variety
from feintlab.strategy.solve.minimax import minimax
from tests.strategy.fighters import FOUR_PUNCHES, made_fighter, plausible_fighter

QUICK = {"reaction_ticks": [11, 16], "reaction_weights": [2, 1], "start_offset_ticks": [1]}
FIGHTER = made_fighter(FOUR_PUNCHES[::3])
FIGHTS = {
    "mirror": lambda: match(FIGHTER, FIGHTER, Rules(**QUICK)),
    "unlike": lambda: match(FIGHTER, plausible_fighter(2), Rules(**QUICK), "a"),
    "invisible": lambda: match(FIGHTER, FIGHTER, Rules(**QUICK, invisible_feints=True)),
    "summed": lambda: match(FIGHTER, FIGHTER, Rules(**QUICK, scoring="summed"), "b"),
}


def value_by_linprog(game):
    shift = 1 - game.min()
    rows, columns = game.shape
    return 1 / linprog(np.ones(rows), A_ub=-(game + shift).T, b_ub=-np.ones(columns)).fun - shift


@pytest.fixture(scope="module", params=FIGHTS)
def fight(request):
    matchup = FIGHTS[request.param]()
    games = {situation: reward_matrix(matchup, situation) for situation in SITUATIONS}
    return matchup, games, {situation: value_by_linprog(game) for situation, game in games.items()}


@pytest.fixture(params=["plain", "pooled"])
def search(request, monkeypatch):
    """The search for very large games, with pools small enough to need several rounds."""
    if request.param == "pooled":
        monkeypatch.setattr(situations, "POOLED_FROM_PLANS", 0)
        for module in (situations, double_oracle):
            monkeypatch.setattr(module, "POOL_SIZE", 6)
        monkeypatch.setattr(double_oracle, "RUNS", 6)


def test_values_certificates_and_strategies_are_those_of_the_whole_matrix(fight, search):
    matchup, games, values = fight
    for situation, found in solve_matchup(matchup).equilibria.items():
        game = games[situation]
        assert found.value == pytest.approx(values[situation], abs=1e-7)
        gap = (game @ found.column).max() - (found.row @ game).min()
        assert found.exploitability == pytest.approx(gap, abs=1e-11)
        assert gap < 1e-7
        whole = minimax(game)
        assert found.row == pytest.approx(whole.row, abs=1e-4)
        assert found.column == pytest.approx(whole.column, abs=1e-4)


def test_too_many_ties_cost_variety_but_not_optimality(monkeypatch):
    matchup = FIGHTS["invisible"]()
    varied = solve_situation(matchup, "a_ahead")
    monkeypatch.setattr(variety, "MAX_TIED_CELLS", 1)
    plain, game = solve_situation(matchup, "a_ahead"), reward_matrix(matchup, "a_ahead")
    assert np.count_nonzero(plain.row) < np.count_nonzero(varied.row)
    assert (game @ plain.column).max() - (plain.row @ game).min() < 1e-7


def test_a_solve_plays_a_small_share_of_the_cells(monkeypatch):
    matchup, cells = match(made_fighter(), made_fighter(), Rules(**QUICK, lookahead_ticks=250)), []
    payoffs = situations.plan_payoffs

    def counted(matchup, situation, rows, columns, workers):
        cells.append(len(rows) * len(columns))
        return payoffs(matchup, situation, rows, columns, workers)

    monkeypatch.setattr(situations, "plan_payoffs", counted)
    assert solve_situation(matchup, "neutral").exploitability < 1e-7
    assert len(matchup.plans[0]) > 1000
    assert sum(cells) < 0.1 * len(matchup.plans[0]) ** 2


def test_the_result_is_the_same_on_any_number_of_workers():
    one, three = (solve_situation(FIGHTS["unlike"](), "neutral", workers) for workers in (1, 3))
    assert (one.value, *one.row, *one.column) == (three.value, *three.row, *three.column)


def test_payoffs_are_the_matrix_cells_in_any_order_before_and_after_it_is_built(fight):
    matchup, games, _ = fight
    solved, chance = solve_matchup(matchup), np.random.default_rng(0)
    rows, columns = (chance.integers(len(plans), size=150) for plans in matchup.plans)
    expected = games["b_ahead"][np.ix_(rows, columns)]
    assert np.array_equal(solved.payoffs("b_ahead", rows, columns), expected)
    assert not solved.matrices.built
    assert solved.matrices["b_ahead"] == pytest.approx(games["b_ahead"], abs=1e-11)
    assert solved.payoffs("b_ahead", rows, columns) == pytest.approx(expected, abs=1e-11)


def test_a_large_games_matrix_is_refused(monkeypatch):
    solved = solve_matchup(FIGHTS["mirror"]())
    monkeypatch.setattr(situations, "MAX_MATRIX_CELLS", 100)
    with pytest.raises(FightError, match="past the limit of 100 cells"):
        solved.matrices["neutral"]
