"""Putting a weapon or a shield in a hand."""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.body import UP, Body
from feintlab.animation.kinematics import transform_points, world_matrices
from feintlab.animation.limb import Limb
from feintlab.animation.mesh import rigid
from feintlab.animation.pose import Pose
from feintlab.animation.props import Prop
from feintlab.animation.weapons.hands import Mount, fist, shield_mount
from feintlab.animation.weapons.models import PropModel

_HANDS_APART_M = (0.05, 0.8)  # on one handle
_OFF_THE_FIST_RAD, _STEADY_RAD = np.radians(45), np.radians(15)


def in_hand(body: Body, model: PropModel, hand: Limb, adjustment: Floats) -> Prop:
    """`adjustment` is a 4x4 in the model's own space, which moves it from the usual grip."""
    mount = mount_of(body, model, hand)
    frame, heights = mount.frame @ adjustment, model.points[:, 1]
    butt, grip, tip = transform_points(frame, np.outer([heights.min(), 0, heights.max()], UP))
    if model.kind == "weapon":
        grip, placed = mount.point, transform_points(frame, model.points)
        furthest, axis = placed[length(placed - grip).argmax()], unit(tip - butt)
        tip, axis = furthest, axis * (np.sign((furthest - grip) @ axis) or 1)
        behind = -((placed - grip) @ axis).min()
        butt = grip - max(behind, 0.05 * length(tip - grip)) * axis
    parts = tuple(rigid(part, mount.node, frame) for part in model.parts)
    return Prop(model.name, model.kind, hand, mount.node, parts, butt, grip, tip)


def mount_of(body: Body, model: PropModel, hand: Limb) -> Mount:
    return fist(body, hand) if model.kind == "weapon" else shield_mount(body, hand)


def as_model(body: Body, prop: Prop) -> PropModel:
    """A character's own prop, such that `in_hand` puts it back where it is."""
    model = PropModel(prop.name, prop.kind, ())
    mount, world = mount_of(body, model, prop.hand), world_matrices(body.skeleton, body.bind)
    to_model = np.linalg.pinv(world[mount.node] @ mount.frame) @ world[prop.node]
    return replace(model, parts=tuple(rigid(part, 0, to_model) for part in prop.parts))


def line_of_fists(body: Body, hand: Limb, run: Pose) -> Floats | None:
    """The direction, in a model's space, of a handle that would pass through the other fist too.

    None unless the run keeps that fist in line.
    """
    own, other = fist(body, hand), fist(body, hand.opposite)
    world = world_matrices(body.skeleton, run)
    to_model = np.linalg.pinv(world[:, own.node] @ own.frame)
    apart = transform_points(to_model @ world[:, other.node], other.point)
    lines = unit(apart) * np.sign(apart[:, 1:2])
    line = unit(np.median(lines, axis=0))
    near = (length(apart) > _HANDS_APART_M[0]) & (length(apart) < _HANDS_APART_M[1])
    steady = near & (lines @ line > np.cos(_STEADY_RAD))
    return line if steady.mean() > 0.6 and line[1] > np.cos(_OFF_THE_FIST_RAD) else None
