"""Props: plain ones, users' files, those on a character, and how a hand holds them."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from feintlab.animation.arrays import length, unit
from feintlab.animation.bulk import Bulk
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import read
from feintlab.animation.humanoid import find_body
from feintlab.animation.humanoid.names import fingers
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import HANDS, Limb
from feintlab.animation.mesh import posed_vertices, rigid
from feintlab.animation.pose import concatenate, from_matrices
from feintlab.animation.skeleton import Skeleton
from feintlab.animation.weapons.grip import in_hand
from feintlab.animation.weapons.model_file import read_model
from feintlab.animation.weapons.models import SHIELDS, WEAPONS, plain
from feintlab.animation.weapons.rack import rack_of, with_props
from feintlab.animation.weapons.swerve import Swing
from tests import rigs


def solid(model):
    parts = [trimesh.Trimesh(part.positions, part.triangles) for part in model.parts]
    return trimesh.util.concatenate(parts)


def holding(character, name, hand=Limb.RIGHT_HAND):
    body, clip = rigs.body_and_clip(character)
    prop = in_hand(body, plain(name), hand, np.eye(4))
    return body, prop, body.to_stage @ world_matrices(body.skeleton, clip.poses[5])


@pytest.mark.parametrize("name", [*WEAPONS, *SHIELDS])
def test_a_plain_prop_is_closed_and_faces_outwards(name):
    whole = solid(plain(name))
    whole.merge_vertices()
    assert whole.is_watertight
    assert whole.volume > 0


@pytest.mark.parametrize(
    ("name", "suffix", "scale"),
    [
        ("sword", "glb", 1),
        ("sword", "stl", 1000),
        ("greatsword", "obj", 100),
        ("spear", "ply", 100),
        ("axe", "glb", 0.01),
        ("round", "obj", 100),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_file_is_held_the_right_way_round_in_any_units(name, suffix, scale, seed, tmp_path):
    known, mesh = plain(name), solid(plain(name))
    mesh.vertices = Rotation.random(random_state=seed).apply(mesh.vertices + 3) * scale
    mesh.export(tmp_path / f"prop.{suffix}")
    read = read_model(tmp_path / f"prop.{suffix}", known.kind)
    assert read.length_m == pytest.approx(known.length_m, rel=0.03)
    assert read.points[:, 1].max() == pytest.approx(known.points[:, 1].max(), abs=0.07)
    if known.kind == "weapon":
        assert read.points[:, 0].max() == pytest.approx(known.points[:, 0].max(), abs=0.02)
        assert solid(read).centroid[1] == pytest.approx(solid(known).centroid[1], abs=0.07)
    else:
        assert read.points[length(read.points[:, ::2]) < 0.01, 1].max() > 0.05  # The boss is out.


def test_an_origin_on_the_handle_is_the_grip(tmp_path):
    solid(plain("spear")).apply_translation([0, -0.25, 0]).export(tmp_path / "spear.stl")
    read = read_model(tmp_path / "spear.stl", "weapon")
    assert read.points[:, 1].min() == pytest.approx(-0.8, abs=0.02)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", b"", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nf 1 2 9\n", "not a sound OBJ"),
        ("a.obj", b"v 0 0 nan\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "the mesh"),
        ("a.ply", b"\x00\x01rubbish", "not a sound PLY"),
        ("a.glb", b"version https://git-lfs", "LFS"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AnimationError, match=cause):
        read_model(tmp_path / name, "weapon")


@pytest.mark.parametrize("disguise", ["centimetres", "z up", "rolled", "all at once"])
@pytest.mark.parametrize(("name", "hand"), [("sword", Limb.RIGHT_HAND), ("round", Limb.LEFT_HAND)])
def test_the_grip_is_the_same_on_any_units_axes_and_bone_rolls(disguise, name, hand):
    boxer = rigs.boxer("cross")
    tips = []
    for character in boxer, rigs.DISGUISES[disguise](boxer):
        body, prop, world = holding(character, name, hand)
        tips.append(prop.at(world, prop.tip) - world[body.node(hand), :3, 3])
    assert length(tips[0] - tips[1]) < 0.06


@pytest.mark.parametrize("skinned", [False, True])
def test_props_on_a_character_are_found(skinned):
    boxer = rigs.boxer("cross")
    body, sword, world = holding(boxer, "sword")
    shield = in_hand(body, plain("round"), Limb.LEFT_HAND, np.eye(4))
    held = [replace(mesh, skinned=skinned) for mesh in (*sword.meshes, *shield.meshes)]
    rack = rack_of(body, (*boxer.meshes, *held))
    assert rack.bare == boxer.meshes
    assert [(p.kind, p.hand) for p in rack.first_choice] == [
        ("shield", Limb.LEFT_HAND),
        ("weapon", Limb.RIGHT_HAND),
    ]
    found, point = rack.first_choice[1], posed_vertices(held[0], world)
    assert length(point - found.at(world, found.tip)).min() < 1e-6
    assert unit(found.grip - found.butt) @ unit(sword.tip - sword.grip) > 0.99


def test_a_sword_on_a_bone_that_hangs_from_the_root_is_taken_into_the_hand():
    boxer = rigs.boxer("cross")
    body, sword, world = holding(boxer, "sword")
    old, bone = body.skeleton, len(body.skeleton)
    place = from_matrices(world_matrices(old, old.rest)[[sword.node]])
    rest = concatenate([old.rest, place])
    skeleton = Skeleton(
        (*old.names, "ik_hand_gun"), np.append(old.parents, -1), rest, np.append(old.is_joint, True)
    )
    meshes = [rigid(part, bone) for part in sword.parts]
    rack = rack_of(replace(body, skeleton=skeleton, bind=rest), meshes)
    (found,) = rack.props
    assert (found.hand, rack.bare) == (Limb.RIGHT_HAND, ())
    assert length(found.at(world, found.tip) - sword.at(world, sword.tip)) < 0.01


def test_a_glove_is_no_weapon():
    boxer = rigs.boxer("cross")
    assert not rack_of(rigs.body_and_clip(boxer)[0], boxer.meshes).props


@pytest.mark.parametrize("foresight", [True, False])
def test_a_blade_goes_round_a_ball_that_passes_and_then_returns(foresight):
    boxer = rigs.boxer("cross")
    body, sword, world = holding(boxer, "sword")
    body = with_props(body, boxer.meshes, (sword,))
    run = rigs.body_and_clip(boxer)[1].poses[18].repeated(120)
    world = body.to_stage @ world_matrices(body.skeleton, run)
    line = np.linspace(sword.grip, sword.tip, 30)
    blade = sword.at(world[0], line)
    across = unit(np.cross(blade[-1] - blade[0], [0, 1, 0]))
    ball = Bulk.around([("ball", 0, 0.12 * trimesh.creation.icosphere().vertices)], np.eye(4)[None])
    places = np.tile(np.eye(4), (120, 1, 1, 1))
    places[:, 0, :3, 3] = blade[25] + (0, 0.03, 0) + np.outer(np.linspace(-1, 2, 120), across)

    if foresight:
        moved = Swing(body, body.bulk, sword, run, body.to_stage).clear_of(ball.at(places), 60)
    else:
        ticks, detour = [], np.zeros((1, 6))
        for place in places:
            swing = Swing(body, body.bulk, sword, run[:1], body.to_stage)
            passage = swing.passage(ball.at(place[None]))
            ticks.append(swing.moved(passage, detour := passage.next_step(detour)))
        moved = concatenate(ticks)
    blades = sword.at((body.to_stage @ world_matrices(body.skeleton, moved))[:, None], line)
    assert length(blade - places[..., :3, 3]).min() < 0.04
    assert length(blades - places[..., :3, 3]).min() > 0.115
    assert length(blades - blade)[[0, -1]].max() < 0.002
    assert length(np.diff(blades, axis=0)).max() < 0.06


def test_a_weapon_leaves_by_the_thumb_where_the_finger_bones_fan_out_from_one_point(shared):
    body = find_body(read(shared / "packs" / "quaternius-adventurer" / "Adventurer.gltf"))
    world = world_matrices(body.skeleton, body.bind)
    for hand in HANDS:
        sword, digits = (
            in_hand(body, plain("sword"), hand, np.eye(4)),
            fingers(body.skeleton, body.node(hand)),
        )
        across = world[digits["index"][1], :3, 3] - world[digits["little"][1], :3, 3]
        assert unit(across) @ unit(sword.at(world, sword.tip) - sword.at(world, sword.grip)) > 0.85
