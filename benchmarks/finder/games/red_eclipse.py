"""Red Eclipse's player, by the Red Eclipse Team, under CC BY-SA 3.0 or later.

Each clip is an IQM file. A joint has ten channels: place, quaternion and scale. A frame holds 16
bits for each channel that moves. The game's script gives the rate, and Z is up.
"""

import re
import struct
from pathlib import Path

import numpy as np

from benchmarks.finder.games.bones import clip_of, skeleton_of
from benchmarks.finder.games.packages import from_debian
from feintlab.animation.arrays import Floats, unit
from feintlab.animation.character import Character
from feintlab.animation.pose import Pose

_PLAYER = "usr/share/games/redeclipse/data/actors/player"
_JOINT = np.dtype([("name", "<u4"), ("parent", "<i4"), ("rest", "<f4", 10)])
_RANGE = np.dtype([("parent", "<i4"), ("moving", "<u4"), ("low", "<f4", 10), ("step", "<f4", 10)])
_USUAL_FPS = 20.0  # of the script's attacks, for clips to which it gives no rate


def fetch(downloads: Path) -> Path:
    return from_debian("redeclipse-data", f"./{_PLAYER}/*", downloads) / _PLAYER


def read(source: Path, name: str) -> Character:
    model = (source / "male/RE_Player_male.iqm").read_bytes()
    (text_at,) = struct.unpack_from("<I", model, 32)
    joints = np.frombuffer(model, _JOINT, *struct.unpack_from("<2I", model, 68))
    names = [model[at : model.index(0, at)].decode() for at in text_at + joints["name"]]
    skeleton = skeleton_of(names, joints["parent"].tolist(), _pose(joints["rest"].astype(float)))

    data = (source / f"{name}.iqm").read_bytes()
    ranges = np.frombuffer(data, _RANGE, *struct.unpack_from("<2I", data, 76))
    frames, width, frames_at = struct.unpack_from("<3I", data, 92)
    moving = (ranges["moving"][:, None] >> np.arange(10) & 1).astype(bool)
    steps = np.zeros((frames, *moving.shape))
    steps[:, moving] = np.frombuffer(data, "<u2", frames * width, frames_at).reshape(frames, -1)
    keys = _pose(ranges["low"] + steps * ranges["step"])

    rate = re.search(rf'"{name}\.iqm" ([\d.]+)', (source / "player.cfg").read_text("utf-8"))
    clip = clip_of(name, keys, np.arange(frames) / (float(rate[1]) if rate else _USUAL_FPS))
    return Character(name, skeleton, clips=(clip,))


def _pose(channels: Floats) -> Pose:
    places, turns, scales = np.split(channels, [3, 7], axis=-1)
    return Pose(places, unit(turns), scales)
