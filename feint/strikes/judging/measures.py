"""What is measured of a thrust. The more of each, the more it looks like a strike.

Lengths are in body heights on the mannequin. Most measures are shapes or ratios, which the rate
of playback does not change. How much of each is enough, and what a shortfall costs, is fitted:
see `weights.py`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats, dot, length, unit
from feintlab.animation.body import FLAT
from feintlab.animation.limb import Limb
from feintlab.feint.strikes.judging.evidence import MeasureList, ramp
from feintlab.feint.strikes.thrusts import THROW_S, Thrust
from feintlab.feint.strikes.track import Track

NEARBY_S = 1.0  # on each side of a thrust, in which the rest of the body is watched
_FOLLOW_THROUGH_S = 0.1
_TREMOR_RAD = 0.2  # that any hand turns


@dataclass(frozen=True, eq=False)
class Attempt:
    """A thrust in its clip."""

    track: Track
    thrust: Thrust

    @property
    def limb(self) -> Limb:
        return self.thrust.limb

    @property
    def contact(self) -> int:
        return self.thrust.contact

    @cached_property
    def swing(self) -> slice:
        """The end of the throw and what follows it, where a blow is at its fastest."""
        frames = self.track.around(self.contact, THROW_S, _FOLLOW_THROUGH_S)
        return slice(max(frames.start, self.thrust.launch), frames.stop)

    @cached_property
    def nearby(self) -> slice:
        return self.track.around(self.contact, NEARBY_S, NEARBY_S)

    @cached_property
    def pace(self) -> float:
        """The limb's peak speed against the hips."""
        return float(self.track.own_speed(self.limb)[self.swing].max())

    @cached_property
    def line(self) -> Floats:
        """The level direction from the hips to the point of contact."""
        return unit(self.thrust.path[self.contact] * FLAT)

    def gained(self, path: Floats) -> float:
        """How far this goes along the aim during the throw."""
        return float((path[self.contact] - path[self.thrust.launch]) @ self.thrust.aim)


MEASURES = MeasureList[Attempt]()


def _log(amount: float) -> float:
    """For what counts by its ratio. The offset keeps stillness finite."""
    return float(np.log(amount + 0.1))


@MEASURES.add("it is slow")
def speed(attempt: Attempt) -> float:
    return _log(attempt.track.speed(attempt.track.body.node(attempt.limb))[attempt.swing].max())


@MEASURES.add("it is hardly faster than the rest of the motion")
def burst(attempt: Attempt) -> float:
    return _log(attempt.pace) - _log(attempt.track.own_speeds[attempt.nearby].mean())


@MEASURES.add("the limb moves faster at another time")
def climax(attempt: Attempt) -> float:
    return _log(attempt.pace) - _log(attempt.track.own_speed(attempt.limb)[attempt.nearby].max())


@MEASURES.add("it drifts into place")
def arrival(attempt: Attempt) -> float:
    """How much of its speed the limb still has as it lands."""
    landing = attempt.track.around(attempt.contact, 0.15, 0.05)
    return _log(attempt.track.own_speed(attempt.limb)[landing].max()) - _log(attempt.pace)


@MEASURES.add("the body is never still")
def calm(attempt: Attempt) -> float:
    return -_log(np.median(attempt.track.own_speeds[attempt.nearby].max(axis=1)))


@MEASURES.add("the other arm does as much")
def lead(attempt: Attempt) -> float:
    track = attempt.track
    own, other = (
        track.speed(track.body.node(arm)) for arm in (attempt.limb, attempt.limb.opposite)
    )
    return _log(own[attempt.swing].max()) - _log(other[attempt.nearby].max())


@MEASURES.add("the other arm does as much")
def wielding(attempt: Attempt) -> float:
    """How much more this hand turns than the other: a blade is turned, and a shield held steady."""
    own, other = (
        attempt.track.turning(arm)[attempt.nearby] for arm in (attempt.limb, attempt.limb.opposite)
    )
    return _log(own.sum() + _TREMOR_RAD) - _log(other.sum() + _TREMOR_RAD)


@MEASURES.add("it is slow, or the other leg does as much")
def share_of_work(attempt: Attempt) -> float:
    own, other = (
        attempt.track.own_speed(leg)[attempt.nearby]
        for leg in (attempt.limb, attempt.limb.opposite)
    )
    return _log(own.mean()) - _log(other.mean())


@MEASURES.add("it stays near the body")
def reach(attempt: Attempt) -> float:
    return attempt.thrust.reach


@MEASURES.add("the limb hardly moves")
def travel(attempt: Attempt) -> float:
    path = attempt.thrust.path
    return _log(length(path[attempt.nearby] - path[attempt.contact]).max())


@MEASURES.add("the limb stays bent")
def span(attempt: Attempt) -> float:
    return float(
        attempt.track.span(attempt.limb)[attempt.contact : attempt.thrust.release + 2].max()
    )


@MEASURES.add("the limb does not straighten")
def extension(attempt: Attempt) -> float:
    spans = attempt.track.span(attempt.limb)[attempt.thrust.throw]
    return float(spans[-1] - spans.min())


@MEASURES.add("the limb stays low")
def height(attempt: Attempt) -> float:
    return float(attempt.track.tip(attempt.limb)[attempt.contact, 1])


@MEASURES.add("the limb stays low")
def rise(attempt: Attempt) -> float:
    return float(attempt.track.rise(attempt.limb)[attempt.contact])


@MEASURES.add("the elbow stays low")
def elbow(attempt: Attempt) -> float:
    return float(attempt.track.rise(attempt.limb.joint)[attempt.swing].max())


@MEASURES.add("the arm swings up from hanging")
def cocked(attempt: Attempt) -> float:
    return float(attempt.track.rise(attempt.limb)[attempt.thrust.throw].min())


@MEASURES.add("it is aimed away from the gaze")
def aim(attempt: Attempt) -> float:
    return float(attempt.line @ attempt.track.facing[attempt.contact])


@MEASURES.add("the trunk is not behind it")
def twist(attempt: Attempt) -> float:
    """How far the line of the shoulders turns."""
    own, other = (
        attempt.track[arm.roles[0]][attempt.swing] for arm in (attempt.limb, attempt.limb.opposite)
    )
    return _log(length(np.diff(unit(own - other), axis=0)).sum())


@MEASURES.add("the trunk is not behind it")
def drive(attempt: Attempt) -> float:
    """How fast the shoulder goes: by a twist, a lean, a rise or a step."""
    shoulder = attempt.track.body.roles[attempt.limb.roles[0]]
    return _log(attempt.track.speed(shoulder)[attempt.swing].max())


@MEASURES.add("the hips do not go with it")
def advance(attempt: Attempt) -> float:
    return attempt.gained(attempt.track["hips"])


@MEASURES.add("the trunk follows the leg, as in a step")
def counterpoise(attempt: Attempt) -> float:
    """How far the trunk leans away from a kick."""
    trunk = unit(attempt.track.from_hips("head", attempt.thrust.throw))
    return float((trunk[0] - trunk[-1]) @ attempt.thrust.aim)


@MEASURES.add("the body is bent over, falling or tumbling")
def uprightness(attempt: Attempt) -> float:
    return float(unit(attempt.track.from_hips("head", attempt.nearby))[:, 1].mean())


@MEASURES.add("a foot is in the air")
def footing(attempt: Attempt) -> float:
    frames = attempt.track.around(attempt.contact, THROW_S, THROW_S)
    left, right = (attempt.track[foot][frames, 1] for foot in ("left_foot", "right_foot"))
    return -float(np.abs(left - right).max())


@MEASURES.add("the feet are not set in a stance")
def stance(attempt: Attempt) -> float:
    """How far one foot stays ahead. In a walk, a run or a dance they pass each other."""
    track, nearby = attempt.track, attempt.nearby
    ahead = dot(track["left_foot"][nearby] - track["right_foot"][nearby], track.facing[nearby])
    return float(max(ahead.min(), -ahead.max()))


@MEASURES.add(None)
def straight_punch(attempt: Attempt) -> float:
    """From 0 to 1: the hand goes straight from a guard to arm's length along the gaze, and nothing
    else is faster. That shape is a punch, however slowly and stiffly it is keyed.
    """
    track, thrust, limb = attempt.track, attempt.thrust, attempt.limb
    if limb.is_joint:
        return 0.0
    span, out = track.span(limb), slice(attempt.contact, thrust.release + 1)
    arm = unit(track[limb][out] - track[limb.roles[0]][out]) * span[out, None]
    steps = np.diff(thrust.path[thrust.throw], axis=0)
    return (
        ramp((arm @ track.facing[attempt.contact]).max(), 0.5, 0.8)
        * ramp(span[out].max() - span[thrust.throw].min(), 0.1, 0.28)
        * ramp(cocked(attempt), -0.9, -0.7)
        * ramp((steps @ thrust.aim).max() / (length(steps).max() + 1e-9), 0.3, 0.65)
        * ramp(attempt.pace / (track.own_speeds[attempt.nearby].max() + 1e-9), 0.4, 0.7)
    )


@MEASURES.add(None)
def blocked_out(attempt: Attempt) -> float:
    """From 0 to 1: a straight or brisk blow from a trunk that has not been animated yet."""
    shoulder = attempt.track.speed(attempt.track.body.roles[attempt.limb.roles[0]])[attempt.nearby]
    if not (still := ramp(shoulder.max() / (attempt.pace + 1e-9), 0.07, 0.02)):
        return 0.0
    brisk = ramp(attempt.pace, 1, 2.5) * ramp(climax(attempt), -0.1, 0)
    level_ahead = ramp(aim(attempt), 0.3, 0.7) * ramp(elbow(attempt), -0.6, -0.3)
    return still * level_ahead * max(straight_punch(attempt), brisk)


@MEASURES.add(None)
def sweep(attempt: Attempt) -> float:
    """From 0 to 1: a leg swung out from a squat on the other. Unlike a kick, it stays low."""
    track = attempt.track
    squat = ramp(track["hips"][attempt.contact, 1] / track.leg_length, 0.9, 0.7)
    own, other = (track.span(leg)[attempt.contact] for leg in (attempt.limb, attempt.limb.opposite))
    return squat * ramp(own - other, 0.1, 0.3)


@MEASURES.add(None)
def flying_kick(attempt: Attempt) -> float:
    """From 0 to 1: a leg shot out level and ahead in a leap, when the other has work to do too."""
    level_ahead = ramp(rise(attempt), -0.5, -0.2) * ramp(aim(attempt), 0.3, 0.7)
    return _leap(attempt) * level_ahead * ramp(extension(attempt), 0.1, 0.3)


@MEASURES.add(None)
def leaping_blow(attempt: Attempt) -> float:
    """From 0 to 1: a hand brought down from above the shoulder, out of a leap."""
    rises = attempt.track.rise(attempt.limb)[attempt.swing]
    return _leap(attempt) * ramp(rises.max(), 0.2, 0.5) * ramp(rises.max() - rises[-1], 0.4, 0.9)


def _leap(attempt: Attempt) -> float:
    """From 0 to 1: the hips were higher during the throw than legs can hold them."""
    hips = attempt.track["hips"][attempt.track.around(attempt.contact, THROW_S), 1]
    return ramp(hips.max() / attempt.track.leg_length, 1.25, 1.45)
