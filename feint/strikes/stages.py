"""Strikes and their three stages. Idle lead-ins and long tails are left outside."""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import Floats, Ints, length, unit
from feintlab.animation.body import FLAT
from feintlab.animation.limb import Limb
from feintlab.feint.strikes.attack import Level, Strike
from feintlab.feint.strikes.judging.contest import Candidate
from feintlab.feint.strikes.thrusts import Thrust
from feintlab.feint.strikes.track import Track

_LONGEST_STRETCH_S = 1.3
_LONGEST_RETRACTION_S = 1.6
_NEAR_EDGE_S = 0.2
_CLIP_EDGE_S = 2.0  # a strike this near an end of its clip takes that end's pose for its stance

# What makes a frame a poor place to start or end, in common units.
_COST_OF_SPEED = 1.0  # per height a second
_COST_OF_POSE = 4.0  # per height from the stance
_COST_OF_TIME = 0.3  # per second from the contact

_STRAIGHT_LIMB = 0.85  # its span over its length
_CUTS_AT = 0.75  # of the way from the wrist to a weapon's tip
_SWAY = 0.03  # heights from the stance that an idle reaches anyway

_STRAIGHT_AHEAD_RAD = np.radians(35)
_SURE = 0.85  # the confidence below which a strike is shown as doubtful


def strikes_of(track: Track, blows: list[Candidate]) -> list[Strike]:
    if not blows:
        return []
    thrusts = [blow.thrust for blow in blows]
    last = len(track.clip) - 1
    stances = _Stances(track)
    strikes = []
    for before, blow, after in zip([None, *thrusts], blows, [*thrusts[1:], None], strict=False):
        thrust = blow.thrust
        earliest = thrust.contact - track.frames(_LONGEST_STRETCH_S)
        earliest = earliest if earliest > track.frames(_NEAR_EDGE_S) else 0
        latest = min(thrust.release + track.frames(_LONGEST_RETRACTION_S), last)
        starts = range(max(earliest, before.contact if before else 0), thrust.contact - 1)
        ends = range(
            min(thrust.release + 2, last), min(latest, after.contact if after else last) + 1
        )
        start = stances.calmest(starts or [earliest], thrust, edge=0)
        end = stances.calmest(ends or [latest], thrust, edge=last)
        strike = described(track, thrust.limb, start, thrust.contact, thrust.release, end)
        doubt = blow.doubt if blow.confidence < _SURE else None
        strikes.append(replace(strike, confidence=round(blow.confidence, 2), doubt=doubt))
    return strikes


def described(track: Track, limb: Limb, start: int, contact: int, release: int, end: int) -> Strike:
    """The strike with these stages, with its level and heading measured."""
    level, heading = _level(track, limb, start, contact), _heading(track, limb, contact)
    return Strike(limb, track.body.node(limb), start, contact, release, end, level, heading)


def _heading(track: Track, limb: Limb, contact: int) -> float:
    """Where a straight limb points, or else between a bent one and the gaze.

    Most clips are made facing +Z, so that is taken if it is near. An arm may swing past its
    target, so the gaze must bear it out.
    """
    gaze, line = (
        track.facing[contact],
        unit((track.tip(limb)[contact] - track["hips"][contact]) * FLAT),
    )
    both = unit(gaze + line)
    aim = line if track.span(limb)[contact] > _STRAIGHT_LIMB else both
    if max(aim[2], both[2] if limb.is_arm else -1) > np.cos(_STRAIGHT_AHEAD_RAD):
        return 0.0
    return float(np.arctan2(aim[0], aim[2]))


def _level(track: Track, limb: Limb, start: int, contact: int) -> Level:
    """Where the blow would land on someone who stands as the striker stood."""
    hips, head = track["hips"][start, 1], track["head"][start, 1]
    end, blade = track.tip(limb)[contact, 1], track.blade(limb)[contact, 1]
    share = (end + _CUTS_AT * (blade - end) - hips) / max(head - hips, 1e-9)
    lowest = -0.7 if limb.is_arm else -0.2  # a low hand has mostly been carried down by a crouch
    return "head" if share > 0.55 else "body" if share > lowest else "legs"


class _Stances:
    """Finds the frames at which the fighter is at rest in their stance."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self.shapes = track.landmarks - track["hips"][:, None] * FLAT
        self.speeds = np.sqrt((length(track.velocity(track.landmarks)) ** 2).mean(axis=1))

    def calmest(self, frames: range | list[int], thrust: Thrust, edge: int) -> int:
        track, options = self.track, np.array(frames)
        stance = self._stance(thrust, edge)
        drawn_back = self._drawn_back(thrust, options)
        cost = (
            _COST_OF_SPEED * self.speeds[options]
            + _COST_OF_POSE * np.maximum(length(self.shapes[options] - stance).max(axis=1), _SWAY)
            + _COST_OF_TIME * np.abs(options - thrust.contact) / track.clip.fps
            + 100 * (drawn_back < min(0.5 * drawn_back.max(), 0.1))
        )
        best = int(options[cost.round(6).argmin()])
        # A clip's own first and last poses are the ones that its other clips blend with.
        return edge if edge in frames and abs(best - edge) <= track.frames(_NEAR_EDGE_S) else best

    def _stance(self, thrust: Thrust, edge: int) -> Floats:
        """In a long take, the usual pose of the nearby frames in which the limb is not out."""
        if abs(thrust.contact - edge) <= self.track.frames(_CLIP_EDGE_S):
            return self.shapes[edge]
        nearby = self.track.around(thrust.contact, _CLIP_EDGE_S, _CLIP_EDGE_S)
        drawn_back = self._drawn_back(thrust, nearby)
        return np.median(self.shapes[nearby][drawn_back >= np.quantile(drawn_back, 0.6)], axis=0)

    def _drawn_back(self, thrust: Thrust, frames: slice | Ints) -> Floats:
        return length(thrust.path[frames] - thrust.path[thrust.contact])
