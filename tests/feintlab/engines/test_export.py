"""`feint` with its export options, `check`, `convert` and `bake`, on the bundled boxer."""

import json
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

import feintlab
from feintlab.animation import formats, quaternion
from feintlab.animation.humanoid import find_body
from feintlab.animation.kinematics import world_positions
from feintlab.engines import clip_export
from feintlab.engines.clip_names import free_names
from feintlab.engines.scripts import SCRIPTS
from feintlab.viewer.staging import stage
from feintlab.viewing.casting import performers
from tests import rigs
from tests.animation.formats.test_fbx_in_ufbx import blender_rig

ODD_NAME = "../=a\"b'\\<c>{{d}}\n\N{CYRILLIC SMALL LETTER ZHE}" + "long " * 30


def saved(folder, character, name="hero.glb"):
    (folder / name).write_bytes(formats.glb_bytes(character))
    return folder / name


def with_clip_names(character, *names):
    clips = tuple(replace(c, name=name) for c, name in zip(character.clips, names, strict=True))
    return replace(character, clips=clips)


def lunging(character):
    """Its hips go 0.3 m ahead and come back."""
    (clip,), hips = character.clips, find_body(character).roles["hips"]
    poses = clip.poses.copy()
    poses.translation[:, hips, 2] += 0.3 * np.sin(np.linspace(0, np.pi, len(clip))) ** 2
    return replace(character, clips=(replace(clip, poses=poses),))


def last_times_s(path):
    document = formats.read(path).document.gltf.json
    return [
        max(document["accessors"][sampler["input"]]["max"][0] for sampler in animation["samplers"])
        for animation in document["animations"]
    ]


def test_markers_are_in_order_and_only_a_real_attack_hits(cli, tmp_path):
    source = saved(tmp_path, rigs.boxer("jab", "lead_hook"))
    made = cli.json("feint", source, "--clip", "jab", "--then", "lead_hook", "-o", tmp_path / "out")
    clips = {clip["name"]: clip for clip in made["clips"]}
    for feint in made["feints"]:
        assert feint["turn_s"] < feint["recovered_s"] <= feint["duration_s"]
        assert (
            0
            < feint["source_cancel_s"][0]
            < feint["source_cancel_s"][1]
            < feint["source_contact_s"]
        )
        marks = {mark["name"]: mark["time_s"] for mark in clips[feint["clip"]]["markers"]}
        assert marks == {
            name: feint[f"{name}_s"] for name in ("reveal", "turn", "cancel", "recovered")
        }
    window, hit = clips[feint["source_clip"]]["markers"]
    assert (window["name"], hit["name"], hit["time_s"]) == (
        "cancel_window",
        "hit",
        feint["source_contact_s"],
    )

    written = formats.read(tmp_path / "out" / feint["file"])
    poses, body = {clip.name: clip for clip in written.clips}, find_body(written)
    original = poses["jab"].at(feint["source_start_s"] + feint["source_contact_s"])
    assert np.allclose(
        original.matrices(), poses[feint["source_clip"]].at(hit["time_s"]).matrices(), atol=1e-3
    )
    chain = clips[made["chains"][0]["clip"]]
    (contact,) = [mark["time_s"] for mark in chain["markers"] if mark["name"] == "hit"]
    (strike,) = feintlab.inspect(source).files[0].clips[1].strikes
    arm = body.roles["left_forearm"]
    turns = (
        poses[chain["name"]].at(contact).rotation[arm],
        poses["lead_hook"].at(strike.contact_s).rotation[arm],
    )
    assert abs(np.dot(*turns)) > 0.999


@pytest.mark.parametrize(
    ("source_fps", "options"),
    [
        (24, ["--return-speed", 0.73]),
        (100, ["--hold", "55ms", "--lengths", 5]),
        (60, ["--fps", 48]),
    ],
)
def test_unreal_gets_whole_frames_at_any_length_and_speed(
    source_fps, options, cli, tmp_path, failing_feints
):
    paths = [
        saved(tmp_path, replace(c, clips=(c.clips[0].resampled(source_fps),)), f"{number}.glb")
        for number, c in enumerate(map(rigs.boxer, ("jab", "cross")))
    ]
    out, rate = tmp_path / "out", 48 if "--fps" in options else 30
    cli("feint", *paths, "--for", "unreal", "--method", "windup", "-o", out, *options)
    frames = np.array(
        [seconds * rate for path in out.glob("*.glb") for seconds in last_times_s(path)]
    )
    assert len(frames) > 30 and np.abs(frames - frames.round()).max() < 1e-4
    assert failing_feints(out) == {}
    listed = json.loads((out / "feintlab-import.json").read_text())["clips"]
    assert all((out / clip["own_file"]).exists() for clip in listed)
    assert {"jab_attack", "npc_jab", "npc_cross"} <= {clip["name"] for clip in listed}
    assert (out / "DT_FeintlabPlans.csv").exists()


def test_root_motion_is_kept_removed_or_moved_to_a_root(tmp_path):
    source, at = saved(tmp_path, lunging(rigs.boxer("jab"))), {}
    for mode in "keep", "in-place", "extract":
        feintlab.convert(source, tmp_path / "out.glb", root_motion=mode)
        character = formats.read(tmp_path / "out.glb")
        path = world_positions(character.skeleton, character.clips[0].poses).swapaxes(0, 1)
        at[mode] = dict(zip(character.skeleton.names, path, strict=True))
    body = find_body(character)
    hips, root = (
        character.skeleton.names[n] for n in body.skeleton.lineage(body.roles["hips"])[:-3:-1]
    )
    travel = (at["keep"][hips] - at["keep"][hips][0]) * (1, 0, 1)
    assert travel.max() > 0.25 and np.allclose(at["extract"][root], travel, atol=1e-5)
    for joint in body.skeleton.subtree(body.roles["hips"]):
        name = body.skeleton.names[joint]
        assert np.allclose(at["extract"][name], at["keep"][name], atol=1e-5)
        assert np.allclose(at["in-place"][name], at["keep"][name] - travel, atol=1e-5)


@pytest.mark.parametrize("mode", ["in-place", "extract"])
def test_feints_keep_their_limits_under_root_motion(mode, cli, tmp_path, failing_feints):
    source = saved(tmp_path, lunging(rigs.boxer("jab")))
    cli("feint", source, "--root-motion", mode, "--fps", 24, "-o", tmp_path / "out")
    assert failing_feints(tmp_path / "out") == {}


def test_a_feint_never_takes_the_place_of_the_users_own_animation(tmp_path):
    first = feintlab.make_feints(
        saved(tmp_path, rigs.boxer("jab")), method="windup"
    ).manifest.feints[0]
    own = with_clip_names(rigs.boxer("jab", "slip", "duck"), "jab", first.clip, "JAB_attack")
    made = feintlab.make_feints(saved(tmp_path, own), clip="jab", method="windup")
    made.save(tmp_path / "out")
    feint = made.manifest.feints[0]
    written = {clip.name: clip for clip in formats.read(tmp_path / "out" / feint.file).clips}
    assert (feint.clip, feint.source_clip) == (first.clip + "_2", "jab_attack_2")
    assert written[feint.clip].duration_s == pytest.approx(first.duration_s)
    assert [len(written[clip.name]) for clip in own.clips] == [len(clip) for clip in own.clips]


@pytest.mark.parametrize("engine", [None, "unity", "godot", "blender"])
def test_odd_names_reach_no_script_and_no_other_folder(engine, tmp_path):
    source = saved(tmp_path, with_clip_names(rigs.boxer("jab"), ODD_NAME))
    made = feintlab.make_feints(
        source, method="windup", export=feintlab.ExportOptions(engine, split=True)
    )
    files = made.files(tmp_path / "out")
    made.save(tmp_path / "out")
    assert {path.parent for path in files} == {tmp_path / "out"}
    assert len({clip.own_file for clip in made.manifest.clips}) == len(made.manifest.clips) > 1
    assert made.manifest.feints[0].source == ODD_NAME
    if engine:
        assert b"long" not in files[tmp_path / "out" / SCRIPTS[engine]]
        assert all(clip.name.isidentifier() for clip in made.manifest.clips)


def test_engine_names_stay_distinct():
    wanted = ["a b", "a/b", "A_B", "???", "x" * 99 + "_1", "x" * 98 + "_1"]
    names = free_names(wanted, ["clip"], for_engine=True)
    assert names[:4] == ["a_b", "a_b_2", "A_B_3", "clip_2"]
    assert len(set(names)) == len(names) and max(map(len, names)) < 63


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("word", ["puñetazo", "ジャブ", "मुक्का", "หมัด"])
def test_engine_names_keep_accents_and_vowel_marks(word, form):
    wanted = unicodedata.normalize(form, f"{word} (2)")
    assert free_names([wanted], [], for_engine=True) == [f"{word}_2"]


def test_mesh_copies_are_dropped_only_when_too_large_and_not_asked_for(tmp_path, monkeypatch):
    def has_mesh(mesh):
        export = feintlab.ExportOptions(split=True, mesh=mesh)
        made = feintlab.make_feints("boxer", clip="jab", method="windup", lengths=1, export=export)
        made.save(tmp_path)
        feint = made.manifest.feints[0]
        return [formats.read(tmp_path / name).has_skin for name in (feint.file, feint.own_file)]

    assert has_mesh(None) == [True, True]
    monkeypatch.setattr(clip_export, "MAX_MESH_COPIES_BYTES", 1000)
    assert [has_mesh(None), has_mesh(True), has_mesh(False)] == [
        [True, False],
        [True, True],
        [False, False],
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["feint", "boxer", "--fps", 5], "--fps: expected 12 to 240"),
        (["feint", "boxer", "--fps", "nan"], "--fps: expected 12 to 240"),
        (["npc", "--for", "unreal", "--fps", 29.97], "Unreal imports at a whole rate"),
        (["bake", "absent.json"], "absent.json"),
    ],
)
def test_bad_options_are_refused(arguments, cause, cli, tmp_path):
    assert cause in cli.error(*arguments, "-o", tmp_path / "out.glb")
    assert not list(tmp_path.iterdir())


def test_an_fbx_needs_a_character_that_came_as_one(cli, tmp_path):
    message = cli.error("convert", saved(tmp_path, rigs.boxer("jab")), "-o", tmp_path / "out.fbx")
    assert "FBX is written only onto a character that came as FBX" in message


def test_check_lists_each_kind_of_difference(cli, tmp_path):
    character = rigs.boxer("jab")
    skeleton, roles = character.skeleton, find_body(character).roles
    head, hand, toe, shin = (roles[r] for r in ("head", "left_hand", "left_toe", "right_shin"))
    names, parents, rest = list(skeleton.names), skeleton.parents.copy(), skeleton.rest.copy()
    names[hand], names[toe], parents[head] = "rig:" + names[hand], "spur", roles["chest"]
    bend = quaternion.from_rotation_vector(np.radians([20.0, 0, 0]))
    rest.rotation[shin] = quaternion.multiply(rest.rotation[shin], bend)
    other = replace(skeleton, names=tuple(names), parents=parents, rest=rest)
    clip, hero = (
        saved(tmp_path, character, "jab.glb"),
        saved(tmp_path, replace(character, skeleton=other)),
    )

    assert cli.json("check", clip, "--character", clip)["matches"]
    found = cli.json("check", clip, "--character", hero)
    listed = {(d["kind"], d["joint"]): d["detail"] for d in found["files"][0]["differences"]}
    under_toe = {("parent", skeleton.names[child]) for child in skeleton.children[toe]}
    assert not found["matches"]
    assert listed.keys() - under_toe == {
        ("name", skeleton.names[hand]),
        ("extra", skeleton.names[toe]),
        ("missing", "spur"),
        ("parent", names[head]),
        ("rest", names[shin]),
    }
    assert "0 mm and 20 degrees" in listed["rest", names[shin]]
    assert "1 spelt differently" in cli("check", clip, "--character", hero).out
    done = cli(
        "feint", clip, "--character", hero, "--method", "windup", "-o", tmp_path / "out", "--json"
    )
    assert "1 spelt differently" in done.err
    assert json.loads(done.out)["character_check"] == found["files"]


def test_check_sees_the_nodes_above_an_fbx_skeleton_as_unity_does(cli, tmp_path):
    files = {"hero": blender_rig("Body"), "alone": blender_rig(), "dressed": blender_rig("A", "B")}
    for name, file in files.items():
        (tmp_path / f"{name}.fbx").write_bytes(file.bytes())
    hero = tmp_path / "hero.fbx"
    feintlab.convert(hero, tmp_path / "bare.fbx", mesh=False)
    paths = (tmp_path / f"{name}.fbx" for name in ("alone", "bare", "dressed"))
    found = cli.json("check", *paths, "--character", hero)["files"]
    lost = {
        "kind": "parent",
        "joint": "arm",
        "detail": "its path in an engine leads through nothing, not Armature",
    }
    assert [file["differences"] for file in found] == [[lost], [], []]


def test_blender_runs_the_script_and_plays_a_baked_bout(blender, gltf_errors, cli, tmp_path):
    source = saved(tmp_path, with_clip_names(rigs.boxer("jab"), ODD_NAME))
    made = cli.json("feint", source, "--for", "blender", "--lengths", 1, "-o", tmp_path / "out")
    cli("bout", "-o", tmp_path / "replay.json")
    cli("bake", tmp_path / "replay.json", "--from", 1, "--to", 4, "-o", tmp_path / "bout.glb")
    times = [0, 0.5, 1.7, 3]
    marked, bout = blender(
        [
            {"file": "", "script": tmp_path / "out" / SCRIPTS["blender"], "clip": "", "times": []},
            {"file": tmp_path / "bout.glb", "clip": "bout", "times": times},
        ]
    )
    assert marked["fps"] == 60 and len(made["clips"]) > 2
    for clip in made["clips"]:
        frames = {m["name"]: m["time_s"] for m in clip["markers"]}
        frames |= {
            m["name"] + "_end": m["time_s"] + m["duration_s"]
            for m in clip["markers"]
            if m["duration_s"]
        }
        assert marked["markers"][clip["name"]] == {
            name: round(60 * s) for name, s in frames.items()
        }

    assert gltf_errors(tmp_path / "bout.glb") == []
    replay = feintlab.load_replay(tmp_path / "replay.json")
    staged = stage(replay, performers(replay))
    worlds = np.array([staged.world_matrices(60 * (1 + time_s)) for time_s in times])
    names = staged.performers[0].body.skeleton.names
    assert len(bout["armatures"]) == 2
    for armature, joints in bout["armatures"].items():
        ours = worlds[:, int(armature.startswith("blue")), [names.index(n) for n in joints], :3, 3]
        assert len(joints) > 15
        assert np.abs(np.array(list(joints.values())) - ours).max() < 0.001
