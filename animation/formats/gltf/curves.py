"""A glTF animation as curves that can be sampled."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, length, unit
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.gltf.accessors import Accessors
from feintlab.animation.formats.gltf.container import Json, pick
from feintlab.animation.formats.sampling import KeyedTake, segments
from feintlab.animation.pose import Pose

PATHS = ("translation", "rotation", "scale")
_ROWS_PER_KEY = {"LINEAR": 1, "STEP": 1, "CUBICSPLINE": 3}


@dataclass(frozen=True, eq=False)
class Curves:
    """The channels that share their key times, path and interpolation."""

    path: str
    interpolation: str
    times_s: Floats
    nodes: Ints
    rows: Floats  # (keys, 1 or 3, nodes, width): a value, or in-tangent, value and out-tangent

    @property
    def values(self) -> Floats:
        return self.rows[:, self.rows.shape[1] // 2]

    def at(self, times_s: Floats) -> Floats:
        before, after, share = segments(self.times_s, times_s)
        a, b, t = self.values[before], self.values[after], share[:, None, None]
        if self.interpolation == "STEP" or not share.any():
            return a
        if self.interpolation == "CUBICSPLINE":
            span_s = (self.times_s[after] - self.times_s[before])[:, None, None]
            slopes = (1 - t) * self.rows[before, 2] - t * self.rows[after, 0]
            return a + (b - a) * t * t * (3 - 2 * t) + span_s * t * (1 - t) * slopes
        if self.path == "rotation":
            return quaternion.slerp(unit_rotations(a), unit_rotations(b), share[:, None])
        return a + (b - a) * t


@dataclass(frozen=True, eq=False)
class Animation:
    """`valid` is false where the file breaks a rule of glTF that reading can forgive."""

    json: Json
    take: KeyedTake
    curves: list[Curves]
    valid: bool


def unit_rotations(rotations: Floats) -> Floats:
    return np.where(length(rotations)[..., None] == 0, quaternion.IDENTITY, unit(rotations))


def read_animation(
    animation: Json, accessors: Accessors, place: Mapping[int, int], rest: Pose
) -> Animation | None:
    """None if it has no keys. `place` maps the file's nodes to the skeleton's."""
    name = str(animation.get("name") or "")
    clocks: dict[bytes, Floats] = {}
    clock_of: dict[int, bytes] = {}
    groups: dict[tuple[bytes, str, str], dict[int, Floats]] = {}
    targets, valid = set(), True
    for channel in animation.get("channels", []):
        sampler = pick(animation["samplers"], channel["sampler"], "samplers")
        if sampler["input"] not in clock_of:
            times_s = accessors.floats(sampler["input"])[:, 0]
            accessors.budget.spend(limits.UNPACKED_BYTES, times_s.nbytes)
            clock_of[sampler["input"]] = times_s.tobytes()
            clocks[clock_of[sampler["input"]]] = times_s
        clock = clock_of[sampler["input"]]
        node, path = channel["target"].get("node"), channel["target"]["path"]
        if node is not None:
            accessors.gltf.item("nodes", node)
        if not clock or (node is not None and (node, path) in targets):
            valid = False
        elif path in PATHS and node in place:
            group = groups.setdefault((clock, path, sampler.get("interpolation", "LINEAR")), {})
            group[place[node]] = accessors.floats(sampler["output"])
        targets.add((node, path))
    clocks.pop(b"", None)
    if not clocks:
        return None
    for times_s in clocks.values():
        require_finite(f"clip {name!r}", times_s)
        shortest_s = np.diff(times_s).min(initial=1)
        if shortest_s < 0:
            raise damaged(f"the keys of clip {name!r} are out of order")
        valid &= bool(shortest_s > 0 and times_s[0] >= 0)
    curves = [
        _stacked(name, path, interpolation, clocks[clock], outputs, accessors.budget)
        for (clock, path, interpolation), outputs in groups.items()
    ]
    valid &= all(np.abs(length(c.values) - 1).max() < 0.007 for c in curves if c.path == "rotation")
    linear = all(
        c.interpolation == "LINEAR" or (c.interpolation == "STEP" and (c.rows == c.rows[0]).all())
        for c in curves
    )
    take = KeyedTake(name, list(clocks.values()), partial(_poses_at, curves, rest), linear)
    return Animation(animation, take, curves, valid)


def _stacked(
    name: str,
    path: str,
    interpolation: str,
    times_s: Floats,
    outputs: dict[int, Floats],
    budget: limits.Budget,
) -> Curves:
    per_key, width = _ROWS_PER_KEY[interpolation], 4 if path == "rotation" else 3
    if any(output.shape != (len(times_s) * per_key, width) for output in outputs.values()):
        raise damaged(f"the keys of clip {name!r} do not match their times")
    budget.spend(limits.UNPACKED_BYTES, 8 * len(times_s) * per_key * width * len(outputs))
    rows = np.concatenate(list(outputs.values()), axis=1).reshape(len(times_s), per_key, -1, width)
    require_finite(f"clip {name!r}", rows)
    return Curves(path, interpolation, times_s, np.array(list(outputs)), rows)


def _poses_at(curves: list[Curves], rest: Pose, times_s: Floats) -> Pose:
    poses = rest.repeated(len(times_s))
    for group in curves:
        getattr(poses, group.path)[:, group.nodes] = group.at(times_s)
    return Pose(poses.translation, unit_rotations(poses.rotation), poses.scale)
