"""FBX animation stacks, with their layers blended."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.curves import Curve, read_curve
from feintlab.animation.formats.fbx.rig import CHANNELS, FbxRig
from feintlab.animation.formats.fbx.scene import Scene, name_of, number
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.formats.sampling import KeyedTake
from feintlab.animation.pose import Pose

AXES = (b"d|X", b"d|Y", b"d|Z")
_TRANSLATION, _ROTATION, _SCALE = range(3)


@dataclass(frozen=True, eq=False)
class Layer:
    """`tracks` has a curve or a constant for each (node, channel, axis) that the layer sets."""

    tracks: dict[tuple[int, int, int], Curve | float]
    weight: float
    additive: bool
    composes_rotation: bool
    multiplies_scale: bool


def read_takes(
    scene: Scene, models: Sequence[FbxRecord], rig: FbxRig
) -> Iterator[tuple[FbxRecord, KeyedTake]]:
    """The stacks that have a key for some model."""
    driven = {
        group: (node, CHANNELS.index(slot))
        for node, model in enumerate(models)
        for group, slot in scene.inputs(model, "AnimationCurveNode")
        if slot in CHANNELS
    }
    for stack in scene.all("AnimationStack"):
        layers = [
            _layer(scene, record, driven, rig, is_base=position == 0)
            for position, record in enumerate(scene.attached(stack, "AnimationLayer"))
            if not number(scene.properties(record), b"Mute", 0)
        ]
        layers = [layer for layer in layers if layer.tracks]
        limits.LAYERS.check(len(layers))
        curves = [t for layer in layers for t in layer.tracks.values() if isinstance(t, Curve)]
        if curves:
            samples = sum(curve.cost for curve in curves) + 3 * len(models) * (len(layers) - 1)
            times, poses_at = [curve.times_s for curve in curves], partial(_poses_at, rig, layers)
            yield stack, KeyedTake(name_of(stack), times, poses_at, samples_per_frame=samples)


def _layer(
    scene: Scene,
    record: FbxRecord,
    driven: dict[FbxRecord, tuple[int, int]],
    rig: FbxRig,
    is_base: bool,
) -> Layer:
    tracks: dict[tuple[int, int, int], Curve | float] = {}
    for group in scene.attached(record, "AnimationCurveNode"):
        if group not in driven:
            continue
        curves = {slot: read_curve(scene, c) for c, slot in scene.inputs(group, "AnimationCurve")}
        if any(curves.values()):
            constants = scene.properties(group)
            for axis, slot in enumerate(AXES):
                track = (*driven[group], axis)
                tracks[track] = curves.get(slot) or number(constants, slot, rig.defaults[track])
    properties = scene.properties(record)
    return Layer(
        tracks,
        weight=1 if is_base else number(properties, b"Weight", 100) / 100,
        additive=not is_base and number(properties, b"BlendMode", 0) == 0,
        composes_rotation=number(properties, b"RotationAccumulationMode", 0) == 0,
        multiplies_scale=number(properties, b"ScaleAccumulationMode", 0) == 0,
    )


def _poses_at(rig: FbxRig, layers: list[Layer], times_s: Floats) -> Pose:
    values = np.tile(rig.defaults, (len(times_s), 1, 1, 1))
    added: list[Floats] = []
    for layer in layers:
        degrees = np.zeros_like(values[:, :, _ROTATION])
        for (node, channel, axis), track in layer.tracks.items():
            value = track.at(times_s) if isinstance(track, Curve) else track
            below = values[:, node, channel, axis]
            if not layer.additive:
                below += (value - below) * layer.weight
            elif channel == _ROTATION and layer.composes_rotation:
                degrees[:, node, axis] = value
            elif channel == _SCALE and layer.multiplies_scale:
                below *= np.sign(value) * np.abs(value) ** layer.weight
            else:
                below += value * layer.weight
        if degrees.any():
            added.append(quaternion.slerp(quaternion.IDENTITY, rig.turns(degrees), layer.weight))
    rotation = rig.turns(values[:, :, _ROTATION])
    for turn in added:
        rotation = quaternion.multiply(rotation, turn)
    return rig.poses(Pose(values[:, :, _TRANSLATION], rotation, values[:, :, _SCALE]))
