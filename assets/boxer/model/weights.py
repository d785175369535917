"""Skin weights as a smooth function of place, so that skin and kit never part at a seam.

Each joint takes a share of the weight that reaches its parent, and passes it on to its children.
"""

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length, smoothstep
from feintlab.assets.boxer.model.anatomy import ARM_AXES
from feintlab.assets.boxer.rig import FOREARM_M, NODE, PARENT, REST, SHOULDER, SIDES, UPPER_ARM_M


def skin_weights(points: Floats) -> tuple[Ints, Floats]:
    """Each point's four heaviest joints and their weights."""
    shares = _spine_shares(points)
    for side, sign in SIDES.items():
        limbs = _limb_shares(points * (sign, 1, 1))
        shares |= {side + joint: share for joint, share in limbs.items()}
    # The arms hang low in the rest pose, but belong to the chest all the way down.
    arms = shares["LeftShoulder"] + shares["RightShoulder"]
    for joint in ("Spine", "Spine1", "Spine2"):
        shares[joint] = np.maximum(shares[joint], arms)

    weights = np.zeros((len(points), len(REST)))
    weights[:, NODE["Hips"]] = 1
    for joint, parent in PARENT.items():
        if parent and joint in shares:
            weights[:, NODE[joint]] = weights[:, NODE[parent]] * shares[joint]
            weights[:, NODE[parent]] -= weights[:, NODE[joint]]
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    heaviest = np.take_along_axis(weights, joints, axis=1)
    return np.where(heaviest > 0, joints, 0), heaviest / heaviest.sum(axis=1, keepdims=True)


def _ramp(value: Floats, none: float, full: float) -> Floats:
    return smoothstep((value - none) / (full - none))


def _spine_shares(points: Floats) -> dict[str, Floats]:
    x, y, z = points.T
    return {
        "Spine": _ramp(y, 1.0, 1.16),
        "Spine1": _ramp(y, 1.11, 1.27),
        "Spine2": _ramp(y, 1.21, 1.37),
        "Neck": _ramp(y + 0.35 * z, 1.47, 1.55) * _ramp(np.abs(x) - (y - 1.5), 0.11, 0.05),
        "Head": _ramp(y + 0.65 * z, 1.535, 1.6),
    }


def _limb_shares(points: Floats) -> dict[str, Floats]:
    """For the left side."""
    x, y, z = points.T
    on_arm = (points - SHOULDER) @ ARM_AXES.T
    along, off_axis = on_arm[:, 0], length(on_arm[:, 1:])
    arm = _ramp(off_axis - 0.3 * np.maximum(along - 0.18, 0), 0.125, 0.065)
    blade = _ramp(x, 0.04, 0.19) * _ramp(y, 1.24, 1.42) * _ramp(y, 1.58, 1.52)
    wrist = UPPER_ARM_M + FOREARM_M
    crotch = 0.008 + 0.06 * _ramp(y, 0.76, 0.95)
    return {
        "Shoulder": np.maximum(blade, arm * _ramp(along, -0.1, 0.0)),
        "Arm": arm * _ramp(along, -0.075, 0.04),
        "ForeArm": _ramp(along, UPPER_ARM_M - 0.034, UPPER_ARM_M + 0.026),
        "Hand": _ramp(along, wrist - 0.19, wrist - 0.075),
        "UpLeg": _ramp(y - 0.45 * x, 0.97, 0.79)
        * _ramp(x / crotch, -1, 1)
        * _ramp(np.abs(x), 0.34, 0.3),
        "Leg": _ramp(y, 0.555, 0.465),
        "Foot": _ramp(y - 0.4 * z, 0.14, 0.07),
        "ToeBase": _ramp(z, 0.085, 0.13),
    }
