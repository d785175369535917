"""From measures to the log of the odds that something is a strike.

A thrust with enough of every measure has a scale's best odds, and each shortfall takes from them.
A surplus makes up for nothing, so a fall is not believed for being fast.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Subject = TypeVar("Subject")
# Log odds, under the words that a user is given when they count most against a strike.
Evidence = dict[str | None, float]


class Weight(NamedTuple):
    """A measure costs nothing from `enough` upwards, and the whole of `cost` from `poor` down."""

    poor: float
    enough: float
    cost: float


@dataclass(frozen=True)
class Scale:
    best: float
    weights: dict[str, Weight]


class MeasureList(Generic[Subject]):
    """Functions by name, each with the doubt that a shortfall raises, or None if it raises none."""

    def __init__(self) -> None:
        self.functions: dict[str, Callable[[Subject], float]] = {}
        self._doubts: dict[str, str | None] = {}

    def add(
        self, doubt: str | None
    ) -> Callable[[Callable[[Subject], float]], Callable[[Subject], float]]:
        def added(function: Callable[[Subject], float]) -> Callable[[Subject], float]:
            self.functions[function.__name__] = function
            self._doubts[function.__name__] = doubt
            return function

        return added

    def evidence(self, subject: Subject, scale: Scale) -> Evidence:
        evidence: Evidence = {None: scale.best}
        for name, (poor, enough, cost) in scale.weights.items():
            doubt, shortfall = self._doubts[name], ramp(self.functions[name](subject), enough, poor)
            evidence[doubt] = evidence.get(doubt, 0) - cost * shortfall
        return evidence


def ramp(value: float, none: float, full: float) -> float:
    """0 at `none`, 1 at `full`, straight between them and level beyond."""
    return min(max(float(value - none) / (full - none), 0.0), 1.0)
