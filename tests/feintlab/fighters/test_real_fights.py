"""The fight model's figures on fighters worked out from real clips."""

import pytest

from feintlab.fighters.loading import load_fighter
from feintlab.fights.bouts import bout, play_bouts
from feintlab.solutions.solving import solve
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix
from feintlab.strategy.solve.minimax import minimax
from tests.strategy.liveliness import assert_feints_pay_only_when_seen, assert_lively


@pytest.fixture(scope="module")
def boxer():
    return load_fighter("boxer")


@pytest.fixture(scope="module")
def mixamo(clips):
    return load_fighter(clips / "mixamo" / "boxing")


@pytest.fixture(params=["boxer", "mixamo"])
def fighter(request):
    return request.getfixturevalue(request.param)


def assert_agrees_with_its_prediction(solution):
    assert max(game.exploitability for game in solution.situations.values()) < 1e-6
    score = play_bouts(solution, count=500).statistics.score_per_exchange
    assert score.ci95 < abs(score.predicted) / 4
    assert score.mean == pytest.approx(score.predicted, abs=1.5 * score.ci95)


def test_bouts_are_lively(fighter):
    assert_lively(fighter.moves)


def test_feints_pay_only_when_seen(fighter):
    assert_feints_pay_only_when_seen(fighter.moves)


def test_the_side_that_alone_may_feint_scores_as_predicted(fighter):
    assert_agrees_with_its_prediction(solve(fighter, feints="a"))


def test_unlike_fighters_score_as_predicted_and_swapping_seats_negates_the_value(boxer, mixamo):
    solution = solve(boxer, mixamo, feints="a")
    assert_agrees_with_its_prediction(solution)
    swapped = reward_matrix(match(mixamo.moves, boxer.moves, solution.rules, "b"), "neutral")
    assert minimax(swapped).value == pytest.approx(-solution.value, abs=1e-7)


def test_every_open_pack_solves_and_fights(clips):
    packs = [folder for folder in (clips / "open").iterdir() if folder.is_dir()]
    assert packs
    for pack in packs:
        series = bout(pack, count=3)
        assert series.solution.exploitability < 1e-6
        assert all(fighter.landed for fighter in series.statistics.fighters)
