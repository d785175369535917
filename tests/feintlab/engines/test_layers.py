"""Return-only, upper-body and additive clips, as other programs play them."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.animation import formats
from feintlab.animation.clip import Clip
from feintlab.animation.motion.feet import with_ankles_at, with_hips_shifted
from feintlab.engines.scripts import IMPORT_LIST, SCRIPTS
from tests import rigs
from tests.feintlab.engines.test_scripts import UnrealProject

HIPS, CHEST, FIST, FOOT = (f"mixamorig:{n}" for n in ("Hips", "Spine2", "RightHand", "LeftFoot"))


def walk(body):
    """Straight ahead at 1 m/s, with the pelvis square to the way."""
    times_s = np.arange(61)[:, None] / 60
    poses = with_hips_shifted(
        body, body.skeleton.rest.repeated(61), times_s * [0, 0, 1] - [0, 0.05, 0]
    )
    ankles = body.stage_positions(poses)[:, body.ankles] + [0, 0.05, 0]
    ankles[..., 2] += 0.25 * np.sin(2 * np.pi * times_s) * [1, -1]
    return Clip("Walk", 60, with_ankles_at(body, poses, ankles))


def written(folder, engine="blender", **options):
    character = rigs.boxer("cross", "guard_idle")
    body, _ = rigs.body_and_clip(character)
    source = folder / "hero.glb"
    source.write_bytes(formats.glb_bytes(replace(character, clips=(*character.clips, walk(body)))))
    export = feintlab.ExportOptions(engine)
    made = feintlab.make_feints(source, cut="80%", export=export, **options)
    made.save(folder / "out")
    (record,) = made.manifest.feints
    return record, {clip.name: clip for clip in made.manifest.clips}, folder / "out"


@pytest.fixture(params=["three.js", "Blender"])
def played(request):
    """From a folder, a record and jobs to each job's joints on the feint's frames."""

    def play(folder, record, *jobs):
        times = (np.arange(round(record.duration_s * record.fps)) / record.fps).tolist()
        jobs = [{"file": folder / record.file, "times": times} | job for job in jobs]
        if request.param == "three.js":
            found = [read["joints"] for read in request.getfixturevalue("three_js")(jobs)]
        else:
            script = {"script": folder / SCRIPTS["blender"]}
            reads = request.getfixturevalue("blender")(
                [j | script if "over" in j else j for j in jobs]
            )
            found = [next(iter(read["armatures"].values())) for read in reads]
        return [{name: np.array(path) for name, path in joints.items()} for joints in found]

    return play


def test_the_upper_body_feints_straight_ahead_over_a_walk(played, tmp_path):
    record, clips, folder = written(tmp_path, layer="upper")
    upper = clips[record.forms["upper"]]
    layered = {"clip": upper.name, "over": "Walk", "mask": upper.mask}
    both, walking, feint = played(folder, record, layered, {"clip": "Walk"}, {"clip": record.clip})
    for joint in HIPS, FOOT:
        assert np.abs(both[joint] - walking[joint]).max() < 0.001
    thrust = feint[FIST] - feint[CHEST]
    assert np.ptp(thrust[:, 2]) > 0.2
    assert np.abs(both[FIST] - both[CHEST] - thrust).max() < 0.001


def test_the_additive_clip_on_its_reference_pose_is_the_feint(played, tmp_path):
    record, _, folder = written(tmp_path, additive=True)
    added = {"clip": record.forms["additive"], "over": record.forms["reference"]}
    both, feint = played(folder, record, added, {"clip": record.clip})
    assert np.ptp(feint[FIST][:, 2]) > 0.2
    assert max(np.linalg.norm(both[name] - feint[name], axis=1).max() for name in feint) < 0.001


def test_a_return_carries_on_from_its_attack_at_the_end_of_its_window(tmp_path):
    made = feintlab.make_feints("boxer", clip="cross", returns=True)
    made.save(tmp_path)
    records = sorted((f for f in made.manifest.feints if f.forms), key=lambda f: f.cut_frame)
    clips = {clip.name: clip for clip in formats.read(tmp_path / records[0].file).clips}
    windows = np.array([record.return_window_s for record in records])
    assert len(records) == 3 and (windows[1:, 0] == windows[:-1, 1]).all()
    opens_s, closes_s = records[0].source_cancel_s
    assert opens_s == windows[0, 0] and windows[-1, 1] <= closes_s
    for record in records:
        back, left = (
            clips[record.forms["return"]],
            clips[record.source_clip].at(record.return_window_s[1]),
        )
        for pose, other in (back.at(0), left), (back.poses[-1], clips[record.clip].poses[-1]):
            assert np.allclose(np.abs((pose.rotation * other.rotation).sum(axis=1)), 1, atol=1e-6)
            assert np.allclose(pose.translation, other.translation, atol=1e-4)


def test_unreal_imports_each_form_and_gets_the_additive_one_whole(tmp_path, monkeypatch):
    project = UnrealProject(monkeypatch)
    record, clips, folder = written(tmp_path, "unreal", layer="upper", additive=True)
    project.run_script(folder)
    assert {f"AM_{name}" for name in record.forms.values()} <= {
        Path(p).name for p in project.montages
    }
    upper, additive = (
        formats.read(folder / clips[record.forms[f]].own_file).clips[0]
        for f in ("upper", "additive")
    )
    assert np.allclose(
        upper.poses.rotation, additive.poses.rotation
    )  # Unreal subtracts for itself.


def test_unity_gets_a_mask_of_the_upper_body(tmp_path):
    if not (shutil.which("mcs") and shutil.which("mono")):
        pytest.skip("needs Mono's C# compiler")
    record, clips, folder = written(tmp_path, "unity", layer="upper")
    skeleton = formats.read(folder / record.file).skeleton
    paths = ("/".join(skeleton.names[n] for n in skeleton.lineage(i)) for i in range(len(skeleton)))
    (folder / f"{record.file}.paths").write_text("\n".join(paths))
    (folder / f"{record.file}.clips").write_text("\n".join(clips))
    sources = folder / SCRIPTS["unity"], Path(__file__).with_name("UnityStandIn.cs")
    flags = "-define:UNITY_EDITOR", "-warnaserror", "-r:System.Runtime.Serialization"
    subprocess.run(["mcs", *flags, f"-out:{tmp_path / 'editor.exe'}", *sources], check=True)
    subprocess.run(["mono", tmp_path / "editor.exe", folder / IMPORT_LIST], check=True)
    active = {Path(path).name for path in (folder / "hero_feints_upper.mask").read_text().split()}
    assert {CHEST, FIST} <= active and not {HIPS, FOOT} & active
