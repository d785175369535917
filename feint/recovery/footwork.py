"""Where the guard is taken up, and the steps that lead there. Lengths are in body heights.

A foot in the air comes down first. A planted foot stays put, or lifts and steps once the other has
landed. The guard is placed where that takes the fewest steps and the hips were going anyway, so
ground that was gained is kept.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, length, smoothstep
from feintlab.animation.body import FLAT, UP
from feintlab.feint.recovery.easing import coasted

SHUFFLE = 0.006  # a foot this near its place just eases there
STEP_LIFT = 0.022
AIRBORNE = 0.02

_SWINGING = 0.5  # heights a second: a foot this fast is on its way, even if it is low
_SKATING = 0.002  # but not if it is this low
_COST_OF_STEP = 0.2  # against the hips' distance from where they would have stopped
_LEAN_IN = 0.08  # how far hips at a height a second may run past their place, and come back
_LANDING_S = 0.16
_OVERREACH = 0.16  # the furthest that a swinging foot carries on
_STRIDE = 0.42  # a foot that the hips have left this far behind cannot stay down
_FLIGHT_S = 0.08  # the longest that both feet are up, unless they were at the cut


@dataclass(frozen=True, eq=False)
class Foot:
    """The ball of a foot at the cut. `floor` is its height when it stands."""

    at: Floats
    velocity: Floats  # a frame
    floor: float
    fps: float

    @property
    def is_lifted(self) -> bool:
        swinging = length(self.velocity * FLAT) * self.fps > _SWINGING
        return bool(self.at[1] > self.floor + (_SKATING if swinging else AIRBORNE))

    def coasting(self, clock: Floats, brake: float, step: "Stride | None" = None) -> Floats:
        """(frames, 3): its path if it only lost its speed. It never sinks through the floor."""
        fall, room = -self.velocity[1], max(self.at[1] - self.floor, 0)
        sinking = min(brake, max(2 * room / fall, 1)) if fall > 0 else brake
        along = brake
        if self.is_lifted:
            along = 0.85 * step.frames if step else _LANDING_S * self.fps
            along = min(along, 2 * _OVERREACH / max(float(length(self.velocity * FLAT)), 1e-9))
        return self.at + self.velocity * coasted(clock[:, None], np.array([along, sinking, along]))


@dataclass(frozen=True)
class Gait:
    """`time` scales the usual time of a step. `pick_up` is the share of a step that is spent
    lifting the foot before it travels, and again setting it down. Unless it `pivots`, a foot that
    is in its place is still lifted, to turn in the air. Unless it `follows_up`, a foot that has
    only begun a step is drawn back, which saves the other foot its step.
    """

    time: float = 1.0
    pick_up: float = 0.1
    pivots: bool = True
    follows_up: bool = True


@dataclass(frozen=True)
class Stride:
    """In frames since the cut. A foot that is `lifted` at the start needs no picking up."""

    begin: float
    frames: float
    lifted: bool
    pick_up: float

    @property
    def end(self) -> float:
        return self.begin + self.frames

    def progress(self, clock: Floats) -> Floats:
        return np.clip((clock - self.begin) / self.frames, 0, 1)

    def carried(self, clock: Floats) -> Floats:
        """The share of the way over the ground that has been gone."""
        first = 0 if self.lifted else self.pick_up
        return smoothstep((self.progress(clock) - first) / (1 - self.pick_up - first))

    def path(self, clock: Floats, coasting: Floats, place: Floats) -> Floats:
        progress, way = self.progress(clock), place - coasting[-1]
        path = coasting + self.carried(clock)[:, None] * way * FLAT
        path += smoothstep(progress)[:, None] * way * UP
        middle = np.interp(self.begin + 0.55 * self.frames, clock, path[:, 1])
        stride = float(length((place - coasting[0]) * FLAT))
        lift = STEP_LIFT * (min(stride / 0.05, 1) if self.lifted else 1) + 0.05 * stride
        arch = np.sin(np.pi * progress[:, None]) ** 2
        return path + arch * max(place[1] + lift - middle, 0) * UP


def step_frames(distance: float, lifted: bool, fps: float) -> float:
    """How long a fighter takes over a step of this length."""
    return ((0.07 if lifted else 0.13) + 0.33 * np.sqrt(distance)) * fps


def best_shift(
    stops: Floats, places: Floats, hips_way: Floats, heading: Floats, down: list[bool]
) -> Floats:
    """How far over the ground to move the guard, whose feet are at the (2, 3) `places`.

    The feet would come to rest at `stops`, and those that are `down` could stay there. `hips_way`
    leads from the guard's hips to where the fighter's would come to rest. `heading` is the hips'
    velocity in heights a second: the faster they go, the less a foot may step against them,
    and the less they may overrun their place.
    """
    ways = ((stops - places) * FLAT)[down]

    def cost(shift: Floats) -> float:
        steps = np.minimum(length(ways - shift) / (1.5 * SHUFFLE), 1).sum() * 2 / len(ways)
        backwards = np.maximum((ways - shift) @ heading, 0).sum()
        overrun = max((hips_way - shift) @ heading - _LEAN_IN, 0)
        return float(
            length(hips_way * FLAT - shift) + _COST_OF_STEP * steps + 2 * (backwards + overrun)
        )

    options = [np.zeros(3), *ways, hips_way * FLAT]
    if len(ways) == 2 and (np.diff(stops, axis=0) * np.diff(places, axis=0) * FLAT).sum() < 0:
        options = list(ways)  # The wrong foot leads, so one must stand while the other passes it.
    return min(options, key=lambda shift: cost(shift) + SHUFFLE * shift.any())


def in_turn(
    feet: list[Foot],
    places: Floats,
    hips: Floats,
    ready: float,
    gait: Gait,
    kick: dict[int, Stride],
) -> dict[int, Stride]:
    """The step of each foot that needs one, by side. No planted foot leaves before the frame
    `ready`, unless the hips, whose path is `hips`, would leave it behind.
    """
    steps = dict(kick)
    distances = [float(length(place - foot.at)) for foot, place in zip(feet, places, strict=True)]
    for side in sorted({0, 1} - set(kick), key=lambda s: (not feet[s].is_lifted, -distances[s])):
        foot = feet[side]
        frames = step_frames(distances[side], foot.is_lifted, foot.fps)
        if foot.is_lifted:
            lands_first = feet[1 - side].is_lifted and distances[side] < distances[1 - side]
            frames = max(frames, _LANDING_S * foot.fps) * gait.time ** (0.3 if lands_first else 0.8)
            steps[side] = Stride(0, frames, True, gait.pick_up)
        elif length((places[side] - foot.at) * FLAT) > 1.5 * SHUFFLE or not gait.pivots:
            frames *= gait.time
            landing = max((step.end - 0.15 * step.frames for step in steps.values()), default=0)
            behind = length((hips - foot.at) * FLAT)
            left = np.flatnonzero(behind > max(_STRIDE, behind[0] + 0.05))
            begin = min([max(landing, ready), *(left[:1] - 0.3 * frames)])
            begin = max(begin, landing - 0.2 * frames - _FLIGHT_S * foot.fps, 0)
            steps[side] = Stride(begin, frames, False, gait.pick_up)
    return steps
