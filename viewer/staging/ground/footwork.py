"""Steps for any rig.

Carried along its path, a clip's feet would skate. Instead each foot stays where it was put until
the clip wants it well elsewhere, then steps to where it will be wanted next. Only its point of
support stays, so heels still lift and turn as the clip has them.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import find_objects, label
from scipy.special import softmax

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, length, smoothstep
from feintlab.animation.body import FLAT, UP
from feintlab.viewer.staging.acting.actor import Actor, Tracks
from feintlab.viewer.staging.curves import envelope, smoothed, window
from feintlab.viewer.staging.ground.spacing import Path
from feintlab.viewer.staging.ring import turn

_STRAY_M = 0.13  # how far a planted foot may be from where the clip wants it
_SETTLE_M = 0.075  # the same, on average over the time looked ahead
_LOOK_AHEAD_TICKS = 24
_STEP_M, _STEP_TICKS = (0.1, 0.5, 0.9), (10, 15, 21)
_LEFT_BEHIND_M = 0.2  # A foot this far out does not wait for the other to land.
_STANCE_TICKS = 3
_KICK_M, _GROUNDED_M = 0.16, 0.04  # heights of the sole
_RELEASE_TICKS = 10
_HOVER_M = 0.025  # the least height of a kicking foot
# A knee snaps as it straightens, so a standing leg keeps to the first share of its length. Where
# its clip has it straighter, it may go as far as the second.
_STRAIGHTEST = np.array([0.95, 0.985])[:, None, None]

Flights = list[tuple[int, int]]


@dataclass(frozen=True, eq=False)
class Footwork:
    """`ankles` is (ticks, 2, 3) in the ring, left first. The hips sink by `crouch_m` to reach."""

    ankles: Floats
    crouch_m: Floats


def plan_footwork(actor: Actor, path: Path) -> Footwork:
    tracks = actor.tracks
    heights_m = tracks.soles[..., 1].min(axis=2)
    lifts_m = heights_m - np.quantile(heights_m, 0.25, axis=0)
    fallen = actor.down & (tracks.thighs[..., 1].mean(axis=1) < 0.65 * tracks.leg_lengths_m[0, 0])
    flights = [_flights(lifts_m[:, foot], actor.kicking[:, foot] | fallen) for foot in range(2)]
    pivots = _pivots(tracks, path, lifts_m, flights)
    marks, freedom = _walk(pivots, flights)

    hover_m = _HOVER_M * smoothstep(3 * freedom) * (1 - smoothed(fallen, 3))[:, None]
    own = path.place(tracks.ankles)
    around = own - pivots - heights_m[..., None] * UP  # the ankle, from the point of support
    stepping = smoothstep(marks[..., 1:2] / _HOVER_M) * FLAT  # nothing to roll on in the air
    steadied = marks + stepping * (smoothed(around, 2.5) - around)
    ankles = around + steadied + freedom[..., None] * (pivots - steadied)
    ankles[..., 1] += np.hypot(freedom * np.maximum(heights_m, 0), hover_m)

    down = path.place(tracks.thighs) - ankles
    span = np.clip(length(tracks.thighs - tracks.ankles), *(_STRAIGHTEST * tracks.leg_lengths_m))
    highest = np.sqrt(np.maximum(span**2 - length(down * FLAT) ** 2, (0.5 * span) ** 2))
    excess = np.maximum(down[..., 1] - highest, 0) * (1 - freedom)
    crouch_m = envelope(excess.max(axis=1), 7)
    ankles[..., 1] -= freedom * np.clip(heights_m - _HOVER_M, 0, crouch_m[:, None])
    return Footwork(ankles, crouch_m)


def _pivots(tracks: Tracks, path: Path, lifts_m: Floats, flights: list[Flights]) -> Floats:
    """(ticks, 2, 3): points on the canvas that move as each foot's point of support does.

    That is the ball of a flat foot, and the toe, heel or edge of a tilted one. So a foot whose
    pivot is held still rolls and turns without slipping. Outside its flights a foot may be planted
    however high the clip has it, as when a kick is cut short.
    """
    pivots = path.place(tracks.balls) * FLAT
    for foot in range(2):
        around = tracks.soles[:, foot] - tracks.balls[:, foot, None]
        cost = around[..., 1] / 0.004 + length(around * FLAT) / 0.03
        rolled = np.diff(quaternion.rotate(turn(path.yaws_rad)[:, None], around), axis=0)
        slips = np.einsum("tp,tpc->tc", softmax(-cost[1:] - cost[:-1], axis=1), rolled) * FLAT
        grounded = np.ones(len(pivots))
        for start, end in flights[foot]:
            grounded[start:end] = 1 - smoothstep(lifts_m[start:end, foot] / _KICK_M)
        pivots[1:, foot] += np.cumsum(slips * grounded[1:, None], axis=0)
    return pivots


def _flights(heights_m: Floats, forced: Flags) -> Flights:
    """First and last ticks of the stretches in which the clip itself moves the foot."""
    lifted, _ = label((heights_m > _GROUNDED_M) | forced)
    flights: Flights = []
    for (ticks,) in find_objects(lifted):
        if forced[ticks].any() or heights_m[ticks].max() > _KICK_M:
            margin = max(_RELEASE_TICKS - (ticks.stop - ticks.start) // 2, 2)
            start, end = max(ticks.start - margin, 0), ticks.stop + margin
            if flights and start < flights[-1][1] + _STANCE_TICKS:
                start = flights.pop()[0]
            flights.append((start, end))
    return flights


def _walk(wanted: Floats, flights: list[Flights]) -> tuple[Floats, Floats]:
    """Where each pivot is, with its sole's height as y, and from 0 to 1 how far the foot follows
    the clip instead. The foot that must move sooner always goes next."""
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
        start = _start(wanted[:, foot], spots[foot], due[foot], stepping_until[1 - foot] - 2)
        ahead_m = length(wanted[start + _STEP_TICKS[1], foot] - spots[foot])
        end = start + round(float(np.interp(ahead_m, _STEP_M, _STEP_TICKS)))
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


def _start(wanted: Floats, spot: Floats, due: int, turn: int) -> int:
    """A foot waits for its `turn`, unless the body is going too fast for that: then it skips."""
    behind = length(wanted[due:turn] - spot) > _LEFT_BEHIND_M if turn > due else np.zeros(0, bool)
    return due + int(behind.argmax()) if behind.any() else max(due, turn)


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
