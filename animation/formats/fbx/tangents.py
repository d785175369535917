"""An FBX curve between its keys, compiled. The file leaves most slopes to be worked out.

Autodesk does not publish the rules. These are the ones that the ufbx project measured.
"""

from typing import NamedTuple

import numpy as np

from feintlab.animation.arrays import Floats, Ints
from feintlab.animation.kernels import checked_kernel

# A key's flags. A cubic key that is neither TCB nor USER is automatic.
CONSTANT, CUBIC = 0x2, 0x8
HOLD_NEXT = 0x100  # on a constant key
TCB, USER = 0x200, 0x400
FLAT_BESIDE_EQUAL, TIME_INDEPENDENT, NO_OVERSHOOT = 0x1000, 0x2000, 0x4000
WEIGHTED = (0x1000000, 0x2000000)  # out of this key, and into the next
FULL_WEIGHT = 9999
_OUT, _IN = 0, 1  # the ends of the stretch after a key


class CurveKeys(NamedTuple):
    """One curve's keys, or those of many one after another. Keys come in runs that are joined
    alike: `flags`, four numbers of `data` and one of `run_ends` describe each run.

    The four are the slope out, the slope into the next key, two packed weights and two packed
    velocities; or, for a TCB key, tension, continuity and bias.
    """

    times_s: Floats
    values: Floats
    flags: Ints
    data: Floats
    run_ends: Ints


@checked_kernel
def between(keys: CurveKeys, bounds: Ints, before: Ints, share: Floats, values: Floats) -> None:
    """Move each of `values`, which are (curves, times), on from the key `before` by its `share`.

    `bounds` is (curves, 5, 2): where each curve starts and stops in each array of `keys`.
    """
    for n in range(len(bounds)):
        at = bounds[n]
        curve = CurveKeys(
            keys.times_s[at[0, 0] : at[0, 1]],
            keys.values[at[1, 0] : at[1, 1]],
            keys.flags[at[2, 0] : at[2, 1]],
            keys.data[at[3, 0] : at[3, 1]],
            keys.run_ends[at[4, 0] : at[4, 1]],
        )
        known, flags, weight_out, weight_in, a, b, c, d = -1, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        for time in range(before.shape[1]):
            key, along = before[n, time], share[n, time]
            if along == 0:
                continue
            if key != known:
                known, flags = key, curve.flags[_run_of(curve, key)] if len(curve.flags) else 0
                a, d = curve.values[key], curve.values[key + 1]
                if flags & CUBIC:
                    weight_out, weight_in = _weight(curve, key, _OUT), _weight(curve, key, _IN)
                    span_s = curve.times_s[key + 1] - curve.times_s[key]
                    b = a + _slope(curve, key, _OUT) * weight_out * span_s
                    c = d - _slope(curve, key + 1, _IN) * weight_in * span_s
            if flags & CUBIC:
                if flags & (WEIGHTED[_OUT] | WEIGHTED[_IN]):
                    along = _along_weighted(weight_out, weight_in, along)
                values[n, time] = _bezier(a, b, c, d, along)
            elif flags & CONSTANT:
                values[n, time] = d if flags & HOLD_NEXT else a
            else:
                values[n, time] = a + (d - a) * along


@checked_kernel
def _bezier(a: float, b: float, c: float, d: float, t: float) -> float:
    s = 1 - t
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d)


@checked_kernel
def _along_weighted(weight_out: float, weight_in: float, share: float) -> float:
    """Where on the Bézier curve this share of the stretch's time has passed."""
    along, step = 0.5, 0.25
    for _ in range(26):
        along += step if _bezier(0.0, weight_out, 1 - weight_in, 1.0, along) < share else -step
        step /= 2
    return along


@checked_kernel
def _run_of(curve: CurveKeys, key: int) -> int:
    """The last run takes any keys that are left over."""
    low, high = 0, len(curve.flags) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if curve.run_ends[middle] <= key else (low, middle)
    return low


@checked_kernel
def _weight(curve: CurveKeys, key: int, end: int) -> float:
    """How far the handle at that end reaches into the stretch after the key."""
    run = _run_of(curve, key)
    if not curve.flags[run] & WEIGHTED[end]:
        return 1 / 3
    packed = int(np.float32(curve.data[4 * run + 2]).view(np.int32))
    return min(((packed >> 16 * end) & 0xFFFF) / FULL_WEIGHT, 1.0)


@checked_kernel
def _slope(curve: CurveKeys, key: int, end: int) -> float:
    """Out of the key or into it. A key's own kind decides both of its sides."""
    run, holder = _run_of(curve, key), _run_of(curve, key - end)
    flags, last = curve.flags[run], len(curve.values) - 1
    is_tcb = curve.flags[holder] & (CUBIC | TCB) == CUBIC | TCB
    stored = 0.0 if is_tcb else curve.data[4 * holder + end]
    if not flags & CUBIC or flags & (TCB | USER) == USER:
        return stored

    # The chords to the keys on both sides. A curve's first and last keys have their one twice.
    back, on = max(key - 1, 0), min(key, last - 1)
    behind_s = max(curve.times_s[back + 1] - curve.times_s[back], 1e-9)
    ahead_s = max(curve.times_s[on + 1] - curve.times_s[on], 1e-9)
    behind = (curve.values[back + 1] - curve.values[back]) / behind_s
    ahead = (curve.values[on + 1] - curve.values[on]) / ahead_s
    leaving = 1 if end == _OUT else -1
    if flags & TCB:
        tension, continuity, bias = curve.data[4 * run : 4 * run + 3]
        of_behind = 0.0 if key == 0 else 1.0 if key == last else 0.5
        behind = behind * of_behind * (1 - tension) * (1 + bias)
        ahead = ahead * (1 - of_behind) * (1 - tension) * (1 - bias)
        return behind + ahead + leaving * continuity * (behind - ahead)

    if flags & FLAT_BESIDE_EQUAL and (behind == 0 or ahead == 0):
        return 0.0
    if flags & TIME_INDEPENDENT:
        slope = (behind * behind_s + ahead * ahead_s) / (behind_s + ahead_s)
    else:
        slope = _leaning(behind, ahead, stored * leaving / 100)
    if not flags & NO_OVERSHOOT:
        return slope
    if key in (0, last):
        return 0.0
    sign = 1.0 if slope > 0 else -1.0
    steepest = min(
        sign * behind / max(_weight(curve, back, _IN), 1e-9),
        sign * ahead / max(_weight(curve, key, _OUT), 1e-9),
    )
    return sign * min(abs(slope), max(steepest, 0.0))


@checked_kernel
def _leaning(behind: float, ahead: float, lean: float) -> float:
    """What is stored for an automatic key is no slope, but a lean towards one of its chords."""
    middle = (behind + ahead) / 2
    gap = (ahead if lean > 0 else behind) - middle
    beyond = 40 * max(abs(lean) - 5, 0.0) ** 2
    return middle + abs(lean) * gap + np.copysign(beyond, gap if abs(gap) > 1e-5 else lean)
