"""What an armed fighter's hands do on top of everything else: keep hold, and keep clear."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.limb import Limb
from feintlab.animation.weapons.second_hand import free_hand
from feintlab.animation.weapons.swerve import Swing, as_obstacles
from feintlab.viewer.staging.anatomy.rig import MeasuredRig
from feintlab.viewer.staging.contacts.warp import PoseRun
from feintlab.viewer.staging.ring import TICK_S


class Meeting(NamedTuple):
    """What a hand holds lands a blow at `point`, or stops one there."""

    tick: int
    hand: Limb
    point: Floats


def gripping(before: PoseRun, after: PoseRun) -> PoseRun:
    """`after`, with a second hand still on the weapon wherever it is in `before`."""
    if after is before or (hand := free_hand(before.body)) is None:
        return after
    return replace(after, poses=hand.kept(before.poses, after.poses, hand.firmness(before.poses)))


def cleared(
    own: PoseRun, other: PoseRun, rigs: Sequence[MeasuredRig], meetings: Sequence[Meeting]
) -> PoseRun:
    """With each weapon out of both bodies, the other props and the canvas, but for its blows."""
    theirs, rows = other.matrices(), np.arange(len(own.poses))
    for weapon in own.body.weapons:
        met = {m.tick - own.first_tick: m.point for m in meetings if m.hand == weapon.hand}
        swing = Swing(own.body, rigs[0].bulk, weapon, own.poses, own.places)
        opponent = as_obstacles(other.body, rigs[1].bulk, theirs, np.isin(rows, list(met)))
        poses = swing.clear_between(swing.own_obstacles + opponent, 1 / TICK_S, met)
        own = replace(own, poses=poses)
    return own
