from dataclasses import replace

import numpy as np
import pytest

from benchmarks.rulers.staging import contact_errors, foot_errors, played, skin_of
from feintlab.animation import quaternion
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton
from feintlab.viewer.staging import stage
from tests.viewer.staging.scripts import scripted


@pytest.fixture
def fighters(sparring):
    return sparring[0][0].fighters


@pytest.fixture
def cast(sparring):
    return sparring[1]


def joint(bout, side, role, tick):
    return bout.world_matrices(tick)[side][bout.performers[side].body.roles[role], :3, 3]


def errors(bout):
    return dict(contact_errors(bout, list(map(skin_of, bout.performers)), played(bout)))


def test_seeking_gives_the_same_poses_as_playing(sparring):
    (replay, *_), cast = sparring
    ticks = np.arange(0, replay.total_ticks, 2.5)
    in_order = list(map(stage(replay, cast).world_matrices, ticks))
    sought = stage(replay, cast)
    for index in np.random.default_rng(0).permutation(len(ticks))[:60]:
        assert np.array_equal(sought.world_matrices(ticks[index]), in_order[index])


@pytest.mark.parametrize("ticks", [0, 1, 40])
def test_a_bout_without_moves_is_two_fighters_facing_each_other(fighters, cast, ticks):
    bout = stage(scripted(fighters, [], ticks), cast)
    for tick in (-5, 0.5, ticks + 99):
        hips = [joint(bout, side, "hips", tick) for side in (0, 1)]
        assert 1 < np.linalg.norm(hips[0] - hips[1]) < 2.5
        for side in (0, 1):
            ahead = joint(bout, side, "left_hand", tick) - hips[side]
            assert ahead @ (hips[1 - side] - hips[side]) > 0.2


def test_local_poses_under_their_placement_are_the_world_matrices(sparring):
    (replay, *_), cast = sparring
    bout, tick = stage(replay, cast), replay.contacts[0].tick + 0.25
    local = world_matrices(cast[1].body.skeleton, bout.pose(1, tick))
    assert bout.placement(1, tick) @ local == pytest.approx(bout.world_matrices(tick)[1])


def test_the_impact_point_is_between_the_fist_and_the_head(fighters, cast):
    bout = stage(scripted(fighters, [(40, 0, "cross")]), cast)
    (contact,) = bout.replay.contacts
    for side, role in ((0, "right_hand"), (1, "head")):
        apart = bout.impact_point(contact) - joint(bout, side, role, contact.tick)
        assert np.linalg.norm(apart) < 0.25


@pytest.mark.parametrize("attack", ["jab", "lead_hook", "uppercut"])
@pytest.mark.parametrize("defence", ["slip", "duck", "step_back"])
def test_an_evaded_blow_passes_close_without_touching(fighters, cast, attack, defence):
    start = 40 + fighters[0].move(attack).startup_ticks - 9
    found = errors(stage(scripted(fighters, [(40, 0, attack), (start, 1, defence)], 130), cast))
    assert found["evasion_depth_m"] < 0
    assert found["evasion_distance_m"] < 0.2


def test_both_blows_of_a_trade_land(fighters, cast):
    late = fighters[0].move("cross").startup_ticks - fighters[0].move("jab").startup_ticks
    bout = stage(scripted(fighters, [(40, 0, "cross"), (40 + late, 1, "jab")], 130), cast)
    assert len(bout.replay.contacts) == 2
    for contact in bout.replay.contacts:
        head = joint(bout, 1 - contact.attacker, "head", contact.tick)
        hand = joint(bout, contact.attacker, cast[0].strikes[contact.move].limb, contact.tick)
        assert np.linalg.norm(hand - head) < 0.33


@pytest.mark.parametrize("sided_clips", [True, False])
def test_hooks_knock_the_head_the_way_they_travel(fighters, cast, sided_clips):
    extras = {k: v for k, v in cast[1].extras.items() if sided_clips or "hit_head_" not in k}
    cast = cast[0], replace(cast[1], extras=extras)
    sways = []
    for hook in ("lead_hook", "rear_hook"):
        bout = stage(scripted(fighters, [(40, 0, hook)], knockdown_damage=99), cast)
        tick = bout.replay.contacts[0].tick
        before, after = (
            cast[1].body.stage_positions(bout.pose(1, t))[cast[1].body.roles["head"]]
            for t in (tick, tick + 10)
        )
        sways.append(after[0] - before[0])
    assert sways[0] > sways[1] + 0.03  # a left hook travels to the victim's left, which is +X


@pytest.mark.parametrize("has_get_up", [True, False])
def test_a_knockdown_reaches_the_canvas_and_ends_standing(fighters, cast, has_get_up):
    extras = {k: v for k, v in cast[1].extras.items() if has_get_up or k != "get_up"}
    replay = scripted(fighters, [(40, 0, "cross")], knockdown_damage=1)
    bout = stage(replay, (cast[0], replace(cast[1], extras=extras)))
    (down,) = replay.stuns
    heads = np.array([joint(bout, 1, "head", t) for t in range(down.start_tick, down.end_tick)])
    assert 0.03 < heads[:, 1].min() < 0.35
    assert heads[-1, 1] > 1.3
    assert np.linalg.norm(np.diff(heads, axis=0), axis=1).max() < 0.12


@pytest.mark.parametrize("kick", ["front_kick", "roundhouse_kick"])
@pytest.mark.parametrize("age_ticks", [19, 21])
def test_a_kick_that_is_cut_short_puts_its_foot_down_without_sliding(
    fighters, cast, kick, age_ticks
):
    jab_tick = 30 + age_ticks - fighters[1].move("jab").startup_ticks
    replay = scripted(
        fighters, sorted([(30, 0, kick), (jab_tick, 1, "jab")]), 100, knockdown_damage=99
    )
    assert [contact.move for contact in replay.contacts] == ["jab"]
    found = foot_errors(skin_of(cast[0]), played(stage(replay, cast))[0], np.ones(101, bool))
    assert max(value for name, value in found if name == "slide_m") < 0.01


def under_an_armature(performer):
    """The same performer in a file that is Z up, in centimetres and far from the origin."""
    turn = quaternion.from_rotation_vector(np.array([np.pi / 2, 0.0, 0.0]))
    armature = Pose(np.array([[300.0, 0, 70]]), turn[None], np.full((1, 3), 100.0))

    def posed(pose):
        def joined(first, rest):
            return np.concatenate([np.broadcast_to(first, rest[..., :1, :].shape), rest], axis=-2)

        return Pose(*map(joined, vars(armature).values(), vars(pose).values()))

    def moved(source):
        return replace(source, clip=replace(source.clip, poses=posed(source.clip.poses)))

    old = performer.body.skeleton
    parents = np.append(-1, old.parents + 1)
    body = replace(
        performer.body,
        skeleton=Skeleton(
            ("rig", *old.names), parents, posed(old.rest), np.append(False, old.is_joint)
        ),
        roles={role: node + 1 for role, node in performer.body.roles.items()},
        to_stage=performer.body.to_stage @ np.linalg.inv(armature.matrices()[0]),
    )
    return replace(
        performer,
        body=body,
        meshes=tuple(replace(mesh, bones=mesh.bones + 1) for mesh in performer.meshes),
        idle=replace(performer.idle, poses=posed(performer.idle.poses)),
        strikes={k: replace(moved(s), node=s.node + 1) for k, s in performer.strikes.items()},
        defences={k: moved(source) for k, source in performer.defences.items()},
        extras={k: moved(source) for k, source in performer.extras.items()},
    )


def test_a_scaled_and_turned_armature_changes_nothing(fighters, cast):
    presses = [(30, 0, "front_kick"), (260, 1, "lead_hook")]
    replay = scripted(fighters, presses, 360, knockdown_damage=9)
    other = under_an_armature(cast[0])
    plain, turned = stage(replay, cast), stage(replay, (other, other))
    for tick in range(0, 360, 7):
        for a, b in zip(plain.world_matrices(tick), turned.world_matrices(tick), strict=True):
            assert b[1:, :3, 3] == pytest.approx(a[:, :3, 3], abs=0.005)


def test_a_rig_without_toes_or_a_mesh_still_lands_its_blows(fighters, cast):
    roles = {role: node for role, node in cast[0].body.roles.items() if "toe" not in role}
    bare = replace(cast[0], body=replace(cast[0].body, roles=roles), meshes=())
    bout = stage(scripted(fighters, [(40, 0, "jab")], 130), (bare, bare))
    assert errors(bout)["hit_error_m"] < 0.05
