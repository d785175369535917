"""Clips as glTF animations."""

from collections.abc import Iterable, Sequence

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, length, unit
from feintlab.animation.clip import Clip
from feintlab.animation.formats.gltf.container import Json
from feintlab.animation.formats.gltf.curves import PATHS
from feintlab.animation.formats.gltf.packing import Packer
from feintlab.animation.pose import Pose
from feintlab.animation.skeleton import Skeleton

_SAME = 3e-7  # of a value's size: the rounding of 32-bit floats


def needed_tracks(skeleton: Skeleton, clips: Iterable[Clip]) -> dict[str, Flags]:
    """By path, the nodes that every clip must key.

    Engines leave a track as the last clip set it. So these are all joints' rotations, and whatever
    else leaves its rest value in any of the clips.
    """
    needed = {path: np.zeros(len(skeleton), bool) for path in PATHS}
    for clip in clips:
        for path in PATHS:
            values, rest = getattr(clip.poses, path), getattr(skeleton.rest, path)
            differs = _differs(values, rest)
            needed[path] |= (differs & _differs(-values, rest)) if path == "rotation" else differs
    needed["rotation"] |= skeleton.is_joint
    if not any(nodes.any() for nodes in needed.values()):
        needed["translation"][0] = True  # an animation must have a channel
    return needed


def keyed(
    times_s: Floats, poses: Pose, needed: dict[str, Flags], nodes: Sequence[int], packer: Packer
) -> Json:
    """A moving track has a key at each time, and a constant one at each end."""
    tracks = []
    for path in PATHS:
        chosen = np.flatnonzero(needed[path])
        values = getattr(poses, path)[:, chosen]
        if path == "rotation":
            values = quaternion.continuous(unit(values))
        moving = _differs(values, values[0])
        for column, node in enumerate(chosen.tolist()):
            target = {"node": nodes[node], "path": path}
            tracks.append((target, values[:, column], bool(moving[column])))
    if not any(track[2] for track in tracks):  # so that the frame rate is still on record
        tracks[0] = (*tracks[0][:2], True)

    times_s = times_s[:, None]
    every_frame = packer.accessor(times_s, bounds=True)
    ends = sorted({0, len(poses) - 1})
    both_ends = packer.accessor(times_s[ends], bounds=True)
    samplers: dict[tuple[int, int], int] = {}
    channels = []
    for target, values, moves in tracks:
        output = packer.accessor(values if moves else values[[0] * len(ends)])
        sampler = samplers.setdefault((every_frame if moves else both_ends, output), len(samplers))
        channels.append({"sampler": sampler, "target": target})
    return {"channels": channels, "samplers": [{"input": i, "output": o} for i, o in samplers]}


def _differs(run: Floats, values: Floats) -> Flags:
    """For each node, whether any frame differs from its one value."""
    return length(run - values).max(axis=0) > _SAME * length(values) + 1e-12
