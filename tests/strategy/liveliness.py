"""What the default rules promise of any ordinary fighter, as checks."""

import pytest

from feintlab.strategy.bouts.statistics import summarise
from feintlab.strategy.fight.defaults import feint_of
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import PlayedBout, play_bout
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix
from feintlab.strategy.plans.policies.built_in import policy_odds
from feintlab.strategy.plans.situations import solve_matchup
from feintlab.strategy.solve.minimax import minimax


def value_of_feinting(fighter, **rules):
    """To side A, which alone may feint, from an even start against the same fighter."""
    found = minimax(reward_matrix(match(fighter, fighter, Rules(**rules), "a"), "neutral"))
    assert found.exploitability < 1e-6
    return found.value


def with_twitches(fighter):
    """Each feint cut so early that its attack would not yet be visible."""
    attacks = [fighter.move(feint.attack) for feint in fighter.feints]
    twitches = [
        feint_of(attack, feint.name, attack.visible_tick - 1, 20, Rules())
        for attack, feint in zip(attacks, fighter.feints, strict=True)
    ]
    return fighter.model_copy(update={"feints": tuple(twitches)})


def series(solved, count):
    odds = policy_odds(solved, ("minimax", "minimax"))
    bouts = (play_bout(solved.matchup, odds, 0, number) for number in range(count))
    return summarise(solved.matchup.fighters, map(PlayedBout.account, bouts))


def assert_feints_pay_only_when_seen(fighter):
    assert value_of_feinting(fighter) > 0.25
    assert value_of_feinting(fighter, invisible_feints=True) == pytest.approx(0, abs=1e-6)
    assert value_of_feinting(with_twitches(fighter)) == pytest.approx(0, abs=1e-6)


def assert_lively(fighter):
    solved = solve_matchup(match(fighter, fighter, Rules()))
    assert max(found.exploitability for found in solved.equilibria.values()) < 1e-6
    totals = series(solved, 100)
    assert 0.10 <= totals.feint_share <= 0.35
    assert 0.25 <= totals.landed_share <= 0.60
    assert totals.trade_share < 0.20
    assert totals.longest_idle_s < 3
    wanted = 6 if len(fighter.attacks) >= 8 else min(len(fighter.attacks), 4)
    assert len(totals.fighters[0].thrown | totals.fighters[1].thrown) >= wanted
