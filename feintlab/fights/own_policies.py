"""A policy that the user wrote: loading it from its file, and asking it for plans."""

import hashlib
import math
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from pathlib import Path
from types import MappingProxyType, ModuleType
from typing import Literal

import numpy as np

from feintlab.errors import InputError, as_input_error
from feintlab.strategy.plans.bout import Mix, Moment
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.record import TICKS_PER_SECOND
from feintlab.strategy.spelling import suggestion


@dataclass(frozen=True, eq=False)
class Turn:
    """What a user's policy knows when it picks a plan, from its own side.

    `minimax` is the solved strategy for this situation. `opponent_plans` are those that the
    opponent has played in this bout, oldest first. Use `chance`, and the seed fixes the bout.
    """

    situation: Literal["neutral", "ahead", "behind"]
    health: float
    opponent_health: float
    seconds_left: float
    plans: tuple[str, ...]
    minimax: Mapping[str, float]
    opponent_plans: tuple[str, ...]
    chance: np.random.Generator


OwnPolicy = Callable[[Turn], str | Mapping[str, float]]


def function_in(path: Path, name: str) -> OwnPolicy:
    """Runs the file as a module of its own. Its folder does not join `sys.path`."""
    with as_input_error(path):
        source = path.read_bytes()
    digest = hashlib.sha256(str(path.resolve()).encode()).hexdigest()[:12]
    module = sys.modules[f"_policy_{digest}"] = ModuleType(f"_policy_{digest}")
    module.__file__ = str(path.resolve())
    try:
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path}: {_described(error)}") from error
    if not callable(function := getattr(module, name, None)):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__
        ]
        raise InputError(f"{path}: has no function {name!r}; it has {', '.join(own) or 'none'}")
    return function


def _described(error: BaseException) -> str:
    """The error, and the last line that it passed in the user's own file."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f"line {own[-1].lineno}: " if own else ""
    return f"{place}{type(error).__name__}: {error}"


class Asker:
    """Puts each moment to a user's function, and checks the answer."""

    def __init__(self, name: str, function: OwnPolicy, seat: Seat) -> None:
        self.name, self.function, self.seat = name, function, seat
        self.plans = tuple(plan.name for plan in seat.plans)
        self.numbers = {plan: number for number, plan in enumerate(self.plans)}
        self.opponent_plans = [plan.name for plan in seat.opponent.plans]
        self.minimax = {
            situation: MappingProxyType(
                {n: float(p) for n, p in zip(self.plans, seat.minimax(situation), strict=True) if p}
            )
            for situation in SITUATIONS
        }
        self.mix = lru_cache(1024)(self._mix)

    def __call__(self, moment: Moment) -> Mix:
        turn = self._turn(moment)
        try:
            answer = self.function(turn)
        except (Exception, SystemExit) as error:
            raise InputError(f"npc {self.name}: {_described(error)}") from error
        weights = {answer: 1.0} if isinstance(answer, str) else answer
        if not isinstance(weights, Mapping):
            raise InputError(
                f"npc {self.name}: returned {answer!r:.60}; return one of turn.plans, "
                "or a dict of plans and their weights"
            )
        for plan, weight in weights.items():
            if not (isinstance(weight, Real) and 0 <= float(weight) < math.inf):
                raise InputError(
                    f"npc {self.name}: the weight of {plan!r} is {weight!r:.60}, "
                    "not a number from 0"
                )
        return self.mix(tuple(weights.items()))

    def _turn(self, moment: Moment) -> Turn:
        side, other = self.seat.side, 1 - self.seat.side
        is_ahead = moment.situation == ("a_ahead", "b_ahead")[side]
        lead: Literal["ahead", "behind"] = "ahead" if is_ahead else "behind"
        return Turn(
            situation="neutral" if moment.situation == "neutral" else lead,
            health=moment.healths[side],
            opponent_health=moment.healths[other],
            seconds_left=moment.ticks_left / TICKS_PER_SECOND,
            plans=self.plans,
            minimax=self.minimax[moment.situation],
            opponent_plans=tuple(self.opponent_plans[past.plans[other]] for past in moment.past),
            chance=moment.rng,
        )

    def _mix(self, weights: tuple[tuple[str, float], ...]) -> Mix:
        dense = np.zeros(len(self.plans))
        for plan, weight in weights:
            if plan not in self.numbers:
                hint = suggestion(str(plan), self.plans) or "; choose from turn.plans"
                raise InputError(f"npc {self.name}: there is no plan {plan!r}{hint}")
            dense[self.numbers[plan]] = weight
        if not dense.any():
            raise InputError(f"npc {self.name}: gave no plan a weight above 0")
        return Mix.of(dense)
