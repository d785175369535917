"""Joining two runs of poses: inertialization for the body, IK for the feet."""

import numpy as np

from animation.arrays import Floats, length, smoothstep
from animation.body import SIDES, Body
from animation.feet import ball_of_foot, with_ankles_at
from animation.inertialization import decaying, inertialized
from animation.pose import Pose, concatenate

# In body heights.
_SHUFFLE = 0.006  # a foot this near its place just eases there
_STEP_LIFT = 0.025
_AIRBORNE = 0.015


def joined(body: Body, head: Pose, tail: Pose, frames: int) -> Pose:
    """`head`, and then `tail` from its third frame on, eased in over `frames` frames.

    The first two frames of `tail` stand for the last two of `head`. A planted foot stays where it
    is until `tail` lifts it; if that never happens it takes a small step to its place.
    """
    eased = inertialized(head[-2:], tail, frames)
    before, after = body.stage_positions(head[-2:]), body.stage_positions(tail)
    now = body.stage_positions(eased)
    ankles = []
    for side in SIDES:
        ball, ankle = ball_of_foot(body, side), body.roles[f"{side}_foot"]
        path = _foot_path(before[:, ball], after[:, ball], frames, body.stature_m)
        ankles.append(path + now[:, ankle] - now[:, ball])
    return concatenate([head, with_ankles_at(body, eased, np.stack(ankles, axis=1))[2:]])


def _foot_path(before: Floats, after: Floats, frames: int, height_m: float) -> Floats:
    offsets = before - after[:2]
    ground = offsets[1] * [1, 0, 1]
    floor = min(before[:, 1].min(), after[:, 1].min())
    lifted = _AIRBORNE * height_m + floor
    if before[1, 1] > lifted or length(ground) < _SHUFFLE * height_m:
        path = after + decaying(offsets, frames, len(after))
        path[:, 1] = np.maximum(path[:, 1], floor)
        return path

    path = after + decaying(offsets - ground, frames, len(after))
    strides = length(np.diff(after[1:, [0, 2]], axis=0))
    if (
        strides.sum() > length(ground)
        and np.ptp(after[:, [0, 2]], axis=0).max() > length(ground) / 2
    ):
        weights = strides**2  # a real step counts for much, and a creeping foot for little
        done = np.concatenate([[0, 0], np.cumsum(weights) / weights.sum()])
    else:
        progress = np.clip(np.arange(-1, len(after) - 1) / frames, 0, 1)
        done = smoothstep(smoothstep(progress))
        path[:, 1] += _STEP_LIFT * height_m * np.sin(np.pi * progress) ** 2
    return path + (1 - done)[:, None] * ground
