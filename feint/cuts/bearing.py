"""How a body carries itself: its steps, its balance and its time in the air.

Every function takes (frames, nodes, 3) stage positions in heights. `floors` is the height of the
ball of each foot when it stands.
"""

from itertools import combinations

import numpy as np

from feintlab.animation.arrays import Flags, Floats, dot, length
from feintlab.animation.body import FLAT, Body
from feintlab.animation.limb import FEET
from feintlab.animation.motion.feet import ball_of_foot
from feintlab.feint.recovery.way_home import GRAVITY

STEP = 0.04  # a foot that goes less far has only shifted

_MOVING = 0.15  # heights a second
_OFF_THE_FLOOR = 0.03


def balls(body: Body, at: Floats) -> Floats:
    """(frames, 2, 3), left first."""
    return at[:, [ball_of_foot(body, foot) for foot in FEET]]


def lowest_step(body: Body, at: Floats, floors: Floats, fps: float, since: int) -> float | None:
    """The height of the lowest step that begins after the frame `since`, if any does."""
    feet = balls(body, at)
    moving = length(np.diff(feet, axis=0)) * fps > _MOVING
    lifts = [
        float(feet[first : last + 1, side, 1].max() - floors[side])
        for side in (0, 1)
        for first, last in _spells(moving[:, side])
        if first >= since and length((feet[last, side] - feet[first, side]) * FLAT) > STEP
    ]
    return min(lifts, default=None)


def overhang(body: Body, at: Floats, floors: Floats, fps: float) -> float:
    """The furthest that the pelvis is outside the feet, while both of them stand still."""
    feet = balls(body, at)
    still = length(np.diff(feet, axis=0, append=feet[-1:])) * fps < _MOVING
    at = at[(still & (feet[..., 1] < floors + _OFF_THE_FLOOR)).all(axis=1)]
    corners = np.concatenate([balls(body, at), at[:, body.ankles]], axis=1)
    corners = (corners - body.midway(at, "thigh")[:, None]) * FLAT
    a, b = (corners[:, list(ends)] for ends in zip(*combinations(range(4), 2), strict=True))
    along = np.clip(-dot(a, b - a) / np.maximum(dot(b - a, b - a), 1e-12), 0, 1)
    outside = length(a + along[..., None] * (b - a)).min(axis=1, initial=np.inf)
    bearings = np.sort(np.arctan2(corners[..., 0], corners[..., 2]), axis=1)
    widest = np.diff(bearings, axis=1, append=bearings[:, :1] + 2 * np.pi).max(axis=1, initial=0)
    return float(outside[widest > np.pi].max(initial=0))  # or else the feet surround the pelvis


def hang_s(body: Body, at: Floats, floors: Floats, fps: float) -> float:
    """The longest spell with both feet off the floor in which the body is not falling freely."""
    rise = np.gradient(body.midway(at, "thigh")[:, 1]) * fps if len(at) > 1 else np.zeros(1)
    flying = (balls(body, at)[..., 1] - floors).min(axis=1) > _OFF_THE_FLOOR
    spells = [(first, last - 1, (last - 1 - first) / fps) for first, last in _spells(flying)]
    return max((s for a, b, s in spells if rise[a] - rise[b] < GRAVITY * s / 2), default=0.0)


def _spells(flags: Flags) -> list[list[int]]:
    """The first index of each run of true flags, and the index after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
