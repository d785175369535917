"""Lugaru's fighting rabbits and wolves, by Wolfire Games (2003, 2010), under CC BY-SA 3.0.

A key holds only the places of 20 joints, so every rotation is inferred here. The game aims the head
as it plays: here the head follows the chest, but is drawn towards +Z, where the opponent stands.
"""

import struct
from pathlib import Path

import numpy as np

from benchmarks.finder.games.bones import clip_of, local_poses, skeleton_of
from benchmarks.finder.games.packages import from_debian
from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, unit
from feintlab.animation.body import AHEAD
from feintlab.animation.character import Character
from feintlab.animation.limb import SIDES
from feintlab.animation.pose import Pose

_LIMB = {"Arm": ("Arm", "ForeArm", "Hand", "HandEnd"), "Leg": ("UpLeg", "Leg", "Foot", "ToeBase")}
# Where in a key each joint is. A limb's joints run outwards.
_GROIN, _BELLY, _NECK, _CROWN = 8, 9, 18, 0
_PLACES = {
    ("left", "Arm"): (10, 12, 13, 14),
    ("right", "Arm"): (11, 15, 16, 17),
    ("left", "Leg"): (4, 5, 19, 7),
    ("right", "Leg"): (3, 2, 1, 6),
}
_KEY = np.dtype([("at", ">f4", (20, 3)), ("unused", "V100"), ("per_second", ">f4")])
_FIGURE_JOINT = np.dtype([("at", ">f4", 3), ("unused", "V29")])
_FIGURE_FLOATS = 0.45  # so far above where it stands in the clips
_METRES = 0.2
_PULL_AHEAD = 0.8  # on the gaze, where the chest's is 1


def fetch(downloads: Path) -> Path:
    return from_debian("lugaru-data", "*/games/lugaru/*", downloads) / "usr/share/games/lugaru"


def read(source: Path, name: str) -> Character:
    figure = np.frombuffer((source / "Skeleton/BasicFigure").read_bytes(), _FIGURE_JOINT, 20, 4)
    data = (source / "Animations" / name).read_bytes()
    keys = np.frombuffer(data, _KEY, struct.unpack_from(">i", data)[0], 8)
    rest = figure["at"] - [0, _FIGURE_FLOATS, 0]
    names, parents, poses = _rigged(np.concatenate([rest[None], keys["at"]]) * _METRES)
    # The game steps at twice this rate. At this one, a walk and a run have a person's cadence.
    steps_s = 1 / np.maximum(keys["per_second"][1:], keys["per_second"][:-1])
    clip = clip_of(name, poses[1:], np.cumsum([0, *steps_s]))
    return Character(name, skeleton_of(names, parents, poses[0]), clips=(clip,))


def _rigged(points: Floats) -> tuple[list[str], list[int], Pose]:
    """Names, parents and poses, for (keys, 20, 3) points."""
    at = points.astype(float).swapaxes(0, 1)
    shoulders, hips = (
        np.subtract(*(at[_PLACES[side, limb][0]] for side in SIDES)) for limb in _LIMB
    )
    pelvis = _turn(hips, at[_BELLY] - at[_GROIN])
    chest = _turn(shoulders, at[_NECK] - at[_BELLY])
    skull = at[_CROWN] - at[_NECK]
    head = _turn(np.cross(skull, quaternion.rotate(chest, AHEAD) + _PULL_AHEAD * AHEAD), skull)
    joints = {
        "Hips": ("", at[_GROIN], pelvis),
        "Spine": ("Hips", at[_BELLY], chest),
        "Chest": ("Spine", (at[_BELLY] + at[_NECK]) / 2, chest),
        "Neck": ("Chest", at[_NECK], head),
        "Head": ("Neck", at[_NECK] + skull / 2, head),
    }
    for (side, limb), places in _PLACES.items():
        parent = "Chest" if limb == "Arm" else "Hips"
        turn = joints[parent][2]
        for part, place, end in zip(_LIMB[limb], places, [*places[1:], None], strict=True):
            if end is not None:  # the least swing from the parent that lays the bone in its place
                bone = at[end] - at[place]
                swing = quaternion.between(quaternion.rotate(turn, bone[0]), bone)
                turn = quaternion.multiply(swing, turn)
            joints[side.title() + part] = parent, at[place], turn
            parent = side.title() + part

    names = list(joints)
    above, origins, turns = zip(*joints.values(), strict=True)
    parents = [names.index(name) if name else -1 for name in above]
    return names, parents, local_poses(np.stack(origins, axis=1), np.stack(turns, axis=1), parents)


def _turn(left: Floats, up: Floats) -> Floats:
    """The rotation that takes +Y to `up`, and +X as near to `left` as it can."""
    up, ahead = unit(up), unit(np.cross(left, up))
    return quaternion.from_matrix(np.stack([np.cross(up, ahead), up, ahead], axis=-1))
