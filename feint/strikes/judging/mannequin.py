"""A clip as it would look on a person of ordinary build.

How far and how fast a hand goes depends on the arm's length as much as on the move. So strikes are
judged on one figure, whose bones point as the rig's do. A cartoon's clip then gets the verdict that
it would get on a boxer.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.animation.arrays import Floats, length, unit
from feintlab.animation.body import UP
from feintlab.animation.limb import EXTREMITIES, FEET
from feintlab.feint.strikes.track import Track

# In body heights: about the medians of a dozen realistic rigs.
_UPPER_ARM, _FOREARM, _THIGH, _SHIN = 0.155, 0.145, 0.235, 0.235
_TRUNK, _NECK, _SHOULDERS, _PELVIS = 0.28, 0.085, 0.21, 0.1
_HIPS_ABOVE_THIGHS, _ANKLE = 0.03, 0.055
_HIGHEST_ANKLE = 0.12  # of any rig that stands on the floor


@dataclass(frozen=True, eq=False)
class Mannequin(Track):
    """Only the head, the hips and the joints of the four limbs are moved to their new places."""

    rig: Track

    @classmethod
    def of(cls, rig: Track) -> "Mannequin":
        return cls(rig.body, rig.clip, rig)

    @cached_property
    def facing(self) -> Floats:
        return self.rig.facing

    @cached_property
    def rotations(self) -> Floats:
        return self.rig.rotations

    @cached_property
    def positions(self) -> Floats:
        body, own = self.body, self.rig.positions
        thighs, shoulders = (body.midway(own, part) for part in ("thigh", "upper_arm"))
        legs = own[0, [body.chain(foot) for foot in FEET]]
        leg = length(np.diff(legs, axis=1)).sum() / 2
        ankle = min(own[:, body.ankles, 1].min(), _HIGHEST_ANKLE)
        pelvis = (thighs - ankle * UP) * (_THIGH + _SHIN) / leg + _ANKLE * UP
        trunk = unit(shoulders - thighs)
        chest = pelvis + _TRUNK * trunk

        at, head = own.copy(), body.roles["head"]
        at[:, body.roles["hips"]] = pelvis + _HIPS_ABOVE_THIGHS * trunk
        at[:, head] = chest + _NECK * unit(own[:, head] - shoulders)
        for limb in EXTREMITIES:
            chain = list(body.chain(limb))
            old, new, sizes = (
                (shoulders, chest, (_SHOULDERS / 2, _UPPER_ARM, _FOREARM))
                if limb.is_arm
                else (thighs, pelvis, (_PELVIS / 2, _THIGH, _SHIN))
            )
            bones = unit(np.diff(own[:, chain], axis=1, prepend=old[:, None]))
            at[:, chain] = new[:, None] + np.cumsum(bones * np.array(sizes)[:, None], axis=1)
        return at
