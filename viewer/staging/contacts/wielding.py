"""What an armed fighter's hands do on top of everything else: keep hold, and keep clear."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from feintlab.animation.arrays import Floats, Ints, smoothstep
from feintlab.animation.limb import Limb
from feintlab.animation.pose import Pose
from feintlab.animation.weapons.second_hand import free_hand
from feintlab.animation.weapons.swerve import Swing, as_obstacles
from feintlab.viewer.staging.acting.actor import Actor
from feintlab.viewer.staging.anatomy.rig import MeasuredRig
from feintlab.viewer.staging.contacts.warp import PoseRun
from feintlab.viewer.staging.ring import TICK_S

_LONGEST_BLEND_TICKS, _REGRIP_TICKS = 45, 15


class Clash(NamedTuple):
    """What a hand holds lands a blow at `point`, or stops one there."""

    tick: int
    hand: Limb
    point: Floats


def gripping(before: PoseRun, after: PoseRun) -> PoseRun:
    """`after`, with a second hand still on the weapon wherever it is in `before`."""
    if after is before or (hand := free_hand(before.body)) is None:
        return after
    return replace(after, poses=hand.kept(before.poses, after.poses, hand.firmness(before.poses)))


def held_through_joins(actor: Actor, ticks: Ints, poses: Pose) -> Pose:
    """The actor's `poses`. A blend would open a grip that is closed on both sides of it."""
    joins = actor.join_ticks
    joins = joins[(joins > ticks[0] - _LONGEST_BLEND_TICKS) & (joins <= ticks[-1])]
    if not len(joins) or (hand := free_hand(actor.rig.body)) is None:
        return poses
    authored = actor.unblended(ticks.astype(float))
    firmness, holds = hand.firmness(authored), hand.holds(authored)
    if not firmness.any():
        return poses
    for join in joins:
        ends = actor.unblended(join + np.array([-1e-3, 1e-3]))
        left = (ticks > join - 1e-9) * (1 - smoothstep((ticks - join) / _REGRIP_TICKS))
        holds -= left[:, None] * np.diff(hand.holds(ends), axis=0)
        firmness *= 1 - left * (1 - hand.firmness(ends[:1]))
    now = hand.holds(poses)
    return hand.put(poses, now + firmness[:, None] * (holds - now), hand.turns(poses))


def cleared(
    own: PoseRun, other: PoseRun, rigs: Sequence[MeasuredRig], clashes: Sequence[Clash]
) -> PoseRun:
    """With each weapon out of both bodies, the other props and the canvas, but for its blows."""
    theirs, rows = other.matrices(), np.arange(len(own.poses))
    for weapon in own.body.weapons:
        met = {m.tick - own.first_tick: m.point for m in clashes if m.hand == weapon.hand}
        swing = Swing(own.body, rigs[0].bulk, weapon, own.poses, own.places)
        opponent = as_obstacles(other.body, rigs[1].bulk, theirs, np.isin(rows, list(met)))
        poses = swing.clear_but_for(swing.own_obstacles + opponent, 1 / TICK_S, met)
        own = replace(own, poses=poses)
    return own
