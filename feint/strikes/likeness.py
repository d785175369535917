"""How alike two motions or stances are, wherever they take place. Lengths are in body heights."""

from collections.abc import Sequence

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import Body
from feintlab.animation.clip import Clip
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feint.strikes.track import Track

_SAME_MOTION = 0.01


def is_same_motion(a: AttackClip, b: AttackClip) -> bool:
    if len(a.clip) != len(b.clip):
        return False
    return bool(length(_shape(a.body, a.clip) - _shape(b.body, b.clip)).max() <= _SAME_MOTION)


def stance_gap(body: Body, clip: Clip, attacks: Sequence[AttackClip]) -> float:
    """From the clip's first pose to that of the median attack, at the worst landmark."""
    starts = np.array([_shape(attack.body, attack.clip)[0] for attack in attacks])
    gaps = np.sort(length(starts - _shape(body, clip.trimmed(0, 0))).max(axis=1))
    return float(gaps[(len(gaps) - 1) // 2])


def _shape(body: Body, clip: Clip) -> Floats:
    track = Track(body, clip)
    return track.landmarks - track["hips"][:, None] * [1, 0, 1]
