"""Moves as key poses, and the smooth curves through them.

A key sets only the controls that it names, so each control has its own timing: the hips can lead
the chest, and the chest the fist. Curves never overshoot a key, and start and end at rest.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from feintlab.animation.arrays import Floats
from feintlab.assets.boxer.controls import GUARD, Controls, Value

FPS = 60
HOLD = None  # as a key's value: whatever the control's previous key had

Key = tuple[float, dict[str, Value | None]]


@dataclass(frozen=True)
class Move:
    """It runs from the guard to the guard, but for the controls in `start` and `end`."""

    name: str
    duration_s: float
    keys: list[Key]
    start: Controls = field(default_factory=dict)
    end: Controls = field(default_factory=dict)


def key(time_s: float, **controls: Value | None) -> Key:
    unknown = controls.keys() - GUARD.keys()
    if unknown:
        raise ValueError(f"no such control: {', '.join(sorted(unknown))}")
    return time_s, controls


def home(time_s: float, *names: str) -> Key:
    """A key that has the named controls at their guard values."""
    return time_s, {name: GUARD[name] for name in names}


def step(
    side: str, start_s: float, end_s: float, to: Value | None = None, height_m: float = 0.042
) -> list[Key]:
    """Keys that lift a foot, carry it and put it down, by default in its place in the guard."""
    foot, lift = f"{side}_foot", f"{side}_lift"
    clear_s = 0.15 * (end_s - start_s)
    return [
        (start_s, {lift: 0}),
        (start_s + clear_s, {foot: HOLD}),
        (start_s + 2 * clear_s, {lift: 0.85 * height_m}),
        ((start_s + end_s) / 2, {lift: height_m}),
        (end_s - 2 * clear_s, {lift: 0.85 * height_m}),
        (end_s - clear_s, {foot: GUARD[foot] if to is None else to}),
        (end_s, {lift: 0}),
    ]


def curves(move: Move) -> dict[str, Floats]:
    """Every control at every frame."""
    times = np.linspace(0, move.duration_s, round(move.duration_s * FPS) + 1)
    return {name: _curve(move, name)(times) for name in GUARD}


def _curve(move: Move, name: str) -> CubicHermiteSpline:
    track = {0.0: (GUARD | move.start)[name]}
    for time_s, controls in sorted(move.keys, key=lambda key: key[0]):
        if name in controls:
            if not 0 <= time_s <= move.duration_s:
                raise ValueError(f"{move.name} has a key at {time_s} s, outside the move")
            value = controls[name]
            track[time_s] = track[max(track)] if value is HOLD else value
    track[move.duration_s] = (GUARD | move.end)[name]
    times, values = list(track), np.array(list(track.values()), float)
    slopes = PchipInterpolator(times, values)(times, 1)
    slopes[[0, -1]] = 0
    return CubicHermiteSpline(times, values, slopes)
