"""ASCII FBX and FBX 6, against their binary FBX 7 twins and against ufbx."""

import json
from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation import formats
from feintlab.animation.formats.fbx.records import ascii
from feintlab.animation.kinematics import world_positions
from tests.animation.formats.samples import (
    SECOND,
    FbxFile,
    fbx_6,
    fbx_bytes,
    fbx_text,
    fbx_tree,
    picture,
    skinned_fbx,
)
from tests.ufbx_oracle import read_with_ufbx

TEXT = skinned_fbx().bytes(encode=fbx_text)
SAVED_AS = {
    "written": TEXT,
    "with CRLF and a BOM": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "with CR": TEXT.replace(b"\n", b"\r"),
    "with commas at the ends of lines": TEXT.replace(b"\n,", b",\n\t\t"),
    "with remarks": TEXT.replace(b"}\n", b'} ; a "remark: {\n\n'),
    "as UTF-16": TEXT.decode().encode("utf-16"),
}
EVERY_KIND_OF_KEY = [
    (0, 0.0, "U", "a", "n"),
    (SECOND, 1.0, "U", "a", "n"),
    (2 * SECOND, 3.0, "U", "s", 1.0, -2.0, "n"),
    (3 * SECOND, 2.0, "U", "b", 2.0, 0.5, "a", 0.5, 0.2),
    (4 * SECOND, 0.0, "U", "s", 0.0, 1.0, "r", 0.6),
    (5 * SECOND, 1.0, "U", "s", 0.0, 1.0, "l", 0.6),
    (6 * SECOND, 2.0, "L"),
    (7 * SECOND, 1.0, "C", "s"),
    (8 * SECOND, 3.0, "C", "n"),
    (9 * SECOND, 0.0, "L"),
]


@pytest.mark.parametrize("saved", SAVED_AS)
def test_text_gives_what_its_binary_twin_gives(saved, load):
    binary, text = load(skinned_fbx().bytes()), load(SAVED_AS[saved])
    assert formats.glb_bytes(text) == formats.glb_bytes(binary)


def test_text_is_written_as_binary_that_ufbx_reads(load, tmp_path):
    character = load(TEXT)
    slowed = replace(character, clips=(replace(character.clips[0], fps=10),))
    (tmp_path / "out.fbx").write_bytes(formats.file_bytes(slowed, formats.own_suffix(slowed)))
    found = read_with_ufbx(tmp_path / "out.fbx", [0.3])
    assert found["parents"] == {"arm": None, "hand": "arm", "body": None}
    assert found["takes"] == [["sample", 0, pytest.approx(0.3)]]
    assert formats.read(tmp_path / "out.fbx").meshes[1].material.texture == picture()


def test_text_gets_the_types_that_autodesk_writes(shared):
    def kinds(record, above=""):
        place = f"{above}/{record.name}" + (str(record.values[0]) if record.name == "P" else "")
        return {(place, record.kinds)}.union(*(kinds(child, place) for child in record.children))

    text, binary = sorted(shared.glob("packs/fbx-format/maya_game_sausage_7500_*"))
    ours, theirs = ascii.parse(text.read_bytes()), fbx_tree(binary.read_bytes())
    assert kinds(ours.root) == kinds(theirs.root)


def test_odd_names_and_numbers_in_text(load):
    file = FbxFile()
    file.model('rig::"a"; {b}', Unused=123.0)
    character = load(file.bytes(encode=fbx_text).replace(b"123", b"-1.#IND"))
    assert character.skeleton.names == ('rig::"a"; {b}',)


@pytest.mark.parametrize("encode", [fbx_text, fbx_bytes])
def test_fbx_6_keys_match_ufbx(encode, load, tmp_path):
    character = load(fbx_6(EVERY_KIND_OF_KEY, encode), "old.fbx")
    times_s = np.arange(1, 90, 2) / 10
    found = world_positions(character.skeleton, character.clips[0].at(times_s))[:, 1]
    expected = read_with_ufbx(tmp_path / "old.fbx", times_s)["positions"]["hand"]
    assert found == pytest.approx(np.array(expected), abs=1e-3)


@pytest.mark.parametrize("encode", [fbx_text, fbx_bytes])
def test_fbx_6_keeps_its_skin_and_texture_and_says_that_it_gives_glb(encode, load):
    character = load(fbx_6(EVERY_KIND_OF_KEY, encode))
    (mesh,) = character.meshes
    assert character.skeleton.names == ("arm", "hand", "body")
    assert (mesh.skinned, mesh.bones.tolist(), mesh.material.texture) == (True, [1], picture())
    assert formats.own_suffix(character) == ".glb"
    assert "only as GLB" in character.notes[0]


def test_files_from_maya_max_and_motionbuilder_match_ufbx(shared):
    folder = shared / "packs" / "fbx-format"
    for name, takes in json.loads((folder / "ufbx-poses.json").read_text()).items():
        character = formats.read(folder / name)
        for clip, take in zip(character.clips, takes.values(), strict=True):
            source = character.document
            start_s = source.originals[clip][1] if source else take["range_s"][0]
            posed = world_positions(character.skeleton, clip.at(np.add(take["times_s"], -start_s)))
            nodes = list(map(character.skeleton.names.index, take["positions_m"]))
            expected = np.array(list(take["positions_m"].values())).swapaxes(0, 1)
            miss = np.linalg.norm(posed[:, nodes] - expected, axis=-1).max()
            assert miss < 0.002 * np.ptp(expected.reshape(-1, 3), axis=0).max(), name


def test_a_joint_that_ignores_its_parents_large_scale_is_written_back(load):
    file = FbxFile().take()
    arm = file.model("arm")
    hand = file.model("hand", arm, InheritType=2, Lcl_Translation=(1, 0, 0))
    file.model("finger", hand, InheritType=2, Lcl_Translation=(1, 1, 0))
    file.key(arm, "Scaling", [0, 1], X=[1, 3]).key(hand, "Scaling", [0, 1], Y=[1, 0.3])
    before = load(file.key(hand, "Rotation", [0, 1], Z=[0, 60]).bytes(encode=fbx_text))
    after = load(formats.file_bytes(replace(before, clips=(replace(before.clips[0]),)), ".fbx"))
    ours, theirs = (world_positions(c.skeleton, c.clips[0].poses) for c in (after, before))
    assert ours == pytest.approx(theirs, abs=1e-4)
