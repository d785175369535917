from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from feintlab.animation.errors import AnimationError
from feintlab.animation.kinematics import world_positions
from tests.animation.formats.samples import bvh_figure, waving


def joint(character, name, pose=None):
    pose = character.clips[0].poses if pose is None else pose
    return world_positions(character.skeleton, pose)[..., character.skeleton.names.index(name), :]


def arm(order, elbow_position):
    turns = " ".join(f"{axis}rotation" for axis in order)
    return f"""HIERARCHY
ROOT arm {{ OFFSET 0 0 0 CHANNELS 3 {turns}
  JOINT elbow {{ OFFSET 30 0 0
    CHANNELS 6 Yrotation Xposition Yposition Zposition Xrotation Zrotation
    End Site {{ OFFSET 20 0 0 }} }}
  JOINT elbow_End {{ OFFSET 0 1 0 CHANNELS 0 }} }}
MOTION
Frames: 1
Frame Time: 0.04
20 50 -70 90 {elbow_position} 0 0""".encode()


@pytest.mark.parametrize("order", list(map("".join, permutations("XYZ"))))
@pytest.mark.parametrize("elbow_position", ["30 2 0", "0 2 0"])
def test_rotation_orders_and_inner_position_channels(order, elbow_position, load):
    character = load(arm(order, elbow_position))
    expected = Rotation.from_euler(order, [20, 50, -70], degrees=True).apply([0.3, 0.02, -0.2])
    assert character.skeleton.names == ("arm", "elbow", "elbow_End_2", "elbow_End")
    assert character.skeleton.is_joint.all()
    assert joint(character, "elbow_End_2")[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("frame_time", "fps"),
    [
        ("0.033333", 30),
        ("0.033", 30),
        ("3.33333e-02", 30),
        ("0.0416667", 24),
        ("0.04", 25),
        ("0.016666", 60),
        ("0.010000", 100),
        (".0083333", 120),
        ("0.0333667", 30000 / 1001),
        ("0.05", 20),
        ("0.005", 200),
        ("0.004", 250),
        ("0.0041667", 240),
        ("0.3", 1 / 0.3),
    ],
)
def test_frame_times(frame_time, fps, load):
    (clip,) = load(bvh_figure(waving(), frame_time=frame_time), "Wave.BVH").clips
    assert (clip.name, clip.fps, len(clip)) == ("Wave", fps, 8)


@pytest.mark.parametrize("unit_m", [1, 0.1, 0.01, 0.001, 0.0254, 0.0254 / 0.45])
@pytest.mark.parametrize("z_up", [False, True])
def test_any_unit_and_up_axis(unit_m, z_up, load):
    character = load(bvh_figure(waving(at=(1, 0.95, 2)), unit_m, z_up=z_up))
    assert joint(character, "head")[0] == pytest.approx([1, 1.75, 2])
    assert joint(character, "l hand", character.skeleton.rest) == pytest.approx([0.8, 1.4, 0])


def test_a_body_that_is_bent_double_throughout_is_not_taken_for_z_up(load):
    lines = bvh_figure(waving(at=(0, 0.6, 0.67))).decode().splitlines()
    for row in range(-8, 0):
        values = lines[row].split()
        values[4], values[7] = "45", "45"  # the hips and the chest, about X
        lines[row] = " ".join(values)
    character = load("\n".join(lines).encode())
    assert joint(character, "hips")[0] == pytest.approx([0, 0.6, 0.67])


@pytest.mark.parametrize("height", [0, 0.95])
def test_the_roots_offset_counts_only_where_it_stands_the_feet_on_the_floor(height, load):
    character = load(bvh_figure(waving(at=(0, height, 0)), offsets={"hips": (0, 0.95, 0)}))
    assert joint(character, "l foot")[:, 1] == pytest.approx(np.zeros(8))


def test_a_t_pose_first_frame_is_not_motion_but_is_the_rest_pose(load):
    character = load(bvh_figure([{"l arm": -5, "r arm": 5}, *waving(chest=9, head=5, hips=2)]))
    plain = load(bvh_figure(waving(chest=9, head=5, hips=2)))
    assert joint(character, "l hand") == pytest.approx(joint(plain, "l hand")[[0, *range(8)]])
    drop = 0.6 * np.sin(np.radians(5))
    assert joint(character, "l hand", character.skeleton.rest)[1] == pytest.approx(1.4 - drop)


def test_motion_that_starts_fast_from_a_t_pose_is_kept(load):
    hand = joint(load(bvh_figure([{"l arm": -15 * i} for i in range(6)])), "l hand")
    assert hand[0] == pytest.approx([0.8, 1.4, 0])


def test_where_zero_rotations_do_not_stand_the_most_upright_frame_is_the_rest_pose(load):
    legs_up = {
        f"{side} {part}": (0, y, 0) for side in "lr" for part, y in (("knee", 0.45), ("foot", 0.5))
    }
    frames = [{"l thigh": 180, "r thigh": 180, "chest": lean} for lean in (30, 20, 10, 0, 10)]
    character = load(bvh_figure(frames, offsets=legs_up))
    rest = character.skeleton.rest
    assert joint(character, "head", rest) == pytest.approx([0, 1.75, 0])
    assert joint(character, "l foot", rest) == pytest.approx([0.1, 0, 0])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: b"\xef\xbb\xbf\n" + text.replace(b"\n", b" \n\n"),
        lambda text: text.replace(b" 0", b"\t0"),
        lambda text: text.replace(b".", b","),
        lambda text: text.replace(b"\n{", b" {"),
        lambda text: text.replace(b"Frames: 8", b"Frames: 9"),
        lambda text: text.replace(b"Frames: 8", b"Frames: 0"),
        lambda text: b"# exported take\n" + text,
        lambda text: b"# joint angles, with root motion\n" + text,
        bytes.lower,
    ],
)
def test_files_as_they_are_really_saved(saved, load):
    text = bvh_figure(waving())
    assert joint(load(saved(text)), "l hand") == pytest.approx(joint(load(text), "l hand"))


def test_a_skeleton_without_frames_has_no_clip(load):
    character = load(bvh_figure([]))
    assert character.clips == ()
    assert joint(character, "head", character.skeleton.rest) == pytest.approx([0, 1.75, 0])


def with_head(name, encoding):
    return bvh_figure(waving()).decode().replace("head", name).encode(encoding)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("頭", "utf-8"), ("頭", "utf-16"), ("Schädel", "cp1252"), ("tête", "cp1252")],
)
def test_names_keep_their_letters(name, encoding, load):
    assert name in load(with_head(name, encoding)).skeleton.names


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("頭", "cp932"), ("センター", "cp932"), ("头部", "gbk"), ("голова", "cp1251")],
)
def test_names_in_other_code_pages_are_refused_and_remarks_are_not(name, encoding, load):
    with pytest.raises(AnimationError, match=r"joint names are not UTF-8.*save it as UTF-8"):
        load(with_head(name, encoding))
    assert load(f"{name}\n".encode(encoding) + bvh_figure(waving())).clips
