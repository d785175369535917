"""Moments at which a limb reaches out, measured from the motion alone.

Reach is measured from the hips, along the direction in which the fighter faces, and every peak of
it is a thrust. Lengths are in body heights and speeds in heights a second.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import FLAT
from feintlab.animation.limb import Limb
from feintlab.feint.strikes.track import Track

THROW_S = 0.35  # the stretch before a peak in which speed and gain are measured

_MIN_PEAK_RISE = 0.03
_LONGEST_PLATEAU_S = 1.2
_STRAIGHT_S = 0.8
_ARRIVAL = 0.06  # share of the gain that may be left when the limb counts as there
_SLASH, _SLASH_S = 1.7, 0.15  # a far faster sweep right after full reach is the real blow
_FOLDED = 0.55  # an arm's span over its length, below which the elbow can be the weapon


@dataclass(frozen=True)
class Thrust:
    """`node`, on the chain of `limb`, is at full reach from frame `contact` to frame `release`.

    `speed` is its peak, and `forward_speed` the peak towards the opponent. `gain` is the reach that
    it won and `sweep` how far it went in any direction. `bend` is the share by which the limb was
    shortened on the way, and `held_s` how long it stays most of the way out.
    """

    limb: Limb
    node: int
    with_joint: bool  # the elbow or the knee leads
    straight: bool  # shaped like a straight punch
    contact: int
    release: int
    speed: float
    forward_speed: float
    sweep: float
    reach: float
    gain: float
    bend: float
    held_s: float

    @property
    def strength(self) -> float:
        return self.speed * self.gain * self.reach

    @property
    def striker(self) -> Limb:
        return self.limb.joint if self.with_joint else self.limb


def thrusts(track: Track, limb: Limb) -> Iterator[Thrust]:
    """The peaks of one limb's reach along the facing and, for straight punches, along the punch."""
    arm = _LimbMotion(track, limb)
    ahead = {node: dot(arm.paths[node], track.facing) for node in (arm.middle, arm.end)}
    can_lead = (arm.span < _FOLDED) | (not limb.is_arm)
    joint_leads = (ahead[arm.middle] > ahead[arm.end]) & can_lead
    reach = np.where(joint_leads, ahead[arm.middle], ahead[arm.end])
    for peak in _peaks(reach, arm.within):
        node = arm.middle if joint_leads[peak] else arm.end
        yield arm.thrust(node, reach, peak, track.facing[peak], straight=False)
    if limb.is_arm:
        level = arm.paths[arm.end] * FLAT
        distance = length(level)
        for peak in _peaks(distance, arm.within):
            if arm.is_straight_punch(peak):
                aim = unit(level[peak])
                yield arm.thrust(arm.end, distance, peak, aim, straight=True)


def furthest_thrust(track: Track, limb: Limb) -> Thrust | None:
    """The limb's greatest reach along the facing, with all that it gained since the first frame."""
    arm = _LimbMotion(track, limb)
    reach = dot(arm.paths[arm.end], track.facing)
    peak = int(reach.round(3).argmax())
    if peak == 0:
        return None
    thrust = arm.thrust(arm.end, reach, peak, track.facing[peak], straight=False)
    gain, bend = reach[peak] - reach[:peak].min(), 1 - arm.span[:peak].min()
    return replace(thrust, gain=float(gain), bend=float(bend), contact=max(thrust.contact, 1))


class _LimbMotion:
    def __init__(self, track: Track, limb: Limb) -> None:
        self.track, self.limb = track, limb
        self.within = track.frames(_LONGEST_PLATEAU_S)
        self.root, self.middle, self.end = chain = track.body.chain(limb)
        self.paths = {node: track.positions[:, node] - track["hips"] for node in chain}
        self.velocities = {node: track.velocity(self.paths[node]) for node in chain[1:]}
        self.speeds = {node: length(velocity) for node, velocity in self.velocities.items()}
        bones = length(np.diff(track.positions[:, list(chain)], axis=1)).sum(axis=1)
        self.span = length(self.paths[self.end] - self.paths[self.root]) / np.maximum(bones, 1e-9)

    def is_straight_punch(self, peak: int) -> bool:
        """Out from a folded arm to a straight, level one in front, and folded again soon after."""
        track = self.track
        out, back = track.around(peak, _STRAIGHT_S), track.around(peak, 0, _STRAIGHT_S)
        pointing = unit(self.paths[self.end][peak] - self.paths[self.root][peak])
        in_front = unit(self.paths[self.end][peak] * FLAT) @ track.facing[peak] > 0.5
        folds = max(self.span[out].min(), self.span[back].min()) < self.span[peak] - 0.22
        return bool(folds and self.span[peak] > 0.85 and abs(pointing[1]) < 0.7 and in_front)

    def thrust(self, node: int, reach: Floats, peak: int, aim: Floats, straight: bool) -> Thrust:
        track, path = self.track, self.paths[node]
        throw = track.around(_plateau(reach, peak, _MIN_PEAK_RISE, self.within)[0], THROW_S, 0.04)
        further = throw.start + np.flatnonzero(reach[throw.start : peak] > reach[peak])
        if len(further):  # the speed and gain of an earlier, longer thrust are not this one's
            throw = slice(
                further[-1] + int(reach[further[-1] : peak].argmin()), max(throw.stop, peak + 1)
            )
        gain = float(reach[peak] - reach[throw].min())
        contact, release = _plateau(reach, peak, _ARRIVAL * gain, self.within)
        out, back = _plateau(reach, peak, gain / 3, self.within)
        speed = self.speeds[node]
        onward = speed[release + 1 : release + 1 + track.frames(_SLASH_S)]
        if onward.max(initial=0) > _SLASH * speed[throw].max():
            contact = release = release + 1 + int((onward > onward.max() / 2).argmax())
        return Thrust(
            self.limb,
            node,
            with_joint=node == self.middle,
            straight=straight,
            contact=contact,
            release=release,
            speed=float(speed[throw].max()),
            forward_speed=float((self.velocities[node][throw] @ aim).max()),
            sweep=float(length(path[throw] - path[contact]).max()),
            reach=float(reach[peak]),
            gain=gain,
            bend=float(1 - self.span[throw].min()),
            held_s=(back - out) / track.clip.fps,
        )


def _peaks(series: Floats, within: int) -> Iterator[int]:
    """Maxima from which the series falls by _MIN_PEAK_RISE on both sides before it rises higher."""
    tops = (series[1:-1] > series[:-2]) & (series[1:-1] >= series[2:])
    for peak in (np.flatnonzero(tops) + 1).tolist():
        first, last = _plateau(series, peak, _MIN_PEAK_RISE, within)
        inside = first > 0 and last < len(series) - 1 and last - first < within
        if inside and first + series[first : last + 1].argmax() == peak:
            yield peak


def _plateau(series: Floats, peak: int, depth: float, within: int) -> tuple[int, int]:
    """The first and last frame around `peak` that are no more than `depth` below it."""
    first = last = peak
    while first > max(peak - within, 0) and series[first - 1] >= series[peak] - depth:
        first -= 1
    while last < min(peak + within, len(series) - 1) and series[last + 1] >= series[peak] - depth:
        last += 1
    return int(first), int(last)
