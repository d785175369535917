from itertools import permutations

import numpy as np
import pytest

from feintlab.strategy.bouts.statistics import summarise
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import PlayedBout, Start, play_bout
from feintlab.strategy.plans.matchup import SITUATIONS, match
from feintlab.strategy.plans.policies.built_in import policy_odds
from feintlab.strategy.plans.policies.win.endings import endings
from feintlab.strategy.plans.policies.win.policy import win_model
from feintlab.strategy.plans.situations import solve_matchup
from feintlab.strategy.solve.minimax import minimax
from tests.strategy.fighters import FOUR_PUNCHES, made_fighter

COUNT = 2000


@pytest.fixture(scope="module")
def solved():
    a = made_fighter(FOUR_PUNCHES[::2])
    b = made_fighter(FOUR_PUNCHES[1:]).model_copy(update={"health": 80.0})
    return solve_matchup(match(a, b, Rules(rounds=1, round_ticks=1200)))


def bouts(solved, names, start, count=COUNT):
    odds = policy_odds(solved, names)
    return [play_bout(solved.matchup, odds, 0, number, start) for number in range(count)]


def win_share(played):
    return np.mean([{0: 1, 1: 0, None: 0.5}[bout.result.winner] for bout in played])


def test_the_pools_hold_the_minimax_strategies(solved):
    for situation, (rows, columns) in win_model(solved).pools.items():
        matrix, value = solved.matrices[situation], solved.equilibria[situation].value
        assert minimax(matrix[rows]).value == pytest.approx(value)
        assert minimax(matrix[:, columns]).value == pytest.approx(value)


def test_the_endings_give_the_reward_matrix(solved):
    for situation in SITUATIONS:
        pools = win_model(solved).pools[situation]
        scores = win_model(solved).whole.stages[situation].scores
        assert scores == pytest.approx(solved.matrices[situation][np.ix_(*pools)], abs=1e-7)


def test_the_last_exchange_is_the_game_of_who_ends_up_ahead(solved):
    model = win_model(solved)
    found = endings(solved.matchup, "neutral", *model.pools["neutral"])
    lead = (50 - found["damage_to_a"]) / 100 - (43 - found["damage_to_b"]) / 80
    game = (lead > 0) @ solved.matchup.draws["neutral"]["weight"]
    assert 0.05 < minimax(game).value < 0.95
    assert model.late.play("neutral", (50, 43), 1)[0] == pytest.approx(
        minimax(game).value, abs=1e-4
    )


@pytest.mark.parametrize("start", [Start((40, 42), 360), Start((62, 40), 900)])
def test_it_wins_as_often_as_it_predicts_and_takes_more_from_minimax(solved, start):
    played = bouts(solved, ("win", "win"), start)
    assert win_share(played) == pytest.approx(win_model(solved).chance(start), abs=0.03)
    score = summarise(solved.matchup.fighters, map(PlayedBout.account, played)).score_per_exchange
    assert score.mean == pytest.approx(score.predicted, abs=1.5 * score.ci95)
    as_a, as_b = (win_share(bouts(solved, n, start)) for n in permutations(("win", "minimax")))
    assert as_a > win_share(played) > as_b
    assert as_a > as_b + 0.04


def test_it_takes_more_risk_when_behind_than_when_ahead(solved):
    def damage_taken(healths):
        model, faced = win_model(solved), solved.equilibria["neutral"].column
        own = model.late.play("neutral", healths, 1)[1][0]
        found = endings(solved.matchup, "neutral", model.pools["neutral"][0], np.flatnonzero(faced))
        return (
            own
            @ (found["damage_to_a"] @ solved.matchup.draws["neutral"]["weight"])
            @ faced[faced > 0]
        )

    assert damage_taken((50, 45)) > damage_taken((50, 37))
