"""Keeping hands out of the torso, which is taken as a rod from the pelvis to the head."""

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import Body
from feintlab.animation.kinematics import transform_points
from feintlab.animation.limb import HANDS
from feintlab.animation.motion.ik import reach
from feintlab.animation.pose import Pose
from feintlab.feint.recovery.easing import swell

_GIRTH = 0.37  # the torso's radius over the distance between the shoulder joints
_SWERVE_S = 0.15


def hand_depths(body: Body, at: Floats) -> Floats:
    """(frames, 2): how far each wrist is inside the torso, for (frames, nodes, 3) positions."""
    shoulders = [body.chain(hand)[0] for hand in HANDS]
    radius = _GIRTH * length(at[0, shoulders[0]] - at[0, shoulders[1]])
    return np.maximum(radius - length(_from_spine(body, at)), 0)


def with_hands_clear(body: Body, poses: Pose, fps: float) -> Pose:
    """A hand that would go deeper than it starts or ends swings out round the body instead."""
    at = body.stage_positions(poses)
    depths = hand_depths(body, at)
    excess = np.maximum(depths - np.maximum(depths[0], depths[-1]), 0)
    for side in np.flatnonzero(excess.any(axis=0)):
        hand, needed = HANDS[side], excess[:, side]
        outward = unit(_from_spine(body, at)[needed.argmax(), side])
        swerve = 1.3 * swell(needed, _SWERVE_S * fps)[:, None] * outward
        wrist = transform_points(np.linalg.inv(body.to_stage), at[:, body.node(hand)] + swerve)
        poses = reach(body.skeleton, poses, body.chain(hand), wrist)
    return poses


def _from_spine(body: Body, at: Floats) -> Floats:
    """(frames, 2, 3): the way to each wrist from the nearest point of the rod."""
    pelvis = body.midway(at, "thigh")[:, None]
    spine = at[:, [body.roles["head"]]] - pelvis
    wrists = at[:, [body.node(hand) for hand in HANDS]] - pelvis
    return wrists - np.clip(dot(wrists, spine) / dot(spine, spine), 0, 1)[..., None] * spine
