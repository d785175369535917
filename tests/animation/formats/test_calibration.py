from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation import formats
from feintlab.animation.pose import concatenate
from tests.animation.formats.samples import FIGURE, FbxFile, bvh_figure, waving


def lowered_arms(times_s, left, flags=FbxFile.LINEAR):
    file, nodes = FbxFile().take(), {None: 0}
    for name, parent, offset in FIGURE:
        nodes[name] = file.model(name, nodes[parent], Lcl_Translation=offset)
    file.key(nodes["r arm"], "Rotation", times_s, flags, Z=np.multiply(left, -0.8))
    return file.key(nodes["l arm"], "Rotation", times_s, flags, Z=left).bytes()


def left_arm_degrees(character):
    turn = character.clips[0].poses.rotation[:, character.skeleton.names.index("l arm")]
    return np.degrees(2 * np.arctan2(turn[:, 2], turn[:, 3]))


def test_in_an_fbx(load):
    character = load(lowered_arms(np.arange(9) / 30, [0, *range(-70, -62)]))
    assert left_arm_degrees(character)[:3] == pytest.approx([-70, -70, -69])
    assert "T-pose" in character.notes[0]


def test_in_a_glb(load):
    figure = load(bvh_figure(waving()))
    poses = concatenate([figure.skeleton.rest[None], figure.clips[0].poses])
    character = load(
        formats.glb_bytes(replace(figure, clips=(replace(figure.clips[0], poses=poses),)))
    )
    assert left_arm_degrees(character)[:3] == pytest.approx([-70, -70, -69], abs=1e-3)


def test_in_sparse_keys_that_are_sampled_faster_than_they_were_set(load):
    character = load(lowered_arms([0, 1 / 30, 1], [0, -70, -60], FbxFile.CUBIC))
    assert character.clips[0].fps > 30
    assert left_arm_degrees(character).max() == pytest.approx(-60)


@pytest.mark.parametrize(("before", "after"), [(2, 0), (20, 0), (0, 1), (0, 3), (1, 1), (2, 2)])
def test_held_or_at_the_end(before, after, load):
    motion = list(range(-70, -56))
    left = [0] * before + motion + [0] * after
    character = load(lowered_arms(np.arange(len(left)) / 30, left))
    assert left_arm_degrees(character) == pytest.approx([-70] * before + motion + [-57] * after)
    assert len(character.notes) == 1


@pytest.mark.parametrize(
    "left",
    [
        [0, -70, -70, -70, -50, -25, 0],
        [0, -12, -24, -36, -48, -60, -70],
        [-80, -80, 20, 21, 22, 23, 24],
        [-80, 20, 20, 20, 20, 20, -80],
    ],
)
def test_a_stance_that_is_left_slowly_or_come_back_to_is_motion(left, load):
    character = load(lowered_arms(np.arange(7) / 30, left))
    assert left_arm_degrees(character) == pytest.approx(left)
    assert character.notes == ()
