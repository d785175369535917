import csv
from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import EXTREMITIES
from feintlab.animation.pose import at_frames, concatenate
from feintlab.animation.props import Prop
from feintlab.clips.library import load_rig, read_library
from feintlab.feint.strikes.judging.contest import find_blows
from feintlab.feint.strikes.kinds import sort_clip
from feintlab.feint.strikes.name_clues import NameClues
from feintlab.feint.strikes.track import Track
from tests import rigs
from tests.rigs import find_strikes

ATTACKS = {
    "jab": ("left_hand", "head"),
    "cross": ("right_hand", "head"),
    "lead_hook": ("left_hand", "head"),
    "uppercut": ("right_hand", "head"),
    "body_shot": ("left_hand", "body"),
    "front_kick": ("right_foot", "body"),
}


def sorted_as(name, called):
    body, clip = rigs.body_and_clip(rigs.boxer(name))
    return sort_clip(Track(body, replace(clip, name=called)))


@pytest.mark.parametrize("name", ATTACKS)
def test_the_boxers_attacks(name):
    (strike,) = find_strikes(*rigs.body_and_clip(rigs.boxer(name)))
    assert (strike.limb, strike.level) == ATTACKS[name]
    assert strike.start < strike.contact <= strike.release < strike.end


@pytest.mark.parametrize("disguise", rigs.DISGUISES)
@pytest.mark.parametrize("name", ["jab", "lead_hook", "roundhouse_kick"])
def test_a_disguise_changes_neither_limb_nor_stages(name, disguise):
    (plain,) = find_strikes(*rigs.body_and_clip(rigs.boxer(name)))
    (other,) = find_strikes(*rigs.body_and_clip(rigs.DISGUISES[disguise](rigs.boxer(name))))
    assert replace(other, node=plain.node) == plain


def test_a_rig_whose_limbs_hang_from_a_root():
    (plain,) = find_strikes(*rigs.body_and_clip(rigs.boxer("cross")))
    (flat,) = find_strikes(*rigs.body_and_clip(rigs.flattened(rigs.boxer("cross"))))
    assert (flat.limb, flat.level) == (plain.limb, plain.level)
    assert abs(flat.contact - plain.contact) <= 1


def test_a_long_take_is_cut_into_its_strikes_without_the_idling():
    character = rigs.boxer(
        "guard_idle", "jab", "guard_idle", "guard_idle", "front_kick", "slip", "cross", "guard_idle"
    )
    body, _ = rigs.body_and_clip(character)
    starts = np.cumsum([0, *map(len, character.clips)])
    take = Clip("take", 60, concatenate([clip.poses for clip in character.clips]))
    strikes = find_strikes(body, take)
    assert [strike.limb for strike in strikes] == ["left_hand", "right_foot", "right_hand"]
    for strike, index in zip(strikes, (1, 4, 6), strict=True):
        (alone,) = find_strikes(body, character.clips[index])
        assert abs(strike.contact - starts[index] - alone.contact) <= 1
        assert abs(strike.start - starts[index]) <= 12
        assert abs(strike.end - starts[index + 1]) <= 18


def test_a_strike_that_is_drilled_for_a_minute_is_found_every_time():
    body, clip = rigs.body_and_clip(rigs.odd_clip("plain.glb"))
    drill = replace(clip, poses=concatenate([clip.poses] * 36))
    assert len(find_strikes(body, drill)) == 36


def test_a_lone_strike_is_less_sure_in_a_long_take():
    body, clip = rigs.body_and_clip(rigs.odd_clip("plain.glb"))
    waiting = replace(clip, poses=concatenate([clip.poses, clip.poses[-1].repeated(200)]))
    (short,), (long,) = find_strikes(body, clip), find_strikes(body, waiting)
    assert long.confidence < short.confidence


def test_a_take_that_is_split_leaves_its_strikes_to_its_parts():
    body, clip = rigs.body_and_clip(rigs.boxer("cross"))
    assert sort_clip(Track(body, replace(clip, is_split=True))).kind == "other"


def test_motion_decides_what_is_a_strike():
    assert sorted_as("cross", "Idle").kind == "attack"
    assert sorted_as("guard_idle", "Punch").kind == "transition"
    assert sorted_as("hit_head", "Receiving A Hook").kind == "reaction"
    assert sorted_as("knockdown", "take 7").purpose == "knockdown"


@pytest.mark.parametrize(
    "name",
    [
        "block_high",
        "block_low",
        "parry",
        "slip",
        "duck",
        "step_back",
        "side_step",
        "hit_body",
        "get_up",
        "step_in",
    ],
)
def test_the_boxers_other_clips_get_their_purpose(name):
    assert sorted_as(name, name).purpose == name


@pytest.mark.parametrize("name", ["Blocked Impact", "Hurt Idle"])
def test_a_flinch_behind_a_guard_or_a_loop_is_not_used_for_being_hit(name):
    assert sorted_as("hit_head", name).purpose is None


def test_a_still_clip_that_is_named_for_shooting_is_no_idle():
    assert sorted_as("guard_idle", "Gun_Shoot").kind == "other"


def test_model_labelled_strikes(clips):
    with (clips / "strikes.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["confidence"] != "low"]
    rigs_by_file = {name: load_rig(clips / name) for name in {row["file"] for row in rows}}
    assert len(rows) == 21
    for row in rows:
        rig = rigs_by_file[row["file"]]
        clip = next(
            (c for c in rig.character.clips if c.name == row["clip"]), rig.character.clips[0]
        )
        (strike,) = sort_clip(Track(rig.body, clip)).strikes
        assert strike.limb == row["limb"], row
        assert (
            float(row["window_start_s"]) - 0.07
            <= strike.contact / clip.fps
            <= float(row["window_end_s"]) + 0.07
        ), row


def test_the_mixamo_folder_by_motion_alone(clips):
    found = {
        entry.name: [strike.limb for strike in find_strikes(entry.rig.body, entry.clip)]
        for entry in read_library([clips / "mixamo/boxing"]).entries
    }
    assert len(found) == 16
    assert {name: limbs for name, limbs in found.items() if limbs} == {
        "Hook": ["left_hand"],
        "Hook Punch": ["right_hand"],
        "Illegal Elbow Punch": ["right_elbow"],
        "Jab Cross": ["left_hand", "right_hand"],
        "Lead Jab": ["left_hand"],
        "Mma Kick": ["right_foot"],
        "Punching": ["left_hand"],
    }


def test_no_walk_idle_dance_or_hit_of_the_open_packs_is_a_strike(clips):
    words = (
        "walk",
        "run",
        "jog",
        "sprint",
        "idle",
        "dance",
        "hit",
        "death",
        "victory",
        "enter",
        "jump",
        "swim",
    )
    entries = [
        e for e in read_library([clips / "open"]).entries if any(w in e.name.lower() for w in words)
    ]
    entries = [e for e in entries if "Spell" not in e.name]  # only its name tells a spell
    assert len(entries) > 50
    assert [e.name for e in entries if find_strikes(e.rig.body, e.clip)] == []


@pytest.mark.parametrize(
    ("file", "punches"),
    [
        ("002_05", {"right_hand": [1.4, 2.8, 4.4, 5.8, 7.2, 8.6, 10.1, 11.6, 13.1]}),
        (
            "Boxing_Toes",
            {
                "right_hand": [3.53, 5.18, 5.49, 6.53, 7.3, 9.99, 12.54, 14.24],
                "left_hand": [5.8, 9.28],
            },
        ),
        ("14_08", {}),
    ],
)
def test_motion_capture_takes(clips, file, punches):
    (entry,) = read_library([clips / f"mocap/{file}.bvh"]).entries
    for limb, times in punches.items():
        contacts = np.array([s.contact / entry.clip.fps for s in entry.strikes if s.limb == limb])
        assert all(np.abs(contacts - time).min() <= 0.15 for time in times)
    assert len(entry.strikes) == sum(map(len, punches.values()))


def test_real_clips_in_disguise_keep_limb_and_contact(clips):
    for entry in read_library([clips / "mixamo/boxing", clips / "open"]).entries:
        if entry.strikes and len(entry.name) < 20:
            character = replace(entry.rig.character, clips=(entry.clip,))
            strikes = find_strikes(*rigs.body_and_clip(rigs.DISGUISES["all at once"](character)))
            unarmed = sort_clip(Track(replace(entry.rig.body, props=()), entry.clip))
            assert [(s.limb, s.contact) for s in strikes] == [
                (s.limb, s.contact) for s in unarmed.strikes
            ], entry.name


def keyed(name, frames, poses):
    """Straight in-betweens at 30 fps, from the attack's first pose (0) to its contact pose (1)."""
    body, clip = rigs.body_and_clip(rigs.boxer(name))
    keys = clip.poses[[0, find_strikes(body, clip)[0].contact, 0]]
    return body, Clip("take", 30, at_frames(keys, np.interp(range(frames[-1] + 1), frames, poses)))


@pytest.mark.parametrize(
    ("frames", "poses"),
    [
        ((0, 30, 60), (0, 1, 0)),
        ((0, 6, 36, 45), (0, 1, 1, 0)),
        ((0, 5, 6, 11, 12, 17), (0, 0, 1, 1, 0, 0)),
        ((0, 9, 20), (0, 1, 1)),
        ((0, 8), (0, 1)),
    ],
    ids=["slow", "held", "stepped", "left out", "cut off"],
)
def test_a_roughly_keyed_punch_is_found_by_its_shape(frames, poses):
    (strike,) = sort_clip(Track(*keyed("jab", frames, poses))).strikes
    arrival = frames[poses.index(1)]
    assert strike.limb == "left_hand"
    assert strike.start < 0.8 * arrival <= strike.contact <= min(arrival, strike.release)
    assert strike.release < strike.end


def test_a_slow_kick_needs_its_name():
    body, clip = keyed("front_kick", (0, 70, 140), (0, 1, 0))
    assert not sort_clip(Track(body, clip)).strikes
    (strike,) = sort_clip(Track(body, replace(clip, name="Kick_01"))).strikes
    assert strike.limb == "right_foot"


def test_a_kick_that_is_cut_off_at_contact_is_found():
    body, clip = rigs.body_and_clip(rigs.boxer("front_kick"))
    cut = replace(clip.trimmed(0, find_strikes(body, clip)[0].contact), name="take")
    assert [strike.limb for strike in sort_clip(Track(body, cut)).strikes] == ["right_foot"]


@pytest.mark.parametrize(
    ("file", "limb", "earliest_s", "latest_s"),
    [
        ("uppercut.glb", "left_hand", 0.28, 0.37),
        ("kick_and_arm_swing.glb", "right_foot", 0.43, 0.47),
        ("knee.glb", "right_knee", 0.23, 0.33),
        ("leg_sweep.glb", "right_foot", 0.5, 0.57),
        ("side_on_stance.fbx", "left_hand", 0.33, 0.4),
        ("feet_on_root.glb", "right_hand", 0.73, 0.8),
        ("unweighted_head.fbx", "right_hand", 0.73, 0.8),
    ],
)
def test_an_odd_clip_has_one_strike_by_its_motion_and_with_its_name(
    file, limb, earliest_s, latest_s
):
    body, clip = rigs.body_and_clip(rigs.odd_clip(file))
    for (strike,) in find_strikes(body, clip), sort_clip(Track(body, clip)).strikes:
        assert (strike.limb, strike.heading_rad) == (limb, 0)
        assert earliest_s <= strike.contact / clip.fps <= latest_s


@pytest.mark.parametrize(
    "names", [("jab", "cross"), ("cross", "lead_hook"), ("jab", "jab"), ("jab", "front_kick")]
)
def test_the_weaker_strike_of_a_combination_is_kept(names):
    character = rigs.boxer(*names)
    body, _ = rigs.body_and_clip(character)
    both = Clip("take", 80, concatenate([clip.poses for clip in character.clips]))
    assert [s.limb for s in find_strikes(body, both)] == [ATTACKS[name][0] for name in names]


def test_a_strike_that_rests_on_its_name_is_doubtful():
    body, clip = keyed("front_kick", (0, 70, 140), (0, 1, 0))
    (slow,) = sort_clip(Track(body, replace(clip, name="Kick"))).strikes
    (brisk,) = sorted_as("front_kick", "Kick").strikes
    assert (slow.doubt, brisk.doubt) == ("it is slow, or the other leg does as much", None)
    assert 0.5 <= slow.confidence < 0.85 < brisk.confidence


@pytest.mark.parametrize(
    ("name", "strikes"),
    [("Throw Grenade", 0), ("attack_ranged", 0), ("Spellcast_02", 0), ("Throwing A Punch", 1)],
)
def test_only_the_name_tells_a_throw_from_a_blow(name, strikes):
    assert len(sorted_as("cross", name).strikes) == strikes


@pytest.mark.parametrize("name", ["jab", "lead_hook", "front_kick"])
def test_short_limbs_do_not_make_a_strike_less_sure(name):
    character = rigs.boxer(name)
    body, clip = rigs.body_and_clip(character)
    shrink = np.ones((len(body.skeleton), 1))
    shrink[[node for limb in EXTREMITIES for node in body.chain(limb)[1:]]] = 0.5
    rest, poses = (
        replace(pose, translation=pose.translation * shrink)
        for pose in (body.skeleton.rest, clip.poses)
    )
    stubby = Character(
        "stubby", replace(body.skeleton, rest=rest), (), (replace(clip, poses=poses),)
    )
    (usual,) = find_blows(Track(body, clip), NameClues())
    (short,) = find_blows(Track(*rigs.body_and_clip(stubby)), NameClues())
    assert short.thrust.limb == usual.thrust.limb
    assert short.log_odds == pytest.approx(usual.log_odds, rel=0.15)
    assert short.log_odds >= usual.log_odds - 0.6


def test_a_held_prop_is_what_strikes():
    body, clip = rigs.body_and_clip(rigs.boxer("cross"))
    (bare,) = find_strikes(body, clip)
    hand = (body.to_stage @ world_matrices(body.skeleton, clip.poses[bare.contact]))[bare.node]
    hanging = np.linalg.solve(hand[:3, :3], [0, -0.4, 0.5])
    sword = Prop("sword", "weapon", bare.limb, bare.node, (), 0 * hanging, 0 * hanging, hanging)
    (armed,) = sort_clip(Track(replace(body, props=(sword,)), clip)).strikes
    assert (armed.limb, bare.level, armed.level) == (bare.limb, "head", "body")


def test_the_survey_of_other_packs(shared):
    with (shared / "packs/survey.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    library = read_library([shared / "packs" / row["file"] for row in rows])
    found = {entry.path: entry.strikes for entry in library.entries}
    for row in rows:
        strikes = found[shared / "packs" / row["file"]]
        assert [s.limb.endswith(row["limb"]) for s in strikes] == [True] * int(row["strikes"]), row
