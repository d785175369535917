"""The one blow of a short clip in which the usual tests find none.

A hand-keyed or blocked-out attack can be slow, stepped, held at full reach or cut off there. It is
known by its shape at any speed: one arm ends straight, level and ahead. Any limb that gains ground
will do if it arrives fast as the clip ends, or if the clip is named as an attack. Lengths are in
body heights.
"""

from dataclasses import replace

from feintlab.animation.arrays import dot, unit
from feintlab.animation.limb import EXTREMITIES
from feintlab.feint.strikes.blows import is_ruled_out
from feintlab.feint.strikes.thrusts import Thrust, furthest_thrust
from feintlab.feint.strikes.track import Track

_LONGEST_CLIP_S = 4.0
_LAST_MOMENT_S = 0.07
_LEAST_GAIN, _LEAST_REACH = 0.1, 0.2
_STRAIGHT_ARM, _FOLDED_BY = 0.9, 0.2  # shares of the arm's length
_AHEAD_COSINE = 0.9
_SWING_SPEED = 1.6  # heights a second, for a limb whose shape shows no punch


def lone_blow(track: Track, named_as_attack: bool) -> Thrust | None:
    if len(track.clip) < 4 or track.clip.duration_s > _LONGEST_CLIP_S:
        return None
    found = [
        thrust
        for limb in EXTREMITIES
        if (thrust := furthest_thrust(track, limb))
        and thrust.gain > _LEAST_GAIN
        and thrust.reach > _LEAST_REACH
        and (named_as_attack or _is_punch_shaped(track, thrust) or _is_cut_short(track, thrust))
        and not is_ruled_out(track, thrust)
    ]
    if not found:
        return None
    best, latest = max(found, key=lambda thrust: thrust.gain), len(track.clip) - 2
    return replace(best, contact=min(best.contact, latest), release=min(best.release, latest))


def _is_cut_short(track: Track, thrust: Thrust) -> bool:
    """The clip ends as a fast limb arrives."""
    arrives_last = len(track.clip) - 1 - thrust.contact <= track.frames(_LAST_MOMENT_S)
    return arrives_last and thrust.forward_speed > _SWING_SPEED


def _is_punch_shaped(track: Track, thrust: Thrust) -> bool:
    if not thrust.limb.is_arm:
        return False
    shoulder, elbow, wrist = track.positions[thrust.contact, list(track.body.chain(thrust.limb))]
    straight = dot(unit(elbow - shoulder), unit(wrist - elbow)) > 2 * _STRAIGHT_ARM**2 - 1
    ahead = dot(unit(wrist - shoulder), track.facing[thrust.contact]) > _AHEAD_COSINE
    other_hand = track[thrust.limb.opposite]
    other_reach = dot(other_hand - track["hips"], track.facing)
    alone = other_reach[thrust.contact] - other_reach[0] < thrust.gain / 2
    swung = thrust.speed > _SWING_SPEED and thrust.release < len(track.clip) - 1
    return bool(straight and ahead and alone and (thrust.bend > _FOLDED_BY or swung))
