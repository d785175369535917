"""Keeping elbows and knees from bending backwards.

A join adds the old pose's difference to the new clip. If that difference straightens an arm which
the clip then straightens too, the sum goes past straight.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from feintlab.animation import quaternion
from feintlab.animation.arrays import Floats, dot, unit
from feintlab.animation.clip import Clip
from feintlab.animation.limb import EXTREMITIES
from feintlab.viewer.staging.anatomy.rig import MeasuredRig

_EASE_RAD = 0.06


@dataclass(frozen=True, eq=False)
class Hinge:
    """`axis` and the `upper` bone are in the frame of the node's parent, `lower` in its own."""

    node: int
    axis: Floats
    upper: Floats
    lower: Floats
    least_rad: float = 0.0

    def bends_rad(self, rotations: Floats) -> Floats:
        """For (frames, 4) local rotations of the node. Backwards is negative."""
        lower = quaternion.rotate(rotations, self.lower)
        return np.arctan2(np.cross(self.upper, lower) @ self.axis, dot(self.upper, lower))

    def limited(self, rotations: Floats) -> Floats:
        bends_rad = self.bends_rad(rotations)
        past = np.maximum(self.least_rad + _EASE_RAD - bends_rad, 0) * (bends_rad > -np.pi / 2)
        mend = np.where(past < 2 * _EASE_RAD, past**2 / (4 * _EASE_RAD), past - _EASE_RAD)
        turns = quaternion.from_rotation_vector(mend[:, None] * self.axis)
        return quaternion.multiply(turns, rotations)


def hinges(rig: MeasuredRig, clips: Iterable[Clip]) -> list[Hinge]:
    """Each stops at straight, or where the clips do if they go further."""
    chains = [rig.body.chain(limb) for limb in EXTREMITIES]
    turns = np.concatenate([clip.poses.rotation[:, [c[1] for c in chains]] for clip in clips])
    found = []
    for chain, rotations in zip(chains, turns.swapaxes(0, 1), strict=True):
        root, middle, end = rig.rest[list(chain), :3, 3]
        parent = rig.body.skeleton.parents[chain[1]]
        upper = unit(np.linalg.solve(rig.rest[parent, :3, :3], middle - root))
        lower = unit(np.linalg.solve(rig.rest[chain[1], :3, :3], end - middle))
        axis = unit(np.cross(upper, quaternion.rotate(rotations, lower)).sum(axis=0))
        least_rad = float(Hinge(chain[1], axis, upper, lower).bends_rad(rotations).min())
        found.append(Hinge(chain[1], axis, upper, lower, min(least_rad, _EASE_RAD)))
    return found
