"""FBX animation stacks, each over its own range of time."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats import limits
from feintlab.animation.formats.fbx.layers import poses_at, read_layers
from feintlab.animation.formats.fbx.rig import FbxRig
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.sampling import KEY_SLACK_S, KeyedTake

_BLEND_COST = 12  # of one node in one frame of a layer, in curve samples


def read_takes(scene: Scene, models: Ints, rig: FbxRig) -> Iterator[tuple[int, KeyedTake]]:
    """The stacks that have a key for some model, each under its id."""
    stacks = scene.all("AnimationStack")
    links = scene.inputs(stacks, "AnimationLayer")
    curves, playing = read_layers(scene, np.unique(links.sources), models, rig)
    ids, names, ranges_s = scene.ids(stacks).tolist(), scene.names(stacks), scene.ranges_s(stacks)
    used, starts = np.unique(links.targets, return_index=True)
    limits.CLIPS.check(len(used))
    for stack, own in zip(used, np.split(links.sources, starts)[1:], strict=True):
        layers = [
            playing[layer] if position else playing[layer].as_base()
            for position, layer in enumerate(own.tolist())
            if layer in playing
        ]
        limits.LAYERS.check(len(layers))
        scene.budget.spend(limits.RECORD_VISITS, sum(len(layer.places) for layer in layers))
        if layers and len(numbers := np.concatenate([layer.curves for layer in layers])):
            samples = curves.costs[numbers].sum() + _BLEND_COST * len(models) * (len(layers) - 1)
            times = _within(curves.key_times_s(numbers), *ranges_s[stack])
            poses = partial(poses_at, rig, curves, layers)
            yield ids[stack], KeyedTake(names[stack], times, poses, samples_per_frame=samples)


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
