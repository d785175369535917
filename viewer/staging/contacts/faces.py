"""Keeping gloves out of the opponent's face.

At close range a head can come to a glove that is aimed at nothing, and a blow can follow through
into one. The arm then gives way, as a real one would.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, smoothstep, unit
from feintlab.animation.body import UP
from feintlab.animation.kinematics import transform_points
from feintlab.animation.limb import HANDS, Limb
from feintlab.animation.motion.ik import reach
from feintlab.viewer.staging.anatomy.rig import MeasuredLimb, MeasuredRig
from feintlab.viewer.staging.contacts.warp import PoseRun
from feintlab.viewer.staging.curves import envelope, smoothed, window

_EASE_TICKS = 4
MARGIN_TICKS = 2 * _EASE_TICKS  # A pose depends on those this far before and after it.
_DENT_M = 0.012
_FURTHEST_M = 0.25
_HOMEWARD_M = 0.08  # A glove that is past the middle of a head goes back as if this far before it.
_SQUEEZED_M = (0.2, 0.32)  # from its own head: a glove that cannot go back, and one that can
_FOLDED = 0.35  # of the length of an arm
_LANDING_TICKS = (-5, 0, 0, 3)


def off_the_face(
    own: PoseRun,
    worlds: Sequence[Floats],
    rigs: Sequence[MeasuredRig],
    blows: Sequence[tuple[int, Limb]] = (),
) -> PoseRun:
    """`own` itself if no glove is in the way. `worlds` and `rigs` are its and the opponent's.

    Each of `blows` is a tick on which that hand lands, and so must still touch.
    """
    mine, theirs = worlds
    ticks = own.first_tick + np.arange(len(mine), dtype=float)
    head, (normals, extents_m) = rigs[1].body.roles["head"], rigs[1].head_planes
    for hand in () if own.body.props else HANDS:
        limb = rigs[0].limb(hand)
        to_rest = rigs[1].rest[head] @ np.linalg.inv(theirs[:, head])
        points = transform_points(to_rest[:, None], limb.outline.at(mine))
        inside_m = extents_m - _DENT_M - points @ normals.T  # (ticks, points, planes)
        if inside_m.min(axis=2).max() <= 0:
            continue
        ways = _ways_out(limb, rigs, mine, theirs)
        leaving = np.einsum("tij,tj->ti", to_rest[:, :3, :3], ways) @ normals.T
        exits_m = (inside_m / np.maximum(leaving, 1e-6)[:, None]).min(axis=2).max(axis=1)
        needed_m = np.clip(exits_m, 0, _FURTHEST_M)
        pushes_m = envelope(needed_m, _EASE_TICKS)
        for tick in (tick for tick, striking in blows if striking == hand):
            early_m = np.maximum(pushes_m - needed_m - _DENT_M, 0)
            pushes_m -= window(ticks - tick, *_LANDING_TICKS) * early_m
        wrists = _wrists(limb, mine, pushes_m[:, None] * ways)
        targets = transform_points(np.linalg.inv(own.places), wrists)
        own = replace(own, poses=reach(own.body.skeleton, own.poses, limb.chain, targets))
    return own


def _wrists(limb: MeasuredLimb, world: Floats, pushes: Floats) -> Floats:
    """Pushed, but round the shoulder rather than into it, where the elbow would whirl."""
    shoulder, elbow, wrist = (world[:, node, :3, 3] for node in limb.chain)
    folded_m = _FOLDED * (length(elbow - shoulder) + length(wrist - elbow))
    out, least_m = wrist + pushes - shoulder, np.minimum(length(wrist - shoulder), folded_m)
    return shoulder + unit(out) * np.maximum(length(out), least_m)[:, None]


def _ways_out(
    limb: MeasuredLimb, rigs: Sequence[MeasuredRig], mine: Floats, theirs: Floats
) -> Floats:
    """(ticks, 3): away from their head. A glove that is between two heads goes aside and down."""
    glove = limb.centre.at(mine)[:, 0]
    own, other = (
        glove - rig.spheres[rig.solid - 1 : rig.solid].at(world)[:, 0]
        for rig, world in zip(rigs, (mine, theirs), strict=True)
    )
    home = unit(mine[:, limb.chain[0], :3, 3] - glove)
    away = unit(other + (_HOMEWARD_M - np.minimum(dot(other, home), 0))[:, None] * home)
    near_m, far_m = _SQUEEZED_M
    squeezed = smoothstep((far_m - length(own)) / (far_m - near_m))[:, None]
    return unit(smoothed(away + squeezed * (0.8 * unit(own) - 0.3 * UP), 1))
