"""Which way the head points in a rest pose that is a fighting stance.

No joint shows it, since the head is the end of its chain. But on a tidy rig one of the head's own
axes runs from ear to ear, and it is usually the one that on the chest runs across the shoulders.
"""

from collections.abc import Mapping

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.kinematics import world_positions, world_rotations
from feintlab.animation.limb import Limb
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

_AXES = np.vstack([np.eye(3), -np.eye(3)])
_ON_AXIS_COSINE = np.cos(np.radians(25))
_NECK_TURN_COSINE = np.cos(np.radians(75))


def is_neutral(roles: Mapping[str, int], positions: Floats) -> bool:
    """Whether the arms are unfolded and the hands in line with the hips, as in a T-pose."""
    hands, thighs = (
        unit(positions[roles[f"left_{part}"]] - positions[roles[f"right_{part}"]])
        for part in ("hand", "thigh")
    )
    upper_arm, forearm = np.diff(positions[[roles[role] for role in Limb.LEFT_HAND.roles]], axis=0)
    return bool(length(np.cross(hands, thighs)) < 0.05 and dot(upper_arm, forearm) > 0)


def head_left(skeleton: Skeleton, roles: Mapping[str, int], pose: Pose) -> Floats | None:
    """The world direction from the right ear to the left one.

    None in a neutral pose, whose head looks ahead, and on a rig whose axes do not tell.
    """
    at = world_positions(skeleton, pose)
    if is_neutral(roles, at):
        return None
    shoulders = unit(at[roles["left_upper_arm"]] - at[roles["right_upper_arm"]])
    turns = world_rotations(skeleton, pose)[[roles["chest"], roles["head"]]]
    of_chest, of_head = quaternion.rotate(turns[:, None], _AXES)
    across = (of_chest @ shoulders).argmax()
    if of_chest[across] @ shoulders < _ON_AXIS_COSINE:
        return None
    if of_head[across] @ shoulders < _NECK_TURN_COSINE:
        across = (of_head @ shoulders).argmax()
    return of_head[across]
