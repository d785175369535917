"""The controls that pose the boxer, and their values in the orthodox guard.

Lengths are metres and angles degrees. Ring space has the opponent along +Z and the boxer's left
along +X. Chest space has the same axes, but rides on the upper spine. A turn is (yaw to the left,
pitch forwards, roll to the right) in ring space, so the head keeps its aim while the trunk turns.
"""

import numpy as np

Value = float | tuple[float, ...]
Controls = dict[str, Value]

CHIN_HEIGHT_M = 1.48
RIBS_HEIGHT_M = 1.14

GUARD: Controls = {
    "hips": (0.0, 0.905, 0.0),  # ring space
    "pelvis": (-40, 4, 0),  # a turn
    "chest": (-28, 13, 0),  # a turn
    "head": (-6, 12, 0),  # a turn
    "tuck": 16,  # how far the neck carries the head forwards
    "shrug": 4,  # how far both collarbones lift
    # The middle of the glove, in chest space.
    "left_fist": (0.21, 0.255, 0.36),
    "right_fist": (-0.065, 0.255, 0.268),
    # A point in ring space, and the share of the way to it that the glove has gone.
    "left_aim": (0.0, CHIN_HEIGHT_M, 1.0),
    "right_aim": (0.0, CHIN_HEIGHT_M, 1.0),
    "left_reach": 0,
    "right_reach": 0,
    # Which way the elbow points, in chest space.
    "left_elbow": (0.15, -1, 0),
    "right_elbow": (-0.3, -1, 0),
    # How far the forearm turns the palm down.
    "left_roll": 10,
    "right_roll": 0,
    # The ball of the foot: (x, z) on the canvas, and its height above it.
    "left_foot": (0.09, 0.34),
    "right_foot": (-0.21, -0.23),
    "left_lift": 0,
    "right_lift": 0,
    # The foot's yaw and the rise of its heel, both about the ball.
    "left_toes": -18,
    "right_toes": -52,
    "left_heel": 3,
    "right_heel": 18,
    # Which way the knee points: (yaw from the toes, rise above the level).
    "left_knee": (0, 0),
    "right_knee": (8, 0),
    # Off the canvas: the share by which the foot follows the shin, and how far it then points.
    "left_loose": 0,
    "right_loose": 0,
    "left_point": 25,
    "right_point": 25,
}


def guard_at(x: float, z: float, yaw: float = 0.0) -> Controls:
    """The controls that change when the guard turns by `yaw` on its lead foot and then moves."""
    cos, sin = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    turn, centre = np.array([[cos, sin], [-sin, cos]]), np.array(GUARD["left_foot"])

    def carried(ground: np.ndarray) -> tuple[float, ...]:
        return tuple(turn @ (ground - centre) + centre + (x, z))

    hips = np.array(GUARD["hips"])
    hips[[0, 2]] = carried(hips[[0, 2]])
    moved: Controls = {"hips": tuple(hips)}
    for part in ("pelvis", "chest", "head"):
        moved[part] = tuple(np.add(GUARD[part], (yaw, 0, 0)))
    for side in ("left", "right"):
        moved[f"{side}_foot"] = carried(np.array(GUARD[f"{side}_foot"]))
        moved[f"{side}_toes"] = float(np.add(GUARD[f"{side}_toes"], yaw))
    return moved
