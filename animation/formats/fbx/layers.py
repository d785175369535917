"""FBX animation layers, and the poses that a stack of them gives."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, Ints
from feintlab.animation.formats.fbx.curves import NO_CURVE, FbxCurves
from feintlab.animation.formats.fbx.rig import CHANNELS, FbxRig
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.pose import Pose

AXES = (b"d|X", b"d|Y", b"d|Z")
_TRANSLATION, _ROTATION, _SCALE = range(3)
_ADDITIVE, _OVERRIDE = 0, 1  # Blend modes. The third mixes with what is below, by its weight.


@dataclass(frozen=True, eq=False)
class KeyedNumbers:
    """Numbers that change with time. Each has a curve's number, or else stays at its constant."""

    curves: Ints
    constants: Floats

    def at(self, curves: FbxCurves, times_s: Floats) -> Floats:
        """(times, tracks)."""
        values, keyed = np.tile(self.constants, (len(times_s), 1)), self.curves != NO_CURVE
        values[:, keyed] = curves.at(self.curves[keyed], times_s).T
        return values


@dataclass(frozen=True, eq=False)
class FbxLayer:
    """`places` says what each of `tracks` sets, as a flat index into (nodes, channels, axes)."""

    places: Ints
    tracks: KeyedNumbers
    weight_percent: KeyedNumbers
    mode: int
    composes_rotation: bool
    multiplies_scale: bool

    @property
    def curves(self) -> Ints:
        weight = self.weight_percent.curves[: self.mode != _OVERRIDE]
        numbers = np.concatenate([self.tracks.curves, weight])
        return numbers[numbers != NO_CURVE]

    def as_base(self) -> "FbxLayer":
        return replace(self, mode=_OVERRIDE)


def read_layers(
    scene: Scene, layers: Ints, models: Ints, rig: FbxRig
) -> tuple[FbxCurves, dict[int, FbxLayer]]:
    """Those that set something and are not muted, and the curves that they use.

    A layer has a group of up to three curves for each channel that it sets, and may have one for
    its own weight.
    """
    index, own = scene.index, scene.properties(layers, "AnimationLayer")
    groups = scene.inputs(layers, "AnimationCurveNode")
    channels = _channels_driven(scene, models)[groups.sources]
    is_weight = (channels < 0) & index.equal(groups.slots, b"Weight")
    wanted = ((channels >= 0) | is_weight) & (own.numbers(b"Mute") == 0)[groups.targets]
    groups, channels, is_weight = groups[wanted], channels[wanted], is_weight[wanted]

    curves, numbers = _curves_of(scene, groups.sources, is_weight)
    constants = rig.defaults.reshape(-1, 3)[channels]
    sets = (numbers != NO_CURVE).any(axis=1)
    if len(sparse := np.flatnonzero((numbers == NO_CURVE).any(axis=1))):
        stated = scene.properties(groups.sources[sparse], "AnimationCurveNode")
        for axis, name in enumerate(AXES):
            given = stated.have(name)
            constants[sparse[given], axis] = stated.numbers(name)[given]
            sets[sparse[given]] = True

    weight_curves, weights = np.full(len(layers), NO_CURVE), own.numbers(b"Weight", 100)
    weight_curves[groups.targets[is_weight]] = numbers[is_weight, 0]
    modes = own.numbers(b"BlendMode", _ADDITIVE)
    composes, multiplies = (
        own.numbers(name) == 0 for name in (b"RotationAccumulationMode", b"ScaleAccumulationMode")
    )
    # Where two groups of a layer set one channel, the later counts.
    setting = np.flatnonzero(sets & ~is_weight)[::-1]
    pairs = groups.targets[setting] * rig.defaults.size + channels[setting]
    setting = setting[np.unique(pairs, return_index=True)[1]]
    used, starts = np.unique(groups.targets[setting], return_index=True)
    return curves, {
        int(layers[n]): FbxLayer(
            (3 * channels[mine, None] + np.arange(3)).ravel(),
            KeyedNumbers(numbers[mine].ravel(), constants[mine].ravel()),
            KeyedNumbers(weight_curves[n : n + 1], weights[n : n + 1]),
            int(modes[n]),
            bool(composes[n]),
            bool(multiplies[n]),
        )
        for n, mine in zip(used, np.split(setting, starts)[1:], strict=True)
    }


def _channels_driven(scene: Scene, models: Ints) -> Ints:
    """By each record's number: a flat index into (nodes, channels), or -1."""
    links, found = scene.inputs(models, "AnimationCurveNode"), np.full(len(scene.index), -1)
    channels = scene.index.choices(links.slots, CHANNELS)
    found[links.sources[channels >= 0]] = (3 * links.targets + channels)[channels >= 0]
    return found


def _curves_of(scene: Scene, groups: Ints, is_weight: Flags) -> tuple[FbxCurves, Ints]:
    """The curves, and (groups, axes) with the number of each one that has keys."""
    links = scene.inputs(groups, "AnimationCurve")
    axes = np.where(is_weight[links.targets], 0, scene.index.choices(links.slots, AXES))
    links, axes = links[axes >= 0], axes[axes >= 0]
    curves, numbers = FbxCurves(scene, links.sources), np.full((len(groups), 3), NO_CURVE)
    numbers[links.targets, axes] = np.where(curves.have_keys, np.arange(len(axes)), NO_CURVE)
    return curves, numbers


def poses_at(rig: FbxRig, curves: FbxCurves, layers: list[FbxLayer], times_s: Floats) -> Pose:
    values = np.tile(rig.defaults, (len(times_s), 1, 1, 1))
    for layer in layers:
        own = values if layer.mode == _OVERRIDE else values.copy()
        own.reshape(len(times_s), -1)[:, layer.places] = layer.tracks.at(curves, times_s)
        if layer.mode != _OVERRIDE:
            is_set = np.zeros(rig.defaults.shape, bool)
            is_set.flat[layer.places] = True
            weight = layer.weight_percent.at(curves, times_s)[:, 0].clip(0, 100) / 100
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
