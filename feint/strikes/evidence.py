"""How much one thrust looks like a strike, before it is compared with the clip's others.

Each sign adds to the log of the odds or takes from it, by degrees, so that no single measure
decides. A punch is believed for its speed, for the trunk behind it and for standing out of a calm
body; a kick for leaving the other leg behind. Lengths are in body heights, on the mannequin.

The weights are those of a logistic regression, rounded and then adjusted for what its data lack:
knees, sweeps and blocked-out clips. It was fitted to some 350 model-labelled clips from public
packs, each also retargeted, slowed and quickened, and checked by leaving out one pack at a time.
"""

import numpy as np

from feintlab.animation.arrays import dot, length, unit
from feintlab.animation.body import FLAT, UP
from feintlab.feint.strikes.thrusts import THROW_S, Thrust
from feintlab.feint.strikes.track import Track

# Each sign, under the words that a user is given when it is what counts most against a strike.
Evidence = dict[str, float]

TRUNK = "the trunk is not behind it"

_A_STEP = 0.06  # of the whole body; any more is travel, and adds nothing to a blow
_NEARBY_S = 1.0  # on each side of a thrust, in which the rest of the body is watched


def evidence(track: Track, thrust: Thrust) -> Evidence:
    own = _of_an_arm(track, thrust) if thrust.limb.is_arm else _of_a_leg(track, thrust)
    # A slow throw is near full reach for longer, without being held there.
    held_s = thrust.held_s / max((thrust.contact - thrust.launch) / track.clip.fps / THROW_S, 1)
    return own | {
        "the limb stays out": -1 * _ramp(held_s, 0.25, 1.1),
        "the body is falling or tumbling": -2.5 * _toppling(track, thrust),
        "it is part of a stride": -3 * _striding(track, thrust),
    }


def boxing_form(track: Track, thrust: Thrust) -> float:
    """From 0 to 1: how much it is thrown from a guard, as no balancing arm or shield is."""
    if not thrust.limb.is_arm:
        return 0.0
    span, rise = track.span(thrust.limb)[thrust.throw], track.rise(thrust.limb)[thrust.throw]
    folded_and_high = _ramp(span.min(), 0.65, 0.5) * _ramp(rise.min(), -0.6, -0.4)
    return max(_straightness(track, thrust), folded_and_high)


def _straightness(track: Track, thrust: Thrust) -> float:
    """From 0 to 1: how much a hand goes from a folded guard to a straight, level arm."""
    limb = thrust.limb
    if not limb.is_arm or limb.is_joint:
        return 0.0
    span, rise = track.span(limb), track.rise(limb)
    steps = np.diff(thrust.path[thrust.throw], axis=0)
    out = slice(thrust.contact, thrust.release + 1)
    arm = unit(track[limb][out] - track[limb.roles[0]][out]) * span[out, None]
    return (
        _ramp(dot(arm, unit(thrust.path[out] * FLAT)).max(), 0.62, 0.82)
        * _ramp(span[out].max() - span[thrust.throw].min(), 0.1, 0.28)
        * _ramp(rise[thrust.throw].min(), -0.9, -0.7)
        * _ramp(_degrees_off(track, thrust), 75, 45)
        * _ramp(thrust.reach, 0.24, 0.32)
        * _ramp((steps @ thrust.aim).max() / (length(steps).max() + 1e-9), 0.3, 0.65)
    )


def _of_an_arm(track: Track, thrust: Thrust) -> Evidence:
    limb, frame = thrust.limb, thrust.contact
    straight = _straightness(track, thrust)
    # A blocked-out punch may be slow, or left out at full reach, if nothing else happens.
    blocked_out = straight * (track.own_speeds.max() < 1.5 * thrust.speed)
    pace = _pace(thrust)
    left_out = thrust.stays and thrust.held_s > THROW_S
    bustle = np.median(track.own_speeds[_nearby(track, thrust)].max(axis=1))
    clear = float(length(track[limb.roles[-1]][frame] - track["head"][frame]))
    hanging = _ramp(track.rise(limb)[thrust.throw].min(), -0.7, -0.9)
    unarmed = track.is_armed(limb.opposite) and not track.is_armed(limb)
    return {
        "it is slow": 4.2 * max(pace, pace * (1 - 0.7 * blocked_out)),
        TRUNK: 4 * np.tanh(3.5 * (_drive(track, thrust) + _heave(track, thrust))) - 0.4,
        "the arm does not straighten from a guard": 2.5 * straight,
        "the body is never still": -2 * np.log(max(float(bustle), 0.4) + 0.3),
        "the arm never comes back": -3 * left_out * (1 - blocked_out),
        "it stays near the body": 14 * min(thrust.reach + 0.06 * limb.is_joint - 0.3, 0),
        "the hand stays by the head": 7 * min(clear - 0.3, 0),
        "it is aimed away from the gaze": -3 * _ramp(_degrees_off(track, thrust), 20, 110),
        "the arm swings up from hanging": -1.5 * hanging,
        "both arms swing alike": -1 * _symmetry(track, thrust),
        "the other hand holds the weapon": -2 * unarmed,
    }


def _of_a_leg(track: Track, thrust: Thrust) -> Evidence:
    limb, frame, nearby = thrust.limb, thrust.contact, _nearby(track, thrust)
    there = slice(frame, thrust.release + 1)
    out = length((track.tip(limb)[there] - track[limb.roles[0]][there]) * FLAT).max()
    swung = np.clip(max(out / track.leg_length - 0.6, track.rise(limb)[frame]), -1, 0.4)
    above_the_other = track.rise(limb)[nearby].max() - track.rise(limb.opposite)[nearby].max()
    upright = 1 - _sweeping(track, thrust)
    low = _ramp(track.tip(limb)[frame, 1], 0.22, 0.1)
    return {
        "it is slow": 2.5 * _pace(thrust),
        "it gains little ground": -3 * _ramp(thrust.gain, 0.14, 0.04),
        TRUNK: 8 * _advance(track, thrust),
        "the leg is not swung out far": 6 * swung,
        "the other leg rises as high": (3 * above_the_other - 1.5) * upright,
        "the leg stays bent": -2 * limb.is_joint,
        "the foot stays near the floor": -2.5 * low * upright,
        "it is aimed away from the gaze": -2.5 * _ramp(_degrees_off(track, thrust), 70, 160),
    }


def _sweeping(track: Track, thrust: Thrust) -> float:
    """From 0 to 1: swung out from a squat on the other leg. It skims the floor, in no stride."""
    squat = _ramp(track["hips"][thrust.contact, 1] / track.leg_length, 0.9, 0.7)
    own, other = (track.span(leg)[thrust.contact] for leg in (thrust.limb, thrust.limb.opposite))
    return squat * _ramp(own - other, 0.1, 0.3)


def _pace(thrust: Thrust) -> float:
    """0 at the speed of a light punch, and no more for being over twice as fast."""
    return float(np.log(np.clip(thrust.speed / 2.8, 1e-3, 2)))


def _nearby(track: Track, thrust: Thrust) -> slice:
    return track.around(thrust.contact, _NEARBY_S, _NEARBY_S)


def _drive(track: Track, thrust: Thrust) -> float:
    """How far the shoulder goes with the hand: by a twist, a lean or a step."""
    forwards = track.from_hips(thrust.limb.roles[0], thrust.throw) @ thrust.aim
    return float(forwards[-1] - forwards.min() + _advance(track, thrust))


def _heave(track: Track, thrust: Thrust) -> float:
    """How far the shoulder drops with a chop, or rises with an uppercut."""
    arrival = thrust.path[track.around(thrust.contact, 0.1)]
    climb = unit(arrival[-1] - arrival[0])[1]
    height = track[thrust.limb.roles[0]][thrust.throw, 1] * climb
    return min(float(height[-1] - height.min()), _A_STEP if climb > 0 else np.inf)


def _symmetry(track: Track, thrust: Thrust) -> float:
    """From 0 to 1, as in a jump, a cheer or a stumble. Two hands on one hilt do not count."""
    own, other = (
        track.from_hips(arm.roles[-1], thrust.throw) for arm in (thrust.limb, thrust.limb.opposite)
    )
    ours, theirs = own[-1] - own[0], other[-1] - other[0]
    sideways = np.cross(UP, track.facing[thrust.contact])
    reflected = theirs - 2 * dot(theirs, sideways) * sideways
    alike = _ramp(float(length(ours - reflected) / (length(ours) + 1e-9)), 0.8, 0.4)
    return alike * _ramp(length(own - other).mean(), 0.12, 0.2)


def _advance(track: Track, thrust: Thrust) -> float:
    """Of the hips along the aim. A retreat is a body knocked back."""
    hips = track["hips"][thrust.throw] @ thrust.aim
    return min(float(hips[-1] - hips[0]), _A_STEP)


def _degrees_off(track: Track, thrust: Thrust) -> float:
    cosine = unit(thrust.path[thrust.contact] * FLAT) @ track.facing[thrust.contact]
    return float(np.degrees(np.arccos(np.clip(cosine, -1, 1))))


def _toppling(track: Track, thrust: Thrust) -> float:
    nearby = track.around(thrust.contact, 0.4, 0.6)
    hips, head = track["hips"][nearby], track["head"][nearby]
    down = _ramp(head[:, 1].min(), 0.38, 0.18)
    seated = _ramp(hips[:, 1].min() / track.leg_length, 0.5, 0.25)
    upside_down = _ramp(unit(head - hips)[:, 1].min(), 0, -0.7)
    prone = thrust.limb.is_arm * _ramp(unit(head - hips)[:, 1].max(), 0.6, 0.3)
    # A fighter who leaps into a blow may well land on the floor.
    leap = _ramp(hips[: thrust.contact - nearby.start + 1, 1].max() / track.leg_length, 1.2, 1.4)
    return 0.8 * prone + (down + 0.3 * seated) * (1 - leap) + 1.4 * upside_down


def _striding(track: Track, thrust: Thrust) -> float:
    """From 0 to 1. In a walk, run or dance the feet pass and never rest, and the arms keep time."""
    nearby = _nearby(track, thrust)
    lead, swing = (
        dot(track[left][nearby] - track[right][nearby], track.facing[nearby])
        for left, right in (("left_foot", "right_foot"), ("right_hand", "left_hand"))
    )
    busy = (track.own_speeds[nearby, -2:] > 0.25).mean(axis=0).min()
    gait = _ramp(min(lead.max(), -lead.min()), 0.02, 0.1) * _ramp(busy, 0.5, 0.75)
    gait *= _ramp(unit(track["head"][thrust.contact] - track["hips"][thrust.contact])[1], 0.2, 0.5)
    if not thrust.limb.is_arm:  # in a stride the other leg takes its turn
        own, other = (track.rise(leg)[nearby].max() for leg in (thrust.limb, thrust.limb.opposite))
        return gait * _ramp(own - other, 0.55, 0.25) * (1 - _sweeping(track, thrust))
    in_time = np.mean((lead - lead.mean()) * swing) / (lead.std() * swing.std() + 1e-9)
    return gait * _ramp(in_time, 0.3, 0.7)


def _ramp(value: float, none: float, full: float) -> float:
    """0 at `none`, 1 at `full`, straight between them and level beyond."""
    return min(max(float(value - none) / (full - none), 0.0), 1.0)
