"""What the general words in a clip's name say about it."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from feintlab.animation.humanoid.names import words
from feintlab.animation.limb import KNEES, SIDES, Limb

Kind = Literal["attack", "defence", "reaction", "transition", "other"]

# Word beginnings, tried in this order, with the kind and purpose that they suggest.
_VOCABULARY: tuple[tuple[str, Kind, str | None], ...] = (
    ("getup getting standup rising", "reaction", "get_up"),
    ("knockout knockedout", "reaction", "knockout"),
    ("knock death dying die defeat", "reaction", "knockdown"),
    ("receiv react hit hurt damage impact flinch stagger stun dizzy taking", "reaction", "hit"),
    ("punched kicked stabbed struck", "reaction", "hit"),
    ("parry deflect", "defence", "parry"),
    ("block defend defence defense shield", "defence", "block"),
    ("dodg evad evasi slip duck weav sidestep stepback backstep", "defence", "evade"),
    ("victor cheer celebrat", "other", "victory"),
    ("danc swim climb sit crawl talk", "other", None),
    ("prepare enter", "transition", "prepare"),
    ("pivot turn", "transition", "pivot"),
    ("idle stance guard", "transition", "idle"),
    ("step", "transition", "step"),
    ("walk run jog sprint straf jump exit", "transition", None),
    ("crouch roll land fall", "transition", None),
    ("aim reload wav clap point salut greet taunt pickup drink", "other", None),
)
_BY_ARM = "punch|jab|cross|hook|uppercut|backfist|elbow|slash|slice|stab|chop|swipe|slap|bash"
_BY_LEG = "kick|knee|roundhouse|stomp"
_BY_EITHER = "strike|melee|sweep|smash|thrust"
_BY_ANY_MEANS = "attack|atk|combo|combination"
_OF_THE_LEG = {"leg", "foot"}  # what tells a sweep from that of a blade
_THROWN = "throw|toss|cast|spell|shoot|ranged"
# Words for a reaction that also say what an attack does, or what it is thrown from.
_TWO_WAYS = {"rising", "getup", "standup", "knockout", "knockdown", "knockback", "stun", "stunning"}
_SUFFERED = ("by", "from", "receiv", "react", "taking", "knocked", "victim")
_SEVERAL = {"combo", "combination", "double", "triple", "flurry"}


@dataclass(frozen=True)
class NameClues:
    """`kind` and `purpose` are those of a word for something other than an attack.

    `by_arm` is True for a punch or a slash, False for a kick, and None for neither or both.
    `is_a_throw` covers missiles and spells. The arm moves as in a blow, so only the name can tell.
    """

    words: frozenset[str] = frozenset()
    kind: Kind | None = None
    purpose: str | None = None
    attacking: bool = False
    promises_several: bool = False
    by_arm: bool | None = None
    is_a_throw: bool = False

    @property
    def promises_a_strike(self) -> bool:
        """`Jump Kick` does. `Punch Idle`, `Block Kick` and `Receiving A Hook` do not."""
        on_the_move = self.kind == "transition" and self.purpose not in ("idle", "prepare")
        return self.attacking and (self.kind is None or on_the_move)

    @property
    def denies_a_strike(self) -> bool:
        """`Receiving A Hook` does. `Knockout Punch` and `3 Hit Combo` leave it to the motion."""
        if self.kind != "reaction" or not self.attacking:
            return self.kind is not None and not self.attacking
        counts_hits = self.promises_several and bool(self.words & {"hit", "hits"})
        is_suffered = any(word.startswith(_SUFFERED) for word in self.words)
        return is_suffered or not (counts_hits or self.words & _TWO_WAYS)

    def is_other_limb(self, limb: Limb) -> bool:
        if limb in KNEES and self.by_arm is False:  # in a kick, the knee is only drawn up
            return not any("knee" in word for word in self.words)
        return self.by_arm is not None and self.by_arm != limb.is_arm

    def is_other_side(self, limb: Limb) -> bool:
        return self.words & set(SIDES) == {limb.opposite.side}


def name_clues(name: str) -> NameClues:
    single = words(name.replace(":", " ").replace("|", " "))
    spelt = [*single, *(a + b for a, b in pairwise(single))]
    arm, leg, either = (_stems(single, among) for among in (_BY_ARM, _BY_LEG, _BY_EITHER))
    if _stems(single, _THROWN) and not (arm or leg or either):
        kind, purpose = _meaning(spelt)
        return NameClues(frozenset(spelt), kind or "other", purpose, is_a_throw=True)
    attacking = bool(arm or leg or either or _stems(single, _BY_ANY_MEANS))
    # Beside a word for an attack, a shield is only what the fighter carries.
    telling = [word for word in spelt if not (attacking and word.startswith("shield"))]
    if "sweep" in either and not _OF_THE_LEG.isdisjoint(single):
        leg = leg or {"sweep"}
    if leg == {"kick"} and arm <= {"hook", "cross"}:  # a hook kick is one kick
        arm = set()
    # `Jab Cross` names two blows, but `Hook Punch` one.
    blows = sum(len(stems - {"punch", "kick"}) or len(stems) for stems in (arm, leg))
    several = blows > 1 or not _SEVERAL.isdisjoint(single)
    by_arm = bool(arm) if bool(arm) != bool(leg) else None
    return NameClues(frozenset(spelt), *_meaning(telling), attacking, several, by_arm)


def _meaning(spelt: list[str]) -> tuple[Kind | None, str | None]:
    for starts, kind, purpose in _VOCABULARY:
        if any(word.startswith(tuple(starts.split())) for word in spelt):
            return kind, purpose
    return None, None


def _stems(spelt: list[str], among: str) -> set[str]:
    """`sidekicks` and `stabbing` hold one, but not `stable` or `kneeling`."""
    matches = (re.fullmatch(rf".*?({among})(e?s|[bp]?ing)?", word) for word in spelt)
    return {match[1] for match in matches if match}
