from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation.arrays import length, unit
from feintlab.animation.formats import read
from feintlab.animation.humanoid import find_body
from feintlab.animation.kinematics import world_positions, world_rotations
from feintlab.animation.limb import HANDS, SIDES, Limb
from feintlab.animation.motion.ik import reach
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.assets import BOXER_GLB
from tests import rigs

BONES = [
    (f"{s}_{a}", f"{s}_{b}")
    for s in SIDES
    for a, b in (("upper_arm", "forearm"), ("forearm", "hand"))
]


def at(body, clip, role):
    return body.stage_positions(clip.poses)[:, body.roles[role]]


def other_side(role):
    side, _, part = role.partition("_")
    return f"{SIDES[side == 'left']}_{part}" if side in SIDES else role


def added_slide_m(source, clip, target, result):
    """Ground travel of a foot while the source's is down, beyond the source's own."""
    added = []
    for role in "left_toe", "right_toe":
        theirs, ours = at(source, clip, role), at(target, result, role)
        down = theirs[:, 1] < theirs[:, 1].min() + 0.02
        slid = [
            length(np.diff(p[:, [0, 2]], axis=0))[down[1:] & down[:-1]].sum()
            for p in (ours, theirs)
        ]
        added.append(slid[0] - slid[1])
    return max(added)


def arm_error_degrees(source, clip, target, result):
    cosines = [
        np.sum(
            unit(at(source, clip, b) - at(source, clip, a))
            * unit(at(target, result, b) - at(target, result, a)),
            axis=1,
        )
        for a, b in BONES
    ]
    return np.degrees(np.arccos(min(np.min(cosines), 1)))


@pytest.mark.parametrize("disguise", ["rolled", "all at once", "facing askew"])
def test_mirroring_reflects_and_twice_gives_the_input(disguise):
    body, clip = rigs.body_and_clip(rigs.DISGUISES[disguise](rigs.boxer("roundhouse_kick")))
    once = mirrored(body, clip)
    for role in body.roles:
        assert np.allclose(
            at(body, once, role), at(body, clip, other_side(role)) * [-1, 1, 1], atol=1e-4
        )
    assert (once.poses.scale > 0).all()
    twice = mirrored(body, once)
    assert np.allclose(
        body.stage_positions(twice.poses), body.stage_positions(clip.poses), atol=1e-4
    )


def test_mirroring_real_rigs_twice_gives_the_input(clips):
    for path in [
        *clips.glob("open/*/*.gl*"),
        *clips.glob("mocap/*.bvh"),
        *clips.glob("mixamo/[fgpw]*/*"),
    ]:
        character = read(path)
        body, clip = find_body(character), max(character.clips, key=len).trimmed(0, 60)
        twice = mirrored(body, mirrored(body, clip))
        assert (
            length(body.stage_positions(twice.poses) - body.stage_positions(clip.poses)).max()
            < 1e-4
        ), path.name


def test_retargeting_onto_the_same_body_in_disguise_changes_nothing():
    source, clip = rigs.body_and_clip(rigs.boxer("cross"))
    target = find_body(rigs.DISGUISES["all at once"](rigs.boxer("jab")))
    result = retargeted(clip, source, target)
    for role in source.roles:
        assert np.allclose(at(target, result, role), at(source, clip, role), atol=2e-3), role


def test_another_rest_pose_is_corrected():
    source, clip = rigs.body_and_clip(rigs.boxer("lead_hook"))
    skeleton, rest = source.skeleton, source.skeleton.rest
    for limb in HANDS:
        shoulder = world_positions(skeleton, rest)[source.chain(limb)[0]]
        rest = reach(
            skeleton, rest, source.chain(limb), shoulder * [2, 0.65, 1], np.array([0, 0, -1.0])
        )
    target = find_body(replace(rigs.boxer(), skeleton=replace(skeleton, rest=rest)))
    assert arm_error_degrees(source, clip, target, retargeted(clip, source, target)) < 1


def test_feet_stay_planted_on_other_proportions():
    source, clip = rigs.body_and_clip(rigs.boxer("cross"))
    target = find_body(
        rigs.stretched(rigs.stretched(rigs.boxer("cross"), "UpLeg", 1.8), "ToeBase", 1.3)
    )
    assert added_slide_m(source, clip, target, retargeted(clip, source, target)) < 0.005


def test_a_mixamo_jab_on_each_open_pack_and_the_boxer(clips):
    source, clip = rigs.body_and_clip(read(clips / "mixamo/boxing/Lead Jab.fbx"))
    for path in [*clips.glob("open/*/*.gl*"), BOXER_GLB]:
        target = find_body(read(path))
        result = retargeted(clip, source, target)
        assert added_slide_m(source, clip, target, result) < 0.02, path.name
        assert arm_error_degrees(source, clip, target, result) < 2, path.name
        lowest = min(at(target, result, f"{side}_toe")[:, 1].min() for side in SIDES)
        assert -0.02 < lowest < 0.06, path.name


def test_ik_reaches_the_target_and_keeps_the_ends_rotation():
    body, clip = rigs.body_and_clip(rigs.rolled(rigs.boxer("jab")))
    chain, skeleton = body.chain(Limb.LEFT_FOOT), body.skeleton
    target = world_positions(skeleton, clip.poses)[:, chain[2]] + np.array([0.03, 0.12, -0.05])
    posed = reach(skeleton, clip.poses, chain, target)
    assert np.allclose(world_positions(skeleton, posed)[:, chain[2]], target, atol=1e-6)
    before, after = (world_rotations(skeleton, pose)[:, chain[2]] for pose in (clip.poses, posed))
    assert np.allclose(np.abs(np.sum(before * after, axis=1)), 1)
