"""Moments at which a limb reaches out, measured from the motion alone. Few of them are strikes.

Reach is measured from the hips to the limb's tip, and every peak of it is a thrust. It is taken
both along the fighter's gaze, which times a swing as it crosses the opponent, and in whichever
direction the limb goes, which finds the side kick that the head does not follow. Lengths are in
body heights and speeds in heights a second.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import FLAT
from feintlab.animation.limb import FEET, Limb
from feintlab.feint.strikes.track import Track

_LEAST_REACH = 0.12  # a shorter thrust is not worth weighing
_LEAST_RISE = 0.03  # smaller ups and downs of reach are noise
THROW_S = 0.35  # how long a throw usually takes
_LONGEST_S = 1.2  # of a slow throw, and of a stay at full reach
_UNDER_WAY = 0.25  # share of its peak speed from which a slow throw has begun
_ARRIVAL = 0.06  # share of the gain that may be left when the limb counts as there
_SLASH, _SLASH_S = 1.7, 0.15  # a far faster sweep right after full reach is the real blow
_FOLDED = 0.55  # an arm's span over its length, below which the elbow can be the weapon
_HIGH_KICK, _STRAIGHT = 0.08, 0.85  # the further rise, and the span over the length, of such a leg
_SAME_REACH = 0.85  # share of a thrust's reach at which the gaze is as good a line as its own


@dataclass(frozen=True, eq=False)
class Thrust:
    """`limb` sets out along `aim` at `launch`, and is at full reach from `contact` to `release`.

    `path` is that of its tip from the hips, through the whole clip.
    """

    limb: Limb
    path: Floats
    aim: Floats
    launch: int
    contact: int
    release: int
    reach: float

    @property
    def throw(self) -> slice:
        return slice(self.launch, self.contact + 1)


def thrusts(track: Track, limb: Limb) -> Iterator[Thrust]:
    """Those of one whole arm or leg, led by its end or by its elbow or knee."""
    paths = {part: track.tip(part) - track["hips"] for part in (limb, limb.joint)}
    speeds = {part: _speeds(track, part) for part in paths}
    within = track.frames(_LONGEST_S)

    end, joint = (dot(path, track.facing) for path in paths.values())
    joint_leads = (joint > end) & ((track.span(limb) < _FOLDED) | (not limb.is_arm))
    ahead = np.where(joint_leads, joint, end)
    for peak in _peaks(ahead, within):
        part = limb.joint if joint_leads[peak] else limb
        yield _thrust(track, part, paths[part], speeds[part], ahead, peak, track.facing[peak])

    level = paths[limb] * FLAT
    for peak in _peaks(length(level), within):
        if end[track.around(peak, _SLASH_S, _SLASH_S)].max() < _SAME_REACH * length(level[peak]):
            aim = unit(level[peak])
            yield _thrust(track, limb, paths[limb], speeds[limb], level @ aim, peak, aim)


def _speeds(track: Track, limb: Limb) -> Floats:
    """Against the hips. A planted foot that the hips leave behind has none."""
    own = track.own_speed(limb)
    return own if limb.is_arm else np.minimum(own, track.speed(track.body.node(limb)))


def _thrust(
    track: Track, limb: Limb, path: Floats, speeds: Floats, reach: Floats, peak: int, aim: Floats
) -> Thrust:
    within, last = track.frames(_LONGEST_S), len(reach) - 1
    there = plateau(reach, peak, _LEAST_RISE, within)[0]
    throw = track.around(there, THROW_S, 0.04)
    further = throw.start + np.flatnonzero(reach[throw.start : peak] > reach[peak])
    if len(further):  # the speed and gain of an earlier, longer thrust are not this one's
        throw = slice(further[-1] + int(reach[further[-1] : peak].argmin()), peak + 1)
    contact, release = plateau(reach, peak, _ARRIVAL * (reach[peak] - reach[throw].min()), within)

    launch = throw.start + int(reach[throw].argmin())
    speed = float(speeds[throw].max())
    under_way = _UNDER_WAY * speed / track.clip.fps
    while launch > max(there - within, 0) and reach[launch] - reach[launch - 1] > under_way:
        launch -= 1
    onward = speeds[release + 1 : release + 1 + track.frames(_SLASH_S)]
    if onward.max(initial=0) > _SLASH * speed:
        contact = release = release + 1 + int((onward > onward.max() / 2).argmax())
    if limb in FEET:
        contact, release = _at_the_top(track, limb, contact, release)
    # Even a clip that is cut off at full reach needs a frame to stretch out and one to retract.
    contact = min(max(contact, 1), last - 1)
    release = min(max(release, contact), last - 1)
    launch = min(launch, contact - 1)
    return Thrust(limb, path, aim, launch, contact, release, float(reach[peak]))


def _at_the_top(track: Track, foot: Limb, contact: int, release: int) -> tuple[int, int]:
    """A rising or an axe kick passes its full reach on the way up, and lands at its highest."""
    height = track[foot][:, 1]
    top = contact
    while top + 1 < len(height) and height[top + 1] > height[top]:
        top += 1
    rise = height[top] - height[contact]
    if rise < _HIGH_KICK or track.span(foot)[top] < _STRAIGHT:
        return contact, release
    return plateau(height, top, _LEAST_RISE, track.frames(THROW_S))


def _peaks(series: Floats, within: int) -> Iterator[int]:
    """Maxima that the series rises to by _LEAST_RISE, and does not pass before it has fallen so."""
    tops = (series[1:] > series[:-1]) & np.append(series[1:-1] >= series[2:], True)
    tops &= series[1:] > max(series.min() + _LEAST_RISE, _LEAST_REACH)
    for peak in (np.flatnonzero(tops) + 1).tolist():
        first, last = plateau(series, peak, _LEAST_RISE, within)
        if max(peak - within, 0) < first and first + series[first : last + 1].argmax() == peak:
            yield peak


def plateau(series: Floats, peak: int, depth: float, within: int) -> tuple[int, int]:
    """The first and last frame around `peak` that are no more than `depth` below it."""
    first = last = peak
    earliest, latest = max(peak - within, 0), min(peak + within, len(series) - 1)
    least = series[peak] - depth
    while first > earliest and series[first - 1] >= least:
        first -= 1
    while last < latest and series[last + 1] >= least:
        last += 1
    return int(first), int(last)
