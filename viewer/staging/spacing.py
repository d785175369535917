"""Where the two fighters stand at every tick.

The fight model has no distance, so staging reads ahead: each blow needs one distance on its tick,
and the gap between the fighters is the path of least effort through them all. It is a correction on
top of the clips' own root motion, made by whoever is best placed to move. Sideways travel turns
the line between the two, which is how they circle.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import minimum_filter1d

from animation import quaternion
from animation.arrays import Floats, length
from strategy.fight.moves import Attack, Feint
from strategy.fight.replay import Contact, Replay, Span
from viewer.staging.actor import Actor
from viewer.staging.cues import busy_spans
from viewer.staging.curves import least_effort, smoothed
from viewer.staging.ring import AHEAD, LEFT, RING_HALF_WIDTH_M, TICK_S, placement, turn
from viewer.staging.targets import MISS_M, landing, near_miss

_OPPOSITE = np.array([-1.0, 1.0, -1.0])
_STEP_IN_M = 0.16  # from where fighters wait in an exchange to where blows land
_BREAK_M = 0.3  # further apart between exchanges
_STAND_OFF_M = 0.7  # further again from a fallen opponent
_CIRCLING_M_S = (0.25, 0.5)
_CIRCLING_TICKS = 110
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
    fighting = _during(replay.exchanges, len(actors[0].ticks))
    upright = 1 - np.minimum(2 * smoothed(actors[0].down | actors[1].down, 8), 1)

    rooted = -travel[..., 2].sum(axis=0)
    gaps = _gaps(replay, actors, sways, rooted, fighting, upright)
    closing = -np.gradient(gaps - rooted)
    share = _share_of_a(replay, actors, closing)
    ahead = np.gradient(travel[..., 2], axis=1) + closing * np.array([share, 1 - share])
    aside = np.gradient(drift, axis=1) + _circling(replay, actors, fighting) * upright

    yaws = np.pi / 2 - np.cumsum(aside.sum(axis=0) / gaps)
    along, across = quaternion.rotate(turn(yaws), AHEAD), quaternion.rotate(turn(yaws), LEFT)
    moved = (ahead[0] - ahead[1])[:, None] * along + (aside[0] - aside[1])[:, None] * across
    centres = moved.cumsum(axis=0) / 2
    paths = [
        Path(centres + sign * (sway[:, None] * across - gaps[:, None] / 2 * along), yaws + turned)
        for sign, sway, turned in zip((1, -1), sways, (0, np.pi), strict=True)
    ]
    shift = _within_ropes(paths, actors, centres, upright)
    a, b = (Path(path.positions + shift, path.yaws_rad) for path in paths)
    return a, b


def dodge_of(replay: Replay, contact: Contact, victim: Actor) -> Floats:
    """How far an evasion has moved its target by the contact, in the victim's own frame."""
    if contact.outcome != "evaded":
        return np.zeros(3)
    starts = [
        s.start_tick
        for s in replay.moves
        if s.side != contact.attacker and s.start_tick <= contact.tick
    ]
    start = max(min(starts[-1] if starts else 0, contact.tick - 10), 0)
    sphere = victim.rig.solid - 1 if contact.level == "head" else 1
    before, after = victim.tracks.spheres[[start, contact.tick], sphere]
    return after - before + victim.tracks.root_steps[start + 1 : contact.tick + 1].sum(axis=0)


def _during(spans: Sequence[Span], count: int) -> Floats:
    inside = np.zeros(count)
    for span in spans:
        inside[span.start_tick : span.end_tick] = 1
    return inside


def _gaps(
    replay: Replay,
    actors: Sequence[Actor],
    sways: Floats,
    rooted: Floats,
    fighting: Floats,
    upright: Floats,
) -> Floats:
    """The distance between the hips. `rooted` is how the clips' root motion alone changes it."""
    count = len(rooted)
    solid, upper, limbs = _least_gaps(actors, sways)
    needed = _contact_gaps(replay, actors, sways)
    usual = float(np.median(needed)) if needed else 0.0
    waiting = max(usual + _STEP_IN_M, float(np.median(limbs)) + 0.1)
    counted = minimum_filter1d(1 - upright, 70)  # well after the fall, and well before the rise
    target = waiting + _BREAK_M * (1 - fighting * upright) + _STAND_OFF_M * counted
    pull, drag = np.full(count, 1 / 22**2), np.ones(count)

    for span in replay.moves:
        move = replay.fighters[span.side].move(span.move)
        if isinstance(move, Feint):  # it steps in as its attack would, or distance would tell
            tick = min(span.start_tick + move.reveal_tick + 4, count - 1)
            target[tick], pull[tick] = waiting - _STEP_IN_M, 0.15
        if isinstance(move, Attack | Feint):
            drag[span.start_tick : span.end_tick] = 0.5
    wanted: dict[int, list[float]] = {}
    for contact, gap in zip(replay.contacts, needed, strict=True):
        wanted.setdefault(contact.tick, []).append(gap)
    close = np.zeros(count)
    for tick, gaps in wanted.items():
        target[tick], pull[tick] = min(gaps), 20.0  # in a trade, the longer limb bends
        close[max(tick - 14, 0) : tick + 18] = 1
    apart = np.clip(1 - 2 * smoothed(close, 7), 0, 1)
    lower = np.maximum(solid, solid + apart * (limbs - solid))
    for contact in replay.contacts:  # an elbow cannot reach round anything, so it falls short
        if contact.outcome == "evaded" and not actors[contact.attacker].limb(contact.move).bends:
            passing = slice(max(contact.tick - 8, 0), contact.tick + 10)
            lower[passing] = np.maximum(lower[passing], upper[passing] + MISS_M)
    return rooted + least_effort(target - rooted, pull, drag, 60.0, lower - rooted)


def _least_gaps(actors: Sequence[Actor], sways: Floats) -> tuple[Floats, Floats, Floats]:
    """The gaps at which torsos and heads would touch; those or arms; and any two parts."""
    a, b = actors
    across = a.tracks.spheres[:, :, None] - (b.tracks.spheres * _OPPOSITE)[:, None]
    sideways = across[..., 0] + sways.sum(axis=0)[:, None, None]
    room = (a.rig.radii_m[:, None] + b.rig.radii_m + 0.02) ** 2 - sideways**2 - across[..., 1] ** 2
    # Spheres that would pass each other count for less the wider they pass, without a jump.
    touching = across[..., 2] + np.sqrt(np.maximum(room, 0)) + 6 * np.minimum(room, 0)
    solid = np.maximum(touching[:, : a.rig.solid, : b.rig.solid].max(axis=(1, 2)), 0.4)
    upper = touching[:, : a.rig.upper, : b.rig.upper].max(axis=(1, 2))
    return solid, upper, touching.max(axis=(1, 2))


def _contact_gaps(replay: Replay, actors: Sequence[Actor], sways: Floats) -> list[float]:
    """For each contact, the gap at which the target is as far off as the limb reaches."""
    ticks = np.unique([contact.tick for contact in replay.contacts])
    if not len(ticks):
        return []
    worlds = [
        placement(sway[ticks, None] * LEFT, 0.0)[:, None] @ actor.rig.matrices(actor.poses(ticks))
        for actor, sway in zip(actors, sways, strict=True)
    ]
    facing = placement(np.zeros(3), np.pi)
    gaps = []
    for contact in replay.contacts:
        attacker, victim = actors[contact.attacker], actors[1 - contact.attacker]
        row = np.searchsorted(ticks, contact.tick)
        own, other = worlds[contact.attacker][row], facing @ worlds[1 - contact.attacker][row]
        blow = attacker.repertoire.blow(contact.move)
        limb = attacker.limb(contact.move)
        tip, far = limb.tip.at(own), placement(2 * AHEAD, 0.0) @ other
        if contact.outcome == "evaded":
            dodge = dodge_of(replay, contact, victim) * _OPPOSITE
            target = near_miss(contact, tip, blow.direction, victim.rig, far, dodge)
        else:
            target, _ = landing(contact, tip, blow.direction, victim.rig, far)
        root = own[limb.chain[0], :3, 3]
        reach_m, (across, up, ahead) = length(tip.mean(axis=0) - root), target - root
        level_m = np.sqrt(max(reach_m**2 - across**2 - up**2, (0.4 * reach_m) ** 2))
        gaps.append(float(2 + level_m - ahead))
    return gaps


def _share_of_a(replay: Replay, actors: Sequence[Actor], closing: Floats) -> Floats:
    """A's part in changing the gap. Attackers close it, and those who are hit give ground."""
    eager = np.ones((2, len(closing)))
    yielding = eager.copy()
    for span in replay.moves:
        ticks = slice(max(span.start_tick - 6, 0), span.end_tick)
        eager[span.side, ticks] = 0.2 if span.kind == "defence" else 8.0
    for stun in replay.stuns:
        ticks = slice(stun.start_tick, stun.end_tick)
        eager[stun.side, ticks], yielding[stun.side, ticks] = 0.1, 3.0
    for contact in replay.contacts:  # backing off would take the speed out of a blow
        yielding[contact.attacker, max(contact.tick - 16, 0) : contact.tick] = 0.1
    for side, actor in enumerate(actors):
        eager[side, actor.down] = yielding[side, actor.down] = 0.01
    shares = [smoothed(will[0] / will.sum(axis=0), 4) for will in (eager, yielding)]
    return np.where(closing > 0, *shares)


def _circling(replay: Replay, actors: Sequence[Actor], fighting: Floats) -> Floats:
    """(2, ticks): each fighter's travel to their own left, mostly both the same way round."""
    count = len(fighting)
    random = np.random.default_rng(replay.seed % 2**32)
    stretches = count // _CIRCLING_TICKS + 1
    draws = random.random((stretches, 3))
    way = np.cumprod(np.where(draws[:, 0] < 0.35, -1, 1))
    speeds = np.interp(draws[:, 1:].T, (0, 1), _CIRCLING_M_S) * way
    steps = np.repeat(speeds * TICK_S, _CIRCLING_TICKS, axis=1)[:, :count] * (1 - 0.6 * fighting)
    steps[:, replay.result.tick :] = 0
    for side in range(len(actors)):
        busy = busy_spans(replay, side)
        steps[side] = smoothed(steps[side] * (1 - _during(busy, count)), 7)
    return steps


def _within_ropes(
    paths: Sequence[Path], actors: Sequence[Actor], centres: Floats, upright: Floats
) -> Floats:
    """(ticks, 3): a slow drift of both fighters to the middle, made while both are standing."""
    points = np.concatenate(
        [path.place(actor.tracks.spheres) for path, actor in zip(paths, actors, strict=True)], 1
    )
    radii = np.concatenate([actor.rig.radii_m for actor in actors])
    limit = RING_HALF_WIDTH_M - _ROPES_M
    pull, drag = np.full(len(centres), 1 / 350**2), 1 + 300 * (1 - upright)
    pull[0] = 1.0
    shift = np.zeros_like(centres)
    for axis in (0, 2):
        lower = -limit - (points[..., axis] - radii).min(axis=1)
        upper = limit - (points[..., axis] + radii).max(axis=1)
        shift[:, axis] = least_effort(-centres[:, axis], pull, drag, 400.0, lower, upper)
    return shift
