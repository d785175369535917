"""One agreed pose for every rig, so that rotations can pass between rigs and between sides."""

from functools import lru_cache

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, unit
from feintlab.animation.body import AHEAD, FLAT, LEFT, UP, Body
from feintlab.animation.humanoid.gaze import head_left
from feintlab.animation.humanoid.names import fingers
from feintlab.animation.kinematics import turned, world_rotations
from feintlab.animation.limb import FEET, HANDS, Limb
from feintlab.animation.motion.connected import connected
from feintlab.animation.pose import Pose

_ONE_POINT = 0.003  # body heights
_NATURAL_LEAN_COSINE = np.cos(np.radians(15))


@lru_cache(maxsize=16)
def t_pose(body: Body) -> Pose:
    """The bind pose straightened: facing stage +Z, arms out with palms down, feet as they stood."""
    if body.loose_ends and (whole := connected(body)):
        return whole.outward(t_pose(whole.body))
    poser = _with_straight_trunk(body)
    for hand, foot, outwards in zip(HANDS, FEET, (LEFT, -LEFT), strict=True):
        _straighten_arm(poser, hand, outwards)
        _straighten_leg(poser, foot)
    return poser.pose


@lru_cache(maxsize=16)
def level_head(body: Body) -> Floats:
    """The head's world rotation in the T-pose, which is quicker to find than the whole pose."""
    return world_rotations(body.skeleton, _with_straight_trunk(body).pose)[body.roles["head"]]


def knuckles_of(body: Body, wrist: int, at: Floats) -> dict[str, int]:
    """Each finger's first joint, or its second where the first all fan out from one point."""
    found = fingers(body.skeleton, wrist)
    firsts = at[[nodes[0] for nodes in found.values()]]
    fans = len(found) > 1 and np.ptp(firsts, axis=0).max() < _ONE_POINT * body.stature_m
    return {name: nodes[min(int(fans), len(nodes) - 1)] for name, nodes in found.items()}


def _with_straight_trunk(body: Body) -> "_Poser":
    poser = _Poser(body)
    roles = body.roles
    poser.aim(roles["hips"], poser.across("thigh"), LEFT)
    trunk = poser.middle("upper_arm") - poser.middle("thigh")
    if dot(unit(trunk), UP) < _NATURAL_LEAN_COSINE:
        poser.aim(roles["hips"], trunk, UP, about=LEFT)
    if roles["chest"] != roles["hips"]:
        poser.aim(roles["chest"], poser.across("upper_arm"), LEFT)
    _straighten_neck(poser)
    return poser


class _Poser:
    """Turns joints by what their bones look like in stage space."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.pose = body.bind
        self.at = body.stage_positions(self.pose)

    def across(self, part: str) -> Floats:
        return self.bone(self.body.roles[f"right_{part}"], self.body.roles[f"left_{part}"])

    def middle(self, part: str) -> Floats:
        return self.at[self.body.roles[f"right_{part}"]] + self.across(part) / 2

    def bone(self, start: int, end: int) -> Floats:
        return self.at[end] - self.at[start]

    def aim(self, node: int, now: Floats, wanted: Floats, about: Floats | None = None) -> Floats:
        """Turn `node` so that the direction `now` becomes `wanted`, and return the turn."""
        if about is None:
            turn = quaternion.between(now, wanted)
        else:
            angle = np.arctan2(dot(np.cross(now, wanted), about), dot(now, wanted))
            turn = quaternion.from_rotation_vector(about * angle)
        self.turn(node, turn)
        return turn

    def turn(self, node: int, turn: Floats) -> None:
        back = quaternion.inverse(self.body.stage_rotation)
        in_file = np.append(quaternion.rotate(back, turn[:3]), turn[3])
        self.pose = turned(
            self.pose, world_rotations(self.body.skeleton, self.pose), {node: in_file}
        )
        self.at = self.body.stage_positions(self.pose)


def _straighten_neck(poser: _Poser) -> None:
    """A fighter who rests side-on looks along one shoulder."""
    body, head = poser.body, poser.body.roles["head"]
    ears = head_left(body.skeleton, body.roles, body.bind)
    if ears is not None:
        then, now = (world_rotations(body.skeleton, pose)[head] for pose in (body.bind, poser.pose))
        ears = quaternion.rotate(quaternion.multiply(now, quaternion.inverse(then)), ears)
        poser.aim(head, quaternion.rotate(body.stage_rotation, ears) * FLAT, LEFT, about=UP)


def _straighten_arm(poser: _Poser, hand: Limb, outwards: Floats) -> None:
    shoulder, elbow, wrist = poser.body.chain(hand)
    poser.aim(shoulder, poser.bone(shoulder, elbow), outwards)
    forearm = unit(poser.bone(elbow, wrist))
    if dot(forearm, outwards) < np.cos(np.radians(30)):  # an elbow bends forwards
        poser.aim(shoulder, forearm, AHEAD, about=outwards)
    poser.aim(elbow, poser.bone(elbow, wrist), outwards)
    knuckles = knuckles_of(poser.body, wrist, poser.at)
    if {"index", "middle", "little"} <= knuckles.keys():
        poser.aim(wrist, poser.bone(wrist, knuckles["middle"]), outwards)
        spread = poser.bone(knuckles["little"], knuckles["index"])
        poser.aim(wrist, spread, AHEAD, about=outwards)


def _straighten_leg(poser: _Poser, foot: Limb) -> None:
    hip, knee, ankle = poser.body.chain(foot)
    at_hip = poser.aim(hip, poser.bone(hip, knee), -UP)
    at_knee = poser.aim(knee, poser.bone(knee, ankle), -UP)
    poser.turn(ankle, quaternion.inverse(quaternion.multiply(at_knee, at_hip)))
    toe = poser.body.roles.get(f"{foot.side}_toe")
    if toe is not None and np.hypot(*unit(poser.bone(ankle, toe))[[0, 2]]) > 0.3:
        poser.aim(hip, poser.bone(ankle, toe), AHEAD, about=UP)
