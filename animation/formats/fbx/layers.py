"""FBX animation layers, and the poses that a stack of them gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.formats.fbx.curves import Curve, CurveReader, Sampler
from feintlab.animation.formats.fbx.rig import FbxRig
from feintlab.animation.formats.fbx.scene import number
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.pose import Pose

AXES = (b"d|X", b"d|Y", b"d|Z")
_TRANSLATION, _ROTATION, _SCALE = range(3)
_ADDITIVE, _OVERRIDE = 0, 1  # Blend modes. The third mixes with what is below, by its weight.


@dataclass(frozen=True, eq=False)
class FbxLayer:
    """`tracks` has a curve or a constant for each (node, channel, axis) that the layer sets."""

    tracks: dict[tuple[int, int, int], Curve | float]
    weight_percent: Curve | float
    mode: int
    composes_rotation: bool
    multiplies_scale: bool

    @property
    def curves(self) -> Iterator[Curve]:
        return (t for t in (*self.tracks.values(), self.weight_percent) if isinstance(t, Curve))


def read_layer(
    record: FbxRecord,
    reader: CurveReader,
    driven: Mapping[FbxRecord, tuple[int, int]],
    rig: FbxRig,
    is_base: bool,
) -> FbxLayer:
    """`driven` has the node and channel of each group of curves."""
    scene = reader.scene
    properties = scene.properties(record)
    tracks: dict[tuple[int, int, int], Curve | float] = {}
    weight: Curve | float = number(properties, b"Weight", 100)
    for group, target in scene.inputs(record, "AnimationCurveNode"):
        if group not in driven and target != b"Weight":
            continue
        curves = {slot: reader.read(c) for c, slot in scene.inputs(group, "AnimationCurve")}
        if group not in driven:
            weight = next(filter(None, curves.values()), weight)
            continue
        constants = {} if all(map(curves.get, AXES)) else scene.properties(group)
        if any(curves.values()) or not constants.keys().isdisjoint(AXES):
            for axis, slot in enumerate(AXES):
                track = (*driven[group], axis)
                tracks[track] = curves.get(slot) or number(constants, slot, rig.defaults[track])
    mode = _OVERRIDE if is_base else int(number(properties, b"BlendMode", _ADDITIVE))
    return FbxLayer(
        tracks,
        100 if mode == _OVERRIDE else weight,
        mode,
        composes_rotation=number(properties, b"RotationAccumulationMode", 0) == 0,
        multiplies_scale=number(properties, b"ScaleAccumulationMode", 0) == 0,
    )


def poses_at(rig: FbxRig, layers: list[FbxLayer], times_s: Floats) -> Pose:
    values, sample = np.tile(rig.defaults, (len(times_s), 1, 1, 1)), Sampler(times_s)
    for layer in layers:
        own = values if layer.mode == _OVERRIDE else values.copy()
        for (node, channel, axis), track in layer.tracks.items():
            own[:, node, channel, axis] = sample(track)
        if layer.mode != _OVERRIDE:
            is_set = np.zeros(rig.defaults.shape, bool)
            is_set[tuple(np.transpose(list(layer.tracks)))] = True
            weight = np.broadcast_to(sample(layer.weight_percent), len(times_s)).clip(0, 100) / 100
            values = np.where(is_set, _blended(rig, layer, values, own, weight), values)
    rotation = rig.turns(values[:, :, _ROTATION])
    return rig.poses(Pose(values[:, :, _TRANSLATION], rotation, values[:, :, _SCALE]))


def _blended(rig: FbxRig, layer: FbxLayer, below: Floats, own: Floats, weight: Floats) -> Floats:
    """(frames, nodes, channels, axes), with a weight for each frame."""
    share = weight[:, None, None, None]
    kept = np.ones_like(share) if layer.mode == _ADDITIVE else 1 - share
    values = below * kept + own * share
    if layer.multiplies_scale:
        values[:, :, _SCALE] = (_power(below, kept) * _power(own, share))[:, :, _SCALE]
    if layer.composes_rotation:
        under, over = rig.turns(below[:, :, _ROTATION]), rig.turns(own[:, :, _ROTATION])
        if layer.mode == _ADDITIVE:
            over = quaternion.multiply(under, over)
        values[:, :, _ROTATION] = rig.degrees(quaternion.slerp(under, over, weight[:, None]))
    return values


def _power(scales: Floats, exponent: Floats) -> Floats:
    return np.where(exponent > 0, np.sign(scales) * np.abs(scales) ** exponent, 1)
