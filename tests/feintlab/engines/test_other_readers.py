"""Feints of real clips, as written, against their sources, other readers and the validator."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygltflib
import pytest

import feintlab
from feintlab.animation import formats, quaternion
from feintlab.animation.formats.fbx.records import tree
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.gltf.reader import GltfDocument
from feintlab.animation.kinematics import world_positions
from tests.animation.formats.samples import fbx_tree
from tests.ufbx_oracle import read_with_ufbx

ROOTED = {"root_motion": "extract", "prefix": "strip"}
CASES = {
    "skinless": ("mixamo/boxing/Mma Kick.fbx", {}),
    "7400": ("mixamo/fbx7400/Punching.fbx", {}),
    "prefix": ("mixamo/prefix/Ch36_nonPBR@Punching.fbx", {"prefix": "underscore", "fps": 48}),
    "skinned": ("mixamo/with-skin/Lead Jab.fbx", {}),
    "upper": ("mixamo/with-skin/Upper.fbx", {}),
    "bare fbx": ("mixamo/with-skin/Upper.fbx", {"mesh": False, "root_motion": "in-place"}),
    "rooted fbx": ("mixamo/with-skin/Lead Jab.fbx", ROOTED),
    "glb": ("mixamo/glb/punch.glb", {}),
    "rooted glb": ("mixamo/glb/punch.glb", ROOTED),
    "kaykit": ("open/kaykit/Barbarian.glb", {}),
    "bare glb": ("open/kaykit/Barbarian.glb", {"mesh": False, "split": True}),
    "mesh2motion": ("open/mesh2motion/human-addon-animations.glb", {}),
    "quaternius": ("open/quaternius-ual/AnimationLibrary_Godot_Standard.gltf", {}),
    "offset root": ("mocap/002_05.bvh", {}),
    "bvh": ("mocap/Boxing_Toes.bvh", {}),
    "rooted bvh": ("mocap/002_05.bvh", ROOTED),
}
ONE_OF_MANY = {
    "Barbarian": "1H_Melee_Attack_Chop",
    "human-addon-animations": "Fighting Left Jab",
    "AnimationLibrary_Godot_Standard": "Punch_Cross",
    "002_05": "002_05_1",
    "Boxing_Toes": "Boxing_Toes_1",
}
UNCHANGED = [name for name, (_, options) in CASES.items() if not options]


@dataclass
class Written:
    source: Path
    folder: Path
    made: feintlab.FeintSet

    @property
    def record(self):
        return self.made.manifest.feints[-1]

    @property
    def paths(self):
        return [self.folder / name for name in (self.record.file, self.record.own_file) if name]

    @property
    def times(self):
        """On every frame but the last, and a third and a half of the way to the next."""
        frames = np.arange(round(self.record.duration_s * self.record.fps))
        return ((frames[:, None] + (0, 1 / 3, 1 / 2)).ravel() / self.record.fps).tolist()

    def joints(self):
        """Where the feint had its joints before anything was written."""
        cutting = self.made.cuttings[-1]
        character = formats.naming.with_prefix(cutting.rig.character, self.made.export.prefix)
        skeleton, poses = character.skeleton, cutting.feints[-1].clip.at(np.array(self.times))
        at = world_positions(skeleton, poses)
        return {skeleton.names[j]: at[:, j] for j in np.flatnonzero(skeleton.is_joint)}


@pytest.fixture(scope="module")
def written(clips, tmp_path_factory):
    cases = {}
    for name, (file, options) in CASES.items():
        export, folder = feintlab.ExportOptions(**options), tmp_path_factory.mktemp("feints")
        made = feintlab.make_feints(
            clips / file,
            clip=ONE_OF_MANY.get(Path(file).stem),
            method="windup",
            lengths=1,
            export=export,
        )
        made.save(folder)
        cases[name] = Written(clips / file, folder, made)
    return cases


def jobs_of(written):
    return [
        (name, case, {"file": path, "clip": case.record.clip, "times": case.times})
        for name, case in written.items()
        for path in case.paths
    ]


def miss_mm(case, path, joints, reader, at=slice(None)):
    """`joints` are as the reader gives them: in the file's units, but for FBX in Blender."""
    document, ours = case.made.cuttings[-1].rig.character.document, case.joints()
    scale, turn, shift = 1, quaternion.IDENTITY, 0
    if path.suffix != ".glb":
        scale, turn = document.placement.unit_m, document.placement.turn
    if path.suffix == ".fbx" and reader == "blender":
        scale *= 100 / Scene(document.data).settings.numbers(b"UnitScaleFactor", 1).item()
    if path.suffix == ".bvh":  # three.js always adds the root's OFFSET, and Blender never does
        shift = document.origins[0] - np.array(document.bvh.joints[0].offset) * (reader == "three")
        ours = {name: at for name, at in ours.items() if not name.endswith("_End")}
    theirs = np.array([joints[name] for name in ours]) + shift
    misses = quaternion.rotate(turn, theirs * scale) - np.array(list(ours.values()))
    return round(1000 * float(np.linalg.norm(misses[:, at], axis=-1).max()), 3)


@pytest.fixture
def record(record_testsuite_property):
    """Keeps a reader's misses for benchmarks/clips/exports.py."""
    return lambda reader, misses: record_testsuite_property(reader, json.dumps(misses))


def test_three_js_puts_every_joint_within_a_millimetre(written, three_js, record):
    jobs = jobs_of(written)
    misses = {
        name + job["file"].suffix: miss_mm(case, job["file"], result["joints"], "three")
        for (name, case, job), result in zip(jobs, three_js([j for *_, j in jobs]), strict=True)
    }
    record("three.js", misses)
    assert max(misses.values()) < 1


def test_blender_puts_every_joint_within_a_millimetre(written, blender, record):
    jobs, misses = jobs_of(written), {}
    for (name, case, job), result in zip(jobs, blender([j for *_, j in jobs]), strict=True):
        (joints,) = result["armatures"].values()
        misses[name + job["file"].suffix] = miss_mm(case, job["file"], joints, "blender")
        has_mesh = case.made.cuttings[-1].rig.character.meshes and not name.startswith("bare")
        assert bool(result["meshes"]) == bool(has_mesh), name
        assert job["file"].suffix == ".glb" or result["fps"] == pytest.approx(case.record.fps)
    record("Blender", misses)
    assert max(misses.values()) < 1


def test_ufbx_puts_every_joint_within_a_millimetre_and_ends_the_take_on_time(written, record):
    """On the frames. Between them ufbx blends Euler angles, which take another way round."""
    misses, between = {}, {}
    for name, case, job in jobs_of(written):
        if job["file"].suffix == ".fbx":
            read = read_with_ufbx(job["file"], case.times)
            assert read["takes"] == [
                [job["clip"], 0, pytest.approx(case.record.duration_s, abs=1e-5)]
            ]
            assert (read["fps"], read["warnings"]) == (case.record.fps, [])
            misses[f"{name}.fbx"] = miss_mm(
                case, job["file"], read["positions"], "ufbx", np.s_[::3]
            )
            between[f"{name}.fbx"] = miss_mm(case, job["file"], read["positions"], "ufbx")
    record("ufbx, on frames", misses)
    record("ufbx, between frames", between)
    assert max(misses.values()) < 1


def test_every_glb_is_valid_and_loads_in_pygltflib(written, gltf_errors):
    assert gltf_errors(*(p for case in written.values() for p in case.folder.glob("*.glb"))) == []
    for case in written.values():
        loaded = pygltflib.GLTF2.load(case.paths[0])
        assert case.record.clip in [animation.name for animation in loaded.animations]


def test_every_feint_passes_the_independent_measures(written, failing_feints):
    assert [failing_feints(case.folder) for case in written.values()] == [{}] * len(CASES)


@pytest.mark.parametrize("name", UNCHANGED)
def test_the_users_skeleton_meshes_and_animations_are_kept(name, written):
    case = written[name]
    source = formats.read(case.source)
    for path in case.paths:
        again = formats.read(path)
        assert again.skeleton.names == source.skeleton.names
        assert again.skeleton.parents.tolist() == source.skeleton.parents.tolist()
        assert [m.material.texture for m in again.meshes] == [
            m.material.texture for m in source.meshes
        ]
        if path.suffix == ".bvh":
            assert again.document.bvh.hierarchy.strip() == source.document.bvh.hierarchy.strip()
        else:
            assert np.allclose(
                again.skeleton.rest.matrices(), source.skeleton.rest.matrices(), atol=1e-6
            )
    whole = formats.read(case.paths[0])
    for own, kept in zip(source.clips, whole.clips, strict=False):
        assert kept.name == own.name
        assert np.allclose(kept.poses.matrices(), own.poses.matrices(), atol=1e-4)
    if isinstance(source.document, GltfDocument):
        before, after = source.document.gltf, whole.document.gltf
        assert after.images == before.images
        for key in "asset", "nodes", "scenes", "materials", "textures", "extras":
            assert after.json.get(key) == before.json.get(key), key


def flat(record):
    return record.name, record.kinds, record.values, [flat(child) for child in record.children]


@pytest.mark.parametrize("name", [name for name in UNCHANGED if CASES[name][0].endswith(".fbx")])
def test_an_fbx_differs_only_in_its_take(name, written):
    case = written[name]
    data = case.paths[1].read_bytes()
    before, after = fbx_tree(case.source.read_bytes()), fbx_tree(data)
    assert [r.name for r in after.root.children] == [r.name for r in before.root.children]
    for section in "FBXHeaderExtension", "FileId", "CreationTime", "Creator":
        assert flat(after.root.child(section)) == flat(before.root.child(section))
    assert (after.footer[:16], after.footer[-144:]) == (before.footer[:16], before.footer[-144:])
    assert len(data) % 16 == 0
    old, new = (file.root.child("Objects").children for file in (before, after))
    assert [flat(r) for r in new if not r.name.startswith("Animation")] == [
        flat(r) for r in old if not r.name.startswith("Animation")
    ]
    ids = {record.values[0] for record in new}
    assert len(ids) == len(new)
    assert {i for c in after.root.child("Connections").children for i in c.values[1:3]} <= ids | {0}
    for kind in after.root.child("Definitions").all("ObjectType"):
        count = sum(record.name.encode() == kind.values[0] for record in new)
        assert kind.value("Count") == (count or 1), kind.values


def test_every_fbx_is_written_back_byte_for_byte(clips):
    paths = sorted(clips.rglob("*.fbx"))
    assert len(paths) >= 20
    for path in paths:
        assert formats.file_bytes(formats.read(path), ".fbx") == path.read_bytes(), path
        assert tree.serialized(fbx_tree(path.read_bytes())) == path.read_bytes(), path
