"""A Mixamo-named skeleton in an A-pose: metres, Y up, facing +Z, with its left towards +X.

Every joint rests unrotated, so a joint's world rotation is its turn away from the rest pose.
"""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

PREFIX = "mixamorig:"
SIDES = {"Left": 1.0, "Right": -1.0}  # the sign of x

UPPER_ARM_M = 0.29
FOREARM_M = 0.255
FIST_M = 0.11  # from the wrist to the middle of the glove
SHOULDER = np.array([0.195, 1.44, -0.02])
ALONG_ARM = np.array([1.0, -1.0, 0.0]) / np.sqrt(2)

_SPINE = {
    "Hips": (0.0, 0.98, 0.0),
    "Spine": (0.0, 1.08, -0.01),
    "Spine1": (0.0, 1.20, -0.015),
    "Spine2": (0.0, 1.32, -0.02),
    "Neck": (0.0, 1.50, -0.025),
    "Head": (0.0, 1.60, -0.005),
    "HeadTop_End": (0.0, 1.80, 0.01),
}
_ARM = {
    "Shoulder": (0.04, 1.45, -0.02),
    "Arm": SHOULDER,
    "ForeArm": SHOULDER + ALONG_ARM * UPPER_ARM_M,
    "Hand": SHOULDER + ALONG_ARM * (UPPER_ARM_M + FOREARM_M),
}
_LEG = {
    "UpLeg": (0.09, 0.93, 0.0),
    "Leg": (0.125, 0.51, 0.01),
    "Foot": (0.16, 0.085, -0.02),
    "ToeBase": (0.16, 0.02, 0.115),
    "Toe_End": (0.16, 0.02, 0.19),
}


def _joints() -> tuple[dict[str, Floats], dict[str, str | None]]:
    chains: list[tuple[str | None, dict[str, Floats]]] = [
        (None, {name: np.array(at) for name, at in _SPINE.items()})
    ]
    for root, limb in (("Spine2", _ARM), ("Hips", _LEG)):
        for side, sign in SIDES.items():
            flip = np.array([sign, 1, 1])
            chains.append((root, {side + name: flip * np.array(at) for name, at in limb.items()}))
    places, parents = {}, {}
    for parent, chain in chains:
        for name, place in chain.items():
            places[name], parents[name] = place, parent
            parent = name
    return places, parents


REST, PARENT = _joints()
NODE = {name: node for node, name in enumerate(REST)}


def offset(joint: str) -> Floats:
    """From the joint's parent to the joint, at rest."""
    parent = PARENT[joint]
    return REST[joint] - REST[parent] if parent else REST[joint]


SKELETON = Skeleton(
    names=tuple(PREFIX + name for name in REST),
    parents=np.array([NODE[parent] if parent else -1 for parent in PARENT.values()]),
    rest=Pose(
        np.array([offset(name) for name in REST]),
        np.tile(quaternion.IDENTITY, (len(REST), 1)),
        np.ones((len(REST), 3)),
    ),
    is_joint=np.ones(len(REST), bool),
)
