"""Steps for any rig.

Carried along its path, a clip's feet would skate. Instead each foot stays where it was put until
the clip wants it well elsewhere, then steps to where it will be wanted next. The ball of the foot
is what stays, so heels still lift and turn as the clip has them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import find_objects, label

from animation.arrays import Flags, Floats, length, smoothstep
from viewer.staging.actor import Actor
from viewer.staging.curves import envelope, smoothed, window
from viewer.staging.ring import FLAT
from viewer.staging.spacing import Path

_STRAY_M = 0.13  # how far a planted foot may be from where the clip wants it
_SETTLE_M = 0.075  # the same, on average over the time looked ahead
_LOOK_AHEAD_TICKS = 24
_STEP_TICKS = (10, 15)  # for the shortest step, and for one of half a metre
_STANCE_TICKS = 3
_KICK_M, _GROUNDED_M = 0.16, 0.04  # heights of the sole
_RELEASE_TICKS = 7
_STRAIGHTEST = 0.985  # of a standing leg's length


@dataclass(frozen=True, eq=False)
class Footwork:
    """Arrays of (ticks, 2) feet, left first.

    `marks` hold where the ball of each foot is, with the height of its sole as y. Where `freedom`
    is 1, as in a kick or a fall, the foot follows the clip instead. The hips sink by `crouch_m`
    so that the legs reach.
    """

    marks: Floats
    freedom: Floats
    crouch_m: Floats

    def ankles(self, ticks: slice, ankles: Floats, balls: Floats, sole_heights_m: Floats) -> Floats:
        """Where the ankles belong, given where the clip has them and their feet, in the ring."""
        own = balls.copy()
        own[..., 1] = np.maximum(sole_heights_m, 0)
        wanted = self.marks[ticks] + self.freedom[ticks, :, None] * (own - self.marks[ticks])
        own[..., 1] = sole_heights_m
        return ankles + wanted - own


def plan_footwork(actor: Actor, path: Path, kicks: Flags) -> Footwork:
    """`kicks` is (ticks, 2): when a foot must follow the clip, however low it is."""
    tracks = actor.tracks
    balls = path.place(tracks.balls)
    hips_m = tracks.thighs[..., 1].mean(axis=1)
    fallen = actor.down & (
        hips_m < 0.7 * np.median(hips_m[~actor.down] if not actor.down.all() else hips_m)
    )
    heights = tracks.sole_heights_m - np.quantile(tracks.sole_heights_m, 0.25, axis=0)
    flights = [_flights(heights[:, foot], kicks[:, foot] | fallen) for foot in range(2)]
    marks, freedom = _walk(balls * FLAT, flights)

    unbent = Footwork(marks, freedom, np.zeros(len(marks)))
    ankles = unbent.ankles(slice(None), path.place(tracks.ankles), balls, tracks.sole_heights_m)
    down = path.place(tracks.thighs) - ankles
    span = _STRAIGHTEST * tracks.leg_lengths_m
    highest = np.sqrt(np.maximum(span**2 - length(down * FLAT) ** 2, (0.5 * span) ** 2))
    excess = np.maximum(down[..., 1] - highest, 0) * (1 - freedom)
    return Footwork(marks, freedom, envelope(excess.max(axis=1), 7))


def _flights(heights_m: Floats, forced: Flags) -> list[tuple[int, int]]:
    """First and last ticks of the stretches in which the clip itself moves the foot."""
    lifted, _ = label((heights_m > _GROUNDED_M) | forced)
    flights: list[tuple[int, int]] = []
    for (ticks,) in find_objects(lifted):
        if forced[ticks].any() or heights_m[ticks].max() > _KICK_M:
            start, end = max(ticks.start - 2, 0), ticks.stop + 2
            if flights and start < flights[-1][1] + _STANCE_TICKS:
                start = flights.pop()[0]
            flights.append((start, end))
    return flights


def _walk(wanted: Floats, flights: list[list[tuple[int, int]]]) -> tuple[Floats, Floats]:
    """Marks and freedom. The foot that must move sooner always goes next."""
    count = len(wanted)
    wanted = np.concatenate([smoothed(wanted, 2), np.repeat(wanted[-1:], 60, axis=0)])
    marks, freedom = np.zeros_like(wanted), np.zeros(wanted.shape[:2])
    spots = wanted[0].copy()
    landed, stepping_until = [0, 0], [0, 0]
    pending = [[(count, count), *reversed(own)] for own in flights]
    while True:
        due = [_due(wanted[:, f], spots[f], landed[f], pending[f][-1][0]) for f in range(2)]
        foot = int(np.argmin(due))
        if due[foot] >= count:
            break
        flight = pending[foot][-1]
        start = max(due[foot], stepping_until[1 - foot] - 2)
        ahead_m = length(wanted[start + _STEP_TICKS[1], foot] - spots[foot])
        end = start + round(np.interp(ahead_m, (0.1, 0.5), _STEP_TICKS))
        flies = end + _STANCE_TICKS > flight[0] and flight[0] < count
        if flies:
            start, end = min(start, flight[0]), max(pending[foot].pop()[1], end)
        spot = wanted[end - 1 : end + (4 if flies else 13), foot].mean(axis=0)

        ticks = np.arange(start, end, dtype=float)
        marks[landed[foot] : start, foot] = spots[foot]
        marks[start:end, foot] = _arc(spots[foot], spot, (ticks - start) / (end - start))
        if flies:
            ramp = min(_RELEASE_TICKS, (end - start) / 2)
            freedom[start:end, foot] = window(ticks, start, start + ramp, end - ramp, end)
        else:
            stepping_until[foot] = end
        spots[foot], landed[foot] = spot, end
        if start >= count:
            pending[foot] = [(count, count)]
    for foot in range(2):
        marks[landed[foot] :, foot] = spots[foot]
    return marks[:count], freedom[:count]


def _due(wanted: Floats, spot: Floats, landed: int, latest: int) -> int:
    """When a foot should leave its spot: a little before it would be too far out."""
    for first in range(landed + _STANCE_TICKS, latest, 64):
        strays = length(wanted[first : first + 64 + _LOOK_AHEAD_TICKS] - spot)
        lasting = np.convolve(strays, np.ones(_LOOK_AHEAD_TICKS) / _LOOK_AHEAD_TICKS, "valid")
        now = strays[: len(lasting)]
        out = (now > _STRAY_M) | (np.minimum(now, lasting) > _SETTLE_M)
        if out.any():
            return min(max(first + int(out.argmax()) - 5, landed + _STANCE_TICKS), latest)
    return latest


def _arc(start: Floats, end: Floats, progress: Floats) -> Floats:
    """A boxer's low step. The foot is off the canvas before it travels."""
    points = start + smoothstep((progress - 0.08) / 0.84)[:, None] * (end - start)
    height_m = min(0.025 + 0.07 * float(length(end - start)), 0.06)
    points[:, 1] = height_m * np.sin(np.pi * progress) ** 1.5
    return points
