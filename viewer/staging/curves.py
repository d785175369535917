"""Smooth curves over a whole bout, one value a tick along the first axis."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from feintlab.animation.arrays import Flags, Floats, smoothstep
from feintlab.strategy.bouts.replay import Span

_BOUND_WEIGHT = 200.0


def during(spans: Iterable[Span], count: int) -> Floats:
    """1 on the ticks of the spans, and 0 elsewhere."""
    inside = np.zeros(count)
    for span in spans:
        inside[span.start_tick : span.end_tick] = 1
    return inside


def smoothed(values: Floats | Flags, ticks: float) -> Floats:
    """A Gaussian blur with that standard deviation."""
    return gaussian_filter1d(values.astype(float), ticks, axis=0, mode="nearest", truncate=3)


def envelope(values: Floats, ticks: int) -> Floats:
    """A smooth curve that is nowhere below `values`, and rises to meet them over 2 `ticks`."""
    widened = maximum_filter1d(values.astype(float), 2 * ticks + 1, axis=0, mode="nearest")
    return gaussian_filter1d(widened, ticks / 2, axis=0, mode="nearest", radius=ticks)


def window(ticks: Floats, start: float, full: float, fading: float, end: float) -> Floats:
    """0 up to `start`, 1 from `full` to `fading`, and 0 from `end`."""
    rising = smoothstep((ticks - start) / max(full - start, 1e-9))
    return rising * smoothstep((end - ticks) / max(end - fading, 1e-9))


def least_effort(
    target: Floats,
    pull: Floats,
    drag: Floats,
    inertia: float,
    lower: Floats,
    upper: Floats | float = np.inf,
) -> Floats:
    """The x that minimises the sum of pull (x - target)² + drag x'² + inertia x''², within bounds.

    Bounds are stiff springs, added wherever the last answer crossed one, so they give a
    little. They outweigh any pull of up to about 20.
    """
    count = len(target)
    bands = np.zeros((3, count))
    bands[0, :-1] += drag[1:]
    bands[0, 1:] += drag[1:]
    bands[1, :-1] -= drag[1:]
    for row, weights in enumerate(((1, 4, 1), (-2, -2), (1,))):
        for offset, weight in enumerate(weights):
            bands[row, offset : count - 2 + offset] += inertia * weight

    held, held_at = np.zeros(count), np.zeros(count)
    for _ in range(30):
        system = np.vstack([bands[0] + pull + held, bands[1:]])
        x = solveh_banded(system, pull * target + held * held_at, lower=True)
        allowed = np.clip(x, lower, upper)
        now_held = np.where(allowed != x, _BOUND_WEIGHT, 0.0)
        if (now_held == held).all():
            break
        held, held_at = now_held, allowed
    return x
