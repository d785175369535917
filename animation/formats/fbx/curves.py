"""One FBX curve: constant, linear and cubic keys of a single number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats import limits
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.fbx import tangents
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.fbx.tree import Array, FbxRecord
from feintlab.animation.formats.sampling import segments

_TIMING = ("KeyTime", "KeyAttrFlags", "KeyAttrDataFloat", "KeyAttrRefCount")


@dataclass(frozen=True, eq=False)
class KeyTiming:
    """When a curve's keys are, and how they are joined. In a baked take most curves share one.

    `flags` and `data` describe the stretch after each key. A row of `data` is the slope out, the
    slope into the next key, two packed weights and two packed velocities; or, for a TCB key,
    tension, continuity and bias.
    """

    times_s: Floats
    flags: Ints
    data: Floats

    @cached_property
    def cost(self) -> int:
        """Of one sample, in plain samples. Weighted tangents are solved by bisection."""
        return 10 if (self.flags & sum(tangents.WEIGHTED)).any() else 1


@dataclass(frozen=True, eq=False)
class Curve:
    timing: KeyTiming
    values: Floats

    def between(self, before: Ints, after: Ints, share: Floats) -> Floats:
        """The values at places that `segments` found."""
        a, b, flags = self.values[before], self.values[after], self.timing.flags[before]
        held = np.where((flags & tangents.HOLD_NEXT > 0) & (share > 0), b, a)
        values = np.where(flags & tangents.CONSTANT, held, a + (b - a) * share)
        cubic = (flags & tangents.CUBIC > 0) & (share > 0)
        if cubic.any():
            values[cubic] = self._cubic(before[cubic], share[cubic])
        return values

    def _cubic(self, key: Ints, share: Floats) -> Floats:
        timing = self.timing
        weight_out, weight_in = tangents.weights(timing.flags[key], timing.data[key]).T
        along = share
        if timing.cost > 1:
            along = np.full_like(share, 0.5)
            for halving in range(2, 28):
                early = _bezier(0, weight_out, 1 - weight_in, 1, along) < share
                along = along + np.where(early, 1, -1) * 0.5**halving
        slope_out, slope_in = self._slopes[key].T
        a, b = self.values[key], self.values[key + 1]
        span_s = timing.times_s[key + 1] - timing.times_s[key]
        return _bezier(
            a, a + slope_out * weight_out * span_s, b - slope_in * weight_in * span_s, b, along
        )

    @cached_property
    def _slopes(self) -> Floats:
        timing = self.timing
        return tangents.slopes(timing.times_s, self.values, timing.flags, timing.data)


class Sampler:
    """Gives curves' values at these times. Curves with the same keys share the search."""

    def __init__(self, times_s: Floats) -> None:
        self.times_s = times_s
        self._last: tuple[Floats, tuple[Ints, Ints, Floats], bool] | None = None

    def __call__(self, track: Curve | float) -> Floats | float:
        if not isinstance(track, Curve):
            return track
        keys_s = track.timing.times_s
        if self._last is None or self._last[0] is not keys_s:
            places = segments(keys_s, self.times_s)
            self._last = keys_s, places, not places[2].any()
        _, places, on_keys = self._last
        return track.values[places[0]] if on_keys else track.between(*places)


class CurveReader:
    """Unpacks what curves have in common only once."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._times: dict[Array, Floats] = {}
        self._timings: dict[tuple[Array | None, ...], KeyTiming] = {}

    def read(self, record: FbxRecord) -> Curve | None:
        """None for a curve without keys."""
        fields = {field.name: field.values[0] for field in record.children if field.values}
        stored = tuple(map(fields.get, _TIMING))
        if stored[0] is None or not stored[0].count:
            return None
        timing = self._timings.get(stored) or self._timings.setdefault(stored, self._timing(record))
        values = fields["KeyValueFloat"].unpacked(self.scene.budget).astype(float)
        if len(values) != len(timing.times_s):
            raise damaged("a curve's keys do not match their times")
        return Curve(timing, values)

    def _timing(self, record: FbxRecord) -> KeyTiming:
        scene, stored = self.scene, record.value("KeyTime")
        if stored not in self._times:
            times_s = self._times[stored] = scene.array(record, "KeyTime") / scene.ticks_per_s
            require_finite("a curve", times_s)
            if (times_s[1:] < times_s[:-1]).any():
                raise damaged("a curve's keys are out of order")
        scene.budget.spend(limits.UNPACKED_BYTES, 8 * stored.count)
        flags = scene.array(record, "KeyAttrFlags", int)
        data = scene.array(record, "KeyAttrDataFloat", np.float32)
        runs = scene.array(record, "KeyAttrRefCount", int)
        if not len(runs) or len(flags) != len(runs) or len(data) != 4 * len(runs):
            flags, data, runs = np.zeros(1, int), np.zeros(4, np.float32), np.ones(1, int)
        run = np.searchsorted(runs.cumsum()[:-1], np.arange(stored.count), "right")
        return KeyTiming(self._times[stored], flags[run], data.reshape(-1, 4)[run])


def _bezier(a: Floats | float, b: Floats, c: Floats, d: Floats | float, t: Floats) -> Floats:
    s = 1 - t
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)
