"""The rules of combat in Mettle Up!"""

from itertools import permutations

import pytest

from tests.strategy.bouts.mettle import METTLE, fought

ATTACKS = ("high", "low", "thrust")


def hits(replay):
    return [contact.move for contact in replay.contacts if contact.outcome == "hit"]


def test_the_attacks_are_of_one_length_and_high_hurts_most():
    replays = {attack: fought({0: attack}, {}) for attack in ATTACKS}
    assert len({(r.contacts[0].tick, r.moves[0].end_tick) for r in replays.values()}) == 1
    high, low, thrust = (replays[attack].contacts[0].damage for attack in ATTACKS)
    assert high > low == thrust


@pytest.mark.parametrize(
    ("attack", "stopped_by"),
    [("high", {"dodge", "parry"}), ("low", {"dodge"}), ("thrust", {"parry"})],
)
def test_each_defence_stops_two_of_the_attacks(attack, stopped_by):
    assert {d.name for d in METTLE.defences if not hits(fought({0: attack}, {25: d.name}))} == (
        stopped_by
    )


@pytest.mark.parametrize("move", ["high", "thrust", "dodge", "parry"])
def test_any_move_cancels_the_first_stage(move):
    assert "low" not in hits(fought({0: "low", 23: move}, {}))
    assert hits(fought({0: "low", 24: move}, {})) == ["low"]


@pytest.mark.parametrize("dodge_tick", [20, 28, 37])
def test_a_dodge_drawn_by_a_low_leaves_no_answer_to_a_thrust(dodge_tick):
    parries = dict.fromkeys(range(dodge_tick + 1, 80), "parry")
    replay = fought({0: "low", 20: "thrust"}, {dodge_tick: "dodge"} | parries)
    assert hits(replay) == ["thrust"]
    assert [(bite.defence, bite.feint) for bite in replay.bites] == [("dodge", "low")]


@pytest.mark.parametrize("order", list(permutations(ATTACKS)))
def test_three_different_attacks_make_a_combo_with_no_windups_and_no_fourth(order):
    presses = dict(zip((0, 45, 66), order, strict=True))
    presses |= dict.fromkeys(range(83, 105), order[0])
    replay = fought(presses, dict.fromkeys(range(41, 120), "parry"))
    assert [(c.tick, c.outcome) for c in replay.contacts] == [(t, "hit") for t in (40, 61, 82)]


def test_the_same_attack_makes_no_combo():
    assert hits(fought({0: "high", 45: "high"}, {})) == ["high"]


@pytest.mark.parametrize("move", ["thrust", "parry", "low feint"])
def test_a_combo_attack_cannot_be_feinted(move):
    assert hits(fought({0: "high", 45: "low", 46: move}, {})) == ["high", "low"]
