"""Ranges, layers and tangents, and the notes on what is not read."""

import numpy as np
import pytest

from feintlab.animation.kinematics import world_positions
from tests.animation.formats.samples import FbxFile, Letter, fbx_text, properties
from tests.ufbx_oracle import read_with_ufbx

TIMES_S = np.arange(1, 60, 2) / 30


def assert_matches_ufbx(file, load, tmp_path):
    character = load(file.bytes(encode=fbx_text), "a.fbx")
    found = world_positions(character.skeleton, character.clips[0].at(TIMES_S))
    expected = read_with_ufbx(tmp_path / "a.fbx", TIMES_S)["positions"]
    for node, name in enumerate(character.skeleton.names):
        assert found[:, node] == pytest.approx(np.array(expected[name]), abs=2e-3), name


def test_any_mix_of_tangents_matches_ufbx(load, tmp_path):
    chance, file = np.random.default_rng(0), FbxFile().take()
    kinds = [0x2, 0x4, 0x108, 0x1108, 0x2108, 0x3108, 0x4108, 0x6108, 0x408, 0xC08, 0x208]
    for number in range(60):
        frames = [0, *np.sort(chance.choice(np.arange(2, 60, 4), 5, replace=False)), 60]
        flags = chance.choice(kinds, 7) | chance.choice([0, 0, 0x1000000, 0x3000000], 7)
        flags[flags & 0x200 > 0] = 0x208
        data = np.zeros((7, 4), "f4")
        data[:, :2] = chance.uniform(-1, 1, (7, 2)) * np.where(flags & 0x100, 10, 1)[:, None]
        data.view("u2")[flags != 0x208, 4:6] = chance.integers(1500, 5000, 2)
        node, values = file.model(f"n{number}", kind="Null"), chance.integers(0, 4, 7) / 4
        file.key(node, "Translation", np.divide(frames, 30), flags, data, X=values)
    assert_matches_ufbx(file, load, tmp_path)


@pytest.mark.parametrize("mode", range(3))
@pytest.mark.parametrize("by_channel", range(2))
def test_a_layer_with_a_keyed_weight_matches_ufbx(mode, by_channel, load, tmp_path):
    file = FbxFile()
    arm = file.model("arm")
    file.model("hand", arm, Lcl_Translation=(1, 0.5, 0))
    file.take().key(arm, "Rotation", [0, 2], X=[0, 40], Y=[10, -30], Z=[0, 70])
    file.layer(
        Weight=0.0,
        BlendMode=mode,
        RotationAccumulationMode=by_channel,
        ScaleAccumulationMode=by_channel,
    )
    file.key(arm, "Rotation", [0, 2], X=[50, 0], Y=[0, 20], Z=[-20, 0])
    file.key(arm, "Translation", [0, 2], X=[1, 1], Y=[0, 2], Z=[0, 0])
    file.key(arm, "Scaling", [0, 2], X=[1, 2], Y=[1, 2], Z=[1, 2])
    file.key(file.top, "Weight", [0.5, 1, 1.5], Weight=[0, 100, 20])
    assert_matches_ufbx(file, load, tmp_path)


@pytest.mark.parametrize(
    ("range_s", "played_s"),
    [((0.5, 1), (0.5, 1)), ((1, 9), (1, 2)), ((0, 0), (0, 2)), ((5, 9), (0, 2))],
)
@pytest.mark.parametrize("keys", [2, 61])
def test_a_take_keeps_to_its_range(range_s, played_s, keys, load):
    file, times_s = FbxFile(), np.linspace(0, 2, keys)
    file.take(LocalStart=range_s[0], LocalStop=range_s[1])
    file.key(file.model("node"), "Translation", times_s, X=times_s)
    (clip,) = load(file.bytes()).clips
    assert (clip.fps, clip.duration_s) == (30, played_s[1] - played_s[0])
    assert clip.poses.translation[[0, -1], 0, 0] == pytest.approx(played_s)


CYCLE = [("Post-Extrapolation", [], ("Type", [Letter("R")]), ("Repetition", [-1]))]
UNREAD = {
    "constraints": lambda file, node: file.add("Constraint", "c", "Parent-Child", properties()),
    "look-at": lambda file, node: file.link(file.model("aim"), node, "LookAtProperty"),
    "RotationPivot of 'node'": lambda file, node: file.key(node, "RotationPivot", [0, 1], X=[0, 1]),
    "repeat": lambda file, node: file.key(node, "Rotation", [0, 1], more=CYCLE, X=[0, 9]),
    "solo": lambda file, node: file.layer(Solo=1),
}


@pytest.mark.parametrize("side", ["Pre", "Post"])
@pytest.mark.parametrize(
    ("times_s", "runs_on"), [([3, 5], ""), ([4], ""), ([4, 6], "Pre"), ([2, 4], "Post")]
)
def test_a_curve_runs_on_only_in_its_own_take_and_on_its_own_side(side, times_s, runs_on, load):
    file, cycle = FbxFile(), [(f"{side}-Extrapolation", *CYCLE[0][1:])]
    node = file.model("node")
    file.take("a", LocalStop=1).key(node, "Translation", [0, 1], more=cycle, X=[0, 1])
    file.take("b", LocalStart=3, LocalStop=5).key(node, "Rotation", [3, 5], X=[0, 1])
    file.key(node, "Translation", times_s, more=cycle, X=times_s)
    assert any("repeat" in note for note in load(file.bytes()).notes) == (runs_on == side)


@pytest.mark.parametrize("what", UNREAD)
def test_what_bears_on_a_pose_and_is_not_read_gets_a_note(what, load):
    file = FbxFile().take(LocalStop=2)
    file.key(node := file.model("node"), "Translation", [0, 2], more=CYCLE, X=[0, 1])
    assert load(file.bytes()).notes == ()
    UNREAD[what](file, node)
    (note,) = load(file.bytes(encode=fbx_text)).notes
    assert what in note and "bake" in note
