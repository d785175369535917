"""The animator's controls over a feint's timing."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from feintlab.animation.errors import AnimationError

Pattern = Literal["single", "double", "nested"]
MAX_SECONDS = 10.0

_AMOUNT = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(f|frames?|ms|s|%|)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Amount:
    """A stretch of time in frames, in seconds, or as a fraction of a stage of the attack."""

    value: float
    unit: Literal["frames", "seconds", "fraction"]

    def frames(self, fps: float, stage_frames: int) -> int:
        per_unit = {"frames": 1, "seconds": fps, "fraction": stage_frames}[self.unit]
        frames = round(self.value * per_unit)
        if frames > MAX_SECONDS * fps:
            raise AnimationError(f"{frames / fps:g} s is past the limit of {MAX_SECONDS:g} s")
        return frames


def parse_amount(text: str) -> Amount:
    """`8f`, `250ms`, `0.25s`, `60%`, or a bare number: a fraction below 1, else whole frames."""
    if match := _AMOUNT.fullmatch(text[:40]):
        value, unit = float(match[1]), match[2].lower()
        if unit in ("ms", "s"):
            return Amount(value / 1000 if unit == "ms" else value, "seconds")
        if unit == "%" or (not unit and value < 1):
            return Amount(value / 100 if unit else value, "fraction")
        if value.is_integer():
            return Amount(value, "frames")
    raise AnimationError(f"'{text}' is no length of time; write it like 8f, 250ms, 0.25s or 60%")


@dataclass(frozen=True)
class Style:
    """`hold` is a wait at the furthest point. `return_speed` scales the way back.

    A `double` feint goes out and back twice. A `nested` one starts its second thrust half way back.
    A recovery that is `in_place` gives back the ground that it gained.
    """

    hold: Amount = Amount(0, "frames")
    return_speed: float = 1.0
    pattern: Pattern = "single"
    in_place: bool = False

    @property
    def is_usual(self) -> bool:
        return (self.hold.value, self.return_speed, self.pattern) == (0, 1, "single")

    def __post_init__(self) -> None:
        if not (math.isfinite(self.return_speed) and 0.1 <= self.return_speed <= 4):
            raise AnimationError(f"the return speed must be 0.1 to 4, not {self.return_speed:g}")
