"""The paper's methods B and C: part of one stage of the attack, played there and back.

`windup` plays the stretch-out from the attack's start. `retract` plays the retraction backwards
from its end, where the fighter stands. Both use the shortest eased turn that keeps the limits.
"""

from collections.abc import Iterator
from functools import lru_cache

from feintlab.animation.pose import Pose
from feintlab.animation.weapons.second_hand import gripped_at
from feintlab.feint.cuts.result import FeintClip, Method, Refusal, measured_feint
from feintlab.feint.cuts.style import Style
from feintlab.feint.cuts.time_path import there_and_back, trial_lengths
from feintlab.feint.recovery.guard import stood_at
from feintlab.feint.strikes.attack import AttackClip

_TURN_S = (0.06, 0.6)
_FIRST_THRUST = 0.85  # of a double or nested feint's depth


def stage_frames(attack: AttackClip, method: Method) -> int:
    """The length of the stage that the method cuts from."""
    strike = attack.strike
    return strike.end - strike.release if method == "retract" else strike.contact


def palindrome(attack: AttackClip, method: Method, cut: int, style: Style) -> FeintClip | Refusal:
    nearest_miss = None
    for feint in _candidates(attack, method, cut, style):
        if not feint.measures.faults():
            return feint
        if feint.measures.comes_too_near:  # a longer turn only goes further
            nearest_miss = nearest_miss or feint
            break
        if nearest_miss is None or feint.measures.jolt < nearest_miss.measures.jolt:
            nearest_miss = feint
    if nearest_miss is None:
        stage = stage_frames(attack, method)
        return Refusal(method, f"a cut at frame {cut} leaves no room to turn in a stage of {stage}")
    return Refusal(method, f"cut at frame {cut}, {' and '.join(nearest_miss.measures.faults())}")


def _candidates(attack: AttackClip, method: Method, cut: int, style: Style) -> Iterator[FeintClip]:
    fps, stage = attack.clip.fps, stage_frames(attack, method)
    hold = style.hold.frames(fps, stage)
    run = _backwards(attack) if method == "retract" else attack.clip.poses
    for turn in trial_lengths(_TURN_S, fps, 10):
        depth = cut + turn / 4
        if cut < 1 or depth > stage:
            return
        first = max(_FIRST_THRUST * depth, turn / 4 + 1)
        stops = {"single": [], "double": [first, 0], "nested": [first, first / 2]}[style.pattern]
        path = there_and_back([*stops, depth], turn, hold, style.return_speed)
        poses = gripped_at(attack.body, run, path)
        yield measured_feint(attack, method, style, cut, poses, turn=int(path.argmax()))


@lru_cache(maxsize=2)
def _backwards(attack: AttackClip) -> Pose:
    """The attack from its end, which is moved to where the fighter stood at its start."""
    poses = attack.clip.poses
    return stood_at(attack.body, poses[::-1], poses[0], poses[0])
