from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import linprog

from feintlab.strategy.bouts.statistics import summarise
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import Moment, PlayedBout, play_bout
from feintlab.strategy.plans.matchup import SITUATIONS, match
from feintlab.strategy.plans.policies import pairing
from feintlab.strategy.plans.policies.built_in import POLICIES, policy_odds
from feintlab.strategy.plans.policies.personality import PERSONALITIES, allowance
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.situations import solve_matchup
from tests.strategy.fighters import FOUR_PUNCHES, made_fighter


def small_fight(feints="both", **rules):
    a, b = made_fighter(FOUR_PUNCHES[:3]), made_fighter(FOUR_PUNCHES[1:])
    return solve_matchup(match(a, b, Rules(lookahead_ticks=140, **rules), feints))


@pytest.fixture(scope="module")
def solved():
    return small_fight()


def totals(solved, names, count):
    odds = policy_odds(solved, names)
    bouts = (play_bout(solved.matchup, odds, 0, number) for number in range(count))
    return summarise(solved.matchup.fighters, map(PlayedBout.account, bouts))


def dense_mix(seat, name, situation):
    mix = POLICIES[name](seat).mix(Moment(situation, (100, 100), 1000, None))
    return np.bincount(mix.plans, mix.probabilities, len(seat.plans))


def assert_as_predicted(score):
    assert score.ci95 < 0.2
    assert score.mean == pytest.approx(score.predicted, abs=1.5 * score.ci95)


@pytest.mark.parametrize("names", [("easy", "trickster"), ("aggressive", "normal")])
def test_the_prediction_allows_for_each_sides_mix_and_reactions(solved, names):
    assert_as_predicted(totals(solved, names, 400).score_per_exchange)


def test_the_prediction_holds_where_the_mixes_are_too_wide_to_multiply(solved, monkeypatch):
    monkeypatch.setattr(pairing, "MAX_CELLS", 1)
    assert_as_predicted(totals(solved, ("minimax", "easy"), 200).score_per_exchange)


def test_summed_scoring_lets_an_exchange_go_on_through_hits():
    fighter = made_fighter(FOUR_PUNCHES[:2]).model_copy(update={"health": 1000.0})
    solved = solve_matchup(
        match(fighter, fighter, Rules(scoring="summed", lookahead_ticks=200), "a")
    )
    odds = policy_odds(solved, ("random", "random"))
    played = [play_bout(solved.matchup, odds, 0, number) for number in range(8)]
    assert any(sum(exchange.hits) > 1 for bout in played for exchange in bout.exchanges)
    for bout in played:
        hits = [c for c in bout.replay(0).contacts if c.outcome == "hit"]
        assert len(hits) == sum(sum(exchange.hits) for exchange in bout.exchanges)
    assert_as_predicted(totals(solved, ("minimax", "random"), 200).score_per_exchange)


def test_each_difficulty_scores_more_than_the_last(solved):
    ladder = [
        policy_odds(solved, (name, "minimax"))(
            Moment("neutral", (100, 100), 1000, np.random.default_rng(0))
        ).predicted
        for name in ("easy", "normal", "hard", "minimax")
    ]
    assert all(lower < higher for lower, higher in pairwise(ladder))
    assert ladder[-1] == pytest.approx(solved.equilibria["neutral"].value)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("name", PERSONALITIES)
def test_a_personality_has_all_the_trait_that_its_allowance_buys(solved, name, side):
    seat, fighter = Seat(solved, side), solved.matchup.fighters[side]
    traits = np.array([PERSONALITIES[name](plan, fighter) for plan in seat.plans], float)
    for situation in SITUATIONS:
        matrix = -solved.matrices[situation].T if side else solved.matrices[situation]
        floor, mix = seat.value(situation) - allowance(fighter), dense_mix(seat, name, situation)
        assert (mix @ matrix).min() >= floor - 1e-6
        whole = linprog(-traits, -matrix.T, np.full(matrix.shape[1], -floor), [traits * 0 + 1], [1])
        assert mix @ traits == pytest.approx(-whole.fun, abs=2e-3 * np.ptp(traits))
    assert dense_mix(seat, name, "neutral") @ traits > seat.minimax("neutral") @ traits


def test_a_trickster_without_feints_plays_minimax():
    seat = Seat(small_fight("none"), 0)
    assert dense_mix(seat, "trickster", "neutral") == pytest.approx(seat.minimax("neutral"))
