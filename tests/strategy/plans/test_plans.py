import re
from itertools import product

import pytest

from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Attack, Feint
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import MeasuredStrike
from feintlab.strategy.plans import tree
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.steps import repertoire
from feintlab.strategy.plans.tree import MAX_PLANS, list_plans
from tests.strategy.fighters import ALL_DEFENCES, FOUR_PUNCHES, made_fighter

FIGHTER = made_fighter()


def names(fighter):
    return [plan.name for plan in list_plans(fighter, Rules(), True)]


@pytest.mark.parametrize("lookahead", [70, 120, 165, 220])
def test_plans_are_distinct_fit_the_lookahead_and_end_in_an_attack(lookahead):
    plans = list_plans(FIGHTER, Rules(lookahead_ticks=lookahead), True)
    assert len({plan.name for plan in plans}) == len(plans)
    assert max(len(plan.steps) for plan in plans) <= max(lookahead // 55, 2)
    for plan in plans:
        assert sum(step.ticks for step in plan.steps) <= lookahead
        assert isinstance(FIGHTER.moves[plan.steps[-1].moves[0]], Attack)


def test_a_side_that_may_not_feint_loses_only_the_plans_with_a_feint():
    with_feints, without = match(FIGHTER, FIGHTER, Rules(), "a").plans
    honest = [
        plan.name
        for plan in with_feints
        if not any(isinstance(FIGHTER.moves[m], Feint) for step in plan.steps for m in step.moves)
    ]
    assert honest == [plan.name for plan in without]
    assert len(honest) < len(with_feints)


def test_a_forbidden_chain_is_left_out_in_that_order_only():
    fighter = FIGHTER.model_copy(update={"forbidden_chains": (("jab", "hook"),)})
    lost = set(names(FIGHTER)) - set(names(fighter))
    assert "jab > hook" in lost
    assert lost == {name for name in names(FIGHTER) if "jab > hook" in name}


def test_mirrored_twins_add_no_plans():
    twins = [
        MeasuredStrike(f"{side} {s.name}", s.level, s.startup_s, s.active_s, s.recovery_s)
        for s in FOUR_PUNCHES
        for side in ("left", "right")
    ]
    single, double = (
        list_plans(made_fighter(strikes).model_copy(update={"feints": ()}), Rules(), True)
        for strikes in (FOUR_PUNCHES, twins)
    )
    assert len(single) == len(double)
    assert "left hook | right hook" in names(made_fighter(twins))


def test_thirty_attacks_and_seven_defences_stay_tractable():
    levels = ("head", "body", "legs")
    strikes = [MeasuredStrike(f"a{n}", levels[n % 3], 0.15 + n / 40, 0.05, 0.4) for n in range(30)]
    assert len(names(made_fighter(strikes, styles=ALL_DEFENCES))) < 4000


@pytest.mark.parametrize("lookahead", [440, 10**9])
def test_a_lookahead_past_the_limit_is_refused_with_the_longest_that_fits(lookahead):
    with pytest.raises(FightError, match=f"limit of {MAX_PLANS:,}") as refusal:
        list_plans(FIGHTER, Rules(lookahead_ticks=lookahead), True)
    fits = int(re.search(r"a lookahead of (\d+) fits", str(refusal.value))[1])
    assert list_plans(FIGHTER, Rules(lookahead_ticks=fits), True)
    with pytest.raises(FightError):
        list_plans(FIGHTER, Rules(lookahead_ticks=fits + 1), True)


def test_a_lookahead_shorter_than_every_attack_is_refused():
    with pytest.raises(FightError, match=f"the shortest needs {FIGHTER.attacks[0].total_ticks}"):
        list_plans(FIGHTER, Rules(lookahead_ticks=20), True)


def test_a_refusal_names_a_lookahead_that_fits_both_sides(monkeypatch):
    monkeypatch.setattr("feintlab.strategy.plans.tree.MAX_PLANS", 500)
    few, many = made_fighter(FOUR_PUNCHES[:1]), made_fighter(styles=ALL_DEFENCES)
    with pytest.raises(FightError) as refusal:
        match(few, many, Rules(lookahead_ticks=2000))
    fits = int(re.search(r"a lookahead of (\d+) fits", str(refusal.value))[1])
    assert max(map(len, match(few, many, Rules(lookahead_ticks=fits)).plans)) <= 500
    monkeypatch.undo()
    assert max(map(len, match(few, many, Rules(lookahead_ticks=fits + 1)).plans)) > 500


EIGHT = made_fighter([MeasuredStrike(f"a{n}", "head", 0.3 + n / 20, 0.05, 0.3) for n in range(8)])


def endings(plans):
    return {plan.steps[-1].name for plan in plans if len(plan.steps) > 2}


def test_every_attack_may_end_a_long_plan():
    assert len(endings(list_plans(EIGHT, Rules(), True))) == 8
    assert len(endings(list_plans(EIGHT, Rules(combination_attacks=3), True))) == 3


def test_fewer_attacks_end_long_plans_only_where_all_would_be_too_many(monkeypatch, caplog):
    monkeypatch.setattr(tree, "MAX_PLANS", len(names(EIGHT)) - 1)
    for may_feint in (True, False):
        assert len(endings(list_plans(EIGHT, Rules(), may_feint))) == 4
    assert "only 4 attacks end" in caplog.text


def test_every_plan_is_every_sequence_of_steps_that_fits():
    rules = Rules(every_plan=True)
    steps = repertoire(FIGHTER, rules, True)
    wanted = {
        " > ".join(step.name for step in (*set_up, attack))
        for length in range(3)
        for set_up in product((*steps.actions, *steps.watches), repeat=length)
        for attack in steps.attacks
        if sum(step.ticks for step in (*set_up, attack)) <= rules.lookahead_ticks
    }
    assert set(steps.attacks) < set(steps.actions)
    assert {plan.name for plan in list_plans(FIGHTER, rules, True)} == wanted
