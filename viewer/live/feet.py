"""Steps that need no foresight. Feet stay put while the body is moved, and catch up in turn."""

import math

import numpy as np

from feintlab.animation.arrays import Floats, length
from feintlab.animation.body import UP

_STEP_TICKS = 9
_STRAY_M = 0.04  # A foot this far behind takes a step.
_MOST_M = 0.2  # One this far behind is dragged.
_LIFT_M = 0.035


class Feet:
    """`offsets` is (2, 3): each ankle's way from where the clip has it, in the body's frame."""

    def __init__(self) -> None:
        self._behind = np.zeros((2, 3))
        self._foot, self._ticks_left = 0, 0

    @property
    def offsets(self) -> Floats:
        offsets = self._behind.copy()
        offsets[self._foot] += _LIFT_M * math.sin(math.pi * self._ticks_left / _STEP_TICKS) * UP
        return offsets

    def advance(self, moved: Floats) -> None:
        """One tick, in which the body has `moved` by more than its clip accounts for."""
        self._behind -= moved
        strays_m = length(self._behind)
        self._behind *= (_MOST_M / np.maximum(strays_m, _MOST_M))[:, None]
        if not self._ticks_left and strays_m.max() > _STRAY_M:
            leading = self._behind[:, 2].sum() < 0  # The left foot is in front.
            self._foot = int(np.argmax(strays_m + 0.005 * np.array([leading, not leading])))
            self._ticks_left = _STEP_TICKS
        if self._ticks_left:
            self._behind[self._foot] *= 1 - min(1.4 / self._ticks_left, 1)
            self._ticks_left -= 1
