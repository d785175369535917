"""The step, fed scripted raw inputs. Expected ticks are worked out from the frame data below."""

import pytest
from pydantic import ValidationError

from feintlab.strategy.bouts.replay import Input
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NO_MOVE
from tests.strategy.stepping import Fight, timeline

A, B = 0, 1


def attack(name, startup, damage, level):
    stuns = {"hit_stun_ticks": 15, "block_stun_ticks": 5}
    stages = {"startup_ticks": startup, "active_ticks": 2, "recovery_ticks": 8}
    return Attack(name=name, damage=damage, level=level, visible_tick=2, **stages, **stuns)


STAGES = {"raise_ticks": 3, "cover_ticks": 6, "recovery_ticks": 11}
FEINT = {"attack": "jab", "reveal_tick": 4, "cancel_tick": 6, "total_ticks": 12}
FIGHTER = Fighter(
    name="test",
    attacks=[
        attack("jab", 10, 5, "head"),
        attack("dig", 12, 8, "body"),
        attack("bomb", 20, 40, "head"),
    ],
    feints=[Feint(name="fake", **FEINT), Feint(name="dear", **FEINT, cost=2, lockout_ticks=30)],
    defences=[
        Defence(name="block", kind="block", levels=["head"], chip=0.1, **STAGES),
        Defence(
            name="slip",
            kind="evade",
            levels=["head"],
            release_ticks=2,
            attacker_delay_ticks=9,
            **STAGES,
        ),
        Defence(name="parry", kind="parry", levels=["head", "body"], release_ticks=3, **STAGES),
    ],
)


def play(*presses, health=100):
    fighter = FIGHTER.model_copy(update={"health": health})
    inputs = [Input(tick=tick, side=side, move=move) for tick, side, move in presses]
    moves, contacts, stuns = timeline((fighter, fighter), Rules(), inputs, 300)
    return (
        [(s.side, s.move, s.start_tick, s.end_tick, s.ending) for s in moves],
        contacts,
        [(s.side, s.kind, s.start_tick, s.end_tick) for s in stuns],
    )


def test_an_attack_lands_on_its_first_active_tick():
    moves, (hit,), stuns = play((3, A, "jab"))
    assert moves == [(A, "jab", 3, 23, "finished")]
    assert (hit.tick, hit.outcome, hit.healths, hit.counter) == (13, "hit", (100, 95), False)
    assert stuns == [(B, "hit", 13, 28)]


def test_inputs_are_dropped_until_the_fighter_is_free():
    moves, _, _ = play(
        (0, A, "jab"), (19, A, "dig"), (20, A, "fake"), (24, B, "dig"), (25, B, "fake")
    )
    assert [move[:3] for move in moves] == [(A, "jab", 0), (A, "fake", 20), (B, "fake", 25)]


def test_a_hit_interrupts_a_slower_attack():
    moves, (hit,), _ = play((0, A, "jab"), (1, B, "jab"))
    assert moves[1] == (B, "jab", 1, 10, "interrupted")
    assert (hit.attacker, hit.counter) == (A, True)


def test_hits_on_the_same_tick_both_land():
    _, contacts, stuns = play((2, A, "jab"), (0, B, "dig"))
    assert [(c.tick, c.outcome, c.healths) for c in contacts] == [(12, "hit", (92, 95))] * 2
    assert sorted(stuns) == [(A, "hit", 12, 27), (B, "hit", 12, 27)]


@pytest.mark.parametrize(
    ("start", "outcome"), [(1, "hit"), (2, "blocked"), (7, "blocked"), (8, "hit")]
)
def test_a_defence_covers_just_its_window(start, outcome):
    assert play((0, A, "jab"), (start, B, "block"))[1][0].outcome == outcome


def test_a_defence_covers_just_its_levels():
    assert play((0, A, "dig"), (6, B, "block"))[1][0].outcome == "hit"
    assert play((0, A, "dig"), (6, B, "parry"))[1][0].outcome == "blocked"


def test_a_block_takes_chip_damage_and_frees_the_blocker_early():
    moves, (contact,), stuns = play((0, A, "jab"), (5, B, "block"))
    assert (contact.defence, contact.damage, contact.healths) == ("block", 0.5, (100, 99.5))
    assert moves[1] == (B, "block", 5, 15, "released")
    assert stuns == [(B, "block", 10, 15)]


def test_an_evasion_opens_a_counter():
    moves, contacts, _ = play((0, A, "jab"), (5, B, "slip"))
    assert moves == [(A, "jab", 0, 29, "finished"), (B, "slip", 5, 12, "released")]
    _, contacts, _ = play((0, A, "jab"), (5, B, "slip"), (12, B, "dig"), (20, A, "parry"))
    assert [(c.outcome, c.counter) for c in contacts] == [("evaded", False), ("hit", True)]


def test_a_feint_does_nothing_and_can_be_cancelled_from_its_cancel_tick():
    assert play((0, A, "fake"), (5, A, "jab")) == ([(A, "fake", 0, 12, "finished")], (), [])
    moves, _, _ = play((0, A, "fake"), (6, A, "jab"))
    assert moves == [(A, "fake", 0, 6, "cancelled"), (A, "jab", 6, 26, "finished")]


def test_a_feint_pays_its_cost_and_locks_out_others_until_the_next_contact():
    moves, _, _ = play((0, A, "dear"), (35, A, "fake"), (36, A, "fake"))
    assert [move[2] for move in moves] == [0, 36]
    moves, (hit,), _ = play((0, A, "dear"), (6, A, "jab"), (26, A, "fake"))
    assert hit.healths == (98, 95)
    assert moves[-1][1:3] == ("fake", 26)


def test_a_heavy_hit_knocks_down_and_a_downed_fighter_cannot_be_hit():
    _, contacts, stuns = play((0, A, "bomb"), (40, A, "jab"), (160, A, "jab"))
    assert [(c.tick, c.knockdown) for c in contacts] == [(20, True), (170, False)]
    assert stuns[0] == (B, "down", 20, 170)


def test_only_a_clean_hit_knocks_out():
    _, (chipped,), _ = play((0, A, "bomb"), (15, B, "block"), health=3)
    assert chipped.healths == (3, 1)
    moves, (hit,), stuns = play((0, A, "jab"), (200, B, "jab"), health=3)
    assert (hit.healths, hit.knockdown, stuns, len(moves)) == (
        (3, 0),
        True,
        [(B, "out", 10, 300)],
        1,
    )


def test_an_input_that_is_no_move_is_dropped():
    fight = Fight((FIGHTER, Fighter(name="plain", attacks=FIGHTER.attacks[:1])), Rules())
    fight.step(99, 1)
    assert fight.sides["move"].tolist() == [NO_MOVE, NO_MOVE]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"attacks": FIGHTER.attacks * 2}, "2 moves are named 'jab'"),
        ({"attacks": FIGHTER.attacks[1:]}, "'jab', which is no attack"),
        ({"attacks": [attack("jab", 4, 5, "head")]}, "must be revealed before"),
        ({"forbidden_chains": [("jab", "hook")]}, "'hook', which is no move"),
        ({"feints": [{"name": "f", **FEINT, "cancel_tick": 3}]}, "reveal_tick <= cancel_tick"),
    ],
)
def test_a_fighter_that_makes_no_sense_is_refused(change, cause):
    with pytest.raises(ValidationError, match=cause):
        Fighter.model_validate(dict(FIGHTER) | change)
