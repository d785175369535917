"""What earns the pupil experience. It is side B."""

from functools import cache

import numpy as np
import pytest

from feintlab.strategy.bouts.events import find_fakes
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.npc.pupil.lessons import lessons
from feintlab.strategy.npc.pupil.progress import STATS, TOP_LEVEL, Progress, experience_for
from feintlab.strategy.npc.pupil.teachers import TEACHERS, teach
from tests.strategy.bouts.mettle import METTLE, RULES, fought, pupil

COMBO = {0: "high", 45: "low", 66: "thrust"}


def learned(teacher, own, orders=0, **more):
    return lessons(fought(teacher, own, **more), 1, orders)


def test_there_are_eight_stats_from_0_to_10():
    assert Progress().levels == dict.fromkeys(STATS, 0)
    assert len(STATS) == 8
    grown = Progress().after_fight(dict.fromkeys(STATS, 10**6), won=True)
    assert grown.levels == dict.fromkeys(STATS, 10)
    almost = Progress().after_fight({"low": experience_for(3) - 1}, won=False)
    assert (almost.levels["low"], almost.after_fight({"low": 1}, False).levels["low"]) == (2, 3)


@pytest.mark.parametrize("attack", ["high", "low", "thrust"])
def test_it_learns_an_attack_a_little_by_watching_and_more_by_doing(attack):
    watched, done = learned({0: attack}, {}), learned({}, {0: attack})
    assert 0 < 2 * watched[attack] < done[attack]
    assert {stat for stat in STATS if done[stat]} == {attack}


@pytest.mark.parametrize("defence", ["dodge", "parry"])
def test_it_learns_a_defence_a_little_by_watching_and_more_by_doing(defence):
    watched, done = learned({25: defence}, {0: "high"}), learned({0: "high"}, {25: defence})
    assert 0 < 2 * watched[defence] < done[defence]
    assert {stat for stat in STATS if done[stat] or watched[stat]} == {defence}


def test_only_success_teaches():
    assert not any(learned({0: "low", 10: "dodge"}, {0: "parry"}).values())
    assert learned({0: "low"}, {25: "parry"})["parry"] == 0


def test_speed_comes_from_the_combos_of_either():
    assert learned({0: "high", 70: "low", 140: "thrust"}, {})["speed"] == 0
    assert 0 < learned(COMBO, {})["speed"] < learned({}, COMBO)["speed"]


def test_reaction_comes_only_from_orders():
    assert learned(COMBO | {150: "high"}, {175: "parry"})["reaction"] == 0
    assert 0 < learned({}, {}, orders=1)["reaction"] < learned({}, {}, orders=2)["reaction"]


def test_health_comes_a_little_from_damage_and_more_from_losing():
    hurt = fought({0: "high"}, {100: "high", 200: "high"}, fighters=(METTLE, METTLE))
    beaten = fought({0: "high"}, {}, fighters=(METTLE, METTLE))
    assert 0 < 5 * lessons(hurt, 1, 0)["health"] < lessons(beaten, 1, 0)["health"]
    assert lessons(beaten, 1, 0, is_finished=False)["health"] == lessons(hurt, 1, 0)["health"]
    fresh, tough = (Progress.at_levels({"health": n}).embodied(METTLE, "p") for n in (0, 10))
    assert fresh.health < METTLE.health < tough.health


@cache
def course(teacher, most_fights):
    progress, replays, rng = Progress(), [], np.random.default_rng(1)
    while len(replays) < most_fights and not progress.has_mastered_all:
        agent = Pupil(progress)
        fighters = METTLE, progress.embodied(METTLE, "pupil")
        replay = teach(TEACHERS[teacher], agent, fighters, RULES, rng).replay(0)
        progress = progress.after_fight(lessons(replay, 1, agent.orders), replay.result.winner == 1)
        replays.append(replay)
    return progress, replays


@pytest.mark.parametrize("attack", ["high", "low", "thrust"])
def test_a_teacher_of_one_attack_gets_a_pupil_of_that_attack(attack):
    _, replays = course(attack, 5)
    used = [[span.move for span in replay.moves if span.side == 1] for replay in replays]
    assert used[0] == []
    assert {move for moves in used for move in moves} == {attack}


def test_a_thorough_teacher_makes_a_master_who_beats_a_beginner_and_feints():
    progress, _ = course("thorough", 40)
    assert progress.levels == dict.fromkeys(STATS, TOP_LEVEL)
    fighters = progress.embodied(METTLE, "master"), Progress().embodied(METTLE, "beginner")
    feints = 0
    for seed in range(5):
        replay = fought(pupil(**progress.levels), pupil(), 3600, fighters, seed)
        assert (replay.result.winner, replay.result.by) == (0, "knockout")
        feints += len(list(find_fakes(METTLE, 0, replay.moves)))
    assert feints >= 3
