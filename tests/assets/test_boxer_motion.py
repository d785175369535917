"""The committed boxer's moves, measured from joint positions."""

import numpy as np
import pytest

from feintlab.animation import quaternion
from feintlab.animation.arrays import dot, length, unit
from feintlab.animation.humanoid import find_body
from feintlab.animation.kinematics import world_rotations
from feintlab.fighters.loading import load_fighter
from tests.rigs import find_strikes

FPS = 60
# By rising startup.
ATTACKS = {
    "jab": ("left_hand", "head"),
    "cross": ("right_hand", "head"),
    "lead_hook": ("left_hand", "head"),
    "body_shot": ("left_hand", "body"),
    "uppercut": ("right_hand", "head"),
    "rear_hook": ("right_hand", "head"),
    "front_kick": ("right_foot", "body"),
    "roundhouse_kick": ("right_foot", "body"),
}
PUNCHES = [name for name, (limb, _) in ATTACKS.items() if limb.endswith("hand")]
DEFENCES = ["block_high", "block_low", "parry", "slip", "duck"]
HITS = ["hit_head", "hit_head_left", "hit_head_right", "hit_centre", "hit_body"]
STEPS = {"step_in": (0, 0, 0.3), "step_back": (0, 0, -0.34), "side_step": (-0.36, 0, 0)}
ON_THE_SPOT = [*ATTACKS, *DEFENCES, *HITS, "guard_idle", "walking_shove", "throw_break"]
ALL = [*ON_THE_SPOT, *STEPS, "pivot", "prepare", "victory", "knockdown", "get_up", "knockout"]


@pytest.fixture(scope="module")
def strikes(boxer):
    body = find_body(boxer)
    return {clip.name: find_strikes(body, clip) for clip in boxer.clips}


def gap(a, b):
    return length(a - b).max()


def test_every_move_has_a_southpaw_mirror_image(moves, paths, joint):
    assert set(moves) == {name + stance for name in ALL for stance in ("", "_southpaw")}
    assert {round(clip.fps) for clip in moves.values()} == {FPS}
    other = {"Left": "Right", "Right": "Left"}
    for name in ALL:
        for side in other:
            for part in "ForeArm", "Hand", "Leg", "Toe_End":
                mirror = paths[f"{name}_southpaw"][:, joint[other[side] + part]] * (-1, 1, 1)
                assert gap(paths[name][:, joint[side + part]], mirror) < 1e-3, name


def test_moves_join_at_the_guard(paths):
    guard = paths["guard_idle"][0]
    for name in set(ALL) - {"prepare", "get_up"}:
        assert gap(paths[name][0], guard) < 1e-4, name
    for name in *ON_THE_SPOT, "prepare", "get_up":
        assert gap(paths[name][-1], guard) < 1e-4, name
    for name, travel in STEPS.items():
        assert gap(paths[name][-1], guard + travel) < 1e-4, name
    assert gap(paths["knockdown"][-1], paths["get_up"][0]) < 1e-4


def test_falls_end_lying(paths, joint):
    for name in "knockdown", "knockout":
        assert paths[name][-1, [joint["Hips"], joint["Head"]], 1].max() < 0.2


def test_only_attacks_strike_and_each_does_once(strikes):
    for name in ALL:
        found = [(strike.limb, strike.level) for strike in strikes[name]]
        assert found == ([ATTACKS[name]] if name in ATTACKS else []), name
        assert len(strikes[f"{name}_southpaw"]) == len(found), name


def test_startups_rise_from_the_jab(strikes):
    startups_s = [strikes[name][0].contact / FPS for name in ATTACKS]
    assert 0.4 <= startups_s[0] <= 0.45
    assert (np.diff(startups_s) > 0).all()
    assert startups_s[-1] <= 0.72


@pytest.mark.parametrize("name", ATTACKS)
def test_an_attack_shows_in_the_first_third_of_its_startup(name, strikes, paths):
    (strike,) = strikes[name]
    path = paths[name][:, strike.node]
    assert length(path[round(strike.contact / 3)] - path[0]) > 0.085


@pytest.mark.parametrize("name", PUNCHES)
def test_a_punch_is_fast_on_line_and_guarded(name, strikes, paths, joint):
    (strike,) = strikes[name]
    wrist = paths[name][:, strike.node]
    assert 5 <= length(np.diff(wrist, axis=0)).max() * FPS <= 12
    assert abs(wrist[strike.contact, 0]) < 0.12
    idle = joint["RightHand" if strike.limb == "left_hand" else "LeftHand"]
    at_contact = paths[name][strike.contact]
    assert length(at_contact[idle] - at_contact[joint["Head"]]) < 0.3


@pytest.mark.parametrize("name", PUNCHES)
def test_the_pelvis_fires_before_the_fist(name, strikes, paths, joint):
    (strike,) = strikes[name]
    drive = paths[name][: strike.contact + 1]
    across = drive[:, joint["LeftUpLeg"]] - drive[:, joint["RightUpLeg"]]
    into_the_punch = 1 if strike.limb == "left_hand" else -1
    turning = into_the_punch * np.diff(np.unwrap(np.arctan2(across[:, 2], across[:, 0])))
    assert turning.argmax() < length(np.diff(drive[:, strike.node], axis=0)).argmax()


@pytest.mark.parametrize("side", ["Left", "Right"])
@pytest.mark.parametrize(
    ("chain", "folds_towards"), [(("Arm", "ForeArm", "Hand"), 1), (("UpLeg", "Leg", "Foot"), -1)]
)
def test_elbows_and_knees_bend_one_way(side, chain, folds_towards, boxer, moves, paths, joint):
    root, middle, end = (joint[side + part] for part in chain)
    for name, path in paths.items():
        upper, lower = unit(path[:, middle] - path[:, root]), unit(path[:, end] - path[:, middle])
        turn = world_rotations(boxer.skeleton, moves[name].poses)[:, root]
        fold = quaternion.rotate(turn, np.array([0.0, 0.0, folds_towards]))
        bend = np.degrees(np.arctan2(dot(lower, fold), dot(lower, upper)))
        assert 0 < bend.min() <= bend.max() < 155, name


@pytest.mark.parametrize("side", ["Left", "Right"])
def test_a_planted_foot_stays_put(side, paths, joint):
    for name, path in paths.items():
        ball = path[:, joint[f"{side}ToeBase"]]
        height = ball[:, 1] - paths["guard_idle"][0, joint[f"{side}ToeBase"], 1]
        planted = (height[1:] < 0.01) & (height[:-1] < 0.01)
        assert height.min() > -0.002, name
        assert length(np.diff(ball[:, [0, 2]], axis=0))[planted].sum() < 0.01, name


def test_no_joint_flips(moves):
    for name, clip in moves.items():
        turns = clip.poses.rotation
        steps = quaternion.multiply(turns[1:], quaternion.inverse(turns[:-1]))
        assert np.degrees(length(quaternion.to_rotation_vector(steps))).max() < 35, name


def test_as_a_fighter_he_has_those_attacks_and_no_more():
    assert {attack.name for attack in load_fighter("boxer").moves.attacks} == set(ATTACKS)
