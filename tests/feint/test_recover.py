import re
from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation.arrays import length
from feintlab.animation.body import FLAT
from feintlab.animation.kinematics import transform_points
from feintlab.animation.limb import FEET, Limb
from feintlab.animation.motion.feet import ball_of_foot, with_ankles_at, with_hips_shifted
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose, concatenate
from feintlab.animation.skeleton import Skeleton
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feint.cuts.measures import measure, positions
from feintlab.feint.cuts.merit import back_s, depth, flaws
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.cuts.single import feint_at
from feintlab.feint.cuts.style import Amount, Style, parse_amount
from feintlab.feint.recovery.guard import stood_for
from feintlab.feint.recovery.torso import hand_depths, with_hands_clear
from feintlab.feint.strikes.attack import AttackClip
from tests.feint.attacks import attack


def recovered(source, cut, guard=None, **style):
    feint = feint_at(source, "recover", cut, Style(**style), guard)
    assert isinstance(feint, FeintClip), feint
    return feint, source.body.stage_positions(feint.clip.poses)


def balls(source):
    return [ball_of_foot(source.body, foot) for foot in FEET]


def with_poses(source, poses, body=None):
    return AttackClip(body or source.body, replace(source.clip, poses=poses), source.strike)


@pytest.mark.parametrize(
    ("name", "limit_s"), [("jab", 0.45), ("uppercut", 0.45), ("front_kick", 0.7)]
)
def test_the_short_list_has_three_quick_recoveries_of_different_depths(name, limit_s):
    source = attack(name)
    feints, refusals = cut_feints(source, Order())
    recoveries = [feint for feint in feints if feint.method == "recover"]
    assert not refusals and len(recoveries) == 3 and len(feints) <= 4
    assert feints[0] in recoveries
    assert np.diff(sorted(depth(source, feint) for feint in recoveries)).min() > 0.15
    assert max(map(back_s, recoveries)) <= limit_s
    assert not any(flaws(source, feint) for feint in feints)


def test_a_step_is_kept_and_the_rear_foot_follows_in_the_air():
    source = attack("jab")
    feint, at = recovered(source, 21)
    lead, rear = (at[:, ball] for ball in balls(source))
    assert lead[-1, 2] - lead[0, 2] == pytest.approx(0.18, abs=0.01)  # the boxer's own step
    assert np.allclose((at[-1] - at[0])[source.joints], lead[-1] - lead[0], atol=1e-4)
    assert np.ptp(lead[feint.cut :], axis=0).max() < 0.005
    halfway = np.abs(rear[:, 2] - rear[0, 2] - 0.09).argmin()
    assert halfway > feint.cut and rear[halfway, 1] > rear[0, 1] + 0.04


def test_in_place_gives_the_ground_back():
    _, at = recovered(attack("jab"), 21, in_place=True)
    assert np.allclose(at[-1], at[0], atol=1e-6)


def test_a_kicking_foot_comes_down_while_the_other_stays():
    source = attack("roundhouse_kick")
    feint, at = recovered(source, 34)
    standing, kicking = (at[feint.turn :, ball] for ball in balls(source))
    assert kicking[0, 1] > 0.6 and np.diff(kicking[3:, 1]).max() < 0.002
    assert np.ptp(standing, axis=0).max() < 0.01


def test_a_charge_is_absorbed_and_never_runs_backwards():
    source = attack("cross")
    run = np.arange(len(source.clip))[:, None] * [0, 0, 2.5 / 60]
    charge = with_poses(source, with_hips_shifted(source.body, source.clip.poses, run))
    feint, at = recovered(charge, 21)
    speeds = np.diff(at[feint.cut - 1 :, source.body.roles["hips"], 2]) * 60
    assert speeds[1] == pytest.approx(speeds[0], rel=0.1)
    assert speeds.min() > -0.3 and abs(speeds[-1]) < 0.15
    assert np.abs(np.diff(speeds)).max() * 60 < 15


def test_a_recovery_ends_on_the_given_guard_wherever_that_was_recorded():
    source = attack("cross")
    low = with_hips_shifted(source.body, source.clip.poses[0], np.array([0, -0.06, 0]))
    low = with_ankles_at(
        source.body, low, source.body.stage_positions(source.clip.poses[0])[source.body.ankles]
    )
    elsewhere = with_hips_shifted(source.body, low, np.array([3.0, 0, -2.0]))
    _, at = recovered(source, 20, stood_for(source, elsewhere))
    moved = (at[-1] - source.body.stage_positions(low))[source.joints]
    assert np.allclose(moved, moved[0] * FLAT, atol=1e-6) and length(moved[0]) < 0.3


def test_a_control_bone_under_the_root_stays_on_its_hand():
    source = attack("cross")
    body, old, hand = source.body, source.body.skeleton, source.strike.node

    def with_control(run):
        place = transform_points(
            np.linalg.inv(body.to_stage), body.stage_positions(run)[..., [hand], :]
        )
        rest = [
            np.broadcast_to(v, (*place.shape[:-1], len(v))) for v in ([0, 0, 0, 1.0], [1.0] * 3)
        ]
        parts = zip((run.translation, run.rotation, run.scale), (place, *rest), strict=True)
        return Pose(*(np.concatenate(pair, axis=-2) for pair in parts))

    names, parents = (*old.names, "ik_hand_r"), np.append(old.parents, -1)
    skeleton = Skeleton(names, parents, with_control(old.rest), np.append(old.is_joint, True))
    rigged = replace(body, skeleton=skeleton, bind=with_control(body.bind))
    controlled = with_poses(source, with_control(source.clip.poses), rigged)
    for method in ("recover", "splice"):
        feint = feint_at(controlled, method, 21, Style())
        at = rigged.stage_positions(feint.clip.poses)
        assert length(at[:, -1] - at[:, hand]).max() < 0.005


def test_the_measures_catch_a_dragged_foot_a_lean_and_a_hand_in_the_chest():
    source = attack("cross")
    body, still = source.body, source.clip.poses[0].repeated(40)
    at, rise = body.stage_positions(still), np.sin(np.linspace(0, np.pi, 40))[:, None] ** 2

    def measured(poses):
        return measure(source, positions(source, concatenate([still[:2], poses])), 1)

    ankles = at[:, body.ankles].copy()
    ankles[:, 0] += rise * [0, 0, 0.15]
    assert measured(with_ankles_at(body, still, ankles)).lift < 0.005
    leaning = with_hips_shifted(body, still, rise * [0.35, -0.15, -0.15])
    assert measured(with_ankles_at(body, leaning, at[:, body.ankles])).overhang > 0.05

    hand = body.node(Limb.LEFT_HAND)
    path = at[:, hand] + rise * (at[:, body.roles["chest"]] + [0, 0, 0.04] - at[:, hand])
    target = transform_points(np.linalg.inv(body.to_stage), path)
    through = reach(body.skeleton, still, body.chain(Limb.LEFT_HAND), target)
    assert measured(through).intrusion > 0.03
    cleared = body.stage_positions(with_hands_clear(body, through, 60))
    assert hand_depths(body, cleared).max() < 0.02


def test_a_palindrome_that_unsteps_is_flawed():
    source = attack("jab")
    assert "it plays a step or a jump backwards" in flaws(
        source, feint_at(source, "windup", 20, Style())
    )


def test_retract_starts_where_the_fighter_stands():
    source = attack("cross")
    gained = np.clip(np.arange(len(source.clip)) / source.strike.contact, 0, 1)[:, None] * [0, 0, 2]
    lunge = with_poses(source, with_hips_shifted(source.body, source.clip.poses, gained))
    feint = cut_feints(lunge, Order("retract"))[0][0]
    assert np.allclose(lunge.motion_of(feint.clip.poses)[0], lunge.motion[0], atol=0.005)


@pytest.mark.parametrize("name", ["jab", "cross", "lead_hook", "roundhouse_kick"])
def test_a_late_cut_with_a_quick_return_is_met(name):
    cut = parse_amount("70%")
    (usual,), _ = cut_feints(attack(name), Order(cut=cut))
    (quick,), refusals = cut_feints(attack(name), Order(cut=cut, style=Style(return_speed=2)))
    assert not refusals and quick.cut == usual.cut and len(quick.clip) <= len(usual.clip)
    middle = attack(name).body.chain(attack(name).strike.limb)[1]

    def frames_out(feint):
        bend = feint.clip.poses.rotation[:, middle]
        return np.flatnonzero(np.abs(bend @ bend[-1]) < np.cos(0.05))[-1] - feint.turn

    assert frames_out(quick) < frames_out(usual) and frames_out(quick) <= quick.turn / 2 + 1


@pytest.mark.parametrize(
    "order", [Order(cut=Amount(1, "fraction")), Order(length=parse_amount("0.3s"))]
)
def test_the_nearest_request_in_a_refusal_works(order):
    source = attack("roundhouse_kick")
    feints, (refusal,) = cut_feints(source, order)
    option, value = re.search(r"nearest that works is --(\w+) (\w+)$", refusal.reason).groups()
    (feint,), _ = cut_feints(source, Order(**{option: parse_amount(value)}))
    assert not feints and feint.measures.travel > 0.1
