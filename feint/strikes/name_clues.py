"""What the general words in a clip's name say about it."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from feintlab.animation.humanoid.names import words
from feintlab.animation.limb import Limb
from feintlab.feint.strikes import vocabulary as known
from feintlab.feint.strikes.vocabulary import Kind


class Claim(Enum):
    """What a name says of there being a strike."""

    PROMISE = auto()  # `Jump Kick`
    HINT = auto()  # `Sword_Heavy_A`, `Block Attack`
    NOTHING = auto()  # `Take 3`, `Staff Hit`
    OTHER_WORDS = auto()  # `Snowfall`, `Shoryuken`: most such clips are no attack
    DOUBT = auto()  # `Melee Walk`, `Punch Idle`: one may well strike from these
    DENIAL = auto()  # `Block High`, `Receiving A Hook`
    MISSILE = auto()  # `Throw`, `Magic Attack`: the arm moves as in a blow, so only the name tells


@dataclass(frozen=True)
class NameClues:
    """`kind` and `purpose` are those of a word for something other than an attack.

    `attacking` is whether there is a word for an attack at all. `by_arm` is True for a punch or a
    slash, False for a kick, and None for neither or both. `with_one_weapon` is for a name that
    speaks of a weapon, and of no kick or second weapon.
    """

    words: frozenset[str] = frozenset()
    kind: Kind | None = None
    purpose: str | None = None
    claim: Claim = Claim.NOTHING
    attacking: bool = False
    promises_several: bool = False
    by_arm: bool | None = None
    with_one_weapon: bool = False

    def is_other_limb(self, limb: Limb) -> bool:
        return self.by_arm is not None and self.by_arm != limb.is_arm

    def is_other_part(self, limb: Limb) -> bool:
        """A knee in `Front Kick`, where it is only drawn up, or a hand in `Elbow Punch`."""
        names_joint = any(("elbow" if limb.is_arm else "knee") in word for word in self.words)
        if limb.is_joint:
            return self.by_arm is not None and not names_joint
        return names_joint and not self.promises_several

    def is_other_side(self, limb: Limb) -> bool:
        sides = {side for word, side in known.SIDE_WORDS.items() if word in self.words}
        return sides == {limb.opposite.side}


def name_clues(name: str) -> NameClues:
    single = words(re.sub("[:|]", " ", name.rpartition("@")[2]))  # Unity's are `model@clip`
    spelt = frozenset([*single, *(a + b for a, b in pairwise(single))])
    arm, leg, either = (_stems(single, s) for s in (known.BY_ARM, known.BY_LEG, known.BY_EITHER))
    arm |= spelt & known.BY_ARM  # `Back Fist`
    leg |= spelt & known.BY_LEG
    if "sweep" in either and spelt & {"leg", "foot"}:
        leg = leg or {"sweep"}
    if leg == {"kick"} and arm <= {"hook", "cross"}:  # a hook kick is one kick
        arm = set()
    attacks = arm | leg | either | _stems(single, known.BY_ANY_MEANS)
    attacking = bool(attacks)
    # Beside a word for an attack, a shield is only what the fighter carries.
    kind, purpose = _meaning(w for w in spelt if not (attacking and w.startswith("shield")))
    at_close_quarters = bool(arm - {"overhand"} or leg or either)
    if not at_close_quarters and _stems(single, known.THROWN):
        return NameClues(spelt, kind or "other", purpose, Claim.MISSILE)

    # `Jab Cross` names two blows, but `Hook Punch` one.
    blows = sum(len(stems - {"punch", "kick"}) or len(stems) for stems in (arm, leg))
    several = blows > 1 or bool(spelt & known.SEVERAL)
    in_the_hand = at_close_quarters or spelt & (known.WEAPONS | known.FIGHTING)
    if spelt & (known.NOT_BY_A_LIMB | known.AFTERMATH) or (
        spelt & known.FIREARMS and not in_the_hand
    ):
        claim = Claim.DENIAL
    elif attacking:
        claim = _beside_an_attack(spelt, attacks, kind, purpose, several)
    else:
        claim = _without_an_attack(spelt, kind, single)
    by_arm = bool(arm) if bool(arm) != bool(leg) else None
    armed = spelt & known.WEAPONS or arm & known.BY_BLADE
    with_one_weapon = bool(armed) and not leg and not spelt & known.IN_EACH_HAND
    return NameClues(spelt, kind, purpose, claim, attacking, several, by_arm, with_one_weapon)


def _beside_an_attack(
    spelt: Set[str], attacks: Set[str], kind: Kind | None, purpose: str | None, several: bool
) -> Claim:
    if kind == "reaction":
        counts_hits = several and spelt & {"hit", "hits"}
        is_a_state = purpose is None  # `Injured Punch`
        may_be_dealt = counts_hits or is_a_state or spelt & known.TWO_WAYS
        return Claim.HINT if may_be_dealt and not spelt & known.SUFFERED else Claim.DENIAL
    if purpose == "prepare" or "idle" in spelt:
        return Claim.DOUBT
    on_the_move = kind == "transition" and purpose != "idle"
    # An everyday word may mean something else there: `Running Knee`, but also `Fall To Knees`.
    is_plain = kind is None or (on_the_move and not attacks <= known.EVERYDAY)
    return Claim.PROMISE if is_plain and not spelt & known.AROUND_A_BLOW else Claim.HINT


def _without_an_attack(spelt: Set[str], kind: Kind | None, single: list[str]) -> Claim:
    if kind is None:
        if spelt & (known.WEAPONS | known.FIGHTING):
            return Claim.HINT
        telling = (len(word) > 3 and word not in known.WHERE_AND_HOW for word in single)
        says_what = any(telling) and not spelt & known.ANY_MOVE
        return Claim.OTHER_WORDS if says_what else Claim.NOTHING
    # `Staff Hit` may be dealt or taken.
    may_be_dealt = "hit" in spelt and spelt & known.WEAPONS and not spelt & known.SUFFERED
    if may_be_dealt and _meaning(word for word in spelt if "hit" not in word)[0] is None:
        return Claim.NOTHING
    return Claim.DOUBT if kind == "transition" else Claim.DENIAL


def _meaning(spelt: Iterable[str]) -> tuple[Kind | None, str | None]:
    among = list(spelt)
    for starts, kind, purpose in known.MEANINGS:
        if any(word.startswith(tuple(starts.split())) for word in among):
            return kind, purpose
    return None, None


def _stems(spelt: list[str], stems: Set[str]) -> set[str]:
    """`sidekicks`, `stabbing` and `midkickfront` hold one, but not `stable` or `kneeling`."""
    endings = "|".join(sorted(stems))
    anywhere = "|".join(sorted(stems & known.UNMISTAKABLE)) or "$."
    pattern = rf"({endings})(?=(?:e?s|[bp]?ing)?$)|({anywhere})(?!ed)"
    matches = (re.search(pattern, word) for word in spelt if word not in known.LOOKALIKES)
    return {match[0] for match in matches if match}
