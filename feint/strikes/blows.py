"""Which thrusts are blows.

A blow is fast, far and aimed at a body, and comes from someone who is neither running, falling nor
being knocked back. Lengths are in body heights and speeds in heights a second.
"""

import numpy as np

from feintlab.animation.arrays import dot, length, unit
from feintlab.animation.limb import EXTREMITIES, FEET
from feintlab.feint.strikes.thrusts import THROW_S, Thrust, thrusts
from feintlab.feint.strikes.track import Track

_TOGETHER_S = 0.13
_NEARBY_S = 0.6
_LESSER = 0.22  # of the stronger blow's strength; a jab before a cross has more


def find_blows(track: Track) -> list[Thrust]:
    """In order of contact."""
    if len(track.clip) < 4:
        return []
    found = [t for limb in EXTREMITIES for t in thrusts(track, limb) if _is_blow(track, t)]
    clear = [blow for blow in found if is_beyond_doubt(blow) and not blow.straight]
    # A punch can be found twice. A fast one is timed along the facing, a slow one along its line.
    found = _without_twins(found, clear, track)
    found = _without_twins(found, [blow for blow in found if blow.straight], track)
    kept: list[Thrust] = []
    for blow in sorted(found, key=lambda blow: (-round(blow.strength, 3), blow.limb)):
        if not any(_overshadows(other, blow, track.clip.fps) for other in kept):
            kept.append(blow)
    return sorted(kept, key=lambda blow: blow.contact)


def is_beyond_doubt(blow: Thrust) -> bool:
    """Whether a blow clears the tests by so much that no gesture or stumble would match it."""
    reach = 0.3 if blow.limb.is_arm and not blow.with_joint else 0.25
    return blow.forward_speed > 1.7 and blow.gain > 0.2 and blow.reach > reach


def is_ruled_out(track: Track, thrust: Thrust) -> bool:
    """Whether its height, or what the body is doing, shows a thrust of any speed to be no blow."""
    if any(test(track, thrust) for test in (_is_low, _is_falling, _is_striding)):
        return True
    return thrust.limb.is_arm and _is_recoiling(track, thrust)


def _is_blow(track: Track, thrust: Thrust) -> bool:
    gentle = _leg_is_gentle(thrust) if thrust.limb in FEET else _arm_is_gentle(track, thrust)
    return not (gentle or _is_held(track, thrust) or is_ruled_out(track, thrust))


def _arm_is_gentle(track: Track, thrust: Thrust) -> bool:
    """A swing needs speed. A push may be slower, if it starts high or the trunk drives it.

    The shape of a straight punch is enough even at the pace of a drill.
    """
    if thrust.straight:
        return (
            thrust.speed < 0.9 or thrust.reach < 0.27 or thrust.gain < 0.11 or thrust.held_s > 0.8
        )
    if thrust.contact < 2 or thrust.forward_speed < 1.05 or thrust.sweep < 0.12:
        return True
    if thrust.bend < 0.2 and thrust.speed < 3:  # a straight arm that is raised or lowered
        return True
    if thrust.speed > 2.2 or (thrust.with_joint and thrust.speed > 1.7 and thrust.gain > 0.18):
        return thrust.reach < (0.22 if thrust.with_joint else 0.245) or thrust.gain < 0.08
    throw = track.around(thrust.contact, THROW_S)
    shoulder = track.positions[throw, track.body.chain(thrust.limb)[0]]
    arm = track.positions[throw, thrust.node] - shoulder
    from_guard = arm[:, 1].min() > -0.15
    driven = (shoulder[-1] - shoulder[0]) @ track.facing[thrust.contact] > 0.08 and arm[
        -1, 1
    ] > -0.15
    extends = length(arm - arm[-1]).max() > 0.08 and thrust.reach > 0.29 and thrust.gain > 0.11
    return not (extends and thrust.held_s < 0.5 and (from_guard or driven))


def _leg_is_gentle(thrust: Thrust) -> bool:
    least_reach = 0.18 if thrust.with_joint else 0.22
    return thrust.forward_speed < 1.3 or thrust.gain < 0.15 or thrust.reach < least_reach


def _is_low(track: Track, thrust: Thrust) -> bool:
    height = track.positions[thrust.contact, thrust.node, 1]
    hips = max(track["hips"][thrust.contact, 1], 0.85 * track.leg_length)
    if thrust.limb.is_arm:
        return bool(height < max(hips - 0.1, 0.3))
    return bool(height < (hips - 0.04 if thrust.with_joint else 0.16))


def _is_held(track: Track, thrust: Thrust) -> bool:
    """Taking aim or cheering: the limb stays out, and the trunk has no part in it."""
    root = track.positions[track.around(thrust.contact, THROW_S), track.body.chain(thrust.limb)[0]]
    return thrust.held_s > max(0.65, track.clip.duration_s / 2) and bool(
        length(track.velocity(root)).max() < 1.2
    )


def _is_falling(track: Track, thrust: Thrust) -> bool:
    """Or lying, or tumbling. Only a hard blow is believed of someone who is nearly level."""
    nearby = track.around(thrust.contact, 0.4, 0.6)
    hips, head = track["hips"][nearby], track["head"][nearby]
    upright = unit(head - hips)[:, 1].min() > (-0.5 if thrust.speed > 3 else 0.3)
    return bool(hips[:, 1].min() < 0.5 * track.leg_length or not upright)


def _is_striding(track: Track, thrust: Thrust) -> bool:
    """In a walk, run or dance the feet pass and never rest, and the arms swing against them."""
    nearby = track.around(thrust.contact, 1.0, 1.0)
    lead = dot(track["left_foot"][nearby] - track["right_foot"][nearby], track.facing[nearby])
    busy = (track.foot_speeds[nearby] > 0.25).mean(axis=0).min()
    if not (lead.max() > 0.08 and lead.min() < -0.08 and busy > 0.7):
        return False
    swing = dot(track["right_hand"][nearby] - track["left_hand"][nearby], track.facing[nearby])
    in_step = np.cov(lead, swing, bias=True)[0, 1] > 0.6 * lead.std() * swing.std()
    knee_high = track.positions[thrust.contact, thrust.node, 1] < track.leg_length
    return bool(in_step or (thrust.limb in FEET and (knee_high or thrust.with_joint)))


def _is_recoiling(track: Track, thrust: Thrust) -> bool:
    """A body that is knocked back leaves its arms behind, which looks like reaching."""
    before = track.around(thrust.contact, 0.6)
    ahead = track.positions[before] @ track.facing[thrust.contact]
    trunk = ahead[:, [track.body.roles["head"], track.body.roles["hips"]]]
    advance = ahead[-1, thrust.node] - ahead[:, thrust.node].min()
    return bool((trunk.max(axis=0) - trunk[-1]).max() > 0.55 * thrust.gain or advance < 0.07)


def _without_twins(blows: list[Thrust], best: list[Thrust], track: Track) -> list[Thrust]:
    nearby = track.frames(THROW_S)
    twins = {
        (not other.straight, other.limb, frame)
        for other in best
        for frame in range(other.contact - nearby + 1, other.contact + nearby)
    }
    return [blow for blow in blows if (blow.straight, blow.limb, blow.contact) not in twins]


def _overshadows(strong: Thrust, weak: Thrust, fps: float) -> bool:
    """A wind-up, a counter-swing or a follow-through is no blow of its own."""
    apart_s = max(weak.contact - strong.release, strong.contact - weak.release) / fps
    lesser = weak.strength < _LESSER * strong.strength
    return apart_s < _TOGETHER_S or (apart_s < _NEARBY_S and lesser)
