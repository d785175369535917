"""An attack in game time. The wind-up is stretched or squeezed; the snap keeps its own speed."""

from dataclasses import dataclass, replace

import numpy as np

from feintlab.animation.arrays import length
from feintlab.animation.clip import Clip
from feintlab.animation.weapons.second_hand import gripped_at
from feintlab.feint.cuts.measures import VISIBLE_TRAVEL
from feintlab.feint.strikes.attack import AttackClip

_SNAP_S = 0.13
_FASTEST_RETURN = 1.6
_MOSTLY_BACK = 0.3  # share of the way out that may be left when the fighter is free


@dataclass(frozen=True)
class GameTime:
    """Ticks from the attack's start, at `rate` a second."""

    rate: float
    visible: int
    contact: int
    release: int
    free: int


def visible_frame(attack: AttackClip) -> float:
    """The fractional frame at which the limb has gone far enough to be seen."""
    limb = attack.motion[: attack.strike.contact + 1, attack.striker]
    gone = np.maximum.accumulate(length(limb - limb[0]))
    return float(np.interp(VISIBLE_TRAVEL, gone, np.arange(len(gone))))


def retimed(attack: AttackClip, time: GameTime) -> AttackClip:
    """One frame a tick. The clip's tail plays on past `time.free`, for a blend to fade out."""
    from scipy.interpolate import PchipInterpolator  # Slow to import, and only fighters need it.

    strike, own_speed = attack.strike, attack.clip.fps / time.rate
    seen = min(visible_frame(attack), 0.9 * strike.contact)
    snap = min(_SNAP_S * attack.clip.fps, 0.7 * (strike.contact - seen))
    release = max(strike.release, min(strike.contact + 0.5, strike.end))
    back = max(_mostly_back(attack) - release, 0)
    speed = np.clip(back / max(time.free - time.release, 1), own_speed, _FASTEST_RETURN * own_speed)
    last = time.release + max(int(np.ceil((strike.end - release) / speed)), 1)

    knots = [(0.0, 0.0)]
    snap_tick = time.contact - snap / own_speed
    if 0 < time.visible < min(snap_tick, time.contact) - 1:
        knots.append((time.visible, seen))
    if snap_tick > 1:
        knots.append((snap_tick, strike.contact - snap))
        knots.append(((snap_tick + time.contact) / 2, strike.contact - snap / 2))
    knots += [(time.contact, strike.contact), (time.release, release), (last, strike.end)]
    frames = PchipInterpolator(*np.transpose(knots))(np.arange(last + 1))
    clip = Clip(attack.clip.name, time.rate, gripped_at(attack.body, attack.clip.poses, frames))
    stages = replace(strike, contact=time.contact, release=time.release, end=last)
    return AttackClip(attack.body, clip, stages)


def _mostly_back(attack: AttackClip) -> int:
    at = attack.body.stage_positions(attack.clip.poses[attack.strike.release :])
    limb = at[:, attack.strike.node] - at[:, attack.body.roles["hips"]]
    left = length(limb - limb[-1])
    return attack.strike.release + int((left <= _MOSTLY_BACK * left[0]).argmax())
