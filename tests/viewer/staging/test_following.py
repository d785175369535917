"""Staging under the ring's rules, on bouts whose inputs are written out in beats."""

import numpy as np
import pytest

from benchmarks.rulers import staging as measures
from feintlab.strategy.bouts.agent import Script
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.viewer.staging import half_width_m, stage


@pytest.fixture
def staged(in_the_ring):
    fighters, rules, cast = in_the_ring
    inputs = {move.name: index for index, move in enumerate(fighters[0].moves)}

    def play(*scripts, **changes):
        agents = [Script({b * rules.beat_ticks: inputs[m] for b, m in s.items()}) for s in scripts]
        bout = LiveBout(fighters, rules.model_copy(update=changes), agents)
        bout.play_until(420)
        return stage(bout.replay(0), cast)

    return play


def joint(bout, side, role, tick):
    return bout.world_matrices(tick)[side][bout.performers[side].body.roles[role], :3, 3]


def errors(measure, bout):
    skins = list(map(measures.skin_of, bout.performers))
    return [value for _, value in measure(bout, skins, measures.played(bout))]


def test_fighters_walk_to_the_replays_positions(staged):
    bout = staged({4: "step_in", 12: "step_in"}, {2: "step_out", 10: "step_out", 20: "step_out"})
    assert np.ptp(bout.replay.positions_m(), axis=0).min() > 0.2
    assert max(errors(measures.place_errors, bout)) < 0.08


def test_a_miss_touches_nothing(staged):
    bout = staged({4: "lead_hook", 20: "jab"}, {14: "step_out"})
    depths_m = errors(measures.miss_errors, bout)
    assert len(depths_m) == 2
    assert max(depths_m) < 0


def test_a_guard_stays_up_while_it_is_held(staged):
    bout = staged(dict.fromkeys(range(4, 40), "block_high"), {})
    beat = bout.replay.rules.beat_ticks
    rises_m = [
        joint(bout, 0, "right_hand", b * beat)[1] - joint(bout, 0, "head", b * beat)[1]
        for b in (0, 8, 20, 39, 48)
    ]
    assert min(rises_m[1:4]) > max(rises_m[0], rises_m[4]) + 0.04


def test_a_shove_lands_with_both_hands(staged):
    bout = staged({2: "step_in", 6: "step_in", 12: "shove"}, {3: "step_in"})
    (contact,) = bout.replay.contacts
    left, right = (joint(bout, 0, hand, contact.tick) for hand in ("left_hand", "right_hand"))
    assert abs(left[1] - right[1]) < 0.1
    assert max(errors(measures.contact_errors, bout)) < 0.05


def test_a_fighter_on_the_ropes_falls_along_them(staged):
    backing = dict.fromkeys(range(2, 20, 3), "step_out")
    bout = staged(
        {**dict.fromkeys(backing, "step_in"), 24: "front_kick"}, backing, knockdown_damage=1.0
    )
    (blow,), ropes_m = bout.replay.contacts, half_width_m(bout.replay.rules)
    assert blow.knockdown
    assert joint(bout, 1, "hips", blow.tick - 40)[0] > ropes_m - 1.0
    assert joint(bout, 1, "head", blow.tick + 60)[1] < 0.5
    assert np.abs(measures.played(bout)[1][..., :3:2, 3]).max() < ropes_m
