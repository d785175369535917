"""Montages, as in Unreal: clips in named sections, played in a slot over a looping base clip.

A slot keeps what it was told as a timeline, so its pose is a pure function of time and more can be
played at any later moment. Joins are inertialized: the new clip starts at once, and the difference
in pose and velocity from the old one dies away. A join that comes before the last has died away
starts from the pose as it then shows, and takes over what was left.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import inf

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, Ints, smoothstep, unit
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.pose import Pose

RATE_CHANGE_S = 0.05  # the play rate goes from one section's to the next's over this time
MOMENTUM_S = 0.2  # the longest that the old clip's velocity outlives a join
_INSTANT_S = 1e-4


@dataclass(frozen=True)
class Section:
    """The clip from the end of the section before up to `end_s`, played in `duration_s`.

    That sets its play rate. A section that ends where it starts holds the pose.
    """

    name: str
    end_s: float
    duration_s: float


@dataclass(frozen=True)
class Notify:
    """An event, `after_s` into a section."""

    name: str
    section: str
    after_s: float = 0.0


@dataclass(frozen=True, eq=False)
class Montage:
    """The first section begins at clip time `start_s`. With no `blend_out_s` the last pose is held.

    `root_motion` is the (frames, 3) travel that was taken out of a clip that plays in place.
    With `run_up_s`, a clip that starts at speed starts from rest, a little way in, and is on time
    after so long.
    """

    clip: Clip
    sections: tuple[Section, ...]
    notifies: tuple[Notify, ...] = ()
    start_s: float = 0.0
    blend_in_s: float = 0.2
    blend_out_s: float | None = 0.3
    root_motion: Floats | None = None
    run_up_s: float = 0.0

    def __post_init__(self) -> None:
        if not self.sections or any(section.duration_s <= 0 for section in self.sections):
            raise AnimationError("a montage needs sections, and each must take some time")
        if self.blend_in_s <= 0 or (self.blend_out_s is not None and self.blend_out_s <= 0):
            raise AnimationError("a montage's blends must take some time")
        for notify in self.notifies:
            self.section_start_s(notify.section)

    @cached_property
    def _knots_s(self) -> tuple[Floats, Floats]:
        """Montage time and clip time where sections meet."""
        played = np.cumsum([0.0, *(section.duration_s for section in self.sections)])
        return played, np.array([self.start_s, *(section.end_s for section in self.sections)])

    @property
    def duration_s(self) -> float:
        return float(self._knots_s[0][-1])

    def section_start_s(self, name: str) -> float:
        """In montage time: seconds since its start, at a play rate of 1."""
        names = [section.name for section in self.sections]
        if name not in names:
            raise AnimationError(f"the montage of {self.clip.name!r} has no section {name!r}")
        return float(self._knots_s[0][names.index(name)])

    def clip_times_s(self, times_s: Floats) -> Floats:
        """Clip times at montage times. Past the end, the pose comes to rest."""
        played, clip = self._knots_s
        if self.run_up_s:
            times_s = times_s + np.maximum(self.run_up_s - times_s, 0) ** 2 / (2 * self.run_up_s)
        rates = np.append(np.diff(clip) / np.diff(played), 0.0)
        past = times_s[:, None] - played[1:] + RATE_CHANGE_S / 2
        eased = np.clip(past, 0, RATE_CHANGE_S) ** 2 / (2 * RATE_CHANGE_S)
        ramps = eased + np.maximum(past - RATE_CHANGE_S, 0)
        return clip[0] + rates[0] * times_s + ramps @ np.diff(rates)


@dataclass(eq=False)
class _Run:
    """One unbroken stretch of a montage, or of the base clip, lasting until the next run."""

    montage: Montage | None
    start_s: float
    blend_s: float
    rate: float = 1.0
    skipped_s: float = 0.0
    jump: tuple[Floats, Floats] | None = field(default=None, repr=False)


class Slot:
    """Commands must come in order of time. `base` must end in the pose that it starts with."""

    def __init__(self, base: Clip, root_motion: Floats | None = None) -> None:
        self._base = base
        self._base_motion = root_motion
        self._runs = [_Run(None, -inf, 0.0)]
        self._starts_s = [-inf]
        self._last_command_s = -inf
        self._longest_blend_s = 0.0

    def play(
        self, montage: Montage, at_s: float, rate: float = 1.0, section: str | None = None
    ) -> None:
        """Start a montage, from its beginning or from `section`, interrupting what was playing."""
        if rate <= 0:
            raise AnimationError("a play rate must be above 0")
        skipped_s = 0.0 if section is None else montage.section_start_s(section)
        self._cut(at_s)
        self._add(_Run(montage, at_s, montage.blend_in_s, rate, skipped_s))
        self._end_after(montage)

    def continue_as(self, montage: Montage, at_s: float) -> None:
        """Exchange the montage that is playing for one that is the same up to now."""
        self._cut(at_s)
        self._runs[-1].montage = montage
        self._end_after(montage)

    def stop(self, at_s: float, blend_out_s: float) -> None:
        """Go back to the base clip, if a montage is playing."""
        self._cut(at_s)
        if self._runs[-1].montage is not None:
            self._add(_Run(None, at_s, blend_out_s))

    @property
    def joins_s(self) -> list[float]:
        """When one clip gives way to another."""
        return self._starts_s[1:]

    def notifies(self, name: str) -> list[float]:
        """When that notify fires. One that an interruption cuts off does not."""
        fired = []
        for run, end_s in zip(self._runs, [*self.joins_s, inf], strict=True):
            if run.montage is None:
                continue
            for notify in run.montage.notifies:
                own_s = run.montage.section_start_s(notify.section) + notify.after_s
                time_s = run.start_s + (own_s - run.skipped_s) / run.rate
                if notify.name == name and run.start_s <= time_s <= end_s + 1e-9:
                    fired.append(time_s)
        return fired

    def poses(self, times_s: Floats, nodes: Ints | slice = slice(None)) -> Pose:
        """A run of poses at rising times, of all nodes or of some."""
        self._measure_jumps(times_s[-1])
        spans = self._spans(times_s)
        keys = np.concatenate([self._shown(run, times_s[span], nodes) for run, span in spans])
        return Pose(keys[..., :3], keys[..., 3:7], keys[..., 7:])

    def unblended(self, times_s: Floats) -> Pose:
        """As `poses`, but each as its clip has it, with a jump at every join."""
        spans = self._spans(times_s)
        keys = np.concatenate([self._keys(run, times_s[span], slice(None)) for run, span in spans])
        return Pose(keys[..., :3], keys[..., 3:7], keys[..., 7:])

    def root_velocities(self, times_s: Floats) -> Floats:
        """(times, 3) a second, at rising times. It changes smoothly across a join."""
        spans = self._spans(times_s)
        velocities = np.concatenate([self._velocity(run, times_s[span]) for run, span in spans])
        for index, span in self._joins(times_s):
            old, new = self._runs[index - 1 : index + 1]
            at_s = np.array([new.start_s])
            left = 1 - smoothstep((times_s[span] - new.start_s) / new.blend_s)
            jump = self._velocity(old, at_s) - self._velocity(new, at_s)
            velocities[span] += left[:, None] * jump
        return velocities

    def _cut(self, at_s: float) -> None:
        if at_s < self._last_command_s:
            raise AnimationError("a slot's commands must come in order of time")
        self._last_command_s = at_s
        while self._starts_s[-1] >= at_s:
            self._starts_s.pop()
            self._runs.pop()

    def _add(self, run: _Run) -> None:
        self._runs.append(run)
        self._starts_s.append(run.start_s)
        self._longest_blend_s = max(self._longest_blend_s, run.blend_s)

    def _end_after(self, montage: Montage) -> None:
        run = self._runs[-1]
        if montage.blend_out_s is not None:
            end_s = run.start_s + (montage.duration_s - run.skipped_s) / run.rate
            self._add(_Run(None, end_s, montage.blend_out_s))

    def _spans(self, times_s: Floats) -> list[tuple[_Run, slice]]:
        """The runs that play at these times, each with its share of them."""
        playing = np.searchsorted(self._starts_s, times_s, side="right") - 1
        indices, firsts = np.unique(playing, return_index=True)
        ends = [*firsts[1:], len(times_s)]
        return [(self._runs[i], slice(a, b)) for i, a, b in zip(indices, firsts, ends, strict=True)]

    def _joins(self, times_s: Floats) -> list[tuple[int, slice]]:
        """The runs that are still blending in at some of these times, each with those times."""
        found = []
        first = max(bisect_right(self._starts_s, times_s[0] - self._longest_blend_s), 1)
        for index in range(first, bisect_right(self._starts_s, times_s[-1])):
            run = self._runs[index]
            a, b = np.searchsorted(times_s, (run.start_s, run.start_s + run.blend_s))
            if b > a:
                found.append((index, slice(a, b)))
        return found

    def _frames(self, run: _Run, times_s: Floats) -> Floats:
        if run.montage is None:
            return times_s * self._base.fps % max(len(self._base) - 1, 1)
        own_s = run.skipped_s + (times_s - run.start_s) * run.rate
        return run.montage.clip_times_s(own_s) * run.montage.clip.fps

    def _keys(self, run: _Run, times_s: Floats, nodes: Ints | slice) -> Floats:
        """(times, nodes, 10): translation, rotation and scale, as the clip has them."""
        poses = (run.montage.clip if run.montage else self._base).poses
        rows, weights = _spline(self._frames(run, times_s), len(poses), run.montage is None)
        move, turn, scale = (
            keys[:, nodes][rows] for keys in (poses.translation, poses.rotation, poses.scale)
        )
        turn = turn * np.where(np.einsum("tknq,tnq->tkn", turn, turn[:, 1]) < 0, -1, 1)[..., None]
        keys = np.einsum("tk,tknc->tnc", weights, np.concatenate([move, turn, scale], axis=-1))
        keys[..., 3:7] = unit(keys[..., 3:7])
        return keys

    def _velocity(self, run: _Run, times_s: Floats) -> Floats:
        travel = run.montage.root_motion if run.montage else self._base_motion
        if travel is None:
            return np.zeros((len(times_s), 3))
        frames = self._frames(run, np.concatenate([times_s, times_s + _INSTANT_S]))
        rows, weights = _spline(frames, len(travel), run.montage is None)
        now, soon = np.split(np.einsum("tk,tkc->tc", weights, travel[rows]), 2)
        return (soon - now) / _INSTANT_S

    def _measure_jumps(self, until_s: float) -> None:
        """In order, since each may start from what is left of the one before."""
        first = end = bisect_right(self._starts_s, until_s)
        while first > 1 and self._runs[first - 1].jump is None:
            first -= 1
        for old, new in pairwise(self._runs[first - 1 : end]):
            at_s = new.start_s + np.array([0.0, _INSTANT_S])
            a, b = self._shown(old, at_s, slice(None)), self._keys(new, at_s, slice(None))
            turn = quaternion.multiply(a[..., 3:7], quaternion.inverse(b[..., 3:7]))
            parts = [(a - b)[..., :3], quaternion.to_rotation_vector(turn), (a - b)[..., 7:]]
            now, soon = np.concatenate(parts, axis=-1)
            new.jump = now, (soon - now) / _INSTANT_S

    def _shown(self, run: _Run, times_s: Floats, nodes: Ints | slice) -> Floats:
        """The keys, with what is left of the jump at the run's start."""
        keys = self._keys(run, times_s, nodes)
        count = np.searchsorted(times_s, run.start_s + run.blend_s)
        if run.jump is None or not count:
            return keys
        age_s, early = (times_s[:count] - run.start_s)[:, None, None], keys[:count]
        spent = np.minimum(age_s / min(run.blend_s, MOMENTUM_S), 1)
        carried_s = age_s * (1 - spent) ** 2 * (1 + spent / 2)  # brakes as hard at both ends
        gap, velocity = run.jump
        offset = gap[nodes] * (1 - smoothstep(age_s / run.blend_s)) + velocity[nodes] * carried_s
        turn = quaternion.from_rotation_vector(offset[..., 3:6])
        early[..., :3] += offset[..., :3]
        early[..., 3:7] = quaternion.multiply(turn, early[..., 3:7])
        early[..., 7:] += offset[..., 6:]
        return keys


def _spline(frames: Floats, count: int, loops: bool) -> tuple[Ints, Floats]:
    """The four keys and weights of a Catmull-Rom curve, which stays smooth when played slowly."""
    held = np.clip(frames, 0, count - 1)
    before = np.floor(held).astype(int)
    t = (held - before)[:, None]
    rows = before[:, None] + np.arange(-1, 3)
    cubic = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    rows = rows % max(count - 1, 1) if loops else np.clip(rows, 0, count - 1)
    weights = t ** np.arange(4) @ cubic
    if not loops:  # A clip may start at full speed, so the key before it continues its first step.
        weights += (before == 0)[:, None] * weights[:, :1] * (-1, 2, -1, 0)
    return rows, weights
