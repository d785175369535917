"""Joining two runs of poses: inertialization for the body, IK for the feet."""

import numpy as np

from feintlab.animation.arrays import Floats, length, smoothstep
from feintlab.animation.body import FLAT, Body
from feintlab.animation.limb import FEET
from feintlab.animation.motion.feet import ball_of_foot, with_ankles_at
from feintlab.animation.motion.followers import Followers
from feintlab.animation.motion.inertialization import decaying, inertialized
from feintlab.animation.pose import Pose, concatenate
from feintlab.animation.weapons.second_hand import second_hand

# In body heights.
_SHUFFLE = 0.006  # a foot this near its place just eases there
_STEP_LIFT = 0.03
_AIRBORNE = 0.02

_PICK_UP = 0.2  # share of a step spent lifting the foot, and again setting it down


def joined(body: Body, head: Pose, tail: Pose, frames: int) -> Pose:
    """`head`, and then `tail` from its third frame on, eased in over `frames` frames.

    The first two frames of `tail` stand for the last two of `head`. A planted foot stays where it
    is until `tail` lifts it; if that never happens it takes a small step to its place.
    """
    eased = inertialized(head[-2:], tail, frames)
    before, after = body.stage_positions(head[-2:]), body.stage_positions(tail)
    now = body.stage_positions(eased)
    ankles = []
    for foot in FEET:
        ball, ankle = ball_of_foot(body, foot), body.node(foot)
        astray = length((before[1] - after[1])[[ball, ankle]][:, [0, 2]]).max() / body.stature_m
        path = _foot_path(before[:, ball], after[:, ball], frames, astray, body.stature_m)
        ankles.append(path + now[:, ankle] - now[:, ball])
    eased = with_ankles_at(body, eased, np.stack(ankles, axis=1))
    if (hand := second_hand(body, head[-1:])) and hand.closed(tail[1]) > 0.5:
        holds = hand.holds(tail)
        holds += decaying(hand.holds(head[-2:]) - holds[:2], frames, len(tail))
        eased = hand.put(eased, holds, hand.turns(eased))
    if (followers := Followers.of(body, tail)).nodes:
        offsets = inertialized(followers.offsets(head[-2:]), followers.offsets(tail), frames)
        eased = followers.attached(eased, offsets)
    return concatenate([head, eased[2:]])


def _foot_path(
    before: Floats, after: Floats, frames: int, astray: float, height_m: float
) -> Floats:
    """For the ball of a foot whose ball or heel is `astray` heights from its place."""
    offsets = before - after[:2]
    ground = offsets[1] * FLAT
    floor = min(before[:, 1].min(), after[:, 1].min())
    path = after + decaying(offsets - ground, frames, len(after))
    path[:, 1] = np.maximum(path[:, 1], floor)
    progress = np.clip(np.arange(-1, len(after) - 1) / frames, 0, 1)

    airborne = smoothstep((after[:, 1] - floor) / (_AIRBORNE * height_m) - 0.5)
    strides = length(np.diff(after[1:, [0, 2]], axis=0)) * airborne[1:-1] * airborne[2:]
    strides *= 1 - smoothstep(np.arange(len(strides)) / frames - 1)  # a step much later is no help
    if astray < _SHUFFLE:
        done = smoothstep(progress)
    elif before[1, 1] < floor + _AIRBORNE * height_m and strides.sum() > 2 * astray * height_m:
        done = np.concatenate([[0, 0], np.cumsum(strides) / strides.sum()])
    else:
        done = smoothstep((progress - _PICK_UP) / (1 - 2 * _PICK_UP))
        arch = smoothstep(np.minimum(progress, 1 - progress) / (2 * _PICK_UP))
        path[:, 1] += arch * max(floor + _STEP_LIFT * height_m - path[progress < 1, 1].min(), 0)
    return path + (1 - done)[:, None] * ground
