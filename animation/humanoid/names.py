"""Body parts from joint names, whatever the prefix, separator, case or numbering."""

import re
from collections.abc import Sequence
from functools import lru_cache

from feintlab.animation.limb import SIDES
from feintlab.animation.skeleton import Skeleton

_NAMES_KEPT = 4096  # The clips of a folder mostly share one skeleton.
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_RIGIFY_HEAD = re.compile(r"(DEF[-_])?spine[._]?006")
_SIDE_WORDS = {
    "l": "left",
    "left": "left",
    "lf": "left",
    "r": "right",
    "right": "right",
    "rt": "right",
}
_CONTROL_WORDS = {"ik", "pole", "target", "ctrl", "control"}
_HELPER_WORDS = _CONTROL_WORDS | {"roll", "twist", "end", "nub", "mch", "org"}

# Matched against the end of a name without its side, separators and digits.
_ENDINGS = {
    "hand": ("hand", "wrist", "palm"),
    "forearm": ("forearm", "lowerarm", "lowarm", "elbow", "forearmbend", "radius"),
    "upper_arm": ("upperarm", "uparm", "arm", "shldr", "shldrbend", "humerus"),
    "foot": ("foot", "ankle"),
    "thigh": ("thigh", "upleg", "upperleg", "thighbend", "femur"),
    "shin": ("shin", "calf", "lowerleg", "lowleg", "knee", "tibia"),
    "toe": ("toe", "toes", "toebase", "ball"),
    "head": ("head", "skull"),
}
_FINGERS = {"thumb": "thumb", "index": "index", "middle": "middle", "mid": "middle", "ring": "ring",
            "pinky": "little", "little": "little"}  # fmt: skip


def words(name: str) -> list[str]:
    """`mixamorig:LeftUpLeg_03` gives left, up, leg."""
    return [word.lower() for word in _WORD.findall(re.split(r"[:|]", name)[-1])]


@lru_cache(_NAMES_KEPT)
def side_and_stem(name: str) -> tuple[str | None, str]:
    """The side that a name states, if any, and the rest of the name as bare letters."""
    side, rest = None, []
    for word in words(name):
        joined = next((s for s in SIDES if word.startswith(s)), None)
        if side is None and word in _SIDE_WORDS:
            side = _SIDE_WORDS[word]
        elif side is None and joined:
            side = joined
            rest.append(word.removeprefix(joined))
        else:
            rest.append(word)
    return side, "".join(rest)


def is_control(name: str) -> bool:
    """An animator's handle, which is no part of the body."""
    return not _CONTROL_WORDS.isdisjoint(words(name))


def is_helper(name: str) -> bool:
    """A control, a twist bone or an end marker."""
    return not _HELPER_WORDS.isdisjoint(words(name))


@lru_cache(_NAMES_KEPT)
def part_of(name: str) -> str | None:
    """The part that a name stands for, without its side. Helpers such as IK targets have none."""
    if is_helper(name):
        return None
    stem = side_and_stem(name)[1].removesuffix("jnt").removesuffix("joint").removesuffix("bone")
    return next((part for part, endings in _ENDINGS.items() if stem.endswith(endings)), None)


def named_extremities(skeleton: Skeleton, joints: Sequence[int]) -> dict[str, int]:
    """The hands, feet and head that the names of these joints give away.

    Of several joints with one meaning, the one with the most joints above it wins, since a copy
    that serves as a control hangs near the root. Within one chain the first wins, but a hand
    wins over a wrist. Rigify's deform bones win over the rest, and its head is the spine's end.
    """
    deforming = [node for node in joints if words(skeleton.names[node])[:1] == ["def"]]
    found = _extremities(skeleton, deforming)
    return found if len(found) == 5 else _extremities(skeleton, joints)


def _extremities(skeleton: Skeleton, joints: Sequence[int]) -> dict[str, int]:
    found: dict[str, int] = {}
    for node in joints:
        name = skeleton.names[node]
        part, side = part_of(name), side_and_stem(name)[0]
        if part not in ("hand", "foot", "head"):
            continue
        if (side is None) != (part == "head"):
            continue
        role = f"{side}_{part}" if side else part
        line, rival = skeleton.lineage(node), found.get(role)
        if rival is None:
            found[role] = node
        elif rival in line:
            past_the_wrist = "wrist" in words(skeleton.names[rival]) and "palm" not in words(name)
            found[role] = node if past_the_wrist else rival
        elif len(line) > len(skeleton.lineage(rival)):
            found[role] = node
    crowns = [node for node in joints if _RIGIFY_HEAD.fullmatch(skeleton.names[node])]
    return {"head": crowns[0]} | found if crowns else found


def fingers(skeleton: Skeleton, hand: int) -> dict[str, list[int]]:
    """Each named finger's joints from the knuckle outwards."""
    found: dict[str, list[int]] = {}
    for node in skeleton.subtree(hand)[1:]:
        spelt = words(skeleton.names[node])
        finger = next((_FINGERS[word] for word in spelt if word in _FINGERS), None)
        if finger and skeleton.is_joint[node] and "metacarpal" not in spelt:
            found.setdefault(finger, []).append(node)
    return found
