from itertools import permutations

import numpy as np
import pytest
from scipy.stats import binomtest

from benchmarks.studies.ratings import hidden_players, played, rms_error
from feintlab.strategy.ratings import elo
from feintlab.strategy.ratings.bradley_terry import fit_bradley_terry, standard_errors
from feintlab.strategy.ratings.comparison import best_model, compare, fit_models
from feintlab.strategy.ratings.intervals import Z_95, win_interval
from feintlab.strategy.ratings.patterns import LEAST_EDGE, even_pairings, strongest_cycles
from feintlab.strategy.ratings.triple import win_probability


def test_the_published_trio_each_win_five_in_nine():
    chances = win_probability(np.array([[0, 1, 2], [2, 0, 1], [1, 2, 0]]))
    assert chances * 18 == pytest.approx(np.array([[9, 10, 8], [8, 9, 10], [10, 8, 9]]))


# With seeds 10 and 22, a dozen independent starts end on a lesser peak.
@pytest.mark.parametrize("seed", [0, 1, 10, 22])
def test_three_strengths_recover_hidden_players(seed):
    strengths, results = hidden_players(seed)
    fits = fit_models(results, 0)
    assert rms_error(fits["triple"], strengths) < 0.025
    assert rms_error(fits["bradley-terry"], strengths) > 0.03


@pytest.mark.parametrize(("players", "games"), [(24, 60_000), (6, 150)])
def test_bradley_terry_agrees_with_choix(players, games):
    choix = pytest.importorskip("choix")
    _, results = hidden_players(3, players, games)
    theirs = choix.ilsr_pairwise_dense(results.wins, tol=1e-12, max_iter=1000)
    assert fit_bradley_terry(results) == pytest.approx(theirs, abs=1e-8)


def test_the_prior_for_unbeaten_players_agrees_with_choix():
    choix = pytest.importorskip("choix")
    pairs = [(0, 1)] * 5 + [(1, 2), (2, 1), (1, 2), (3, 4)]
    theirs = choix.opt_pairwise(5, pairs, alpha=1 / 8, tol=1e-10)
    assert fit_bradley_terry(played(5, pairs)) == pytest.approx(theirs, abs=1e-5)


def test_bradley_terry_intervals_cover_the_truth():
    covered = []
    for seed in range(100):
        strengths, results = hidden_players(seed, 8, 800, skills=1, sd=0.7)
        truth, fit = np.log(strengths[:, 0]), fit_bradley_terry(results)
        covered.append(abs(fit - truth + truth.mean()) < Z_95 * standard_errors(results, fit))
    assert 0.92 < np.mean(covered) < 0.98


def test_elo_follows_the_chess_formula():
    upset = 16 * (1 - 1 / (1 + 10 ** (16 / 400)))
    points = elo.points(elo.fit_elo(played(2, [(0, 1), (1, 0)])))
    assert points == pytest.approx([1508 - upset, 1492 + upset])


def test_draws_make_players_even():
    for logs in fit_models(played(2, [(0, 1)] * 10, drawn=True), 0).values():
        assert win_probability(np.exp(logs)) == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(("skills", "expected"), [(1, "bradley-terry"), (3, "triple")])
def test_held_out_games_pick_the_model_that_made_them(skills, expected):
    assert best_model(compare(hidden_players(0, 8, 8000, skills)[1], 0)) == expected


def test_held_out_games_are_not_seen():
    """No model can beat a coin on coin flips, though each would on the games it was fitted to."""
    for score in compare(hidden_players(0, 20, 300, sd=0)[1], 0).values():
        assert score.log_loss > np.log(2)


@pytest.mark.parametrize("wins", [0, 1, 17, 40])
def test_win_intervals_agree_with_scipy(wins):
    theirs = binomtest(wins, 40).proportion_ci(method="wilson")
    assert win_interval(wins, 40) == pytest.approx(tuple(theirs), abs=1e-7)


def test_cycles_agree_with_trying_every_trio():
    upper = np.triu(np.random.default_rng(0).uniform(-0.3, 0.3, (12, 12)), 1)
    chances, groups = 0.5 + upper - upper.T, np.arange(12) // 9

    def weakest(trio):
        return chances[trio, np.roll(trio, -1)].min()

    trios = [t for t in permutations(range(12), 3) if t[0] == min(t) and weakest(t) >= LEAST_EDGE]
    trios = [trio for trio in trios if len(set(groups[list(trio)])) == 1]
    assert set(strongest_cycles(chances, groups, 1000)) == set(trios)
    best = sorted(map(weakest, trios), reverse=True)[:5]
    assert [weakest(trio) for trio in strongest_cycles(chances, groups, 5)] == best


def test_even_pairings_stay_within_groups_and_use_nobody_twice():
    chances = win_probability(np.array([[1], [5], [1.1], [7], [1], [90]]))
    assert even_pairings(chances, np.array([0, 0, 0, 0, 1, 1])) == [(0, 2), (1, 3), (4, 5)]
