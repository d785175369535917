"""Each of the ring's mechanics alone on the bare step, and then all of them in a bout."""

import numpy as np
import pytest

from feintlab import load_rules
from feintlab.strategy.bouts.agent import Agent, Script
from feintlab.strategy.bouts.replay import Input, Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter
from feintlab.strategy.fight.ring import equipped
from feintlab.strategy.fight.rules import Distance, Rules
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.npc.person import Person
from tests.strategy.fighters import made_fighter
from tests.strategy.stepping import Fight, record

TICKS = {"active_ticks": 2, "recovery_ticks": 10, "visible_tick": 0}
STUNS = {"hit_stun_ticks": 15, "block_stun_ticks": 8}
WINDOW = {"raise_ticks": 2, "cover_ticks": 20, "recovery_ticks": 5}


def attack(name, startup_ticks=10, level="head", **more):
    numbers = {"damage": 10, **TICKS, **STUNS, **more}
    return Attack(name=name, startup_ticks=startup_ticks, level=level, **numbers)


FIGHTER = Fighter(
    name="made",
    attacks=(
        attack("jab", reach_m=1.2),
        attack("hook", 20, reach_m=0.9, counter_damage=25, counter_knockdown=True),
        attack("sweep", level="legs", knockdown=True, chip=0.5),
        attack("crush", sort="unblockable"),
        attack("grab", sort="throw"),
    ),
    feints=(
        Feint(name="fake", attack="hook", reveal_tick=12, cancel_tick=16, total_ticks=24, cost=1,
              lockout_ticks=30),
    ),
    defences=(
        Defence(name="high", kind="block", levels=("head",), chip=0.1, **WINDOW),
        Defence(name="low", kind="block", levels=("legs",), **WINDOW),
        Defence(name="duck", kind="evade", levels=("head",), **WINDOW),
        Defence(name="tech", kind="break", levels=("head",), **WINDOW),
    ),
    forbidden_chains=(("jab", "hook"),),
)  # fmt: skip
ROOM = Distance(width_m=2.4, start_gap_m=1.2, nearest_m=0.6, furthest_m=1.5, step_m=0.3)


def played(a, b, ticks=120, **rules):
    rules = Rules(**rules)
    fighter = equipped(FIGHTER, rules)
    inputs = [
        Input(tick=tick, side=side, move=move)
        for side, presses in enumerate((a, b))
        for tick, move in presses.items()
    ]
    return record((fighter, fighter), rules, inputs, ticks)


def places_m(a, b, ticks=120):
    rules = Rules(distance=ROOM)
    fighter = equipped(FIGHTER, rules)
    fight, names = Fight((fighter, fighter), rules), [move.name for move in fighter.moves]
    for tick in range(ticks):
        fight.step(*(names.index(side[tick]) if tick in side else NO_MOVE for side in (a, b)))
    return (fight.sides["place_mm"] / 1000).tolist()


def outcomes(recorder):
    return [(contact.outcome, contact.damage) for contact in recorder.contacts]


def test_a_blow_out_of_reach_misses_and_recovers_late():
    recorder = played({0: "hook"}, {}, distance=ROOM)
    assert not recorder.contacts
    assert [(miss.tick, miss.gap_m) for miss in recorder.misses] == [(20, 1.2)]
    assert recorder.moves[0].end_tick == 32 + ROOM.miss_ticks
    assert outcomes(played({0: "step_in", 14: "hook"}, {}, distance=ROOM)) == [("hit", 10)]


@pytest.mark.parametrize(
    ("a", "b", "places"),
    [
        ({0: "step_in"}, {}, [0.3, 0.6]),
        ({0: "step_in", 14: "step_in", 28: "step_in"}, {}, [0.0, 0.6]),
        ({0: "step_in", 14: "step_in"}, {14: "step_in"}, [0.3, 0.6]),  # Neither gets the room.
        ({0: "step_out", 14: "step_out", 28: "step_out"}, {}, [1.2, 0.3]),  # Drawn to the ropes.
        ({0: "jab"}, {}, [0.6, 0.9]),
        ({0: "jab"}, {5: "high"}, [0.6, 0.9]),
        ({0: "jab"}, {5: "duck"}, [0.6, 0.6]),
        ({0: "jab"}, {0: "step_in"}, [0.6, 0.9]),  # The step is lost.
    ],
)
def test_steps_pushes_and_ropes(a, b, places):
    assert places_m(a, b) == places
    assert places_m(b, a) == places[::-1]


def test_a_held_guard_covers_exactly_while_it_is_given():
    def holding(ticks):
        return outcomes(played({50: "jab"}, dict.fromkeys(ticks, "high"), held_guards=True))

    assert holding(range(61)) == holding(range(58, 61)) == [("blocked", 1)]
    assert holding(range(59, 70)) == holding(range(57)) == [("hit", 10)]
    held = played({50: "jab"}, dict.fromkeys(range(100), "high"), held_guards=True)
    assert [(s.start_tick, s.end_tick, s.ending) for s in held.moves if s.side] == [
        (0, 102, "released")
    ]


def test_a_held_guard_can_be_left_at_once_and_covers_one_height():
    presses = dict.fromkeys(range(5), "high") | {5: "jab"}
    assert played(presses, {}, held_guards=True).contacts[0].tick == 15
    guard = dict.fromkeys(range(30), "high")
    assert outcomes(played({0: "sweep"}, guard, held_guards=True)) == [("hit", 10)]


@pytest.mark.parametrize(
    ("move", "stoppers"),
    [("jab", {"high", "duck"}), ("crush", {"duck"}), ("grab", {"duck", "tech"})],
)
def test_what_stops_each_sort_of_attack(move, stoppers):
    stopped = {
        d.name for d in FIGHTER.defences if played({0: move}, {0: d.name}).contacts[0].defence
    }
    assert stopped == stoppers


def test_an_attack_may_state_its_own_chip_and_knockdown():
    assert outcomes(played({0: "sweep"}, {0: "low"})) == [("blocked", 5)]
    assert played({0: "sweep"}, {}).contacts[0].knockdown
    assert not played({0: "jab"}, {}).contacts[0].knockdown


def test_only_a_hit_on_an_attack_still_coming_earns_the_counter_bonus():
    assert outcomes(played({0: "jab"}, {0: "hook"}, counter_bonus=0.1)) == [("hit", 11)]
    assert outcomes(played({0: "jab"}, {0: "jab"}, counter_bonus=0.1)) == [("hit", 10)] * 2
    (own,) = played({0: "hook"}, {15: "jab"}).contacts
    assert (own.damage, own.knockdown) == (25, True)


def test_a_standing_count_holds_the_attacker_too():
    presses = {0: "sweep", 40: "jab", 160: "jab"}
    assert [i.tick for i in played(presses, {}, 200, standing_count=True).inputs] == [0, 160]


def test_a_feint_cancels_its_own_attack_up_to_the_reveal():
    def moves(presses):
        spans = played(presses, {}, feints_cancel=True).moves
        return [(span.move, span.start_tick) for span in spans]

    assert moves({0: "hook", 12: "fake", 16: "jab"}) == [("fake", 0), ("jab", 16)]
    assert moves({0: "hook", 13: "fake"}) == moves({0: "hook", 5: "jab"}) == [("hook", 0)]
    assert moves({0: "hook", 12: "fake", 16: "hook", 28: "fake"}) == [("fake", 0), ("hook", 16)]


def test_a_forbidden_chain_binds_any_player_for_a_while():
    presses = {0: "jab", 22: "hook", 23: "fake", 27: "hook"}
    assert [i.tick for i in played(presses, {}, chain_ticks=5).inputs] == [0, 27]
    assert [i.tick for i in played(presses, {}).inputs] == [0, 22]


RING = load_rules("ring").model_copy(update={"rounds": 3, "round_ticks": 500})
BOXER = equipped(made_fighter(rules=RING), RING).model_copy(update={"health": 1000})


class Flailer(Agent):
    def __init__(self):
        self.places_mm = {}

    def act(self, view):
        self.places_mm[view.tick] = view.own.place_mm
        moves = len(self.corner.moves)
        return (
            self.rng.integers(moves)
            if self.rng.random() < 0.5
            else self.rng.integers(moves - 2, moves)
        )


def test_equipping_is_done_once_and_the_default_rules_change_nothing():
    assert equipped(BOXER, RING) == BOXER
    assert equipped(FIGHTER, Rules()) == FIGHTER


@pytest.mark.parametrize("wait_for_beat", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_a_replay_holds_the_positions_and_its_inputs_play_it_again(seed, wait_for_beat):
    rules, agents = RING.model_copy(update={"wait_for_beat": wait_for_beat}), (Flailer(), Flailer())
    bout = LiveBout((BOXER, BOXER), rules, agents, np.random.default_rng(seed).spawn(2))
    bout.play_out()
    replay = Replay.model_validate(bout.replay(0).to_dict())
    positions_m = replay.positions_m()
    assert replay.misses
    assert np.abs(np.diff(positions_m, axis=0)).max() < 0.12
    for side, agent in enumerate(agents):
        shifts = [shift for shift in replay.shifts if shift.side == side]
        for tick, place_mm in agent.places_mm.items():
            is_moving = any(
                shift.start_tick - 60 <= tick <= shift.end_tick
                for shift in shifts
                if shift.cause == "push"
            )
            if not (is_moving or any(s.start_tick <= tick <= s.end_tick for s in shifts)):
                assert positions_m[tick, side] * (2 * side - 1) == pytest.approx(place_mm / 1000)
    names = [move.name for move in BOXER.moves]
    scripts = [
        Script({i.tick: names.index(i.move) for i in replay.inputs if i.side == side})
        for side in (0, 1)
    ]
    again = LiveBout((BOXER, BOXER), rules, scripts)
    again.play_out()
    assert again.replay(0) == replay


def test_an_input_between_beats_waits_for_the_next():
    bout = LiveBout(
        (BOXER, BOXER),
        RING,
        [Script({1: BOXER.moves.index(BOXER.defences[0]), 2: 0, 4: 1}), Script({})],
    )
    bout.play_until(30)
    assert bout.recorder.inputs == [Input(tick=RING.beat_ticks, side=0, move="jab")]


def test_a_person_holds_a_guard_and_pulls_an_attack_back():
    person = Person()
    bout = LiveBout((BOXER, BOXER), RING, [person, Script({})])
    person.hold("block_high")
    bout.play_until(40)
    person.press("hook")
    bout.play_until(45)
    person.pull_back()
    bout.play_until(120)
    spans = [(span.move, span.start_tick) for span in bout.recorder.moves]
    assert spans[:2] == [("block_high", 0), ("hook feint 1", 42)]
    assert [move for move, _ in spans[2:]] == ["block_high"]
