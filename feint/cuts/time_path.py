"""Paths through an attack's own frames that go out, turn smoothly and come back.

A plain palindrome reverses the body in one frame. Here time slows at a steady rate, stops and runs
back, so the body stays on the attack's own path and overshoots the cut by a quarter of the turn.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from feintlab.animation.arrays import Floats


def there_and_back(
    stops: Sequence[float], turn_frames: float, hold_frames: float = 0, return_speed: float = 1
) -> Floats:
    """A fractional source frame for each frame of the feint, from 0 and back to 0.

    Time comes to rest at each of `stops`, which go out, back, out and so on, and waits at the last
    for `hold_frames`. It runs forwards at speed 1 and backwards at `return_speed`, and reverses
    from 1 to -1 in `turn_frames`.
    """
    rate = 2 / turn_frames
    points = [0.0, *stops, 0.0]
    legs = []  # each leg is up to three spells of (frames, first speed, last speed)
    for index, (a, b) in enumerate(pairwise(points)):
        ramps = (index > 0, index < len(stops))
        top = min(1.0 if b > a else return_speed, np.sqrt(2 * rate * abs(b - a) / sum(ramps)))
        cruise = abs(b - a) / top - sum(ramps) * top / (2 * rate)
        speed = np.copysign(top, b - a)
        ramp = top / rate
        legs.append(
            [(ramp * ramps[0], 0, speed), (cruise, speed, speed), (ramp * ramps[1], speed, 0)]
        )
    moving = sum(spell[0] for leg in legs for spell in leg)
    frames = int(np.ceil(moving + hold_frames - 1e-6))
    legs.insert(-1, [(frames - moving, 0, 0)])  # the hold also takes up the odd part of a frame

    clock, path = np.arange(frames + 1.0), np.zeros(frames + 1)
    for duration, first, last in (spell for leg in legs for spell in leg):
        if duration > 1e-9:
            spent = np.clip(clock, 0, duration)
            path += first * spent + (last - first) * spent**2 / (2 * duration)
            clock = clock - duration
    return np.round(path, 9)


def trial_lengths(range_s: tuple[float, float], fps: float, count: int) -> list[int]:
    """Up to `count` lengths in frames for a turn or a join, from the shortest, in even ratios."""
    shortest, longest = (max(seconds * fps, 2) for seconds in range_s)
    return sorted(set(np.geomspace(shortest, longest, count).round().astype(int).tolist()))
