"""From control curves to joint rotations. Elbows and knees are hinges that bend one way only."""

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, length, smoothstep, unit
from feintlab.animation.clip import Clip
from feintlab.animation.kinematics import local_rotations
from feintlab.assets.boxer.keys import FPS, Move, curves
from feintlab.assets.boxer.rig import FIST_M, FOREARM_M, NODE, PARENT, REST, SIDES, SKELETON, offset

X, Y, Z = np.eye(3)
SOFT_REACH_M = 0.025  # a limb eases into full stretch over this distance, so it never pops
FOREARM_SHARE_OF_ROLL = 0.3

Curves = dict[str, Floats]


class _Figure:
    """World rotations and places of the joints posed so far, one a frame. Parents come first."""

    def __init__(self, hips: Floats) -> None:
        self.turn: dict[str, Floats] = {}
        self.hips = hips

    def place(self, joint: str) -> Floats:
        parent = PARENT[joint]
        if parent is None:
            return self.hips
        return self.place(parent) + quaternion.rotate(self.turn[parent], offset(joint))


def animate(move: Move) -> Clip:
    controls = curves(move)
    figure = _Figure(controls["hips"])
    _pose_spine(figure, controls)
    for side in SIDES:
        own = {name.removeprefix(f"{side.lower()}_"): curve for name, curve in controls.items()}
        _pose_arm(figure, side, own)
        _pose_leg(figure, side, own)
    poses = SKELETON.rest.repeated(len(figure.hips))
    world = np.stack([figure.turn[joint] for joint in REST], axis=1)
    poses.rotation[:] = quaternion.continuous(local_rotations(SKELETON, world))
    poses.translation[:, NODE["Hips"]] = figure.hips
    return Clip(move.name, FPS, poses)


def _pose_spine(figure: _Figure, controls: Curves) -> None:
    pelvis, chest, head = (_turn(*controls[part].T) for part in ("pelvis", "chest", "head"))
    for joint, share in (("Hips", 0.0), ("Spine", 0.3), ("Spine1", 0.68), ("Spine2", 1.0)):
        figure.turn[joint] = quaternion.slerp(pelvis, chest, share)
    figure.turn["Neck"] = quaternion.multiply(
        quaternion.slerp(chest, head, 0.45), _about(X, controls["tuck"])
    )
    figure.turn["Head"] = figure.turn["HeadTop_End"] = head


def _pose_arm(figure: _Figure, side: str, controls: Curves) -> None:
    """The wrist stays straight, as a boxer's does, so forearm and glove are one bone to the IK."""
    sign, chest, origin = SIDES[side], figure.turn["Spine2"], figure.place("Spine2")
    fist = origin + quaternion.rotate(chest, controls["fist"])
    fist += (controls["aim"] - fist) * controls["reach"][:, None]

    # The collarbone follows the glove forwards and upwards.
    away = quaternion.rotate(quaternion.inverse(chest), fist - origin)
    away -= REST[f"{side}Arm"] - REST["Spine2"]
    forward = 22 * smoothstep(away[:, 2] / 0.7)
    up = controls["shrug"] + 30 * smoothstep(away[:, 1] / 0.65)
    figure.turn[f"{side}Shoulder"] = quaternion.multiply(
        chest, _turn(-sign * forward, np.zeros_like(up), sign * up)
    )

    along = unit(offset(f"{side}Hand"))
    upper, lower = _hinged(
        fist - figure.place(f"{side}Arm"),
        quaternion.rotate(chest, controls["elbow"]),
        (offset(f"{side}ForeArm"), along * (FOREARM_M + FIST_M)),
        rest_bend=-Z,
    )
    roll = sign * controls["roll"]
    figure.turn[f"{side}Arm"] = upper
    for joint, share in (("ForeArm", FOREARM_SHARE_OF_ROLL), ("Hand", 1.0)):
        figure.turn[side + joint] = quaternion.multiply(lower, _about(along, share * roll))


def _pose_leg(figure: _Figure, side: str, controls: Curves) -> None:
    ball = np.insert(controls["foot"], 1, controls["lift"] + REST[f"{side}ToeBase"][1], axis=1)
    flat = _about(Y, controls["toes"])
    planted = quaternion.multiply(flat, _about(X, controls["heel"]))
    ankle = ball - quaternion.rotate(planted, offset(f"{side}ToeBase"))
    knee_yaw, knee_rise = controls["knee"].T
    knee = _turn(controls["toes"] + knee_yaw, -knee_rise, np.zeros_like(knee_yaw))
    thigh, shin = _hinged(
        ankle - figure.place(f"{side}UpLeg"),
        quaternion.rotate(knee, Z),
        (offset(f"{side}Leg"), offset(f"{side}Foot")),
        rest_bend=Z,
    )
    hanging = quaternion.multiply(shin, _about(X, controls["point"]))
    figure.turn[f"{side}UpLeg"], figure.turn[f"{side}Leg"] = thigh, shin
    figure.turn[f"{side}Foot"] = quaternion.slerp(planted, hanging, controls["loose"])
    toes = quaternion.slerp(flat, hanging, controls["loose"])
    figure.turn[f"{side}ToeBase"] = figure.turn[f"{side}Toe_End"] = toes


def _hinged(
    span: Floats, bend: Floats, bones: tuple[Floats, Floats], rest_bend: Floats
) -> tuple[Floats, Floats]:
    """World rotations of two bones that together cover `span`, with their joint towards `bend`."""
    a, b = length(bones[0]), length(bones[1])
    distance = length(span)
    excess = np.maximum(distance - (a + b - SOFT_REACH_M), 0)
    distance += SOFT_REACH_M * np.tanh(excess / SOFT_REACH_M) - excess
    along = unit(span)
    out = unit(bend - dot(bend, along)[:, None] * along)
    x = (distance**2 + a**2 - b**2) / (2 * distance)
    middle = along * x[:, None] + out * np.sqrt(a**2 - x**2)[:, None]
    hinge, rest_hinge = np.cross(out, along), np.cross(rest_bend, bones[0] + bones[1])
    upper, lower = (
        quaternion.from_matrix(_frame(posed, hinge) @ _frame(rest, rest_hinge).T)
        for posed, rest in zip((middle, along * distance[:, None] - middle), bones, strict=True)
    )
    return upper, lower


def _frame(along: Floats, hinge: Floats) -> Floats:
    along = unit(along)
    third = unit(np.cross(along, hinge))
    return np.stack([along, np.cross(third, along), third], axis=-1)


def _about(axis: Floats, degrees: Floats) -> Floats:
    return quaternion.from_rotation_vector(np.radians(degrees)[:, None] * axis)


def _turn(yaw: Floats, pitch: Floats, roll: Floats) -> Floats:
    return quaternion.multiply(
        _about(Y, yaw), quaternion.multiply(_about(X, pitch), _about(Z, roll))
    )
