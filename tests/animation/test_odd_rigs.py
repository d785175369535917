from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation import quaternion
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.humanoid import NotHumanoidError, find_body
from feintlab.animation.limb import Limb
from feintlab.animation.motion import root_motion
from feintlab.animation.motion.feet import with_ankles_at
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.animation.pose import Pose, concatenate
from feintlab.animation.skeleton import Skeleton
from tests import rigs

RIGIFY = {"Hips": "spine", "Spine": "spine.001", "Spine1": "spine.002", "Spine2": "spine.003",
          "Neck": "spine.004", "Head": "spine.006", "HeadTop_End": "brow"}  # fmt: skip


def as_rigify(character):
    def name(_, old):
        bare = old.removeprefix("mixamorig:")
        return f"DEF-{RIGIFY.get(bare, bare)}"

    return rigs.renamed(rigs.flattened(character), name)


def places(body, clip, names):
    """Of the joints that are so named in the boxer, which come after a flattened rig's root."""
    plain = rigs.boxer().skeleton
    shift = len(body.skeleton) - len(plain)
    nodes = [plain.names.index(f"mixamorig:{name}") + shift for name in names]
    return body.stage_positions(clip.poses)[:, nodes]


def test_rigifys_head_is_the_end_of_its_spine():
    body = find_body(as_rigify(rigs.boxer("jab")))
    assert body.skeleton.names[body.roles["head"]] == "DEF-spine.006"


def test_retargeting_onto_and_from_limbs_that_hang_from_a_root():
    plain, clip = rigs.body_and_clip(rigs.boxer("lead_hook"))
    loose, loose_clip = rigs.body_and_clip(as_rigify(rigs.boxer("lead_hook")))
    trunk_and_legs = ("Hips", "Spine2", "Head", "LeftUpLeg", "LeftFoot", "RightFoot")
    expected = places(plain, clip, trunk_and_legs)
    for body, moved in (
        (loose, retargeted(clip, plain, loose)),
        (plain, retargeted(loose_clip, loose, plain)),
    ):
        assert np.allclose(places(body, moved, trunk_and_legs), expected, atol=0.01)
        hand = places(body, moved, ["LeftHand"]) - places(plain, clip, ["LeftHand"])
        assert np.abs(hand).max() < 0.08  # The collarbones stay at rest.


def test_travel_is_taken_out_of_a_rig_whose_root_stays_put():
    body, clip = rigs.body_and_clip(as_rigify(rigs.boxer("step_in")))
    before, after = (
        np.ptp(places(body, c, ["Hips"])[:, 0, 2]) for c in (clip, root_motion.in_place(body, clip))
    )
    assert before > 0.05 and after < 1e-6


def test_of_two_characters_the_one_that_moves_is_taken():
    character = rigs.boxer("jab")
    one, clip = character.skeleton, character.clips[0]

    def both(a, b):
        parts = ("translation", "rotation", "scale")
        return Pose(*(np.concatenate([getattr(a, p), getattr(b, p)], axis=-2) for p in parts))

    parents = np.append(one.parents, np.where(one.parents < 0, -1, one.parents + len(one)))
    skeleton = Skeleton(one.names * 2, parents, both(one.rest, one.rest), np.tile(one.is_joint, 2))
    poses = both(one.rest.repeated(len(clip)), clip.poses)
    pair = replace(character, skeleton=skeleton, clips=(replace(clip, poses=poses),))
    alone = find_body(character).roles
    assert find_body(pair).roles == {role: node + len(one) for role, node in alone.items()}


def test_a_skeleton_that_a_scale_mirrors_is_refused():
    character = rigs.boxer()
    rest = character.skeleton.rest.copy()
    rest.scale[0, 0] = -1
    with pytest.raises(NotHumanoidError, match="negative scale"):
        find_body(replace(character, skeleton=replace(character.skeleton, rest=rest)))


def parts(body, clip, roles=("head", "left_hand", "right_hand", "left_shin", "left_foot")):
    return body.stage_positions(clip.poses)[:, [body.roles[role] for role in roles]]


@pytest.mark.parametrize(
    ("file", "has_names"),
    [("feet_on_root.glb", True), ("feet_on_root.glb", False), ("unweighted_head.fbx", True)],
)
def test_an_odd_hierarchy_moves_mirrors_and_retargets_as_a_plain_one(file, has_names):
    both = map(rigs.odd_clip, ("plain.glb", file))
    (plain, own), (odd, clip) = (
        rigs.body_and_clip(each if has_names else rigs.numbered(each)) for each in both
    )
    boxer, kick = rigs.body_and_clip(rigs.boxer("front_kick"))
    for ours, theirs in (
        (parts(odd, clip), parts(plain, own)),
        (parts(odd, mirrored(odd, clip)), parts(plain, mirrored(plain, own))),
        (parts(odd, retargeted(kick, boxer, odd)), parts(plain, retargeted(kick, boxer, plain))),
        (parts(boxer, retargeted(clip, odd, boxer)), parts(boxer, retargeted(own, plain, boxer))),
    ):
        assert ours == pytest.approx(theirs, abs=0.002)


def test_a_foot_that_hangs_from_the_root_is_put_where_it_is_asked():
    body, clip = rigs.body_and_clip(rigs.odd_clip("feet_on_root.glb"))
    before = body.stage_positions(clip.poses[0])
    ankles = before[body.ankles] + [0, 0.2, 0.1]
    after = body.stage_positions(with_ankles_at(body, clip.poses[0], ankles))
    assert after[body.ankles] == pytest.approx(ankles, abs=1e-4)
    leg = [body.roles["left_shin"], body.roles["left_foot"]]
    shins = [np.linalg.norm(np.diff(at[leg], axis=0)) for at in (before, after)]
    assert shins[1] == pytest.approx(shins[0])


def test_a_rig_that_rests_seated_stands_up_straight():
    body, clip = rigs.body_and_clip(rigs.odd_clip("seated_rest.fbx"))
    head, *_, foot = parts(body, clip)[-1]
    assert head == pytest.approx([0, 1.56, 0], abs=0.05)
    assert 0 < foot[1] < 0.15


def beast(lean=0, arms="Arm Forearm Hand"):
    """It stands on legs of three bones, whose names do not tell which is the thigh."""
    places = {"pelvis": (0, 1, 0), "chest": (0, 1.3, 0.3 * lean), "head": (0, 1.4, 0.4 * lean)}
    parents = [-1, 0, 1]
    for side, x in ("L", 1), ("R", -1):
        leg = [(0.15, 1, 0), (0.15, 0.7, 0.3), (0.15, 0.45, -0.1), (0.15, 0.05, 0)]
        arm = [(out, 1.3, 0.3 * lean) for out in (0.2, 0.5, 0.8, 1)[: len(arms.split())]]
        for top, names, joints in (0, "Leg Leg1 Link Foot", leg), (1, arms, arm):
            parents += [top, *range(len(places), len(places) + len(joints) - 1)]
            for name, joint in zip(names.split(), joints, strict=True):
                places[f"{side} {name}"] = np.multiply(joint, (x, 1, 1))
    at, parents = np.array([*places.values(), (0, 0, 0)], float), np.array(parents)
    rest = Pose(at[:-1] - at[parents], np.tile([0.0, 0, 0, 1], (len(places), 1)), 1 + 0 * at[:-1])
    return Skeleton(tuple(places), parents, rest, np.ones(len(places), bool))


def test_a_leg_of_three_bones_starts_at_the_hip():
    body = find_body(Character("beast", beast(lean=0), (), ()))
    names = [body.skeleton.names[body.roles[f"left_{part}"]] for part in ("thigh", "shin", "foot")]
    assert names == ["L Leg", "L Leg1", "L Foot"]


@pytest.mark.parametrize(
    ("arms", "meant"),
    [
        ("Shoulder Elbow Wrist Hand", "Shoulder Elbow Hand"),
        ("Shoulder Elbow Wrist Palm", "Shoulder Elbow Wrist"),
        ("UpperArm LowerArm Palm Fingers", "UpperArm LowerArm Palm"),
    ],
)
def test_an_arm_whose_joints_are_named_for_where_they_are(arms, meant):
    body = find_body(Character("beast", beast(arms=arms), (), ()))
    names = [body.skeleton.names[node] for node in body.chain(Limb.LEFT_HAND)]
    assert names == [f"L {name}" for name in meant.split()]


@pytest.mark.parametrize("head", ["skull", "noggin"])
def test_a_control_above_the_shoulders_is_not_the_head(head):
    plain = beast()
    rest = Pose(*(np.vstack([track, track[2]]) for track in vars(plain.rest).values()))
    rest.translation[-1] = 0.3, 0.5, 0
    names = (*(head if name == "head" else name for name in plain.names), "arm_pole")
    skeleton = Skeleton(names, np.append(plain.parents, 1), rest, np.ones(len(names), bool))
    assert names[find_body(Character("beast", skeleton, (), ())).roles["head"]] == head


def resting_aslant(character):
    rest = replace(character.skeleton.rest, rotation=character.skeleton.rest.rotation.copy())
    hips = find_body(character).roles["hips"]
    lean = quaternion.from_rotation_vector(np.radians([33.0, 0, 0]))
    rest.rotation[hips] = quaternion.multiply(lean, rest.rotation[hips])
    return replace(character, skeleton=replace(character.skeleton, rest=rest))


def test_a_rig_that_rests_leaning_stands_as_its_clips_do():
    body = find_body(resting_aslant(rigs.boxer("jab")))
    assert body.to_stage[1, :3] / body.to_stage[1, 1] == pytest.approx([0, 1, 0])


def test_a_rig_that_rests_leaning_is_not_stood_up_by_a_clip_on_the_floor():
    character = rigs.boxer("knockdown")
    fall = character.clips[0]
    down = replace(fall, poses=concatenate([fall.poses, fall.poses[-1].repeated(2 * len(fall))]))
    body = find_body(resting_aslant(replace(character, clips=(down,))))
    assert body.to_stage[1, 1] > 0.8 * body.stage_scale


def test_legs_that_start_at_one_point_leave_the_arms_to_tell_left_from_right():
    body = find_body(rigs.stretched(rigs.odd_clip("plain.glb"), "UpLeg", 0))
    assert body.to_stage[0, :3] / body.stage_scale == pytest.approx([1, 0, 0])


def test_a_hunched_rig_stands_on_its_feet():
    hunched, upright = beast(lean=2), beast(lean=0)
    clip = Clip("stretched out", 30, upright.rest.repeated(3))
    lying = rigs.turned(Character("beast", hunched, (), (clip,)), "x", 90).clips
    body = find_body(Character("beast", hunched, (), lying))
    assert body.to_stage[1, :3] / body.to_stage[1, 1] == pytest.approx([0, 1, 0])


def test_a_jab_from_a_side_on_rest_pose_still_goes_ahead():
    body, clip = rigs.body_and_clip(rigs.odd_clip("side_on_stance.fbx"))
    plain = find_body(rigs.odd_clip("plain.glb"))
    for rig, moved, side in (
        (plain, retargeted(clip, body, plain), "left"),
        (body, mirrored(body, clip), "right"),
    ):
        shoulder, hand = parts(rig, moved, (f"{side}_upper_arm", f"{side}_hand"))[12]
        assert (hand - shoulder) / rig.stage_scale == pytest.approx([0, 0.056, 0.557], abs=0.01)


def test_unreals_ik_bones_stay_on_their_hands_and_feet():
    body, clip = rigs.body_and_clip(rigs.odd_clip("ik_bones.glb"))
    boxer, kick = rigs.body_and_clip(rigs.boxer("roundhouse_kick"))
    names = body.skeleton.names
    riders = {name: name.removeprefix("ik_") for name in names if name[-2:] in ("_l", "_r")}
    riders = {name: end for name, end in riders.items() if name != end} | {"ik_hand_gun": "hand_r"}
    assert len(riders) >= 3
    for moved in mirrored(body, clip), retargeted(kick, boxer, body):
        at = body.stage_positions(moved.poses)
        for rider, end in riders.items():
            assert at[:, names.index(rider)] == pytest.approx(at[:, names.index(end)], abs=1e-4)
