"""The pose in which a feint ends, stood where its attack begins."""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import FLAT, Body
from feintlab.animation.kernels import cross_product
from feintlab.animation.limb import FEET
from feintlab.animation.motion.feet import ball_of_foot
from feintlab.animation.motion.root_motion import placed, root_bone
from feintlab.animation.pose import Pose
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feint.strikes.track import Track

# Clips of one set face the same way, and a bladed stance is no reason to turn the guard. Past this
# angle, the two were recorded facing different ways.
_SAME_FACING_RAD = np.radians(30)
_SAME_STANCE = 0.14  # heights
_SAME_SPOT = 0.25  # heights from the root bone to the hips, within which the root marks the spot
_AT_REST = 0.6  # heights a second, over the whole body
_LEVEL_FEET = 0.04


def ground_fit(points: Floats, onto: Floats) -> float:
    """The turn about +Y that best lays (n, 3) points on others, once their centres coincide."""
    a, b = (each - each.mean(axis=0) for each in (points, onto))
    return float(np.arctan2(cross_product(a, b)[:, 1].sum(), (a * b * FLAT).sum()))


def gap_anywhere(points: Floats, onto: Floats) -> float:
    """The worst point's distance, after the best move and turn over the ground."""
    angle = ground_fit(points, onto)
    cos, sin = np.cos(angle), np.sin(angle)
    a, b = (each - each.mean(axis=0) * FLAT for each in (points, onto))
    return float(length(a @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) - b).max())


def stance_of(attack: AttackClip) -> Pose | None:
    """The attack's first pose, or its last if only there the fighter stands at rest."""
    for run in attack.clip.poses[:2], attack.clip.poses[:-3:-1]:
        if is_at_rest(attack.body, run, attack.clip.fps):
            return run[0]
    return None


def own_guard(attack: AttackClip) -> Pose:
    stance = stance_of(attack)
    return stood_for(attack, attack.clip.poses[0] if stance is None else stance)


def is_at_rest(body: Body, run: Pose, fps: float) -> bool:
    """Whether a run begins on both feet, and all but still."""
    at = body.stage_positions(run[:2]) / body.stature_m
    speed = length(at[-1] - at[0])[list(body.roles.values())].mean() * fps
    left, right = (at[0, [body.node(f), ball_of_foot(body, f)], 1].min() for f in FEET)
    return bool(speed < _AT_REST and abs(left - right) < _LEVEL_FEET)


def stance_gaps(attack: AttackClip, pose: Pose) -> Floats:
    """From a pose to the attack's first and last, in heights, whichever way each of them faces."""
    body, parts = attack.body, list(attack.body.roles.values())
    at, *ends = (
        body.stage_positions(each)[parts] / body.stature_m
        for each in (pose, attack.clip.poses[0], attack.clip.poses[-1])
    )
    return np.array([gap_anywhere(at, end) for end in ends])


def stood_for(attack: AttackClip, guard: Pose) -> Pose:
    """The guard where the attack starts, facing the same opponent.

    If it is the attack's own stance, it is turned as that is. Otherwise only its gaze can tell.
    A stance turned far enough resembles its mirror image, but then it looks the wrong way.
    """
    body, poses, gaps = attack.body, attack.clip.poses, stance_gaps(attack, guard)
    if gaps.min() < _SAME_STANCE:
        stance = poses[0 if gaps[0] < _SAME_STANCE else -1]
        stood = stood_at(body, guard[None], poses[0], stance)[0]
        if not _turn_to(_gaze_rad(attack, stance), _gaze_rad(attack, stood)):
            return stood
    angle = _turn_to(attack.strike.heading_rad, _gaze_rad(attack, guard))
    return stood_at(body, placed(body, guard[None], np.zeros(3), angle), poses[0])[0]


def _gaze_rad(attack: AttackClip, pose: Pose) -> float:
    x, _, z = Track(attack.body, replace(attack.clip, poses=pose.repeated(2))).facing[0]
    return float(np.arctan2(x, z))


def _turn_to(wanted_rad: float, given_rad: float) -> float:
    """The short way round, or 0 where the two count as the same facing."""
    angle = (wanted_rad - given_rad + np.pi) % (2 * np.pi) - np.pi
    return angle * (abs(angle) > _SAME_FACING_RAD)


def stood_at(body: Body, poses: Pose, start: Pose, facing: Pose | None = None) -> Pose:
    """A run, moved so that it begins on the spot of the pose `start` and faces as `facing` does."""
    if facing is not None:
        parts = list(body.roles.values())
        angle = ground_fit(*(body.stage_positions(pose)[parts] for pose in (poses[0], facing)))
        poses = placed(body, poses, np.zeros(3), _turn_to(angle, 0))
    way = body.stage_positions(start) - body.stage_positions(poses[0])
    root, hips = root_bone(body), body.roles["hips"]
    if root is None or length((way[root] - way[hips]) * FLAT) > _SAME_SPOT * body.stature_m:
        root = hips
    return placed(body, poses, way[root] * FLAT)
