"""Moments at which a limb reaches out, measured from the motion alone.

Reach is measured from the hips, along the direction in which the fighter faces, and every peak of
it is a thrust. Lengths are in body heights and speeds in heights a second.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from animation.arrays import Floats, dot, length
from feint.track import Track

THROW_S = 0.35  # the stretch before a peak in which speed and gain are measured

_MIN_PEAK_RISE = 0.03
_LONGEST_PLATEAU_S = 1.2
_ARRIVAL = 0.06  # share of the gain that may be left when the limb counts as there
_SLASH, _SLASH_S = 1.7, 0.15  # a far faster sweep right after full reach is the real blow
_FOLDED = 0.55  # an arm's span over its length, below which the elbow can be the weapon


@dataclass(frozen=True)
class Thrust:
    """`node`, on the chain of `limb`, is at full reach from frame `contact` to frame `release`.

    `speed` is its peak and `forward_speed` the peak towards the opponent. `gain` is the reach that
    it won, `sweep` how far it went in any direction, and `held_s` how long it stays most of the way out.
    """

    limb: str
    node: int
    with_joint: bool  # the elbow or the knee leads
    contact: int
    release: int
    speed: float
    forward_speed: float
    sweep: float
    reach: float
    gain: float
    held_s: float

    @property
    def strength(self) -> float:
        return self.speed * self.gain * self.reach

    @property
    def weapon(self) -> str:
        """`left_hand`, `right_elbow`, `left_knee` and so on."""
        return (
            self.limb.replace("hand", "elbow").replace("foot", "knee")
            if self.with_joint
            else self.limb
        )


def thrusts(track: Track, limb: str) -> Iterator[Thrust]:
    root, middle, end = track.body.chain(limb)
    paths = {node: track.positions[:, node] - track["hips"] for node in (root, middle, end)}
    bones = length(paths[middle] - paths[root]) + length(paths[end] - paths[middle])
    folded = length(paths[end] - paths[root]) < _FOLDED * bones
    ahead = {node: dot(paths[node], track.facing) for node in (middle, end)}
    joint_leads = (ahead[middle] > ahead[end]) & (folded | limb.endswith("foot"))
    reach = np.where(joint_leads, ahead[middle], ahead[end])
    velocities = {node: track.velocity(paths[node]) for node in (middle, end)}

    within = track.frames(_LONGEST_PLATEAU_S)
    for peak in _peaks(reach, within):
        node = middle if joint_leads[peak] else end
        throw = track.around(_plateau(reach, peak, _MIN_PEAK_RISE, within)[0], THROW_S, 0.04)
        gain = float(reach[peak] - reach[throw].min())
        contact, release = _plateau(reach, peak, _ARRIVAL * gain, within)
        out, back = _plateau(reach, peak, gain / 3, within)
        speed = length(velocities[node])
        onward = speed[release + 1 : release + 1 + track.frames(_SLASH_S)]
        if onward.max(initial=0) > _SLASH * speed[throw].max():
            contact = release = release + 1 + int((onward > onward.max() / 2).argmax())
        yield Thrust(
            limb,
            node,
            node == middle,
            contact,
            release,
            speed=float(speed[throw].max()),
            forward_speed=float((velocities[node][throw] @ track.facing[peak]).max()),
            sweep=float(length(paths[node][throw] - paths[node][contact]).max()),
            reach=float(reach[peak]),
            gain=gain,
            held_s=(back - out) / track.clip.fps,
        )


def _peaks(series: Floats, within: int) -> Iterator[int]:
    """Maxima from which the series falls by _MIN_PEAK_RISE on both sides before it rises higher."""
    for peak in np.flatnonzero((series[1:-1] > series[:-2]) & (series[1:-1] >= series[2:])) + 1:
        first, last = _plateau(series, peak, _MIN_PEAK_RISE, within)
        inside = first > 0 and last < len(series) - 1 and last - first < within
        if inside and first + series[first : last + 1].argmax() == peak:
            yield int(peak)


def _plateau(series: Floats, peak: int, depth: float, within: int) -> tuple[int, int]:
    """The first and last frame around `peak` that are no more than `depth` below it."""
    first = last = peak
    while first > max(peak - within, 0) and series[first - 1] >= series[peak] - depth:
        first -= 1
    while last < min(peak + within, len(series) - 1) and series[last + 1] >= series[peak] - depth:
        last += 1
    return int(first), int(last)
