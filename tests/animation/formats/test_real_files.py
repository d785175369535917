"""Real downloads, against readers that share no code with ours."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pygltflib
import pytest
from scipy.spatial import KDTree

from feintlab.animation import formats
from feintlab.animation.kinematics import world_matrices, world_positions
from feintlab.animation.mesh import posed_vertices


def height(character):
    rest = world_positions(character.skeleton, character.skeleton.rest)
    return np.ptp(rest[character.skeleton.is_joint, 1])


def vertices(character, pose):
    world = world_matrices(character.skeleton, pose)
    return np.concatenate([posed_vertices(mesh, world) for mesh in character.meshes])


def unit_m(character):
    return character.document.placement.unit_m if hasattr(character.document, "placement") else 1


@pytest.mark.parametrize("number", range(14))
def test_reference_poses_match_as_loaded_and_as_written(number, shared, clips, tmp_path):
    reference = json.loads(sorted((clips / "reference").glob("*.json"))[number].read_text())
    character = formats.read(clips / reference["file"])
    clip = {clip.name: clip for clip in character.clips}.get(reference["clip"], character.clips[0])
    times = np.array(reference["times"])
    if "only" not in reference.get("note", ""):  # two files declare the wrong unit
        assert unit_m(character) == pytest.approx(reference["unit_m"], rel=1e-4)
    assert 1 < height(character) < 2.1

    measuring_stick = runpy.run_path(str(shared / "tools" / "glb_motion.py"))["Glb"]
    positions = world_positions(character.skeleton, clip.at(times)).swapaxes(0, 1)
    readings = [dict(zip(character.skeleton.names, positions, strict=True))]
    kept_start_s = reference["first_key_s"]
    for written, start_s in ((clip, kept_start_s), (replace(clip), 0)):
        (tmp_path / "out.glb").write_bytes(formats.glb_bytes(replace(character, clips=(written,))))
        readings.append(measuring_stick(tmp_path / "out.glb").positions(clip.name, times + start_s))
    for reading in readings:
        for joint, expected in reference["joints"].items():
            error = np.linalg.norm(reading[joint] - np.array(expected) * unit_m(character), axis=1)
            assert error.max() < 0.001 * height(character), joint


def test_every_file_loads_and_is_written_as_valid_gltf(clips, tmp_path, gltf_errors):
    paths = [path for path in sorted(clips.rglob("*")) if path.suffix in formats.SUFFIXES]
    assert len(paths) >= 40
    for number, path in enumerate(paths):
        character = formats.read(path)
        versions = {"same": character}
        if path.suffix in (".glb", ".gltf"):
            some = character.clips[:3]
            versions["more"] = replace(character, clips=some + tuple(map(replace, some)))
            versions["new"] = replace(character, clips=some, document=None)
        for label, version in versions.items():
            out = tmp_path / f"{number}-{label}.glb"
            out.write_bytes(formats.glb_bytes(version))
            again = formats.read(out)
            assert again.skeleton.names == character.skeleton.names, out
            assert [len(clip) for clip in again.clips] == [len(clip) for clip in version.clips], out
            assert len(again.meshes) == len(character.meshes), out
    assert gltf_errors(*tmp_path.glob("*.glb")) == []


@pytest.mark.parametrize(
    ("file", "take"),
    [
        ("mixamo/with-skin/Lead Jab.fbx", "mixamo.com"),
        ("mixamo/with-skin/Player@Standing Dodge Backward (1).fbx", "mixamo.com"),
        ("mixamo/with-skin/Upper.fbx", "mixamo.com"),
        ("open/kaykit/Barbarian.glb", "1H_Melee_Attack_Chop"),
    ],
)
def test_skinned_vertices_match_three_js(file, take, clips, three, tmp_path):
    character = formats.read(clips / file)
    clip, times = character.clips[0], (0.2, 0.7)
    (tmp_path / "new.glb").write_bytes(
        formats.glb_bytes(replace(character, clips=(clip,), document=None))
    )
    from_source = three(clips / file, take, times)["vertices"] * unit_m(character)
    from_ours = three(tmp_path / "new.glb", clip.name, times)["vertices"]
    for time_s, *theirs in zip(times, from_source, from_ours, strict=True):
        distances, _ = KDTree(vertices(character, clip.at(time_s))).query(np.concatenate(theirs))
        assert distances.max() < 0.001 * height(character)


def test_a_draco_mesh_matches_its_plain_twin(clips):
    folder = clips / "gltf-format" / "RiggedFigure"
    plain = formats.read(folder / "glTF-Binary" / "RiggedFigure.glb")
    packed = formats.read(folder / "glTF-Draco" / "RiggedFigure.gltf")
    ours, theirs = (vertices(c, c.clips[0].at(0.3)) for c in (packed, plain))
    assert len(packed.meshes[0].triangles) == len(plain.meshes[0].triangles)
    assert KDTree(theirs).query(ours)[0].max() < 0.005


@pytest.mark.parametrize(
    ("file", "name", "fps", "frames"),
    [
        ("mixamo/boxing/Lead Jab.fbx", "Lead Jab", 30, 56),
        ("mixamo/with-skin/Upper.fbx", "Upper", 60, 94),
        ("mixamo/glb/punch.glb", "punch", 30, 54),
        ("mocap/002_05.bvh", "002_05", 60, 927),
        ("mocap/14_08.bvh", "14_08", 120, 2626),
        ("mocap/Boxing_Toes.bvh", "Boxing_Toes", 100, 3069),
    ],
)
def test_names_rates_and_frame_counts(file, name, fps, frames, clips):
    (clip,) = formats.read(clips / file).clips
    assert (clip.name, clip.fps, len(clip)) == (name, fps, frames)


def test_pygltflib_loads_what_is_written(clips):
    data = formats.glb_bytes(formats.read(clips / "mixamo" / "with-skin" / "Upper.fbx"))
    assert [a.name for a in pygltflib.GLTF2.load_from_bytes(data).animations] == ["Upper"]
