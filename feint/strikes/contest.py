"""Which of a clip's thrusts are its strikes.

The most convincing is taken first. Then each of the others must hold its own against those already
taken, since a strike moves the whole body: its wind-up, its follow-through and the arm that
balances it all reach out too, with less behind them.
"""

from bisect import bisect, insort
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from feintlab.animation.limb import EXTREMITIES
from feintlab.feint.strikes.evidence import TRUNK, Evidence, boxing_form, evidence
from feintlab.feint.strikes.mannequin import Mannequin
from feintlab.feint.strikes.name_clues import NameClues
from feintlab.feint.strikes.thrusts import Thrust, thrusts
from feintlab.feint.strikes.track import Track

_TOGETHER_S = 0.13  # two limbs that arrive within this make one blow
_ONE_MOVE_S = 0.9  # from a strike to the far end of its wind-up or follow-through
_CHAMBERED = 0.6  # span over length of a leg that is drawn back to kick again
_RIVALS = 3  # strikes on each side that a thrust is judged against
_LIFTED = 0.08  # body heights between the feet, from which the fighter stands on one leg

_NAMED = "the name promises a strike"

# In log odds.
_PROMISE = 5.5
_DENIAL = 3.5
_LIMB_IN_NAME = 6.0
_IDLE_IN_NAME = 1.0  # "stance" and "guard" also say what a blow is thrown from
_SIDE_IN_NAME = 0.5  # "left" may as well be the way that a blade travels
_KICK_FIRST = 2.5  # arms fly about in every kick, but legs do not in a punch
_SECOND_STRIKE = 1.5
_PER_LOG_OF_VIGOUR = 2.5

_EXCUSED = 0.9  # share of its feebleness that a punch in good form is forgiven


@dataclass(frozen=True)
class Candidate:
    """A thrust with all that speaks for and against it."""

    thrust: Thrust
    evidence: Evidence

    @property
    def log_odds(self) -> float:
        return sum(self.evidence.values())

    @property
    def confidence(self) -> float:
        """A name says that there is a strike, but little about whether this is it."""
        return max(float(expit(self.log_odds - 0.75 * self.evidence.get(_NAMED, 0))), 0.5)

    @property
    def doubt(self) -> str:
        """What counts most against it."""
        return min(self.evidence, key=self.evidence.__getitem__)

    def given(self, sign: str, log_odds: float) -> "Candidate":
        return replace(self, evidence=self.evidence | {sign: log_odds})


def find_blows(track: Track, clues: NameClues) -> list[Candidate]:
    """Those that are more likely than not, in order of contact."""
    blows = _winners(Mannequin.of(track), clues)
    limbs = {blow.thrust.limb.roles[-1] for blow in blows}
    own = [thrust for limb in EXTREMITIES if limb in limbs for thrust in thrusts(track, limb)]
    return [replace(blow, thrust=_on_the_rig(track, blow.thrust, own)) for blow in blows]


def _on_the_rig(track: Track, thrust: Thrust, own: list[Thrust]) -> Thrust:
    """The mannequin tells whether there is a strike, and the user's own rig when it lands.

    A swing that is carried on round to the side lands as it crosses the gaze.
    """
    within = track.frames(_TOGETHER_S)
    same = [t for t in own if t.limb == thrust.limb and abs(t.contact - thrust.contact) <= within]

    def misfit(other: Thrust) -> tuple[bool, int]:
        astray = other.limb.is_arm and other.aim @ track.facing[other.contact] < 0
        return bool(astray), abs(other.contact - thrust.contact)

    return min(same, key=misfit, default=thrust)


def _winners(track: Track, clues: NameClues) -> list[Candidate]:
    taken: list[Candidate] = []
    for blow in sorted(_candidates(track, clues), key=_rank):
        if taken and blow.log_odds <= 0:
            continue
        if taken:
            blow = _beside(track, blow, _neighbours(taken, blow), clues)
        elif clues.promises_a_strike and not clues.is_other_limb(blow.thrust.limb):
            blow = blow.given(_NAMED, _PROMISE)
        if blow.log_odds > 0:
            insort(taken, blow, key=_contact)
    return taken


def _contact(blow: Candidate) -> int:
    return blow.thrust.contact


def _neighbours(taken: list[Candidate], blow: Candidate) -> list[Candidate]:
    place = bisect(taken, _contact(blow), key=_contact)
    return taken[max(place - _RIVALS, 0) : place + _RIVALS]


def _beside(
    track: Track, blow: Candidate, stronger: list[Candidate], clues: NameClues
) -> Candidate:
    if any(_is_part_of(track, blow.thrust, other.thrust) for other in stronger):
        return blow.given("it is part of a stronger strike", -np.inf)
    rivalry = max(_rivalry(track, blow, other, clues) for other in stronger)
    return blow.given("it may belong to a stronger strike", -rivalry)


def _candidates(track: Track, clues: NameClues) -> list[Candidate]:
    if len(track.clip) < 4 or clues.is_a_throw:
        return []
    found = (t for limb in EXTREMITIES for t in thrusts(track, limb))
    return [Candidate(t, evidence(track, t) | _of_the_name(clues, t)) for t in found]


def _of_the_name(clues: NameClues, thrust: Thrust) -> Evidence:
    denial = _IDLE_IN_NAME if clues.purpose == "idle" else _DENIAL
    other_limb, other_side = clues.is_other_limb(thrust.limb), clues.is_other_side(thrust.limb)
    return {
        "the name is not that of an attack": -denial * clues.denies_a_strike,
        "the name suggests another limb": -_LIMB_IN_NAME * other_limb - _SIDE_IN_NAME * other_side,
    }


def _rank(blow: Candidate) -> tuple[float, str]:
    """Rounded, so that a two-handed blow goes to the same hand on every rig and machine."""
    kick = not blow.thrust.limb.is_arm and not blow.thrust.limb.is_joint and blow.log_odds > 0
    commitment = blow.evidence[TRUNK] / 2 + _KICK_FIRST * kick
    return -round(blow.log_odds + commitment, 2), blow.thrust.limb


def _is_part_of(track: Track, weak: Thrust, strong: Thrust) -> bool:
    """Whether they land together, are one throw of one limb, or a kick is in the air throughout."""
    first, second = sorted((weak, strong), key=lambda thrust: thrust.contact)
    if (second.contact - first.release) / track.clip.fps < _TOGETHER_S:
        return True
    if weak.limb.roles == strong.limb.roles and second.launch <= first.release:
        return True
    if strong.limb.is_arm:
        return False
    between = slice(first.contact, second.contact + 1)
    if weak.limb == strong.limb and track.span(weak.limb)[between].min() < _CHAMBERED:
        return False
    foot, other = (track[leg.roles[-1]][between, 1] for leg in (strong.limb, strong.limb.opposite))
    return bool((foot - other).min() > _LIFTED)


def _rivalry(track: Track, weak: Candidate, strong: Candidate, clues: NameClues) -> float:
    """What it costs `weak` to share a clip with `strong`: most if it is near, feebler and has less
    of the body behind it. A jab is all three beside its cross, and is excused by its form.
    """
    ours, theirs = weak.thrust, strong.thrust
    feebler = np.log(theirs.speed * theirs.gain / (ours.speed * ours.gain + 1e-9) + 1e-9)
    lesser = _PER_LOG_OF_VIGOUR * max(feebler, 0)
    lesser += max(strong.evidence[TRUNK] - weak.evidence[TRUNK], 0)
    second = _KICK_FIRST if ours.limb.is_arm and not theirs.limb.is_arm else _SECOND_STRIKE
    apart_s = abs(ours.contact - theirs.contact) / track.clip.fps
    near = np.interp(apart_s, (_ONE_MOVE_S, 2 * _ONE_MOVE_S), (1, 0))
    expected = 0.5 if clues.promises_several else 1.5 if clues.attacking else 1
    form = boxing_form(track, ours)
    if ours.limb == theirs.limb:  # a hand that has hardly been drawn back is only rebounding
        form *= min(2 * ours.gain / (theirs.gain + 1e-9), 1)
    blame = expected * (1 - _EXCUSED * form)
    return float(blame * (second * near + lesser * max(near, 0.5)))
