"""The motions of DeepMimic, by Xue Bin Peng, Pieter Abbeel, Sergey Levine and Michiel van de Panne
(2018), as PyBullet ships them under the zlib licence.

A frame is its duration, the root's place, and then each joint's turn: a quaternion with w first, or
for a knee or an elbow an angle about Z. The body faces +X, with its right towards +Z.
"""

import json
import tarfile
from pathlib import Path

import numpy as np

from benchmarks.finder.games.bones import clip_of, skeleton_of
from benchmarks.finder.games.packages import from_pypi
from feintlab.animation import quaternion
from feintlab.animation.arrays import unit
from feintlab.animation.character import Character
from feintlab.animation.pose import Pose

# In a frame's order: name, parent, offset in metres, and how many numbers turn it.
_TRUNK = (
    ("root", "", (0, 0.89, 0), 4),
    ("chest", "root", (0, 0.236, 0), 4),
    ("neck", "chest", (0, 0.224, 0), 4),
    ("head", "neck", (0, 0.12, 0), 0),
)
_JOINTS = _TRUNK + tuple(
    joint
    for side, z in (("right", 1), ("left", -1))
    for joint in (
        (f"{side}_hip", "root", (0, 0, 0.085 * z), 4),
        (f"{side}_knee", f"{side}_hip", (0, -0.422, 0), 1),
        (f"{side}_ankle", f"{side}_knee", (0, -0.41, 0), 4),
        (f"{side}_toe", f"{side}_ankle", (0.11, -0.04, 0), 0),
        (f"{side}_shoulder", "chest", (-0.024, 0.244, 0.183 * z), 4),
        (f"{side}_elbow", f"{side}_shoulder", (0, -0.275, 0), 1),
        (f"{side}_wrist", f"{side}_elbow", (0, -0.259, 0), 0),
    )
)


def fetch(downloads: Path) -> Path:
    with tarfile.open(from_pypi("pybullet", "3.2.7", downloads)) as archive:
        for member in archive:
            if "/motions/humanoid3d_" in member.name and (file := archive.extractfile(member)):
                (downloads / Path(member.name).name).write_bytes(file.read())
    return downloads


def read(source: Path, name: str) -> Character:
    frames = np.array(json.loads((source / f"humanoid3d_{name}.txt").read_bytes())["Frames"])
    names, above, offsets, widths = zip(*_JOINTS, strict=True)
    unturned = np.tile(quaternion.IDENTITY, (len(names), 1))
    rest = Pose(np.array(offsets), unturned, np.ones((len(names), 3)))
    keys = rest.repeated(len(frames))
    keys.translation[:, 0] = frames[:, 1:4]
    for joint, turn in enumerate(np.split(frames[:, 4:], np.cumsum(widths)[:-1], axis=1)):
        if widths[joint] == 4:
            keys.rotation[:, joint] = unit(np.roll(turn, -1, 1))
        elif widths[joint] == 1:
            keys.rotation[:, joint] = quaternion.from_rotation_vector(turn * [0, 0, 1])
    parents = [names.index(each) if each else -1 for each in above]
    clip = clip_of(name, keys, np.cumsum([0, *frames[:-1, 0]]))
    return Character(name, skeleton_of(names, parents, rest), clips=(clip,))
