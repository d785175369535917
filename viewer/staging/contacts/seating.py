"""The last few centimetres of a kick, or of a weapon's blow.

A weapon is long and a cartoon is lumpy, so where the edge meets the skin, the haft or a corner may
be buried in a beard or a cape.
"""

from itertools import product

import numpy as np
from scipy.spatial import ConvexHull, KDTree

from feintlab.animation.arrays import Floats, length, unit

_WAYS = unit(np.array([way for way in product((-1.0, 0, 1), repeat=3) if any(way)]))
_NUDGES = np.concatenate([np.zeros((1, 3)), *(size * _WAYS for size in (0.025, 0.06, 0.12))])
_COST_OF_NUDGE = 0.1
_POINTS = 120
SEATED_M = 0.025


class Target:
    """A part of the victim, as (points, 3) on its skin."""

    def __init__(self, skin: Floats) -> None:
        self._skin = KDTree(skin, balanced_tree=False)
        self._faces = ConvexHull(skin[: 5 * _POINTS], qhull_options="QJ").equations

    def errors_m(self, weapons: Floats) -> Floats:
        """For (..., points, 3): how far each is from the skin, or how deep in its hull if more."""
        apart = self._skin.query(weapons, distance_upper_bound=0.3)[0].min(axis=-1)
        outside = (weapons @ self._faces[:, :3].T + self._faces[:, 3]).max(axis=-1)
        return np.maximum(np.minimum(apart, 0.3), -outside.min(axis=-1))

    def nudges(self, weapon: Floats) -> Floats:
        """The few small moves of the weapon that would seat it best."""
        nearest = np.argsort(self._skin.query(weapon)[0])[: 3 * _POINTS : 3]
        errors_m = self.errors_m(weapon[nearest] + _NUDGES[:, None])
        return _NUDGES[np.argsort(errors_m + _COST_OF_NUDGE * length(_NUDGES))[:3]]
