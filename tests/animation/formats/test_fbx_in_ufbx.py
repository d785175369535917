"""The FBX files that feintlab writes, as ufbx reads them."""

from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation import formats
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import world_positions
from tests.animation.formats.samples import FbxFile
from tests.ufbx_oracle import read_with_ufbx


def blender_rig(*meshes):
    """As Blender exports a character without animation: the meshes stand beside the armature."""
    file = FbxFile()
    arm = file.model("arm", file.model("Armature", kind="Null"))
    file.model("hand", arm, Lcl_Translation=(1, 0, 0))
    for name in meshes:
        file.skin(file.squares(file.model(name, kind="Mesh")), (arm, 0, range(6), [1] * 6))
    return file


def swing(character, name, fps, frames):
    poses = character.skeleton.rest[None][np.zeros(frames, int)].copy()
    half_turns, arm = np.linspace(0, 0.6, frames), character.skeleton.names.index("arm")
    poses.rotation[:, arm, 2], poses.rotation[:, arm, 3] = np.sin(half_turns), np.cos(half_turns)
    return Clip(name, fps, poses)


@pytest.mark.parametrize("fps", [24, 30, 47])
def test_takes_on_a_character_that_had_none_have_their_length_and_motion(fps, load, tmp_path):
    source = load(blender_rig("Body").bytes(), "a.fbx")
    clips = swing(source, "short", fps, 7), swing(source, "long", fps, 31)
    (tmp_path / "b.fbx").write_bytes(formats.file_bytes(replace(source, clips=clips), ".fbx"))
    read = read_with_ufbx(tmp_path / "b.fbx", np.arange(31) / fps)
    assert read["takes"] == [[c.name, 0, pytest.approx(c.duration_s)] for c in clips]
    assert (read["fps"], read["warnings"]) == (fps, [])
    hand = world_positions(source.skeleton, clips[1].poses)[:, source.skeleton.names.index("hand")]
    assert np.allclose(read["positions"]["hand"], hand, atol=1e-5)


@pytest.mark.parametrize("meshes", [(), ("Body",), ("Body", "Hair")])
def test_without_its_meshes_an_armature_is_alone_only_if_it_was_before(meshes, load, tmp_path):
    source = load(blender_rig(*meshes).bytes(), "a.fbx")
    (tmp_path / "b.fbx").write_bytes(formats.file_bytes(source, ".fbx", mesh=False))
    tops = dict.fromkeys(("Armature", *meshes[:1]))
    assert read_with_ufbx(tmp_path / "b.fbx")["parents"] == tops | {
        "arm": "Armature",
        "hand": "arm",
    }
    assert formats.read(tmp_path / "b.fbx").meshes == ()
