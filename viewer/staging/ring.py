"""Ring space (metres, Y up, the canvas at y = 0, centred on the origin) and its clock."""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.body import UP
from feintlab.animation.pose import Pose
from feintlab.strategy.fight.rules import Rules

_HALF_WIDTH_M = 2.9
TICK_S = 1 / 60
_BEHIND_M = 0.75  # from the hips of a fighter who can retreat no further, to the ropes


def half_width_m(rules: Rules) -> float:
    """From the middle to the ropes. Rules with distance say where those are."""
    return rules.distance.width_m / 2 + _BEHIND_M if rules.distance else _HALF_WIDTH_M


def turn(yaws_rad: Floats | float) -> Floats:
    """(..., 4): the rotation about +Y, which for a positive yaw turns AHEAD towards LEFT."""
    return quaternion.from_rotation_vector(np.asarray(yaws_rad)[..., None] * UP)


def yaw_of(directions: Floats) -> Floats:
    return np.arctan2(directions[..., 0], directions[..., 2])


def placement(positions: Floats, yaws_rad: Floats | float) -> Floats:
    """(..., 4, 4): a turn about +Y, then a move to (..., 3) positions."""
    return Pose(positions, turn(yaws_rad), np.ones(3)).matrices()
