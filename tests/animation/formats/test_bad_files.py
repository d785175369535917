"""Whatever a file holds, reading gives a sound Character or an AnimationError."""

import contextlib
import copy
import random
import struct
import tracemalloc
import zlib

import numpy as np
import pytest

from feintlab.animation import formats
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.mesh import posed_vertices
from tests.animation.formats.samples import (
    SECOND,
    Encoded,
    FbxFile,
    GltfFile,
    about_z,
    bvh_figure,
    fbx_6,
    fbx_bytes,
    fbx_text,
    skinned_fbx,
    waving,
)

OLD_KEYS = [(n * SECOND // 30, float(n), "U", "s", 1.0, 2.0, "n") for n in range(20)]
GOOD = {
    "glb": GltfFile().mesh().swing().glb(),
    "gltf": GltfFile().mesh().swing().text(),
    "fbx": skinned_fbx().bytes(),
    "ascii fbx": skinned_fbx().bytes(encode=fbx_text),
    "fbx 6": fbx_6(OLD_KEYS, fbx_bytes),
    "ascii fbx 6": fbx_6(OLD_KEYS),
    "bvh": bvh_figure(waving(30)),
}


def gltf_with(kind, index, **changes):
    file = GltfFile().swing().mesh()
    file.json[kind][index].update(changes)
    return file.glb()


def gltf_keyed(times, degrees):
    return GltfFile().animate("a", (0, "rotation", times, about_z(degrees))).glb()


def gltf_of(nodes, clips=0):
    file = GltfFile()
    file.json["nodes"] = nodes
    file.json["scenes"] = []
    for _ in range(clips):
        file.animate("a", (0, "rotation", [0, 1000], about_z([0, 90])))
    return file.glb()


def gltf_of_zeros(count):
    file = GltfFile().mesh()
    file.json["accessors"][0] = {"componentType": 5126, "type": "VEC3", "count": count}
    return file.glb()


def fbx_with_vertices(count, data):
    file = FbxFile()
    array = Encoded(b"d" + struct.pack("<III", count, 1, len(data)) + data)
    file.add("Geometry", "", "Mesh", ("Vertices", [array]), to=file.model("body", kind="Mesh"))
    return file.bytes()


def fbx_cycle():
    file = FbxFile()
    first = file.model("a")
    file.link(first, file.model("b", first))
    return file.bytes()


def fbx_keyed(times, values):
    file = FbxFile()
    return file.take().key(file.model("a"), "Rotation", times, X=values).bytes()


def fbx_nested(depth):
    record = ("a", [])
    for _ in range(depth):
        record = ("a", [], record)
    return fbx_bytes([record])


def bvh_with(old, new):
    return GOOD["bvh"].replace(old, new, 1)


BAD = {
    "empty": (lambda: b" \n", "is empty"),
    "lfs": (lambda: b"version https://git-lfs.github.com/spec/v1\noid sha256:0", "git lfs pull"),
    "html": (lambda: b"\n<!DOCTYPE html><html>", "web page"),
    "zip": (lambda: b"PK\3\4" + bytes(99), "zip archive"),
    "ascii fbx": (lambda: b"; FBX 7.7.0 project file", "cut off"),
    "ascii nesting": (lambda: b"; FBX 7.4\n" + b"A: {" * 999, "inside one another"),
    "ascii stray brace": (lambda: b"; FBX 7.4\nA: 1\n}\nB: {\n}", "line 3"),
    "ascii count": (lambda: b"; FBX 7.4\nA: {\nB: *9999999999 {\na: 1\n}\n}", "line 3"),
    "fbx 6 key count": (lambda: fbx_6(OLD_KEYS, count=3), "as many keys"),
    "fbx 6 key kind": (lambda: fbx_6([(0, 0.0, "X")]), "unknown kind; export it as FBX 2011"),
    "unity": (lambda: b"%YAML 1.1", "Unity asset"),
    "collada": (lambda: b'<?xml version="1.0"?>\n<COLLADA>', "Collada.*program that made it"),
    "noise": (lambda: bytes(range(256)), "not a glTF"),
    "other json": (lambda: b'{"a": 1}', "not glTF"),
    "gltf 1": (lambda: b'{"asset": {"version": "1.0"}}', "version 1.0"),
    "deep json": (lambda: b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}", "nested too deeply"),
    "gltf count": (lambda: gltf_with("accessors", 1, count=10**12), "claims more data"),
    "gltf offset": (lambda: gltf_with("accessors", 1, byteOffset=-4), "whole number"),
    "gltf view": (lambda: gltf_with("bufferViews", 0, byteLength=10**9), "past the end"),
    "gltf zeros": (lambda: gltf_of_zeros(10**10), "more than"),
    "gltf cycle": (lambda: gltf_with("nodes", 2, children=[0]), "own ancestor"),
    "gltf two parents": (lambda: gltf_with("nodes", 0, children=[1, 2]), "two parents"),
    "gltf child": (lambda: gltf_with("nodes", 2, children=[-1]), "does not exist"),
    "gltf nan": (lambda: gltf_with("nodes", 1, scale=[np.nan, 1, 1]), "not a number"),
    "gltf nan key": (lambda: gltf_keyed([0, 1], [0, np.nan]), "not a number"),
    "gltf key order": (lambda: gltf_keyed([1, 0], [0, 9]), "out of order"),
    "gltf key count": (lambda: gltf_keyed([0, 1, 2], [0, 9]), "do not match"),
    "gltf ages": (lambda: gltf_keyed([0, 1e9], [0, 9]), "frames in one clip"),
    "gltf crowd": (lambda: gltf_of([{}] * 30_000), "20,000 nodes"),
    "gltf chain": (lambda: gltf_of([{"children": [i + 1]} for i in range(5000)] + [{}]), "below"),
    "gltf volume": (lambda: gltf_of([{}] * 100, clips=100), "frames times nodes"),
    "gltf overflow": (
        lambda: gltf_of([{"children": [i + 1], "scale": [1e9] * 3} for i in range(50)] + [{}]),
        "absurdly large",
    ),
    "fbx 5": (lambda: fbx_bytes([], 5800), "version 5800"),
    "fbx bomb": (lambda: fbx_with_vertices(3, zlib.compress(bytes(30_000_000), 1)), "as it claims"),
    "fbx count": (lambda: fbx_with_vertices(2**32 - 1, zlib.compress(b"")), "once unpacked"),
    "fbx cycle": (fbx_cycle, "own ancestor"),
    "fbx nesting": (lambda: fbx_nested(200), "inside one another"),
    "fbx nan": (lambda: fbx_keyed([0, 1], [0, np.nan]), "not a number"),
    "fbx ages": (lambda: fbx_keyed([0, 1e8], [0, 1]), "frames in one clip"),
    "bvh count": (lambda: bvh_with(b"Frames: 30", b"Frames: 99999999999"), "cut off"),
    "bvh nan": (lambda: bvh_with(b" -70 ", b" nan "), "not a number"),
    "bvh word": (lambda: bvh_with(b" -70 ", b" x "), "one for each channel"),
    "bvh channels": (lambda: bvh_with(b"CHANNELS 3", b"CHANNELS 4"), "line 9"),
    "bvh blanks": (lambda: bvh_with(b"Frames: 30", b"Frames" + b" " * 500_000), "cut off"),
    "bvh time": (lambda: bvh_with(b"0.033333", b"0"), "Frame Time"),
    "bvh nesting": (lambda: b"HIERARCHY ROOT a {" + b"JOINT a {" * 9999 + b"}" * 10_000, "below"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_gets_its_cause_and_a_remedy_in_little_memory(fault, load):
    make, cause = BAD[fault]
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(AnimationError, match=cause) as caught:
            load(data, "bad.fbx")
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
    assert "; " in str(caught.value) and "bad.fbx" not in str(caught.value)


def test_missing_files_folders_and_huge_files(tmp_path, load, monkeypatch):
    with pytest.raises(FileNotFoundError):
        formats.read(tmp_path / "absent.glb")
    with pytest.raises(AnimationError, match="not a file"):
        formats.read(tmp_path)
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(100, "bytes"))
    with pytest.raises(AnimationError, match="more than 100 bytes"):
        load(GOOD["glb"])


@pytest.mark.parametrize("kind", GOOD)
def test_contents_count_and_the_extension_does_not(kind, load):
    assert len(load(GOOD[kind], "renamed.dae").clips) == 1


@pytest.mark.parametrize("kind", GOOD)
def test_a_file_cut_off_anywhere_says_so(kind, load):
    for size in np.linspace(30, len(GOOD[kind]) - 300, 60).astype(int):
        with pytest.raises(AnimationError, match="cut off"):
            load(GOOD[kind][:size])


def test_zero_scale_and_a_zero_quaternion_give_a_pose(load):
    flat = np.diag([0.0, 1, 1, 1])[[1, 0, 2, 3]]
    for data in (
        gltf_with("nodes", 1, scale=[0, 0, 0], rotation=[0, 0, 0, 0]),
        gltf_with("nodes", 1, matrix=[0] * 15 + [1]),
    ):
        assert_sound(load(data))
    rest = load(gltf_with("nodes", 1, matrix=flat.T.ravel().tolist())).skeleton.rest
    assert rest.matrices()[1] == pytest.approx(flat)
    file = FbxFile()
    file.model("b", file.model("a", Lcl_Scaling=(0, 0, 0)), InheritType=2)
    assert_sound(load(file.bytes()))


def assert_sound(character):
    for pose in (character.skeleton.rest, *(clip.at(0.05) for clip in character.clips)):
        world = world_matrices(character.skeleton, pose)
        assert np.linalg.norm(pose.rotation, axis=-1) == pytest.approx(1)
        assert np.isfinite(world).all()
        for mesh in character.meshes:
            assert np.isfinite(posed_vertices(mesh, world)[mesh.triangles]).all()
    with contextlib.suppress(AnimationError):
        formats.glb_bytes(character)


def count_sound(load, files):
    loaded = 0
    for data in files:
        with contextlib.suppress(AnimationError):
            assert_sound(load(data))
            loaded += 1
    return loaded


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("kind", GOOD)
def test_changed_bytes(kind, load):
    chance = random.Random(kind)

    def mutant():
        data = bytearray(GOOD[kind])
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice(b"\0\1\x7f\xff-019e {")
        return bytes(data)

    assert 0 < count_sound(load, (mutant() for _ in range(300))) < 300


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_changed_json_values(load):
    chance, original = random.Random(1), GltfFile().mesh({"uri": "a.png"}).swing()
    odd = [None, True, -1, 0, 1, 2, 0.5, 1e30, 10**30, np.nan, "", "VEC2", "STEP", [], [[]], {}]

    def mutant():
        file = copy.deepcopy(original)
        places, waiting = [], [file.json]
        for owner in waiting:
            for key in owner if isinstance(owner, dict) else range(len(owner)):
                places.append((owner, key))
                waiting += [owner[key]] * isinstance(owner[key], dict | list)
        owner, key = chance.choice(places)
        owner[key] = chance.choice(odd)
        return file.glb()

    assert 0 < count_sound(load, (mutant() for _ in range(800))) < 800
