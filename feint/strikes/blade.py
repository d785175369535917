"""Blows as a weapon makes them.

The body shows whether there is a strike: a long blade makes a flourish of every step and flinch.
The blade then says when it lands, which a turn of the wrist can put well before or after the hand.
"""

from dataclasses import replace

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.limb import Limb
from feintlab.animation.weapons.second_hand import second_hand
from feintlab.feint.strikes.judging.contest import Candidate
from feintlab.feint.strikes.name_clues import NameClues
from feintlab.feint.strikes.thrusts import Thrust, plateau
from feintlab.feint.strikes.track import Track

_LEAD_S, _LAG_S = 0.1, 0.17  # from the hand's contact to the blade's
_SWINGING = 0.4  # share of its peak speed, below which a blade is only drifting on
_AT_FULL_REACH = 0.03  # body heights


def with_weapons(track: Track, blows: list[Candidate], clues: NameClues) -> list[Candidate]:
    """A shield arm strikes only in a clip that is named as an attack, and has no other strike."""
    body = track.body
    if not body.props:
        return blows
    blows = [replace(blow, thrust=_by_the_blade(track, blow.thrust)) for blow in blows]
    kept = [b for b in blows if not any(_bears_shield(track, b, p.hand) for p in body.props)]
    return kept or (blows[:1] if clues.attacking else [])


def _bears_shield(track: Track, blow: Candidate, hand: Limb) -> bool:
    return blow.thrust.limb in (hand, hand.joint) and track.body.held(hand, "shield") is not None


def _by_the_blade(track: Track, thrust: Thrust) -> Thrust:
    if not thrust.limb.is_arm:
        return thrust
    both = second_hand(track.body, track.clip.poses[thrust.throw])
    hand = both.weapon.hand if both else thrust.limb
    if not track.is_armed(hand):
        return thrust
    path = track.blade(hand) - track["hips"]
    reach, last = path @ thrust.aim, len(path) - 2
    first = min(max(thrust.contact - track.frames(_LEAD_S), thrust.launch + 1), last)
    speeds = length(track.velocity(path))
    late = speeds[thrust.contact + 1 : min(thrust.contact + track.frames(_LAG_S), last) + 1]
    swinging = np.append(late > _SWINGING * speeds[thrust.throw].max(), False)
    peak = first + int(np.argmax(reach[first : thrust.contact + swinging.argmin() + 1]))
    contact, release = plateau(reach, peak, _AT_FULL_REACH, track.frames(_LAG_S))
    contact = max(contact, min(peak, thrust.contact))
    release = min(max(release, contact), max(thrust.release, peak), last)
    return replace(
        thrust, limb=hand, path=track[hand] - track["hips"], contact=contact, release=release
    )
