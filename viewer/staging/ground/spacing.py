"""Where the two fighters stand at every tick.

The gap between them is planned first. What the clips' own root motion leaves of it is made up by
whoever is best placed to move. Sideways travel turns the line between the two, which is how they
circle, and both drift about the ring together. A replay with positions leaves less to choose: see
`following`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.body import AHEAD, FLAT, LEFT
from feintlab.strategy.bouts.replay import Replay
from feintlab.viewer.staging.acting.actor import Actor
from feintlab.viewer.staging.acting.cues import busy_spans
from feintlab.viewer.staging.curves import during, least_effort, smoothed
from feintlab.viewer.staging.ground.gaps import plan_gaps
from feintlab.viewer.staging.ring import TICK_S, half_width_m, turn

_CIRCLING_M_S = (0.25, 0.5)
_CIRCLING_TICKS = 110
_WANDER_M, _WANDER_TICKS = 1.3, 480
_DRIFT_TICKS = 200
_ROPES_M = 0.2


@dataclass(frozen=True, eq=False)
class Path:
    """Where a fighter's own frame is, on the canvas."""

    positions: Floats  # (ticks, 3)
    yaws_rad: Floats  # (ticks,)

    def place(self, points: Floats) -> Floats:
        """(ticks, points, 3) from the fighter's frame to the ring."""
        return quaternion.rotate(turn(self.yaws_rad)[:, None], points) + self.positions[:, None]


def plan_paths(replay: Replay, actors: Sequence[Actor]) -> tuple[Path, Path]:
    travel = np.array([actor.tracks.root_steps.cumsum(axis=0) for actor in actors])
    drift = np.array([smoothed(own[:, 0], 20) for own in travel])
    sways = travel[..., 0] - drift
    circling, wandering = np.random.default_rng(replay.seed % 2**32).spawn(2)

    rooted = -travel[..., 2].sum(axis=0)
    gaps = plan_gaps(replay, actors, sways, rooted)
    closing = -np.gradient(gaps - rooted)
    share = share_of_a(replay, actors, closing)
    ahead = np.gradient(travel[..., 2], axis=1) + closing * np.array([share, 1 - share])
    aside = np.gradient(drift, axis=1) + _circling(replay, len(gaps), circling) * upright(actors)

    yaws = np.pi / 2 - np.cumsum(aside.sum(axis=0) / gaps)
    along, across = quaternion.rotate(turn(yaws), AHEAD), quaternion.rotate(turn(yaws), LEFT)
    moved = (ahead[0] - ahead[1])[:, None] * along + (aside[0] - aside[1])[:, None] * across
    centres = moved.cumsum(axis=0) / 2
    paths = [
        Path(centres + sign * (sway[:, None] * across - gaps[:, None] / 2 * along), yaws + turned)
        for sign, sway, turned in zip((1, -1), sways, (0, np.pi), strict=True)
    ]
    wanted = _wandering(len(gaps), wandering) - centres
    return within_ropes(paths, actors, half_width_m(replay.rules) - _ROPES_M, wanted, _DRIFT_TICKS)


def upright(actors: Sequence[Actor]) -> Floats:
    """1 while both stand, easing to 0 before either falls."""
    return 1 - np.minimum(2 * smoothed(actors[0].down | actors[1].down, 8), 1)


def share_of_a(replay: Replay, actors: Sequence[Actor], closing: Floats) -> Floats:
    """A's part in changing the gap. Attackers close it, and those who are hit give ground."""
    eager = np.ones((2, len(closing)))
    yielding = eager.copy()
    for span in replay.moves:
        ticks = slice(max(span.start_tick - 6, 0), span.end_tick)
        eager[span.side, ticks] = 0.2 if span.kind == "defence" else 8.0
    for stun in replay.stuns:
        ticks = slice(stun.start_tick, stun.end_tick)
        eager[stun.side, ticks], yielding[stun.side, ticks] = 0.1, 3.0
    # Backing off takes the speed out of a blow, but one thrown from too near must lose its lunge.
    for contact in replay.contacts:
        winding_up = slice(max(contact.tick - 16, 0), contact.tick)
        yielding[contact.attacker, winding_up] = 2.0 if replay.rules.distance else 0.1
    for side, actor in enumerate(actors):
        eager[side, actor.down] = yielding[side, actor.down] = 0.01
    shares = [smoothed(will[0] / will.sum(axis=0), 4) for will in (eager, yielding)]
    return np.where(closing > 0, *shares)


def _circling(replay: Replay, count: int, random: np.random.Generator) -> Floats:
    """(2, ticks): each fighter's travel to their own left, mostly both the same way round."""
    fighting = during(replay.exchanges, count)
    stretches = count // _CIRCLING_TICKS + 1
    draws = random.random((stretches, 3))
    way = np.cumprod(np.where(draws[:, 0] < 0.35, -1, 1))
    speeds = np.interp(draws[:, 1:].T, (0, 1), _CIRCLING_M_S) * way
    steps = np.repeat(speeds * TICK_S, _CIRCLING_TICKS, axis=1)[:, :count] * (1 - 0.6 * fighting)
    steps[:, replay.result.tick :] = 0
    for side in range(2):
        busy = busy_spans(replay, side)
        steps[side] = smoothed(steps[side] * (1 - during(busy, count)), 7)
    return steps


def _wandering(count: int, random: np.random.Generator) -> Floats:
    """(ticks, 3): the part of the ring towards which the fight drifts. It starts in the middle."""
    spots = random.uniform(-_WANDER_M, _WANDER_M, (count // _WANDER_TICKS + 1, 3)) * FLAT
    spots[0] = 0
    return np.repeat(spots, _WANDER_TICKS, axis=0)[:count]


def within_ropes(
    paths: Sequence[Path], actors: Sequence[Actor], limit_m: float, wanted: Floats, ticks: float
) -> tuple[Path, Path]:
    """Both shifted alike, while both stand, by what takes about `ticks` to reach `wanted`."""
    points = np.concatenate(
        [path.place(actor.tracks.spheres) for path, actor in zip(paths, actors, strict=True)], 1
    )
    radii = np.concatenate([actor.rig.radii_m for actor in actors])
    pull, drag = np.full(len(wanted), 1 / ticks**2), 1 + 300 * (1 - upright(actors))
    pull[0] = 1.0
    shift = np.zeros_like(wanted)
    for axis in (0, 2):
        lower = -limit_m - (points[..., axis] - radii).min(axis=1)
        upper = limit_m - (points[..., axis] + radii).max(axis=1)
        shift[:, axis] = least_effort(wanted[:, axis], pull, drag, 400.0, lower, upper)
    a, b = (Path(path.positions + shift, path.yaws_rad) for path in paths)
    return a, b
