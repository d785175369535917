"""FBX animation stacks, each over its own range of time."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from feintlab.animation.arrays import Floats
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import require_finite
from feintlab.animation.formats.fbx.curves import CurveReader
from feintlab.animation.formats.fbx.layers import poses_at, read_layer
from feintlab.animation.formats.fbx.rig import CHANNELS, FbxRig
from feintlab.animation.formats.fbx.scene import Scene, name_of, number
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.formats.sampling import KEY_SLACK_S, KeyedTake

_BLEND_COST = 12  # of one node in one frame of a layer, in curve samples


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
    reader = CurveReader(scene)
    for stack in scene.all("AnimationStack"):
        layers = [
            read_layer(record, reader, driven, rig, is_base=position == 0)
            for position, record in enumerate(scene.attached(stack, "AnimationLayer"))
            if not number(scene.properties(record), b"Mute", 0)
        ]
        layers = [layer for layer in layers if layer.tracks]
        limits.LAYERS.check(len(layers))
        if curves := [curve for layer in layers for curve in layer.curves]:
            require_finite("a curve", np.concatenate([curve.values for curve in curves]))
            samples = sum(curve.timing.cost for curve in curves)
            samples += _BLEND_COST * len(models) * (len(layers) - 1)
            clocks = {id(curve.timing.times_s): curve.timing.times_s for curve in curves}
            times = _within(list(clocks.values()), *scene.range_s(stack))
            poses = partial(poses_at, rig, layers)
            yield stack, KeyedTake(name_of(stack), times, poses, samples_per_frame=samples)


def _within(key_times_s: list[Floats], start_s: float, stop_s: float) -> list[Floats]:
    """The keys in a take's range, and its ends where they cut a curve.

    Exporters often give the whole timeline as the range, so it never makes a take longer. One that
    is empty or misses the keys was not filled in.
    """
    start_s = max(start_s, min(times[0] for times in key_times_s))
    stop_s = min(stop_s, max(times[-1] for times in key_times_s))
    if not stop_s - start_s > KEY_SLACK_S:
        return key_times_s

    def cut(times_s: Floats) -> Floats:
        early, late = times_s < start_s + KEY_SLACK_S, times_s > stop_s - KEY_SLACK_S
        ends = [[end] if any_ else [] for end, any_ in ((start_s, early[0]), (stop_s, late[-1]))]
        return np.concatenate([ends[0], times_s[~early & ~late], ends[1]])

    return [cut(times_s) for times_s in key_times_s]
