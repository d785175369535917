"""The step's two settings. A jab's wind-up is 5 ticks of 10, a dig's 6 of 12, a bomb's 10 of 20."""

import numpy as np
import pytest

from feintlab.strategy.bouts.replay import Input
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix
from tests.strategy.fight.test_step import FIGHTER, A, B, attack
from tests.strategy.fighters import made_fighter
from tests.strategy.stepping import timeline

CANCELS = Rules(windup_share=0.5, cancel_windup=True)
COMBOS = Rules(windup_share=0.5, cancel_windup=True, combo_length=3, knockdown_damage=99)
FOUR_ATTACKS = FIGHTER.model_copy(
    update={"attacks": (*FIGHTER.attacks, attack("sweep", 10, 5, "legs"))}
)


def play(rules, *presses):
    inputs = [Input(tick=tick, side=side, move=move) for tick, side, move in presses]
    moves, contacts, _ = timeline((FOUR_ATTACKS, FOUR_ATTACKS), rules, inputs, 300)
    spans = [(s.move, s.start_tick, s.end_tick, s.ending) for s in moves if s.side == A]
    return spans, [(c.move, c.tick, c.outcome) for c in contacts]


def test_both_are_off_by_default():
    spans, _ = play(Rules(), (0, A, "jab"), (2, A, "dig"), (3, A, "fake"), (13, A, "dig"))
    assert spans == [("jab", 0, 20, "finished")]


@pytest.mark.parametrize("move", ["dig", "block", "slip"])
def test_any_other_move_cancels_a_windup_and_nothing_after_it(move):
    spans, contacts = play(CANCELS, (0, A, "jab"), (4, A, move))
    assert (spans[0], spans[1][:2]) == (("jab", 0, 4, "cancelled"), (move, 4))
    assert "jab" not in [contact[0] for contact in contacts]
    assert play(CANCELS, (0, A, "jab"), (5, A, move))[0] == [("jab", 0, 20, "finished")]


def test_pressing_an_attack_twice_does_not_restart_it():
    assert play(CANCELS, (0, A, "jab"), (3, A, "jab"))[1] == [("jab", 10, "hit")]


def test_a_feint_takes_its_attack_over_as_if_it_had_been_meant():
    meant = play(CANCELS, (0, A, "fake"), (6, A, "dig"))
    assert play(CANCELS, (0, A, "jab"), (4, A, "fake"), (6, A, "dig")) == meant


def test_a_feint_of_another_attack_starts_from_its_beginning():
    spans, _ = play(CANCELS, (0, A, "dig"), (3, A, "fake"))
    assert spans == [("dig", 0, 3, "cancelled"), ("fake", 3, 15, "finished")]


def test_a_hit_fighter_cannot_cancel_out_of_the_stun():
    spans, _ = play(CANCELS, (0, B, "jab"), (8, A, "bomb"), (11, A, "jab"))
    assert spans == [("bomb", 8, 10, "interrupted")]


def test_a_combo_skips_the_windup_from_the_end_of_the_active_ticks():
    spans, contacts = play(COMBOS, (0, A, "jab"), (11, A, "bomb"), (12, A, "dig"))
    assert spans == [("jab", 0, 12, "linked"), ("dig", 12, 28, "finished")]
    assert contacts == [("jab", 10, "hit"), ("dig", 18, "hit")]


def test_an_attack_after_the_recovery_has_its_windup_again():
    assert play(COMBOS, (0, A, "jab"), (20, A, "dig"))[1][1] == ("dig", 32, "hit")


def test_a_combo_attack_cannot_be_cancelled():
    presses = (0, A, "dig"), (14, A, "jab"), (15, A, "fake"), (16, A, "block"), (17, A, "bomb")
    assert play(COMBOS, *presses)[1] == [("dig", 12, "hit"), ("jab", 19, "hit")]


@pytest.mark.parametrize("third", ["jab", "dig", "block", "fake"])
def test_only_an_attack_new_to_the_combo_continues_it(third):
    assert len(play(COMBOS, (0, A, "jab"), (12, A, "dig"), (20, A, third))[0]) == 2


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_combo_stops_at_its_length(length):
    presses = (0, A, "jab"), (12, A, "dig"), (20, A, "sweep"), (27, A, "bomb")
    rules = COMBOS.model_copy(update={"combo_length": length})
    assert len(play(rules, *presses[: length + 1])[0]) == length


def test_a_stopped_attack_a_trade_and_a_knockdown_open_no_combo():
    assert len(play(COMBOS, (0, A, "jab"), (5, B, "block"), (13, A, "dig"))[0]) == 1
    assert len(play(COMBOS, (0, A, "jab"), (0, B, "jab"), (13, A, "dig"))[0]) == 1
    rules = COMBOS.model_copy(update={"knockdown_damage": 40})
    assert len(play(rules, (0, A, "bomb"), (23, A, "dig"))[0]) == 1


def test_plans_wait_until_they_are_free_so_the_matrix_is_unchanged():
    fighter = made_fighter()
    plain, rich = (
        reward_matrix(match(fighter, fighter, Rules(lookahead_ticks=130, **more)), "neutral")
        for more in ({}, {"cancel_windup": True, "combo_length": 3})
    )
    assert np.array_equal(plain, rich)
