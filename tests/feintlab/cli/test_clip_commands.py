"""`inspect`, `convert` and `feint`, as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygltflib
import pytest

import feintlab
from feintlab.animation.formats import glb_bytes, read
from feintlab.assets import BOXER_GLB
from feintlab.files.output import write_files
from tests import rigs


@pytest.fixture
def folder(tmp_path):
    """Downloads without a skin, one clip a file."""
    folder = tmp_path / "my clips \N{CJK UNIFIED IDEOGRAPH-62F3}"
    folder.mkdir()
    for name in "jab", "cross", "guard_idle":
        (folder / f"{name}.glb").write_bytes(glb_bytes(rigs.boxer(name)))
    return folder


def test_inspect_gives_the_documented_json(cli, folder):
    files = cli.json("inspect", folder)["files"]
    clips = {clip["name"]: clip for file in files for clip in file["clips"]}
    assert {name: clip["kind"] for name, clip in clips.items()} == {
        "cross": "attack", "guard_idle": "transition", "jab": "attack",
    }  # fmt: skip
    (strike,) = clips["jab"]["strikes"]
    assert strike["limb"] == "left_hand"
    assert strike["start_s"] < strike["contact_s"] < strike["end_s"] <= clips["jab"]["duration_s"]
    assert clips["jab"]["fps"] == 60


@pytest.mark.parametrize("command", ["inspect", "feint", "convert", "fighter", "solve", "demo"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (BOXER_GLB.read_bytes()[:9000], "cut off"),
        (b"shopping list", "not a glTF"),
    ],
    ids=["missing", "empty", "cut off", "wrong format"],
)
def test_a_bad_file_is_named_with_its_cause(cli, tmp_path, command, content, cause):
    if content is not None:
        (tmp_path / "bad.glb").write_bytes(content)
    out = tmp_path / {"convert": "out.glb", "fighter": "out.toml"}.get(command, "out")
    message = cli.error(
        command, tmp_path / "bad.glb", *(["-o", out] if command != "inspect" else [])
    )
    assert "bad.glb" in message
    assert cause.lower() in message.lower()
    assert not out.exists()


@pytest.mark.parametrize("command", ["feint", "demo"])
def test_a_clip_without_a_strike_says_so(cli, folder, tmp_path, command):
    message = cli.error(command, folder / "guard_idle.glb", "-o", tmp_path / "out.toml")
    assert "guard_idle.glb: no strike found" in message


def test_one_bad_file_in_a_folder_is_reported_and_the_rest_go_on(cli, folder, tmp_path):
    (folder / "broken.FBX").write_bytes(b"Kaydara FBX Binary  \0")
    done = cli("feint", folder, "-o", tmp_path / "out", "--method", "windup", "--json")
    manifest = json.loads(done.out)
    assert "broken.FBX" in done.err
    assert {feint["source"] for feint in manifest["feints"]} == {"jab", "cross"}
    assert manifest == json.loads((tmp_path / "out" / "feints.json").read_text("utf-8"))


def test_a_second_run_gives_the_same_files_and_does_not_read_the_first(cli, folder):
    def run():
        cli("feint", folder, "-o", folder / "out", "--method", "retract")
        return {path.name: path.read_bytes() for path in (folder / "out").glob("[!.]*")}

    assert run() == run()


def test_only_untouched_output_is_replaced(cli, folder, tmp_path):
    out = tmp_path / "out.glb"
    cli("convert", folder / "jab.glb", "-o", out)
    cli("convert", folder / "cross.glb", "-o", out)
    out.write_bytes(b"my own work")
    assert "--force" in cli.error("convert", folder / "jab.glb", "-o", out)
    assert out.read_bytes() == b"my own work"
    cli("convert", folder / "jab.glb", "-o", out, "--force")
    assert "is also an input" in cli.error("convert", out, "-o", out, "--force")


def test_output_appears_whole_or_not_at_all(tmp_path):
    (tmp_path / "taken").write_text("a file where a folder is needed")
    with pytest.raises(feintlab.InputError, match="taken"):
        write_files({tmp_path / "first": b"1", tmp_path / "taken" / "second": b"2"}, force=False)
    assert not (tmp_path / "first").exists()


def test_a_skinned_file_in_the_folder_carries_the_feints(folder, tmp_path):
    assert (
        not feintlab.make_feints(folder / "jab.glb", method="windup")
        .cuttings[0]
        .rig.character.has_skin
    )
    (folder / "hero.glb").write_bytes(BOXER_GLB.read_bytes())
    made = feintlab.make_feints(folder / "jab.glb", method="windup")
    made.save(tmp_path / "out")
    assert read(tmp_path / "out" / made.manifest.feints[0].file).has_skin


def test_convert_mirrors_retargets_and_resamples(cli, folder, tmp_path):
    other = tmp_path / "other.glb"
    other.write_bytes(glb_bytes(rigs.DISGUISES["all at once"](rigs.boxer("slip"))))
    cli(
        "convert",
        folder / "jab.glb",
        "-o",
        tmp_path / "out.glb",
        "--mirror",
        "--onto",
        other,
        "--fps",
        30,
    )
    (file,) = feintlab.inspect(tmp_path / "out.glb").files
    (clip,) = file.clips
    assert (clip.name, clip.fps, clip.strikes[0].limb) == ("jab", 30, "right_hand")
    assert clip.strikes[0].joint.isdigit()


def test_a_lone_clip_answers_to_its_take_name(cli, folder, tmp_path):
    options = "--clip", "mixamo.com", "-o"
    assert cli.json("convert", folder / "jab.glb", *options, tmp_path / "a.glb")["clips"] == ["jab"]
    assert cli.json("feint", folder / "jab.glb", *options, tmp_path / "out")["feints"]
    assert "no clip named 'mixamo.com'" in cli.error("feint", folder, *options, tmp_path / "out")


def test_a_misspelt_clip_gets_a_suggestion(cli, folder, tmp_path):
    assert "did you mean 'cross'" in cli.error(
        "feint", folder, "--clip", "cros", "-o", tmp_path / "out"
    )


def test_names_stay_text_in_the_report_and_inside_the_folder(tmp_path):
    character = rigs.boxer("jab")
    clip = character.clips[0]
    name = '../<script>alert("x")</script>'
    (tmp_path / "a.glb").write_bytes(
        glb_bytes(
            type(character)(name, character.skeleton, (), (type(clip)(name, 60, clip.poses),))
        )
    )
    feintlab.make_feints(tmp_path / "a.glb", method="windup").save(tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page
    assert {path.name for path in tmp_path.iterdir()} == {"a.glb", "out"}


def test_chains_and_the_table_of_what_may_follow(cli, tmp_path):
    (tmp_path / "set.glb").write_bytes(glb_bytes(rigs.boxer("jab", "lead_hook", "cross_southpaw")))
    options = [
        "feint",
        tmp_path / "set.glb",
        "-o",
        tmp_path / "out",
        "--clip",
        "jab",
        "--method",
        "windup",
    ]
    manifest = cli.json(*options, "--then", "lead_hook")
    written = {clip.name for clip in read(tmp_path / "out" / manifest["chains"][0]["file"]).clips}
    assert len(manifest["chains"]) == len(manifest["feints"])
    assert {chain["clip"] for chain in manifest["chains"]} <= written
    allowed = {row["then"]: row["allowed"] for row in manifest["follows"] if row["first"] == "jab"}
    assert allowed == {"jab": True, "lead_hook": True, "cross_southpaw": False}
    switched = cli.json(*options, "--then", "cross_southpaw")
    assert len(switched["chains"]) == len(switched["feints"])


@pytest.mark.parametrize(
    ("source", "lengths"),
    [
        ("boxer", None),
        ("mixamo/boxing", None),
        ("open/quaternius-ual", None),
        ("mixamo/boxing/Punching.fbx", 15),
    ],
)
def test_written_feints_pass_the_outside_checker_and_the_validator(
    shared, gltf_errors, tmp_path, source, lengths
):
    made = feintlab.make_feints(
        source if source == "boxer" else shared / "clips" / source, lengths=lengths
    )
    made.save(tmp_path)
    command = [sys.executable, shared / "tools/check_feints.py", tmp_path]
    done = subprocess.run(command + ["--keepers"] * (not lengths), capture_output=True, text=True)
    assert done.returncode == 0, [line for line in done.stdout.splitlines() if "FAILS" in line]
    recovered = [any(f.method == "recover" for f in cutting.feints) for cutting in made.cuttings]
    assert np.mean(recovered) >= 0.8
    assert gltf_errors(*tmp_path.glob("*.glb")) == []


def test_an_earlier_runs_clips_are_set_aside_unless_edited(cli, folder):
    options = ("-o", folder, "--method", "windup", "--split")
    first = cli.json("feint", folder, "--clip", "jab", "--for", "godot", *options)
    edited, *others = (clip["own_file"] for clip in first["clips"])
    (folder / edited).write_bytes(glb_bytes(rigs.boxer("slip")))
    cli("feint", folder / "cross.glb", "-o", folder, "--split")
    assert {path.name for path in (folder / "earlier").glob("[!.]*")} == {
        *others, "jab_feints.glb", "feintlab_markers.gd", "feintlab-import.json",
    }  # fmt: skip
    assert [path.name for path in folder.glob("jab_*")] == [edited]

    cli("convert", folder / "jab.glb", "--mirror", "-o", folder / "mirrored.glb")
    read_again = {Path(file.path).name for file in feintlab.inspect(folder).files}
    assert read_again == {"jab.glb", "cross.glb", "guard_idle.glb", "mirrored.glb", edited}


def test_a_foreign_report_is_refused_before_the_clips_are_read(cli, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "--force" in cli.error("feint", tmp_path / "absent.fbx", "-o", tmp_path)


@pytest.mark.parametrize("shift_s", [1 / 60, 0.4321, 7.0])
def test_shifting_the_first_key_changes_no_strike(folder, shift_s):
    gltf = pygltflib.GLTF2().load_binary(folder / "cross.glb")
    blob = bytearray(gltf.binary_blob())
    for index in {sampler.input for sampler in gltf.animations[0].samplers}:
        keys = gltf.accessors[index]
        offset = gltf.bufferViews[keys.bufferView].byteOffset + keys.byteOffset
        times = np.frombuffer(blob, "<f4", keys.count, offset)
        times += shift_s
        keys.min, keys.max = [float(times[0])], [float(times[-1])]
    gltf.set_binary_blob(bytes(blob))
    gltf.save_binary(folder / "late.glb")
    plain, late = (
        feintlab.inspect(folder / n).files[0].clips[0] for n in ("cross.glb", "late.glb")
    )
    assert late == plain


def test_written_chains_keep_the_limits_by_an_outside_reader(shared, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(shared / "tools")
    from check_feints import Glb, peak_acceleration, planted_travel

    source = shared / "clips/mixamo/boxing"
    made = feintlab.make_feints(source, clip="Lead Jab", method="windup", then=["Hook"])
    made.save(tmp_path)
    feintlab.convert(source / "Hook.fbx", tmp_path / "hook.glb")

    def motion(file, clip):
        glb = Glb(tmp_path / file)
        times = np.arange(round(glb.key_times(clip)[-1] * 30) + 1) / 30
        at = glb.positions(clip, times)
        return np.stack([at[name] for name in sorted(at)], axis=1)

    assert len(made.manifest.chains) == 3
    for record in made.manifest.chains:
        chain = motion(record.file, record.clip)
        parts = motion(record.file, record.parts[0]), motion("hook.glb", "Hook")
        height = np.ptp(chain[0, :, 1])
        usual = np.max([peak_acceleration(part, 1) for part in parts], axis=0)
        assert (peak_acceleration(chain, 1) <= 1.25 * np.maximum(usual, usual.max() / 4)).all()
        floor = np.concatenate(parts)[:, :, 1].min(axis=0)
        slid = [planted_travel(run, floor, height) for run in (chain, *parts)]
        feet = chain[0, :, 1] < chain[0, :, 1].min() + 0.1 * height
        assert (slid[0] - slid[1] - slid[2])[feet].max() <= 0.01 * height
