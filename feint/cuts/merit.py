"""What an animator would say of a feint that keeps the limits: its flaws, and how good it is."""

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import FLAT, Body
from feintlab.animation.limb import FEET
from feintlab.feint.cuts import bearing
from feintlab.feint.cuts.measures import CONVINCING_TRAVEL, positions, yardstick
from feintlab.feint.cuts.result import FeintClip
from feintlab.feint.strikes.attack import AttackClip

MIN_REVEAL_S = 0.1
MAX_HANG_S = 0.12
DEEP = 0.8  # a feint that goes further begins to look like a blow that fell short

_SNAP_S = 0.2
_LEAN = 0.07  # heights, beyond what the attack has shown
_SINK = 0.08  # heights, below both the attack so far and the guard
_LUNGE = 0.1  # heights that the hips travel
_DETOUR = 1.4  # the limb's way back over the straight line
_ENOUGH_DEPTH = 0.6  # a feint that goes deeper draws no more of a defence
_COST_OF_TIME = 1.5  # per second from the reveal to the guard, against a full depth
# The others end in the attack's stance, which the game must blend from, and `retract` only mimics.
_HANDICAPS = {"recover": 0.0, "windup": 0.6, "splice": 0.6, "retract": 1.2}


def convinces(feint: FeintClip) -> bool:
    return _least_travel(feint) > CONVINCING_TRAVEL * 1.001


def _least_travel(feint: FeintClip) -> float:
    """A blade that is only waggled from the wrist does not convince."""
    grip = feint.measures.grip_travel
    return feint.measures.travel if grip is None else min(feint.measures.travel, grip)


def back_s(feint: FeintClip) -> float:
    """From the reveal to the last pose."""
    return (len(feint.clip) - 1 - feint.reveal) / feint.clip.fps


def depth(attack: AttackClip, feint: FeintClip) -> float:
    """How much of the way to the contact the limb goes: along its path, or straight, if more."""
    out = attack.motion_of(feint.clip.poses[: feint.turn + 1])[:, attack.striker]
    whole = attack.motion[: attack.strike.contact + 1, attack.striker]
    along = _path_length(out) / max(_path_length(whole), 1e-9)
    straight = 1 - float(length(out - whole[-1]).min()) / max(
        float(length(whole[-1] - whole[0])), 1e-9
    )
    return min(max(along, straight), 1)


def merit(attack: AttackClip, feint: FeintClip) -> float:
    """More is better: a feint should sell its attack, and leave its fighter open only briefly."""
    gone = depth(attack, feint)
    sold = min(gone / _ENOUGH_DEPTH, 1) - 2 * max(gone - DEEP, 0)
    return sold - _COST_OF_TIME * back_s(feint) - _HANDICAPS[feint.method]


def flaws(attack: AttackClip, feint: FeintClip) -> tuple[str, ...]:
    """One phrase for each reason to throw it away."""
    body, fps, at = attack.body, attack.clip.fps, positions(attack, feint.clip.poses)
    floors = yardstick(attack, None).floors
    pelvis = body.midway(at, "thigh")[:, 1]
    usual_level = min(pelvis[: feint.turn + 1].min(), pelvis[-1])
    found: dict[str, object] = {
        f"the limb travels only {_least_travel(feint):.3f} heights, and {CONVINCING_TRAVEL} "
        "convinces": not convinces(feint),
        f"it looks like the attack for under {MIN_REVEAL_S} s": feint.reveal < MIN_REVEAL_S * fps,
        "it is no shorter than the attack": len(feint.clip) >= len(attack.clip),
        "it snaps back": back_s(feint) < _SNAP_S,
        "it loses its balance": _lean(body, at[feint.reveal :])
        > _LEAN + _lean(body, at[: feint.reveal + 1]),
        "it sinks into a split": pelvis[feint.reveal :].min() < usual_level - _SINK,
        "it hangs in the air": bearing.hang_s(body, at[feint.reveal :], floors, fps) > MAX_HANG_S,
    }
    if feint.method in ("windup", "retract"):
        feet, limb = bearing.balls(body, at), attack.strike.limb
        standing = [side for side in (0, 1) if limb.is_arm or FEET[side].side != limb.side]
        stride = length((feet - feet[0]) * FLAT)[:, standing].max()
        lunge = length((at - at[0])[:, body.roles["hips"]] * FLAT).max()
        jumps = (feet[..., 1] > floors + bearing.STEP).all(axis=1).any()
        found["it plays a step or a jump backwards"] = (
            stride > bearing.STEP or lunge > _LUNGE or jumps
        )
        back = at[feint.turn :, attack.tip]
        swings = _path_length(back) > _DETOUR * length(back[0] - back[-1])
        found["it goes home by way of the backswing"] = swings
    return tuple(phrase for phrase, holds in found.items() if holds)


def _lean(body: Body, at: Floats) -> float:
    """The furthest that the pelvis is outside the feet, even while they are stepping."""
    return bearing.overhang(body, at, np.full(2, np.inf), fps=0)


def _path_length(points: Floats) -> float:
    return float(length(np.diff(points, axis=0)).sum())
