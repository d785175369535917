"""One FBX curve: constant, linear and cubic keys of a single number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.formats.damage import damaged, require_finite
from feintlab.animation.formats.fbx.scene import Scene
from feintlab.animation.formats.fbx.tree import FbxRecord
from feintlab.animation.formats.sampling import segments

_CONSTANT, _CUBIC = 0x2, 0x8
_AUTO = _HOLD_NEXT = 0x100  # on a cubic key, and on a constant one
_TCB, _USER, _TIME_INDEPENDENT, _CLAMPED = 0x200, 0x400, 0x2000, 0x4000
_WEIGHTED_OUT, _WEIGHTED_NEXT_IN = 0x1000000, 0x2000000


@dataclass(frozen=True, eq=False)
class Curve:
    """`flags` and `data` describe the stretch after each key.

    A row of `data` is the slope out, the slope into the next key, two packed weights and two packed
    velocities; or, for a TCB key, tension, continuity and bias.
    """

    times_s: Floats
    values: Floats
    flags: Ints
    data: Floats

    @property
    def cost(self) -> int:
        """Of one sample, in plain samples. Weighted tangents are solved by bisection."""
        return 10 if (self.flags & (_WEIGHTED_OUT | _WEIGHTED_NEXT_IN)).any() else 1

    def at(self, times_s: Floats) -> Floats:
        before, after, share = segments(self.times_s, times_s)
        a, b = self.values[before], self.values[after]
        if not share.any():
            return a
        flags = self.flags[before]
        held = np.where((flags & _HOLD_NEXT > 0) & (share > 0), b, a)
        values = np.where(flags & _CONSTANT, held, a + (b - a) * share)
        cubic = (flags & _CUBIC > 0) & (share > 0)
        if cubic.any():
            values[cubic] = self._cubic(before[cubic], share[cubic])
        return values

    def _cubic(self, key: Ints, share: Floats) -> Floats:
        packed = self.data[key].view("<u2")[:, 4:6] / 9999
        weighted = self.flags[key, None] & np.array([_WEIGHTED_OUT, _WEIGHTED_NEXT_IN]) > 0
        weight_out, weight_in = np.where(weighted, packed.clip(0, 1), 1 / 3).T
        along = share
        if weighted.any():
            along = np.full_like(share, 0.5)
            for halving in range(2, 28):
                early = _bezier(0, weight_out, 1 - weight_in, 1, along) < share
                along = along + np.where(early, 1, -1) * 0.5**halving
        slope_out, slope_in = self._slopes[key].T
        a, b = self.values[key], self.values[key + 1]
        span_s = self.times_s[key + 1] - self.times_s[key]
        return _bezier(
            a, a + slope_out * weight_out * span_s, b - slope_in * weight_in * span_s, b, along
        )

    @cached_property
    def _slopes(self) -> Floats:
        """(keys - 1, 2) at both ends of each stretch. Some writers leave automatic ones at 0."""
        stored = self.data[:-1, :2].astype(float)
        tcb = self.flags & _TCB > 0
        automatic = (self.flags & (_AUTO | _USER) == _AUTO) & ~stored.any()
        spans_s = np.maximum(np.diff(self.times_s), 1e-9)
        chords = np.pad(np.diff(self.values) / spans_s, 1, "edge")
        spans_s = np.pad(spans_s, 1, "edge")
        share = spans_s[:-1] / (spans_s[:-1] + spans_s[1:])  # of the chord behind the key
        share[tcb | (self.flags & _TIME_INDEPENDENT == 0)] = 0.5
        share[[0, -1]] = (0, 1)
        tension, continuity, bias = np.where(tcb[:, None], self.data[:, :3], 0).T
        behind = chords[:-1] * share * (1 - tension) * (1 + bias)
        ahead = chords[1:] * (1 - share) * (1 - tension) * (1 - bias)
        leaving = behind * (1 + continuity) + ahead * (1 - continuity)
        arriving = behind * (1 - continuity) + ahead * (1 + continuity)
        steepest = (
            3 * np.minimum(abs(chords[:-1]), abs(chords[1:])) * (chords[:-1] * chords[1:] > 0)
        )
        steepest[[0, -1]] = 0
        steepest[tcb | (self.flags & _CLAMPED == 0)] = np.inf
        leaving, arriving = np.clip([leaving, arriving], -steepest, steepest)
        stored[:, 0] = np.where((tcb | automatic)[:-1], leaving[:-1], stored[:, 0])
        stored[:, 1] = np.where((tcb | automatic)[:-1], arriving[1:], stored[:, 1])
        return stored


def read_curve(scene: Scene, record: FbxRecord) -> Curve | None:
    """None for a curve without keys."""
    times_s = scene.array(record, "KeyTime") / scene.ticks_per_s
    if not len(times_s):
        return None
    values = scene.array(record, "KeyValueFloat")
    require_finite("a curve", times_s, values)
    if len(values) != len(times_s) or (times_s[1:] < times_s[:-1]).any():
        raise damaged("a curve's keys are out of order, or do not match their times")
    flags = scene.array(record, "KeyAttrFlags", int)
    data = scene.array(record, "KeyAttrDataFloat", np.float32)
    runs = scene.array(record, "KeyAttrRefCount", int)
    if not len(runs) or len(flags) != len(runs) or len(data) != 4 * len(runs):
        flags, data, runs = np.zeros(1, int), np.zeros(4, np.float32), np.ones(1, int)
    run = np.searchsorted(runs.cumsum()[:-1], np.arange(len(values)), "right")
    return Curve(times_s, values, flags[run], data.reshape(-1, 4)[run])


def _bezier(a: Floats | float, b: Floats, c: Floats, d: Floats | float, t: Floats) -> Floats:
    s = 1 - t
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)
