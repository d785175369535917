"""Which of a clip's thrusts are its strikes.

The most convincing is taken first. Then each of the others must hold its own against those already
taken, since a strike moves the whole body: its wind-up, its follow-through and the arm that
balances it all reach out too, with less behind them.
"""

from bisect import insort
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from feintlab.animation.limb import EXTREMITIES
from feintlab.feint.strikes.judging import weights
from feintlab.feint.strikes.judging.evidence import Evidence, Scale
from feintlab.feint.strikes.judging.mannequin import Mannequin
from feintlab.feint.strikes.judging.measures import MEASURES, Attempt
from feintlab.feint.strikes.judging.rivalry import (
    OUTDONE,
    RIVALRY,
    TOGETHER_S,
    Rivals,
    by_contact,
    rivals_of,
)
from feintlab.feint.strikes.name_clues import Claim, NameClues
from feintlab.feint.strikes.thrusts import Thrust, thrusts
from feintlab.feint.strikes.track import Track

# What a name is worth, in log odds. These are not fitted, as clips are labelled partly by name.
_CLAIMS = {
    Claim.PROMISE: 6.0,
    Claim.HINT: 1.5,
    Claim.NOTHING: 0.0,
    Claim.OTHER_WORDS: -1.0,
    Claim.DOUBT: -3.0,
    Claim.DENIAL: -4.5,
}
_OTHER_LIMB = -6.0
_OTHER_PART = -3.0
_OTHER_SIDE = -0.5  # "left" may as well be the way that a blade travels
_WITHOUT_THE_WEAPON = -2.0  # for a leg or the other hand, where one hand has a weapon
_ONE, _SEVERAL = -0.75, 1.5  # for a further strike, where the name is that of one or of several
_USUAL_CLIP_S = 2.5


@dataclass(frozen=True)
class Judge:
    """The scales for an arm, for a leg, and for a further strike beside a stronger one."""

    arm: Scale
    leg: Scale
    further: Scale


FITTED = Judge(weights.ARM, weights.LEG, weights.FURTHER)


@dataclass(frozen=True)
class Candidate:
    """A thrust with all that speaks for and against it. `promise` is what the name adds."""

    thrust: Thrust
    evidence: Evidence
    promise: float = 0.0

    @property
    def log_odds(self) -> float:
        return sum(self.evidence.values()) + self.promise

    @property
    def confidence(self) -> float:
        """A name says that there is a strike, but little about whether this is it."""
        return max(float(expit(self.log_odds - 0.75 * self.promise)), 0.5)

    @property
    def doubt(self) -> str:
        """What counts most against it."""
        return min(filter(None, self.evidence), key=self.evidence.__getitem__)


def find_blows(track: Track, clues: NameClues, judge: Judge = FITTED) -> list[Candidate]:
    """Those that are more likely than not, in order of contact."""
    if clues.claim is Claim.MISSILE:
        return []
    blows = _winners(attempts_in(track), clues, judge)
    limbs = {blow.thrust.limb.roles[-1] for blow in blows}
    own = [thrust for limb in EXTREMITIES if limb in limbs for thrust in thrusts(track, limb)]
    return [replace(blow, thrust=_on_the_rig(track, blow.thrust, own)) for blow in blows]


def attempts_in(track: Track) -> list[Attempt]:
    if len(track.clip) < 4:
        return []
    figure = Mannequin.of(track)
    return [Attempt(figure, thrust) for limb in EXTREMITIES for thrust in thrusts(figure, limb)]


def _winners(attempts: list[Attempt], clues: NameClues, judge: Judge) -> list[Candidate]:
    blows = {attempt: _alone(attempt, clues, judge) for attempt in attempts}
    taken: list[Attempt] = []
    # Rounded, so that a two-handed blow goes to the same hand on every rig and machine.
    ranked = sorted(attempts, key=lambda each: (-round(blows[each].log_odds, 2), each.limb))
    for attempt in ranked:
        if taken:
            blows[attempt] = _beside(blows[attempt], rivals_of(attempt, taken), clues, judge)
        else:
            blows[attempt] = replace(blows[attempt], promise=max(_CLAIMS[clues.claim], 0))
        if blows[attempt].log_odds > 0:
            insort(taken, attempt, key=by_contact)
    if not taken:
        return []
    best = next(attempt for attempt in ranked if blows[attempt].log_odds > 0)
    blows[best] = _against_chance(blows[best], best.track.clip.duration_s / len(taken))
    return [blows[attempt] for attempt in taken] if blows[best].log_odds > 0 else []


def _alone(attempt: Attempt, clues: NameClues, judge: Judge) -> Candidate:
    limb = attempt.limb
    astray = _OTHER_LIMB * clues.is_other_limb(limb) + _OTHER_SIDE * clues.is_other_side(limb)
    astray += _OTHER_PART * clues.is_other_part(limb)
    astray += _WITHOUT_THE_WEAPON * (clues.with_one_weapon and not limb.is_arm)
    is_empty = attempt.track.is_armed(limb.opposite) and not attempt.track.is_armed(limb)
    beyond_the_motion: Evidence = {
        "the other hand holds the weapon": _WITHOUT_THE_WEAPON * is_empty,
        "the name is not that of an attack": min(_CLAIMS[clues.claim], 0),
        "the name suggests another limb": astray,
    }
    scale = judge.arm if limb.is_arm else judge.leg
    return Candidate(attempt.thrust, MEASURES.evidence(attempt, scale) | beyond_the_motion)


def _against_chance(blow: Candidate, seconds_a_strike: float) -> Candidate:
    """A long take has more chances to look like a strike by accident, unless it is full of them."""
    chances = max(seconds_a_strike / _USUAL_CLIP_S, 1)
    by_accident: Evidence = {"it is one moment of a long take": -np.log(chances)}
    return replace(blow, evidence=blow.evidence | by_accident)


def _beside(blow: Candidate, rivals: list[Rivals], clues: NameClues, judge: Judge) -> Candidate:
    if any(pair.are_one_blow for pair in rivals):
        return replace(blow, promise=-np.inf)
    evidence = RIVALRY.evidence(rivals[0], judge.further)
    named = _SEVERAL if clues.promises_several else _ONE * clues.attacking
    named += _WITHOUT_THE_WEAPON * (clues.with_one_weapon and rivals[0].change_sides)
    rivalry = sum(evidence.values()) + named
    return replace(blow, evidence=blow.evidence | {OUTDONE: rivalry})


def _on_the_rig(track: Track, thrust: Thrust, own: list[Thrust]) -> Thrust:
    """The mannequin tells whether there is a strike, and the user's own rig when it lands.

    A swing that is carried on round to the side lands as it crosses the gaze.
    """
    within = track.frames(TOGETHER_S)
    same = [t for t in own if t.limb == thrust.limb and abs(t.contact - thrust.contact) <= within]

    def misfit(other: Thrust) -> tuple[bool, int]:
        astray = other.limb.is_arm and other.aim @ track.facing[other.contact] < 0
        return bool(astray), abs(other.contact - thrust.contact)

    return min(same, key=misfit, default=thrust)
