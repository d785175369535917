"""What is measured of a thrust beside a stronger strike. The more of each, the more it looks like
a strike of its own, and the less like a wind-up, a follow-through or an arm that keeps the balance.
"""

from bisect import bisect
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from feintlab.feint.strikes.judging.evidence import MeasureList, ramp
from feintlab.feint.strikes.judging.measures import NEARBY_S, Attempt, rise

TOGETHER_S = 0.13  # two limbs that arrive within this make one blow
_CHAMBERED = 0.6  # span over length of a leg that is drawn back to kick again
_LIFTED = 0.08  # body heights between the feet, from which the fighter stands on one leg

by_contact = attrgetter("contact")


@dataclass(frozen=True)
class Rivals:
    weak: Attempt
    strong: Attempt

    @property
    def apart_s(self) -> float:
        return abs(self.weak.contact - self.strong.contact) / self.weak.track.clip.fps

    @property
    def change_sides(self) -> bool:
        return self.weak.limb.side != self.strong.limb.side

    @property
    def are_one_blow(self) -> bool:
        """They land together, are one throw of one limb, or a kick is in the air throughout."""
        track, weak, strong = self.weak.track, self.weak.thrust, self.strong.thrust
        first, second = sorted((weak, strong), key=by_contact)
        if (second.contact - first.release) / track.clip.fps < TOGETHER_S:
            return True
        if weak.limb.roles == strong.limb.roles and second.launch <= first.release:
            return True
        if strong.limb.is_arm:
            return False
        between = slice(first.contact, second.contact + 1)
        if weak.limb == strong.limb and track.span(weak.limb)[between].min() < _CHAMBERED:
            return False
        foot, other = (track[leg.roles[-1]] for leg in (strong.limb, strong.limb.opposite))
        return bool((foot[between, 1] - other[between, 1]).min() > _LIFTED)


def rivals_of(attempt: Attempt, strikes: list[Attempt]) -> list[Rivals]:
    """Beside the strikes before and after it, the nearer first. They are in order of contact."""
    place = bisect(strikes, attempt.contact, key=by_contact)
    beside = strikes[max(place - 1, 0) : place + 1]
    return sorted((Rivals(attempt, strike) for strike in beside), key=attrgetter("apart_s"))


RIVALRY = MeasureList[Rivals]()
OUTDONE = "it may belong to a stronger strike"


@RIVALRY.add(OUTDONE)
def interval(rivals: Rivals) -> float:
    return float(np.log(rivals.apart_s))


@RIVALRY.add(OUTDONE)
def overshadowed(rivals: Rivals) -> float:
    """From 0 to 1: it was measured with the other in view, and so was underrated."""
    return ramp(rivals.apart_s, 1.5 * NEARBY_S, NEARBY_S)


@RIVALRY.add(OUTDONE)
def from_a_guard(rivals: Rivals) -> float:
    """How far the limb was folded. One that keeps the balance is swung nearly straight."""
    weak = rivals.weak
    return 1 - float(weak.track.span(weak.limb)[weak.thrust.throw].min())


@RIVALRY.add(OUTDONE)
def same_reach(rivals: Rivals) -> float:
    return float(np.log(rivals.weak.thrust.reach / rivals.strong.thrust.reach))


@RIVALRY.add(OUTDONE)
def no_step(rivals: Rivals) -> float:
    """From 0 to 1. A low foot that reaches out beside a strike is stepping, or being put down."""
    weak = rivals.weak
    return 1.0 if weak.limb.is_arm else ramp(rise(weak), -0.6, -0.2)
