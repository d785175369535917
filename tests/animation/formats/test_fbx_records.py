"""The index of a binary FBX, against the values that the tests' own writer was given."""

import struct
from itertools import product

import numpy as np
import pytest

from feintlab.animation.errors import AnimationError
from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.records.index import ABSENT, RecordIndex, key_of
from feintlab.animation.formats.fbx.records.tree import serialized
from tests.animation.formats.samples import Encoded, FbxFile, fbx_bytes, fbx_tree


def index_of(*records, version=7400):
    return RecordIndex(fbx_bytes(records, version), limits.Budget())


def stored(kind, code, value):
    return Encoded(kind.encode() + struct.pack("<" + code, value))


@pytest.mark.parametrize("version", [7400, 7500])
def test_each_type_of_number_keeps_its_size_and_sign(version):
    numbers = [-128, 255, 200, -30000, -(2**31), -(2**63), -0.15625, 1e-300]
    index = index_of(("a", [*map(stored, "ZBCYILFD", "bBBhiqfd", numbers)]), version=version)
    record = index.find("a")
    assert index.record(record).values == tuple(numbers)
    assert index.numbers(index.values(np.array([record]), np.arange(8))).tolist() == numbers


def test_what_is_not_there_is_absent_and_has_nothing():
    index = index_of(("a", [1], ("b", ["x"]), ("b", ["y"])), ("c", []))
    tops = np.array([index.find(name) for name in ("a", "c", "d")])
    assert tops[2] == index.find("a", ABSENT) == ABSENT
    assert index.read(index.values(index.child(tops, "b"), 0)) == [b"x", None, None]
    assert index.read(index.values(tops, 1)) == [None] * 3


def test_texts_that_are_nearly_alike_have_different_keys():
    texts = {bytes(size) for size in range(20)}
    texts |= {bytes(at) + bytes([bit]) + bytes(17 - at) for at in range(18) for bit in (1, 128)}
    texts |= {np.array(signs, "f4").tobytes() for signs in product((1, -1), repeat=8)}
    index = index_of(("a", [*texts, *texts]))
    keys = index.keys[index.values(np.array([index.find("a")]), np.arange(2 * len(texts)))]
    assert keys.tolist() == 2 * [key_of(text) for text in texts]
    assert len(set(keys)) == len(texts)


@pytest.mark.parametrize("kinds", [("f4", "f4", "f4"), ("f4", "i8", "f8")])
def test_arrays_are_joined_whether_compressed_or_not(kinds):
    arrays = [np.arange(size).astype(kind) for size, kind in zip((3, 0, 50), kinds, strict=True)]
    index = index_of(("a", arrays))
    numbers, sizes = index.joined(index.values(np.array([index.find("a")]), np.arange(3)))
    assert (numbers.tolist(), sizes.tolist()) == ([*range(3), *range(50)], [3, 0, 50])


def test_a_file_that_outgrows_the_first_tables_is_whole_or_refused(monkeypatch):
    data = fbx_bytes([("a", [], *[("b", [], *[("c", [n]) for n in range(100)])] * 100)])
    assert serialized(fbx_tree(data)) == data
    monkeypatch.setattr(limits, "RECORDS", limits.Limit(10_000, "records"))
    with pytest.raises(AnimationError, match="more than 10,000 records"):
        fbx_tree(data)


def test_a_small_file_that_uses_one_object_over_and_over_is_refused(load, monkeypatch):
    file = FbxFile()
    file.take().key(file.model("node"), "Rotation", [0, 1], X=[0, 1])
    group = file.links[-1][1][2]
    for _ in range(400):
        file.add("AnimationCurve", "", "", to=group, slot="d|Y")
        file.layer().link(group, file.top)
    monkeypatch.setattr(limits, "RECORD_VISITS", limits.Limit(100_000, "uses of its records"))
    with pytest.raises(AnimationError, match="uses of its records"):
        load(file.bytes())


def test_a_connection_that_is_given_twice_counts_once(load):
    file = FbxFile()
    node = file.model("node")
    file.take().key(node, "Translation", [0, 1], X=[0, 2])
    file.layer().key(node, "Translation", [0, 1], X=[0, 4])
    file.links *= 2
    assert load(file.bytes()).clips[0].at(1).translation[0, 0] == pytest.approx(6)


def test_text_where_a_number_belongs_is_damage(load):
    file = FbxFile()
    file.model("node", InheritType="one")
    with pytest.raises(AnimationError, match="wrong type"):
        load(file.bytes())


def test_curves_that_repeat_are_looked_at_together(load, monkeypatch):
    file, repeats = FbxFile().take(LocalStop=1), [("Post-Extrapolation", [], ("Type", [ord("R")]))]
    for n in range(200):
        file.key(file.model(f"node{n}"), "Translation", [0, 1], more=repeats, X=[0, n])
    monkeypatch.setattr(limits, "RECORD_VISITS", limits.Limit(60_000, "uses of its records"))
    assert load(file.bytes()).notes == ()


def test_the_bones_of_a_skin_are_read_together(load, monkeypatch):
    file = FbxFile()
    clusters = [(file.model(f"bone{n}"), 0, [0], [1]) for n in range(200)]
    file.skin(file.squares(file.model("body", kind="Mesh")), *clusters)
    monkeypatch.setattr(limits, "RECORD_VISITS", limits.Limit(60_000, "uses of its records"))
    assert len(load(file.bytes()).meshes) == 1
