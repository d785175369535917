"""The least change to a weapon's path that keeps it out of the things in its way.

A detour has six numbers a frame: a shift of the wrist, in units of SHIFT_M, and a turn about it in
the weapon's own axes. First the best route is found among a few hundred poses a frame, by dynamic
programming, which settles the side on which each obstacle is passed. That is then smoothed by
least squares, with a stiff spring for each solid that it would enter.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import maximum_filter1d

from feintlab.animation import quaternion
from feintlab.animation.arrays import Flags, Floats, dot, length, unit
from feintlab.animation.bulk import DIRECTIONS, Obstacles
from feintlab.animation.kernels import cross_product

SHIFT_M = 0.3  # A shift of the hand by this much is as bad as a turn of one radian.
MARGIN_M = 0.012

_ANGLES_RAD = np.radians([10, 22, 36, 54, 76])
_SIDES = 10
_SHIFTS = np.concatenate([np.zeros((1, 3)), 0.3 * DIRECTIONS[:6], 0.7 * DIRECTIONS[:6]])
_ROUTE_POINTS = 24  # the first of a weapon's, which are the most widely spread
_PLAY_M = 0.004  # of a point that is held
_LARGEST = 1.5
_NEAR_M = 0.06  # A solid this near is watched while the route is smoothed.
_GRAZE_M = 0.03  # Less is left to the springs. Beyond it, a spring pulls no harder.
_AHEAD_S = 0.07  # before and after it is blocked, a route is searched with care
# Costs at 60 frames a second. The route's are in metres of depth.
_ROUTE_SIZE, _ROUTE_SPEED = 0.012, 0.2
_SPEED, _BEND, _SPRING, _DAMPING = 10.0, 70.0, 2500.0, 4.0
_JARRED = 0.25  # what is left of the first two, next to a blow
_PINNED = 1e6
_BANDS = 13  # A frame's six numbers bear on those of the next two.
_STEPS, _SOLVES, _SETTLED = 6, 3, 0.01
_FADE = 0.004  # what a detour that is not needed loses in a tick, besides its share
_LAG = 14.0  # without foresight, how firmly a detour stays as it was a tick ago


@dataclass(frozen=True, eq=False)
class Passage:
    """A weapon among `obstacles`, in a space in metres.

    Its `axes` (frames, 3, 3) turn about `wrists`, and `points` (frames, n, 3) are measured from
    there. So are `tied` (frames, k, 3), which must stay within `spans_m` (frames, k) of their
    `anchors`, as a hand does of its shoulder.
    """

    wrists: Floats
    axes: Floats
    points: Floats
    tied: Floats
    anchors: Floats
    spans_m: Floats
    obstacles: Obstacles

    def detour(self, fps: float, pinned: Flags, struck: Flags) -> Floats:
        """(frames, 6). It is nothing on `pinned` frames, and may kink where a blow is `struck`."""
        none = np.zeros((len(self.wrists), 6))
        depths_m = (self._depths_m(none)[0] * self.obstacles.weights).max(axis=1) * ~pinned
        if depths_m.max() <= MARGIN_M / 2:
            return none
        pace = (fps / 60) ** 2
        blocked = maximum_filter1d(depths_m > _GRAZE_M, 2 * round(_AHEAD_S * fps) + 1)
        route = self._route(blocked, pinned, pace) if blocked.any() else none
        return (
            self._settled(route, none, _PINNED * pinned, _smoothness(pace, struck))
            * ~pinned[:, None]
        )

    def next_step(self, last: Floats) -> Floats:
        """(1, 6), for a passage of one tick whose future is unknown, after the `last` tick's."""
        eased = last * max(_LAG / (_LAG + 1) - _FADE / max(float(length(last[0])), _FADE), 0)
        if self._depths_m(eased)[0].max() <= 0:
            return eased
        return self._settled(last, last, np.full(1, _LAG), np.zeros((_BANDS, 6)), steps=2)

    def holding(self, points: Floats, firmness: Floats) -> "Passage":
        """With these points, measured from the wrists, kept in place on frames of firmness 1.

        Each is tied six ways at a metre's length, which is smoother to solve than one short tie.
        """
        tied = points[:, None].repeat(6, axis=1)
        return replace(
            self,
            tied=np.hstack([self.tied, tied]),
            anchors=np.hstack([self.anchors, self.wrists[:, None] + tied + DIRECTIONS[:6]]),
            spans_m=np.hstack([self.spans_m, np.outer(1 + _PLAY_M + (1 - firmness), np.ones(6))]),
        )

    def turns(self, detour: Floats) -> Floats:
        """(frames, 3) rotation vectors in the space of the obstacles."""
        return np.einsum("fij,fj->fi", self.axes, detour[:, 3:])

    @cached_property
    def _nearby(self) -> tuple[np.ndarray, np.ndarray]:
        """The frames and solids of the pairs that some detour could bring together."""
        obstacles = self.obstacles
        apart = self.wrists[:, None] - obstacles.places[..., :3, 3]
        local = np.einsum("fsij,fsi->fsj", obstacles.places[..., :3, :3], apart)
        outside_m = (local @ DIRECTIONS.T - obstacles.extents_m).max(axis=2)
        reach_m = length(self.points).max() + SHIFT_M
        frames, solids = np.nonzero((outside_m < reach_m) & (obstacles.weights > 0))
        return frames, solids

    def _tried(
        self, pairs: Flags | slice, points: Floats, shifts_m: Floats, least_m: float
    ) -> tuple[Floats, np.ndarray]:
        """The kernel's depths and nearest faces, for those of the nearby pairs."""
        from feintlab.animation.weapons.depth_kernel import deepen  # Few fighters need it.

        frames, solids = (each[pairs] for each in self._nearby)
        places = self.obstacles.places[frames, solids]
        axes = places[:, :3, :3]
        moves = (shifts_m + (self.wrists[frames] - places[:, :3, 3])[:, None]) @ axes
        depths_m = np.full((len(frames), points.shape[1], moves.shape[1]), least_m)
        nearest = np.zeros((len(frames), 2), np.int64)
        rooms_m = self.obstacles.extents_m[solids, None] + MARGIN_M - moves @ DIRECTIONS.T
        deepen(points @ axes[:, None], rooms_m, DIRECTIONS, depths_m, nearest)
        return depths_m, nearest

    def _depths_m(self, detour: Floats) -> tuple[Floats, Floats]:
        """The depth in each solid, and the slope of that along the detour."""
        frames, solids = self._nearby
        turned = quaternion.to_matrix(quaternion.from_rotation_vector(self.turns(detour)))
        points, shifts_m = self.points @ turned.swapaxes(1, 2), SHIFT_M * detour[:, None, :3]
        found_m, nearest = self._tried(
            slice(None), points[frames, None], shifts_m[frames], -_NEAR_M
        )
        depths_m = np.full(self.obstacles.weights.shape, -_NEAR_M)
        depths_m[frames, solids] = found_m[:, 0, 0]
        levers, inwards = np.zeros((2, *depths_m.shape, 3))
        levers[frames, solids] = points[frames, nearest[:, 0]]
        inwards[frames, solids] = -np.einsum(
            "pij,pj->pi", self.obstacles.places[frames, solids, :3, :3], DIRECTIONS[nearest[:, 1]]
        )
        return depths_m, self._slopes(levers, inwards) * (depths_m > -_NEAR_M)[..., None]

    def _strains_m(self, detour: Floats) -> tuple[Floats, Floats]:
        """How far each tied point is beyond its span, and the slope of that along the detour."""
        turns = quaternion.from_rotation_vector(self.turns(detour))[:, None]
        tied = quaternion.rotate(turns, self.tied)
        ties = self.wrists[:, None] + SHIFT_M * detour[:, None, :3] + tied - self.anchors
        return length(ties) - self.spans_m, self._slopes(tied, unit(ties))

    def _slopes(self, levers: Floats, ways: Floats) -> Floats:
        """(frames, n, 6): how far each number of a detour moves those points along those ways."""
        return np.concatenate([SHIFT_M * ways, cross_product(levers, ways) @ self.axes], axis=2)

    def _route(self, blocked: Flags, pinned: Flags, pace: float) -> Floats:
        blade = unit(self.points[0, length(self.points[0]).argmax()] @ self.axes[0])
        turns = _turns_about(blade)
        sizes = _ROUTE_SIZE * (length(turns)[:, None] + length(_SHIFTS))
        turning, shifting = (
            _ROUTE_SPEED * pace * length(each[:, None] - each).astype(np.float32) ** 2
            for each in (turns, _SHIFTS)
        )
        totals = [np.zeros(sizes.shape, np.float32)]
        for frame in range(len(self.wrists)):
            costs = sizes * (_PINNED if pinned[frame] else 1)
            if blocked[frame] and not pinned[frame]:
                costs = costs + self._costs_m(frame, turns)
            best = (totals[-1][:, None] + turning[..., None]).min(axis=0)
            totals.append((best[..., None] + shifting).min(axis=1) + costs.astype(np.float32))
        route, onward = [], np.float32(0)
        for total in totals[:0:-1]:
            turn, shift = np.unravel_index((total + onward).argmin(), total.shape)
            route.append([*_SHIFTS[shift], *turns[turn]])
            onward = turning[turn, :, None] + shifting[shift]
        return np.array(route[::-1])

    def _costs_m(self, frame: int, turns: Floats) -> Floats:
        """(turns, shifts): the depths in all solids, and the strain on the ties."""
        rotations = quaternion.from_rotation_vector(turns @ self.axes[frame].T)
        turned, shifts_m = quaternion.to_matrix(rotations).swapaxes(1, 2), SHIFT_M * _SHIFTS
        pairs = self._nearby[0] == frame
        depths_m, _ = self._tried(
            pairs, (self.points[frame, :_ROUTE_POINTS] @ turned)[None], shifts_m[None], 0.0
        )
        tied = (self.tied[frame] @ turned)[:, None] + shifts_m[:, None] + self.wrists[frame]
        strains_m = np.maximum(length(tied - self.anchors[frame]) - self.spans_m[frame], 0)
        weights = self.obstacles.weights[frame, self._nearby[1][pairs]]
        return np.tensordot(weights, depths_m, 1) + strains_m.sum(axis=2)

    def _settled(
        self, detour: Floats, usual: Floats, held: Floats, smooth: Floats, steps: int = _STEPS
    ) -> Floats:
        """Gauss-Newton steps from `detour`. Each frame is drawn to its `usual` by `held`."""
        smooth[0] += np.repeat(1 + held + _DAMPING, 6)
        weights = np.hstack([self.obstacles.weights, np.ones_like(self.spans_m)])
        for _ in range(steps):
            before = detour
            found = zip(self._depths_m(detour), self._strains_m(detour), strict=True)
            depths_m, slopes = (np.concatenate(each, axis=1) for each in found)
            at_none_m = depths_m - dot(slopes, detour[:, None])
            drawn = held[:, None] * usual + _DAMPING * detour
            stiffness = _SPRING * weights / np.maximum(depths_m / _GRAZE_M, 1)
            touching = depths_m > 0
            for _ in range(_SOLVES):
                pulls = (stiffness * touching)[..., None] * slopes
                blocks, bands = pulls.swapaxes(1, 2) @ slopes, smooth.copy()
                for below in range(6):
                    bands[below].reshape(-1, 6)[:, : 6 - below] += blocks.diagonal(below, 1, 2)
                forces = drawn - (pulls * at_none_m[..., None]).sum(axis=1)
                detour = solveh_banded(bands[: forces.size], forces.ravel(), lower=True)
                detour = detour.reshape(-1, 6)
                was, touching = touching, touching | (at_none_m + dot(slopes, detour[:, None]) > 0)
                if (was == touching).all():
                    break
            detour = detour / np.maximum(length(detour) / _LARGEST, 1)[:, None]
            if np.abs(detour - before).max() < _SETTLED:
                break
        return detour


def _smoothness(pace: float, struck: Flags) -> Floats:
    """The lower bands of the cost of a detour's speed and bending, with its frames end to end."""
    bands = np.zeros((_BANDS, len(struck), 6))
    speeds = _SPEED * pace * np.where(struck[:-1] | struck[1:], _JARRED, 1)
    bends = _BEND * pace**2 * np.where(struck[:-2] | struck[1:-1] | struck[2:], _JARRED, 1)
    for costs, stencil in ((speeds, (1, -1)), (bends, (1, -2, 1))):
        for first, one in enumerate(stencil):
            for apart, other in enumerate(stencil[first:]):
                bands[6 * apart, first : first + len(costs)] += costs[:, None] * one * other
    return bands.reshape(_BANDS, -1)


def _turns_about(blade: Floats) -> Floats:
    """Rotation vectors square to the blade, all round it. The first is none."""
    first = unit(np.cross(blade, np.eye(3)[np.abs(blade).argmin()]))
    round_rad = np.arange(_SIDES) * 2 * np.pi / _SIDES
    axes = np.outer(np.cos(round_rad), first) + np.outer(np.sin(round_rad), np.cross(blade, first))
    return np.concatenate([np.zeros((1, 3)), *(angle * axes for angle in _ANGLES_RAD)])
