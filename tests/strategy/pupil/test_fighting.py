"""What the pupil's levels make it do. It is side B."""

from collections import Counter

import pytest

from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.npc.pupil.progress import REACTION_TICKS, THINKING_TICKS
from tests.strategy.bouts.mettle import METTLE, RULES, STURDY, fought, pupil
from tests.strategy.bouts.scripts import script

EVERY_ATTACK = {"high": 10, "low": 10, "thrust": 10}


def own_moves(replay):
    return [span for span in replay.moves if span.side == 1]


def answers(attack, count=100, **levels):
    """How often it makes each defence, and how often it is hit, as shares of the attacks."""
    replay = fought(dict.fromkeys(range(0, 90 * count, 90), attack), pupil(**levels), 90 * count)
    seen = Counter(span.move for span in own_moves(replay))
    seen["hit"] = sum(contact.outcome == "hit" for contact in replay.contacts)
    return Counter({key: times / count for key, times in seen.items()})


def test_it_does_nothing_at_first():
    assert own_moves(fought(dict.fromkeys(range(0, 1500, 100), "high"), pupil(), 1500)) == []


def test_it_picks_attacks_by_level_and_never_one_of_level_0():
    replay = fought({}, pupil(high=8, low=2, speed=4), 20_000)
    picks = Counter(span.move for span in own_moves(replay) if not span.skipped_ticks)
    assert set(picks) == {"high", "low"}
    assert picks["high"] / picks.total() == pytest.approx(0.8, abs=0.08)


def test_speed_makes_it_act_more_often_and_no_move_quicker():
    slow, quick = (own_moves(fought({}, pupil(high=10, speed=n), 3000)) for n in (0, 7))
    assert len(quick) > 1.7 * len(slow)
    assert {span.end_tick - span.start_tick for span in (*slow, *quick)} == {68}


def test_even_at_the_top_it_sometimes_lets_a_chance_go():
    thoughts = 100
    attacks = own_moves(fought({}, pupil(**EVERY_ATTACK), thoughts * THINKING_TICKS[0]))
    assert 0.8 * thoughts < len(attacks) < 0.97 * thoughts


@pytest.mark.parametrize(("speed", "feints"), [(7, False), (8, True)])
def test_it_feints_once_it_thinks_faster_than_a_windup(speed, feints):
    assert (THINKING_TICKS[speed] < RULES.windup_ticks(METTLE.attacks[0])) == feints
    attacker = dict.fromkeys(range(0, 3000, 170), "high")
    agent = pupil(**EVERY_ATTACK, speed=speed, parry=10, reaction=10)
    spans = own_moves(fought(attacker, agent, 3000))
    assert any(span.ending == "cancelled" for span in spans) == feints


def test_it_makes_combos_of_the_attacks_that_it_knows():
    spans = own_moves(fought({}, pupil(high=10, low=10, speed=7), 2000))
    assert {span.move for span in spans if span.skipped_ticks} == {"high", "low"}


@pytest.mark.parametrize(
    ("attack", "right", "wrong"), [("thrust", "parry", "dodge"), ("low", "dodge", "parry")]
)
def test_it_tries_the_right_defence_first_and_then_the_wrong_one(attack, right, wrong):
    seen = answers(attack, dodge=5, parry=5, reaction=10)
    assert seen[right] == pytest.approx(0.5, abs=0.13)
    assert seen[wrong] == pytest.approx(0.25, abs=0.12)
    assert seen["hit"] == pytest.approx(1 - seen[right])


def test_either_defence_will_do_against_high():
    assert answers("high", dodge=5, parry=5, reaction=10)["hit"] == pytest.approx(0.25, abs=0.12)


def test_it_never_uses_a_defence_of_level_0_and_is_never_perfect():
    assert answers("low", 20, parry=10, reaction=10)["dodge"] == 0
    assert 0 < answers("low", 200, dodge=10, parry=10, reaction=10)["hit"] < 0.12


def test_perfect_defences_are_no_use_with_slow_reactions():
    replay = fought({0: "high"}, pupil(dodge=10, parry=10))
    assert replay.contacts[0].outcome == "hit"
    assert [span.start_tick for span in own_moves(replay)] == [METTLE.attacks[0].visible_tick + 120]


def test_its_reactions_are_first_quick_enough_at_level_6():
    slow, quick = (answers("high", 5, dodge=10, parry=10, reaction=n)["hit"] for n in (5, 6))
    assert (slow, quick) == (1, 0)


def test_it_falls_for_a_feint():
    replay = fought({0: "low", 22: "thrust"}, pupil(dodge=10, parry=10, reaction=10))
    assert (replay.bites[0].defence, replay.contacts[0].outcome) == ("dodge", "hit")


def test_reactions_go_from_two_seconds_to_a_little_under_a_quarter():
    assert list(REACTION_TICKS) == sorted(set(REACTION_TICKS), reverse=True)
    assert REACTION_TICKS[0] / 60 == 2
    assert 0.2 < REACTION_TICKS[-1] / 60 < 0.25


@pytest.mark.parametrize("move", ["high", "low", "thrust", "dodge", "parry"])
@pytest.mark.parametrize("reaction", [0, 10])
def test_it_obeys_one_order_at_a_time_a_reaction_time_later(move, reaction):
    agent = pupil(reaction=reaction)
    bout = LiveBout((STURDY, STURDY), RULES, (script(METTLE), agent))
    assert (agent.order(move, 0), agent.order("high", 0)) == (True, False)
    for _ in range(150):
        bout.advance()
    assert [(press.side, press.move, press.tick) for press in bout.recorder.inputs] == [
        (1, move, REACTION_TICKS[reaction])
    ]
    assert agent.orders == 1
