import re

import numpy as np
import pytest

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import read
from feintlab.animation.humanoid import NotHumanoidError, find_body
from feintlab.animation.humanoid.names import part_of, side_and_stem
from tests import rigs

LEFT_PARTS = ("upper_arm", "forearm", "hand", "thigh", "shin", "foot")
SPELLINGS = {
    "unreal": ("{}_l", "upperarm lowerarm hand thigh calf foot"),
    "rigify": ("DEF-{}.L", "upper_arm forearm hand thigh shin foot"),
    "vrm": ("J_Bip_L_{}", "UpperArm LowerArm Hand UpperLeg LowerLeg Foot"),
    "biped": ("Bip01 L {}", "UpperArm Forearm Hand Thigh Calf Foot"),
    "creator": ("CC_Base_L_{}", "Upperarm Forearm Hand Thigh Calf Foot"),
    "daz": ("l{}", "ShldrBend ForearmBend Hand ThighBend Shin Foot"),
    "numbered": ("mixamorig1:Left{}_011", "Arm ForeArm Hand UpLeg Knee Ankle"),
    "capitals": ("LEFT{}", "ARM FOREARM HAND UPLEG SHIN FOOT"),
}


@pytest.mark.parametrize("convention", SPELLINGS)
def test_names_of_common_rigs(convention):
    pattern, parts = SPELLINGS[convention]
    names = map(pattern.format, parts.split())
    assert [(side_and_stem(name)[0], part_of(name)) for name in names] == [
        ("left", p) for p in LEFT_PARTS
    ]


@pytest.mark.parametrize(
    "name", ["ik_hand_l", "handIK.l", "LeftFoot_End", "HeadTop_End", "upperarm_twist_01_l"]
)
def test_helpers_are_no_body_parts(name):
    assert part_of(name) is None


def test_roles_of_a_mixamo_rig():
    body = find_body(rigs.boxer("jab"))
    names = {
        role: body.skeleton.names[node].removeprefix("mixamorig:")
        for role, node in body.roles.items()
    }
    assert [names[f"left_{part}"] for part in LEFT_PARTS] == [
        "LeftArm", "LeftForeArm", "LeftHand", "LeftUpLeg", "LeftLeg", "LeftFoot",
    ]  # fmt: skip
    assert (names["hips"], names["chest"], names["head"]) == ("Hips", "Spine2", "Head")


@pytest.mark.parametrize("disguise", rigs.DISGUISES)
def test_a_disguised_rig_is_the_same_body_on_stage(disguise):
    plain, clip = rigs.body_and_clip(rigs.boxer("cross"))
    other, other_clip = rigs.body_and_clip(rigs.DISGUISES[disguise](rigs.boxer("cross")))
    for role, node in plain.roles.items():
        expected = plain.stage_positions(clip.poses)[:, node]
        assert np.allclose(
            other.stage_positions(other_clip.poses)[:, other.roles[role]], expected, atol=1e-4
        ), role


def test_overrides_win_and_are_checked():
    character = rigs.numbered(rigs.boxer("jab"))
    found = find_body(character).roles
    swapped = {"left_hand": str(found["right_hand"]), "right_hand": str(found["left_hand"])}
    assert find_body(character, swapped).roles["left_forearm"] == found["right_forearm"]
    with pytest.raises(AnimationError, match="'nose' is not a body part"):
        find_body(character, {"nose": "3"})


def test_shape_alone_finds_the_limbs_of_real_rigs(clips):
    files = [
        *clips.glob("open/*/*.gl*"),
        *clips.glob("mocap/*.bvh"),
        *clips.glob("mixamo/[fgpw]*/*"),
    ]
    assert len(files) == 13
    for path in files:
        character = read(path)
        named, shaped = find_body(character).roles, find_body(rigs.numbered(character)).roles
        limbs = [role for role in named if re.search("arm|hand|thigh|shin|foot|hips", role)]
        assert {r: shaped[r] for r in limbs} == {r: named[r] for r in limbs}, path.name


def test_what_is_no_humanoid_says_why(clips):
    with pytest.raises(NotHumanoidError, match="four legs"):
        find_body(read(clips / "gltf-format/Fox/glTF/Fox.gltf"))
    with pytest.raises(NotHumanoidError, match="among its 2 joint"):
        find_body(read(clips / "gltf-format/RiggedSimple/glTF-Binary/RiggedSimple.glb"))
