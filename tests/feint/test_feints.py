from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation.arrays import length
from feintlab.animation.errors import AnimationError
from feintlab.animation.motion.feet import with_hips_shifted
from feintlab.animation.pose import concatenate
from feintlab.feint.chains import Chain, ChainPart, bake_chain, link, posture_at
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feint.cuts.measures import VISIBLE_TRAVEL, measure, positions
from feintlab.feint.cuts.result import METHODS
from feintlab.feint.cuts.style import Amount, Style, parse_amount
from feintlab.feint.cuts.time_path import there_and_back
from feintlab.feint.retime import GameTime, retimed
from tests.feint.attacks import attack


def one(name, method="windup", **order):
    (feint,), refusals = cut_feints(attack(name), Order(method, **order))
    assert not refusals
    return feint


def test_the_turn_is_a_parabola_between_untouched_frames():
    assert there_and_back([4], 4).tolist() == [0, 1, 2, 3, 3.75, 4, 3.75, 3, 2, 1, 0]
    assert there_and_back([4], 4, hold_frames=2).tolist() == [
        0,
        1,
        2,
        3,
        3.75,
        4,
        4,
        4,
        3.75,
        3,
        2,
        1,
        0,
    ]


@pytest.mark.parametrize("stops", [[9], [8, 0, 9], [8, 4, 9.5]])
@pytest.mark.parametrize("speed", [0.5, 1, 1.7])
def test_time_never_changes_speed_faster_than_the_turn_allows(stops, speed):
    path = there_and_back(stops, 6, 1.3, speed)
    assert path[0] == path[-1] == 0
    assert path.max() == pytest.approx(stops[-1])
    assert np.abs(np.diff(path, 2)).max() <= 2 / 6 + 1e-6


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["jab", "lead_hook", "front_kick"])
def test_each_method_gives_feints_that_go_far_and_never_land(name, method):
    source = attack(name)
    feints, _ = cut_feints(source, Order(method))
    assert feints
    for feint in feints:
        motion = source.motion_of(feint.clip.poses)
        limb, target = (
            motion[:, source.striker],
            source.motion[source.strike.contact, source.striker],
        )
        assert length(limb - limb[0]).max() > 0.1
        assert length(limb - target).min() > 0.04
        moved = motion[-1] - source.motion[-1]
        assert np.allclose(moved, moved[0] * [1, 0, 1] * (method == "recover"), atol=0.005)
        if method != "retract":
            assert np.allclose(motion[: feint.cut + 1], source.motion[: feint.cut + 1], atol=1e-6)
            assert feint.cut <= feint.reveal < feint.cancel < len(motion)


def test_the_measures_catch_a_plain_palindrome_and_a_sliding_foot():
    source = attack("cross")
    speed = length(np.diff(source.motion[: source.strike.contact, source.striker], axis=0))
    cut = int(speed.argmax())
    plain = concatenate([source.clip.poses[: cut + 1], source.clip.poses[cut - 1 :: -1]])
    assert "accelerates" in measure(source, positions(source, plain), cut).faults()[0]

    poses = one("cross", cut=Amount(0.5, "fraction")).clip.poses
    drift = np.sin(np.linspace(0, np.pi, len(poses)))[:, None] ** 2 * [0.2, 0, 0]
    skating = positions(source, with_hips_shifted(source.body, poses, drift))
    assert any("slides" in fault for fault in measure(source, skating, 1).faults())


def test_a_cut_by_frame_time_or_fraction_is_the_same_feint():
    frames = attack("cross").strike.contact // 2
    texts = (
        f"{frames}f",
        str(frames),
        f"{frames / 60 * 1000:.0f} ms",
        f"{100 * frames / attack('cross').strike.contact:.0f}%",
    )
    assert {one("cross", cut=parse_amount(text)).clip.name for text in texts} == {
        f"cross_windup_{frames:02d}"
    }


@pytest.mark.parametrize("text", ["", "soon", "-3", "2.5", "1e9", "3 frames later"])
def test_unreadable_times(text):
    with pytest.raises(AnimationError, match="write it like"):
        parse_amount(text)


def test_hold_and_return_speed_change_only_what_follows_the_cut():
    cut = Amount(14, "frames")
    plain = one("cross", cut=cut)
    held = one("cross", cut=cut, style=Style(hold=parse_amount("200ms")))
    slow = one("cross", cut=cut, style=Style(return_speed=0.5))
    assert len(held.clip) == len(plain.clip) + 12
    assert len(slow.clip) - plain.turn == pytest.approx(2 * (len(plain.clip) - plain.turn), abs=4)
    for feint in held, slow:
        assert np.allclose(feint.clip.poses.rotation[:15], plain.clip.poses.rotation[:15])


@pytest.mark.parametrize("method", METHODS)
def test_a_wanted_length_is_met_to_the_frame(method):
    assert one("cross", method, length=parse_amount("800ms")).clip.duration_s == pytest.approx(0.8)


def test_what_cannot_be_had_is_refused_with_the_figure():
    def refusal(**order):
        return cut_feints(attack("jab"), Order("windup", **order))[1][0].reason

    assert "heights of the contact point (limit 0.04)" in refusal(
        cut=Amount(attack("jab").strike.contact - 1, "frames")
    )
    assert "the nearest that works is --length" in refusal(length=Amount(2, "frames"))
    feints, _ = cut_feints(attack("jab"), Order("windup", lengths=90))
    assert f"only {len(feints)} of 90 lengths exist" in refusal(lengths=90)


def test_fifteen_lengths_differ():
    feints, refusals = cut_feints(attack("rear_hook"), Order("windup", lengths=15))
    assert not refusals
    assert len({feint.cut for feint in feints}) == 15


@pytest.mark.parametrize(("pattern", "dip"), [("double", (0, 0.05)), ("nested", (0.05, 0.8))])
def test_double_and_nested_feints_go_out_twice(pattern, dip):
    source = attack("jab")
    feint = cut_feints(source, Order("windup", style=Style(pattern=pattern)))[0][-1]
    limb = source.motion_of(feint.clip.poses)[:, source.striker]
    out = length(limb - limb[0])
    first = int(np.argmax(np.diff(out) < -1e-4))
    assert first < feint.turn
    assert dip[0] <= out[first : feint.turn].min() / out[first] < dip[1]


def test_game_time_puts_each_stage_on_its_tick_and_keeps_the_snap():
    source = attack("cross")
    timed = retimed(source, GameTime(60, visible=11, contact=44, release=47, free=70))
    limb, own = timed.motion[:, timed.striker], source.motion[:, source.striker]
    assert length(limb[11] - limb[0]) == pytest.approx(VISIBLE_TRAVEL, abs=0.003)
    assert np.allclose(limb[44], own[source.strike.contact])
    fastest = length(np.diff(limb[:45], axis=0)).max()
    assert fastest == pytest.approx(
        length(np.diff(own[: source.strike.contact + 1], axis=0)).max(), rel=0.1
    )


def feint_part(name):
    feint = cut_feints(attack(name), Order("windup"))[0][1]
    return ChainPart(feint.clip, feint.cancel, attack(name).strike.node)


def whole(name):
    return ChainPart(attack(name).clip, len(attack(name).clip) - 1, attack(name).strike.node)


def test_a_chain_starts_as_its_feint_and_lands_its_attack():
    parts = [feint_part("jab"), feint_part("cross"), whole("lead_hook")]
    hook = attack("lead_hook")
    chain = bake_chain(hook.body, parts)
    assert isinstance(chain, Chain), chain
    assert chain.jolt <= 1.25 and chain.slide <= 0.01
    assert np.allclose(
        chain.clip.poses.rotation[: parts[0].free], parts[0].clip.poses.rotation[: parts[0].free]
    )
    assert chain.starts[1] < len(parts[0].clip)
    landing = hook.motion_of(chain.clip.poses)[chain.starts[2] + hook.strike.contact, hook.striker]
    assert length(landing - hook.motion[hook.strike.contact, hook.striker]) < 0.02


def test_a_change_of_stance_is_baked_with_real_steps():
    jab, cross = attack("jab"), attack("cross_southpaw")
    assert "left foot forward" in link(posture_at(jab, 0), posture_at(cross, 0)).refusal
    chain = bake_chain(jab.body, [feint_part("jab"), whole("cross_southpaw")])
    assert isinstance(chain, Chain), chain
    at = jab.motion_of(chain.clip.poses)
    moved = at[chain.starts[1] + cross.strike.contact] - cross.motion[cross.strike.contact]
    assert np.allclose(moved, moved[0], atol=0.01)
    toes = at[: chain.starts[1], np.searchsorted(jab.joints, jab.body.ankles)]
    assert np.ptp(toes[..., 1], axis=0).max() > 0.02 and chain.slide <= 0.01


def test_a_far_pose_cannot_follow_at_once():
    kick = attack("front_kick")
    far = link(
        posture_at(attack("jab"), 0), replace(posture_at(kick, kick.strike.contact), lead=None)
    )
    assert "Right" in far.joint and f"{far.gap:.3f} heights" in far.refusal
