"""The attack up to a cut, untouched, and then the shortest natural way back to the guard.

The first try is at a fighter's usual pace. Whatever part of it jolts is given more time.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.limb import FEET
from feintlab.animation.pose import Pose, concatenate
from feintlab.animation.weapons.second_hand import second_hand
from feintlab.feint.cuts.measures import MAX_JOLT, MAX_SLIDE, MIN_CLEARANCE, MIN_LIFT, yardstick
from feintlab.feint.cuts.result import FeintClip, Refusal, measured_feint, with_weapons_clear
from feintlab.feint.cuts.style import Style
from feintlab.feint.recovery.footwork import Gait
from feintlab.feint.recovery.guard import own_guard
from feintlab.feint.recovery.way_home import Outing, ReturnTimes, WayHome
from feintlab.feint.strikes.attack import AttackClip

_BRAKE_S = (0.07, 0.3)  # the usual least, and the most
_NO_TIME_TO_FOLLOW = 1.5  # a return speed
_TRIES = 9
_LOW = 0.1  # heights
_HOPELESS = 0.9  # share of a jolt that is left after two more tries
_MOST_PICK_UP = 0.25


def recover(attack: AttackClip, cut: int, style: Style, guard: Pose | None) -> FeintClip | Refusal:
    """`guard` stands where the attack starts. Without one, it is the attack's own stance."""
    strike = attack.strike
    if style.pattern != "single":
        return Refusal("recover", f"a recovery cannot be {style.pattern}; use windup or retract")
    if not 1 <= cut < strike.contact:
        reason = f"a cut at frame {cut} is not inside the stretch-out of {strike.contact} frames"
        return Refusal("recover", reason)
    way = _move(attack, guard, style.in_place).way_home(cut)
    pace, limit = _usual_pace(attack, way, style)
    starts = [pace]
    if style.return_speed > 1:  # If the body cannot keep up, the limb alone is quick.
        usual, _ = _usual_pace(attack, way, replace(style, return_speed=1))
        starts.append(replace(usual, limb=min(usual.limb, limit.limb)))
    misses = []
    for start in starts:
        for feint in _tries(attack, way, style, guard, start, limit):
            if not feint.measures.faults():
                return feint
            misses.append(feint.measures)
    best = min(misses, key=lambda measures: (len(measures.faults()), measures.jolt))
    return Refusal("recover", f"cut at frame {cut}, {' and '.join(best.faults())}")


def _tries(
    attack: AttackClip,
    way: WayHome,
    style: Style,
    guard: Pose | None,
    pace: ReturnTimes,
    limit: ReturnTimes,
) -> Iterator[FeintClip]:
    """Ever gentler recoveries, for as long as that helps."""
    cut, jolts = way.cut, []
    for _ in range(_TRIES):
        poses = concatenate([attack.clip.poses[: cut + 1], way.poses(pace)])
        turn = cut + max(round(pace.brake), 1)
        feint = measured_feint(attack, "recover", style, cut, poses, turn=turn, guard=guard)
        yield (feint := with_weapons_clear(attack, feint, guard))
        if feint.measures.slide < MAX_SLIDE:
            jolts.append(feint.measures.jolt)
        hopeless = jolts[2:] and jolts[-1] > max(_HOPELESS * jolts[-3], 1.1 * MAX_JOLT)
        if feint.measures.comes_too_near:
            limit = replace(limit, brake=max(0.75 * pace.brake, 1))
        eased = _eased(attack, feint, pace, limit)
        if hopeless or eased == pace:
            return
        pace = eased


@lru_cache(maxsize=4)
def _move(attack: AttackClip, guard: Pose | None, in_place: bool) -> Outing:
    home = own_guard(attack) if guard is None else guard
    return Outing(attack.body, attack.clip, home, attack.strike.limb, in_place)


def _usual_pace(attack: AttackClip, way: WayHome, style: Style) -> tuple[ReturnTimes, ReturnTimes]:
    """The pace to try first, and the slowest that still stops short and meets the style."""
    fps, strike, cut, motion = attack.clip.fps, attack.strike, way.cut, attack.motion
    limb = motion[:, attack.striker]
    ahead = np.arange(cut, strike.contact + 0.01, 0.125)
    to_go = np.interp(ahead, np.arange(len(limb)), length(limb - limb[strike.contact]))
    room = 2 * (ahead[(to_go < 1.2 * MIN_CLEARANCE).argmax()] - cut)
    longest = float(np.clip(room, 1, _BRAKE_S[1] * fps))
    speeds = length(motion[cut] - motion[cut - 1])
    needed = (speeds / yardstick(attack, None).accelerations).max()
    brake = min(max(needed, _BRAKE_S[0] * fps), longest)

    distance = way.distance_home(strike.limb, brake)
    back = (0.12 + (0.24 if strike.limb.is_arm else 0.34) * np.sqrt(distance)) * fps
    speed, hold = style.return_speed, style.hold.frames(fps, strike.contact)
    slowest = max(back, cut + brake) / speed if speed > 1 else np.inf
    pace = ReturnTimes(
        brake,
        hold,
        back / speed,
        1.2 * back / speed,
        Gait(speed**-0.5, follows_up=speed < _NO_TIME_TO_FOLLOW),
    )
    return pace, replace(pace, brake=longest, limb=slowest)


def _eased(
    attack: AttackClip, feint: FeintClip, pace: ReturnTimes, limit: ReturnTimes
) -> ReturnTimes:
    """The pace with more time for each part that jolts, or the same pace if that cannot help."""
    body, motion = attack.body, attack.motion_of(feint.clip.poses[feint.cut - 1 :])
    jolts = length(np.diff(motion, 2, axis=0)) / yardstick(attack, None).accelerations / MAX_JOLT

    def below(*nodes: int) -> np.ndarray:
        return np.isin(attack.joints, [n for node in nodes for n in body.skeleton.subtree(node)])

    def more(part: np.ndarray) -> float:
        worst = part.max(initial=0)
        return 1.0 if worst < 0.99 else float(np.clip(1.05 * np.sqrt(worst), 1.12, 1.5))

    limb = below(body.chain(attack.strike.limb)[0])
    if both := second_hand(body, attack.clip.poses[: feint.cut + 1]):
        limb |= below(both.chain[0])
    legs = below(*(body.chain(foot)[0] for foot in FEET))
    legs |= attack.motion[0, :, 1] < attack.motion[0, legs, 1].min() + _LOW  # their control bones
    limb[attack.striker] = True
    legs[len(attack.bones) :] = False
    stopped = int(np.ceil(pace.brake))
    stopping, returning = jolts[:stopped], jolts[stopped:]
    turning = jolts[max(stopped - 1, 1) :]
    gait = replace(pace.gait, time=pace.gait.time * more(jolts[:, legs]))
    if feint.measures.slide > 0.99 * MAX_SLIDE:
        ankles = motion[:, np.searchsorted(attack.joints, body.ankles)]
        scrapes = (np.ptp(ankles[..., 1], axis=0) < MIN_LIFT) & (
            length(ankles[-1] - ankles[0]) > MAX_SLIDE
        )
        if scrapes.any() or gait.pick_up > _MOST_PICK_UP:
            gait = replace(gait, pivots=False)
        else:
            gait = replace(gait, pick_up=gait.pick_up + 0.09)
    eased = ReturnTimes(
        min(
            pace.brake * max(more(stopping[:, ~legs | limb]) ** 1.5, more(stopping) ** 0.7),
            limit.brake,
        ),
        pace.hold,
        min(pace.limb * more(returning[:, limb]), limit.limb),
        pace.trunk * max(more(turning[:, ~legs & ~limb]), more(returning[:, limb]) ** 0.5),
        gait,
    )
    if eased == pace and feint.measures.jolt > MAX_JOLT * 0.99:
        return replace(pace, trunk=1.3 * pace.trunk, limb=min(1.2 * pace.limb, limit.limb))
    return eased
