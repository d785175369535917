"""Sorting clips into attack, defence, reaction and transition.

Motion decides what is a strike. A name raises or lowers the odds, and that of a throw or a spell
rules one out. It also tells apart what looks alike, such as a flinch from a slip.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.feint.strikes.attack import Strike
from feintlab.feint.strikes.blade import with_weapons
from feintlab.feint.strikes.judging.contest import FITTED, Judge, find_blows
from feintlab.feint.strikes.name_clues import name_clues
from feintlab.feint.strikes.stages import strikes_of
from feintlab.feint.strikes.track import Track
from feintlab.feint.strikes.vocabulary import Kind


@dataclass(frozen=True)
class Sorting:
    """`purpose` is a fighter's use for the clip: a style of defence, `idle`, `hit_head`..."""

    kind: Kind
    purpose: str | None = None
    strikes: tuple[Strike, ...] = ()


def sort_clip(track: Track, judge: Judge = FITTED) -> Sorting:
    if track.clip.is_split:
        return Sorting("other")
    clues = name_clues(track.clip.name)
    if blows := with_weapons(track, find_blows(track, clues, judge), clues):
        return Sorting("attack", strikes=tuple(strikes_of(track, blows)))
    if len(track.clip) < 3:
        return Sorting("other")
    kind, purpose = (clues.kind, clues.purpose) if clues.kind else _by_motion(track)
    return Sorting(kind, _purpose(track, purpose, clues.words))


def peak_frame(track: Track) -> int:
    """The frame at which the pose has all but reached its furthest from the first."""
    away = _from_the_first_pose(track)
    return int((away >= 0.9 * away.max()).argmax())


def stirring_frame(track: Track) -> int:
    """The end of the idle lead-in: just before the pose has gone 8% of the way to its furthest."""
    away = _from_the_first_pose(track)
    return max(int(np.argmax(away > 0.08 * away.max())) - track.frames(0.05), 0)


def _from_the_first_pose(track: Track) -> Floats:
    """(frames,): how far the furthest landmark has gone."""
    return length(track.landmarks - track.landmarks[0]).max(axis=1)


def _by_motion(track: Track) -> tuple[Kind, str | None]:
    drop_speed = -track.velocity(track["head"])[:, 1].min()
    if _is_standing(track, 0) and _is_lying(track, -1) and drop_speed > 1.2:
        return "reaction", "knockdown"
    if _is_standing(track, 0) and _from_the_first_pose(track).max() < 0.12:
        return "transition", "idle"
    return "other", None


def _purpose(track: Track, named: str | None, spelt: frozenset[str]) -> str | None:
    """What the name suggests, made exact by the motion, or None if the motion does not fit it."""
    if named == "get_up":
        return named if _is_lying(track, 0) and _is_standing(track, -1) else None
    if not _is_standing(track, 0):
        return None
    if named in ("knockdown", "knockout", "hit") and _is_lying(track, -1):
        return "knockout" if named == "knockout" else "knockdown"
    if named in ("knockdown", "knockout") or not _is_standing(track, -1):
        return None
    peak = peak_frame(track)
    ahead = track.facing[0]
    axes = np.array([np.cross([0, 1, 0], ahead), [0, 1, 0], ahead])
    hips, head = (axes @ (track[role][peak] - track[role][0]) for role in ("hips", "head"))
    if named == "hit":
        return _hit(hips, head, spelt)
    if named == "block":
        hands = max(track["left_hand"][peak, 1], track["right_hand"][peak, 1])
        high = hands > track["left_upper_arm"][peak, 1] - 0.03
        low = {"low", "body"}.intersection(spelt) or not (high or "high" in spelt)
        return (
            None
            if np.ptp(track.landmarks, axis=0).max() < 0.04
            else f"block_{'low' if low else 'high'}"
        )
    if named in ("evade", "step"):
        return _evasion(hips, head, named, spelt)
    return named


def _hit(hips: Floats, head: Floats, spelt: frozenset[str]) -> str | None:
    if spelt & {"block", "blocked", "blocking", "dizzy", "idle", "stun", "stunned"}:
        return None
    if spelt & {"chest", "centre", "center"}:
        return "hit_centre"
    doubled_over = head[2] - hips[2] > 0.03 and head[1] < -0.03
    in_the_head = spelt & {"head", "face", "uppercut"}
    if not in_the_head and (doubled_over or spelt & {"body", "stomach", "gut", "rib", "kidney"}):
        return "hit_body"
    if abs(head[0]) > max(abs(head[2]), 0.03):
        return "hit_head_right" if head[0] > 0 else "hit_head_left"
    return "hit_head"


def _evasion(hips: Floats, head: Floats, named: str, spelt: frozenset[str]) -> str | None:
    """`hips` and `head` are movements to the left, up and ahead."""
    stepping = any(word.startswith(("step", "sidestep", "backstep")) for word in spelt)
    far = 0.04 if stepping else 0.1
    if abs(hips[2]) > max(far, abs(hips[0])):
        if hips[2] > 0:
            return "step_in" if named == "step" else None
        return "step_back"
    if abs(hips[0]) > far and (stepping or abs(head[0]) < 1.5 * abs(hips[0])):
        return "side_step"
    if named == "step":
        return None
    ducks = "slip" not in spelt and (-head[1] > max(0.12, 1.5 * abs(head[0])) or "duck" in spelt)
    return "duck" if ducks else "slip"


def _is_standing(track: Track, frame: int) -> bool:
    trunk = track["head"][frame] - track["hips"][frame]
    return bool(track["hips"][frame, 1] > 0.7 * track.leg_length and trunk[1] > 0.6 * length(trunk))


def _is_lying(track: Track, frame: int) -> bool:
    return bool(max(track["hips"][frame, 1], track["head"][frame, 1]) < 0.3)
