"""Where the fighters stand when the replay has positions.

They keep to their places on one line through the middle of the ring, which swings a little, so that
they circle. Lunges and reactions come on top, and are made good afterwards.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.ndimage import find_objects, label

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats
from feintlab.animation.body import AHEAD, LEFT
from feintlab.strategy.bouts.replay import Replay, Shift, positions_m
from feintlab.viewer.staging.acting.actor import Actor
from feintlab.viewer.staging.acting.cues import busy_spans
from feintlab.viewer.staging.curves import during, least_effort, smoothed, window
from feintlab.viewer.staging.ground.gaps import follow_gaps
from feintlab.viewer.staging.ground.spacing import Path, share_of_a, upright, within_ropes
from feintlab.viewer.staging.ring import half_width_m, turn

AWAY_FROM_THE_CAMERA = -1, 1  # the way that each side twists as it falls
_EASE_TICKS = 3.5
_PUSH_DELAY_TICKS, _PUSH_TICKS = 3, 16
_FOLLOWING_TICKS = 14
_SWING_RAD, _SWING_TICKS = 0.35, 150
_ROPES_M = 0.06
_SPARE_M = 0.6  # behind a fall, since the blow and the swing of the line take some room too
_WRONG_WAY_M = 0.1  # A fall to one side may need the other twist, if that gains it so much room.
_TWIST_TICKS = 26, 50  # into a fall, and out of it
_TWISTS_RAD = np.linspace(0, 0.6 * np.pi, 19)


def follow_paths(replay: Replay, actors: Sequence[Actor]) -> tuple[Path, Path]:
    ticks, limit_m = actors[0].ticks, half_width_m(replay.rules) - _ROPES_M
    places = smoothed(positions_m(replay.rules, eased(replay.shifts), ticks), _EASE_TICKS).T
    rooms_m = limit_m + places[0], limit_m - places[1]
    twists = list(map(_twists, actors, rooms_m, AWAY_FROM_THE_CAMERA))
    steps = [
        quaternion.rotate(turn(twist), actor.tracks.root_steps)
        for actor, twist in zip(actors, twists, strict=True)
    ]
    travel = np.cumsum(steps, axis=1)
    sways = np.array(
        [_undone(own[:, 0], 1.0 - actor.down) for own, actor in zip(travel, actors, strict=True)]
    )

    given, rooted = places[1] - places[0], -travel[..., 2].sum(axis=0)
    gaps = follow_gaps(replay, actors, sways, rooted, given)
    closing = -np.gradient(gaps - given - rooted)
    share = share_of_a(replay, actors, closing)
    strayed = (travel[0, :, 2] - travel[1, :, 2] + np.cumsum(closing * (2 * share - 1))) / 2
    middles = places.mean(axis=0) + _undone(strayed, upright(actors))

    yaws = np.pi / 2 + _swings(replay, len(ticks))
    along, across = quaternion.rotate(turn(yaws), AHEAD), quaternion.rotate(turn(yaws), LEFT)
    paths = [
        Path(
            (middles - sign * gaps / 2)[:, None] * along + sign * sway[:, None] * across,
            yaws + turned + twist,
        )
        for sign, sway, turned, twist in zip((1, -1), sways, (0, np.pi), twists, strict=True)
    ]
    return within_ropes(paths, actors, limit_m, 0 * along, _FOLLOWING_TICKS)


def eased(shifts: Iterable[Shift]) -> Iterator[Shift]:
    """A body takes a moment to give way to a blow, and longer than the rules do to stop."""
    for shift in shifts:
        if shift.cause == "push":
            start = shift.start_tick + _PUSH_DELAY_TICKS
            end = max(shift.end_tick, start + _PUSH_TICKS)
            shift = shift.model_copy(update={"start_tick": start, "end_tick": end})
        yield shift


def _undone(strayed_m: Floats, is_free: Floats) -> Floats:
    """What is left of a distance that is walked back whenever the fighter `is_free` to."""
    pull, drag = is_free / _FOLLOWING_TICKS**2 + 1e-8, 1 + 300.0 * (1 - is_free)
    return strayed_m - least_effort(strayed_m, pull, drag, 200.0, np.full(len(pull), -np.inf))


def _swings(replay: Replay, count: int) -> Floats:
    """The turn of the line. It moves on while the fighters have little else to do."""
    busy = np.maximum(*(during(busy_spans(replay, side), count) for side in (0, 1)))
    pace = (1 - 0.6 * busy) * (1 - during([s for s in replay.stuns if s.kind != "block"], count))
    pace[replay.result.tick :] = 0
    progress = np.cumsum(smoothed(pace, 8)) / _SWING_TICKS
    turns = np.random.default_rng(replay.seed % 2**32).uniform(-1, 1, int(progress[-1]) + 2)
    turns[0] = 0
    return smoothed(_SWING_RAD * np.interp(progress, range(len(turns)), turns), 15)


def _twists(actor: Actor, room_m: Floats, way: int) -> Floats:
    """A fighter with no `room_m` to fall backwards twists as they go, and falls along the ropes."""
    tracks, twists = actor.tracks, np.zeros(len(room_m))
    tries_rad = way * np.concatenate([_TWISTS_RAD, -_TWISTS_RAD])
    for (ticks,) in find_objects(label(actor.down)[0]):
        body = tracks.spheres[ticks] + tracks.root_steps[ticks].cumsum(axis=0)[:, None]
        behind_m = -quaternion.rotate(turn(tries_rad)[:, None, None], body[::4])[..., 2]
        over_m = (behind_m + actor.rig.radii_m).max(axis=(1, 2)) - room_m[ticks].min() + _SPARE_M
        needed_rad = tries_rad[
            np.argmin(np.maximum(over_m, 0) + _WRONG_WAY_M * (way * tries_rad < 0))
        ]
        into, out = _TWIST_TICKS
        end = ticks.stop + out * (ticks.stop == len(twists))
        times = actor.ticks.astype(float)
        twists += needed_rad * window(times, ticks.start, ticks.start + into, end - out, end)
    return twists
