import pytest

from feintlab.strategy.fight.defaults import default_defence, default_feints, feint_of, quickest
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.timing import (
    MeasuredStrike,
    default_attacks,
)

RULES = Rules()


def attacks_of(*startups_s):
    return default_attacks([MeasuredStrike(str(s), "head", s, 0.05, s) for s in startups_s], RULES)


def test_startups_follow_a_power_law_from_the_fastest():
    assert [a.startup_ticks for a in attacks_of(0.3, 0.2)] == [round(30 * 1.5**0.75), 30]


def test_a_wide_spread_is_flattened_but_keeps_its_order():
    attacks = attacks_of(0.0, 0.15, 0.4, 0.9, 3.0)
    startups, damages = [a.startup_ticks for a in attacks], [a.damage for a in attacks]
    assert (startups[0], startups[-1]) == (30, RULES.timing.slowest_startup_ticks)
    assert startups == sorted(set(startups))
    assert damages == sorted(set(damages))


@pytest.mark.parametrize("style", ["block_high", "block_low", "slip"])
def test_every_attack_can_be_reacted_to(style):
    raise_ticks = default_defence("d", style, RULES).raise_ticks
    for attack in attacks_of(0.15, 0.3, 0.9):
        assert attack.visible_tick + max(RULES.reaction_ticks) + raise_ticks <= attack.startup_ticks


def test_the_three_fastest_attacks_get_two_feints_that_can_be_seen():
    attacks = {attack.name: attack for attack in attacks_of(0.5, 0.2, 0.3, 0.4)}
    feints = default_feints(quickest(attacks.values(), RULES), RULES)
    reveals = [(feint.attack, feint.reveal_tick) for feint in feints]
    assert [name for name, _ in reveals] == ["0.2", "0.2", "0.3", "0.3", "0.4", "0.4"]
    assert all(tick - 3 >= attacks[name].visible_tick for name, tick in reveals)


def test_a_feint_can_be_cancelled_soon_after_its_reveal_or_at_its_end():
    (jab,) = attacks_of(0.2)
    long, short = (feint_of(jab, "f", 12, ticks, RULES) for ticks in (30, 2))
    assert (long.cancel_tick, long.total_ticks) == (18, 42)
    assert (short.cancel_tick, short.total_ticks) == (14, 14)
