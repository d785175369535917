"""What an armed fighter's hands do on top of everything else: keep hold, and keep clear."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, length
from feintlab.animation.kinematics import transform_points
from feintlab.animation.limb import Limb
from feintlab.animation.weapons.second_hand import free_hand
from feintlab.animation.weapons.swerve import swerves
from feintlab.viewer.staging.anatomy.rig import MeasuredRig
from feintlab.viewer.staging.contacts.warp import PoseRun
from feintlab.viewer.staging.curves import window

_IN_THE_FIST_M = 0.2  # no turn of the wrist moves what is nearer to it than this
_FIRM = 8  # A hand that a clip holds loosely is kept as surely as one that it holds tight.
_AIMED_TICKS = (-9, -1, 1, 8)  # round a contact, when a weapon goes where it was aimed
_BODILY_TICKS = (-12, -8, 5, 10)  # and when it may be in the opponent


def gripping(before: PoseRun, after: PoseRun) -> PoseRun:
    """`after`, with a second hand still on the weapon wherever it is in `before`."""
    if after is before or (hand := free_hand(before.body)) is None:
        return after
    firmly = np.minimum(_FIRM * hand.closed(before.poses), 1)
    return replace(after, poses=hand.kept(before.poses, after.poses, firmly))


def cleared(
    own: PoseRun,
    other: PoseRun,
    rigs: Sequence[MeasuredRig],
    blows: Sequence[tuple[int, Limb | None]],
) -> PoseRun:
    """With each weapon turned out of both bodies and the canvas.

    Each of `blows` is a tick on which the weapon of that hand, or with None of either, must stay.
    """
    worlds = own.matrices(), other.matrices()
    centres = np.concatenate([r.bulk[0].at(w) for r, w in zip(rigs, worlds, strict=True)], axis=1)
    ticks, poses = own.first_tick + np.arange(len(own.poses), dtype=float), own.poses.copy()
    for weapon in (prop for prop in own.body.props if prop.kind == "weapon"):
        ages = [ticks - tick for tick, hand in blows if hand in (weapon.hand, None)]
        aimed, bodily = (_any(ages, span, len(ticks)) for span in (_AIMED_TICKS, _BODILY_TICKS))
        radii = np.hstack(
            [np.tile(rigs[0].bulk[1], (len(ticks), 1)), (1 - bodily) * rigs[1].bulk[1]]
        )
        node = own.body.node(weapon.hand)
        patch = rigs[0].limb(weapon.hand).outline
        at = patch.at(rigs[0].rest)
        at = at[length(at - rigs[0].rest[node, :3, 3]) > _IN_THE_FIST_M]
        # A clip may turn the socket that the weapon rides on, so that is the space of the turn.
        pivots = worlds[0][:, weapon.node].copy()
        pivots[:, :3, 3] = worlds[0][:, node, :3, 3]
        rest = rigs[0].rest[weapon.node].copy()
        rest[:3, 3] = rigs[0].rest[node, :3, 3]
        turns = swerves(pivots, transform_points(np.linalg.pinv(rest), at), centres, radii)
        to_wrist = np.linalg.pinv(worlds[0][:, node, :3, :3]) @ pivots[:, :3, :3]
        local = np.einsum("tij,tj->ti", to_wrist, turns)
        local *= (1 - aimed) * length(turns)[:, None] / np.maximum(length(local), 1e-9)[:, None]
        turn = quaternion.from_rotation_vector(local)
        poses.rotation[:, node] = quaternion.multiply(poses.rotation[:, node], turn)
    return replace(own, poses=poses)


def _any(ages: Sequence[Floats], span: tuple[int, int, int, int], count: int) -> Floats:
    """(ticks, 1): the most of the windows."""
    return np.max([np.zeros(count), *(window(each, *span) for each in ages)], axis=0)[:, None]
