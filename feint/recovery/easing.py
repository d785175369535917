"""The curves of a recovery. Times are frames since the cut."""

import numpy as np

from feintlab.animation.arrays import Floats, smoothstep


def coasted(clock: Floats, brake: Floats | float) -> Floats:
    """Frames' worth of ground covered by something that slows steadily to rest in `brake`."""
    spent = np.minimum(clock, brake)
    return spent - spent**2 / (2 * brake)


def settling(progress: Floats) -> Floats:
    """From 0 to 1, level at both ends. It leaves sharply and arrives softly, as a limb does."""
    done = np.clip(progress, 0, 1)
    return (smoothstep(done) + 1 - (1 - done) ** 3 * (1 + 3 * done)) / 2


def swell(needed: Floats, frames: float) -> Floats:
    """A smooth curve about as high as `needed`, that rises in `frames` and is 0 at both ends."""
    clock = np.arange(len(needed))
    peaks = clock[1:-1, None]
    room = np.minimum(np.where(clock < peaks, peaks, clock[-1] - peaks), frames)
    curve = (needed[1:-1, None] * smoothstep(1 - np.abs(clock - peaks) / room)).max(0, initial=0)
    for _ in range(round(frames**2 / 16)):
        curve[1:-1] = (curve[:-2] + 2 * curve[1:-1] + curve[2:]) / 4
    return curve
