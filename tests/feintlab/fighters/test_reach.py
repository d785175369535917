"""Reach: measured in clips, or stated in a fighter file or a table."""

from dataclasses import replace

import numpy as np
import pytest

from feintlab import load_fighter, load_rules
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.props import Prop
from feintlab.fighters.loading import load_sides
from feintlab.fighters.working_out.reach import STATURE_M, TARGET_DEPTH_M, TIP_M, reach_m


def reaches(fighter):
    moves = load_sides(fighter, None, rules=load_rules("ring"))[0].moves
    return {attack.name: attack.reach_m for attack in moves.attacks}


def test_a_kick_outreaches_a_straight_punch_and_that_a_hook():
    found = reaches("boxer")
    assert 1.8 > found["front_kick"] > found["jab"] > found["lead_hook"] > 0.7


def test_a_weapon_adds_its_length():
    boxer = load_fighter("boxer")
    attack = boxer.roster.attack("jab", boxer.sheet.attacks["jab"])
    body, strike = attack.body, attack.strike
    hand = (
        body.to_stage
        @ world_matrices(body.skeleton, attack.clip.poses[strike.contact])[strike.node]
    )
    ahead = np.array([np.sin(strike.heading_rad), 0, np.cos(strike.heading_rad)])
    point = hand[:3, 3] + ahead * body.stature_m / STATURE_M  # a metre past the wrist
    tip = transform_points(np.linalg.inv(hand), point)
    blade = replace(boxer.roster.host.character.meshes[0], positions=tip[None])
    sword = Prop("sword", "weapon", strike.limb, strike.node, (blade,), 0 * tip, 0 * tip, tip)
    armed = replace(attack, body=replace(body, props=(sword,)))
    assert reach_m(armed) == pytest.approx(reach_m(attack) + 1 - TIP_M, abs=TARGET_DEPTH_M / 3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", 'source = "boxer"\n[attacks.jab]\nreach_m = 1.35\n'),
        ("a.csv", "Move,Startup,Damage,Reach (m)\njab,14,5,1.35\n"),
        ("a.csv", "Move,Startup,Damage,Reach (cm)\njab,14,5,135\n"),
        ("a.csv", "Move;Startup;Damage;Reach\njab;14;5;1,35 m\n"),
    ],
)
def test_a_stated_reach_is_kept(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    assert reaches(tmp_path / name)["jab"] == 1.35
