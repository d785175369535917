"""A bout: exchanges with footwork between them, over rounds, to a knockout or a decision.

Every exchange starts from exactly one of the situations that have a reward matrix, and the bell
waits for it to end. So the expected score of each exchange is the one its matrix predicts.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.replay import Result, Round, Situation
from feintlab.strategy.fight.step import fresh_sides
from feintlab.strategy.plans.exchange import aftermath, new_workspace, play_exchange
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup


@dataclass(frozen=True, eq=False)
class Mix:
    """The probabilities of some of a side's plans, whose numbers ascend."""

    plans: np.ndarray
    probabilities: np.ndarray

    @classmethod
    def of(cls, weights: np.ndarray) -> "Mix":
        """From a weight for every plan."""
        plans = np.flatnonzero(weights)
        shares = weights[plans] / weights.max()
        return cls(plans, shares / shares.sum())

    def pick(self, chance: np.random.Generator) -> int:
        cumulative = self._cumulative
        return int(self.plans[bisect_right(cumulative, chance.random() * cumulative[-1])])

    def probability(self, plan: int) -> float:
        return min(float(self.probabilities[self.plans.searchsorted(plan)]), 1.0)

    @cached_property
    def _cumulative(self) -> list[float]:
        return self.probabilities.cumsum().tolist()


class Moment(NamedTuple):
    """The start of an exchange. `ticks_left` runs to the last bell, without the breaks."""

    situation: Situation
    healths: tuple[float, float]
    ticks_left: int
    chance: np.random.Generator
    past: "Sequence[PlayedExchange]" = ()


class Odds(NamedTuple):
    """The plans picked, how likely each was, the DRAWs to play them under, and A's mean score."""

    plans: tuple[int, int]
    probabilities: tuple[float, float]
    draws: np.ndarray
    predicted: float


class Start(NamedTuple):
    """A bout taken up part way through, at an even start, with this much left."""

    healths: tuple[float, float]
    ticks_left: int


class Press(NamedTuple):
    """A raw input. `cause` is the opponent's move that it answered, or NO_MOVE."""

    tick: int
    side: int
    move: int
    cause: int


class PlayedExchange(NamedTuple):
    """`hits` counts each side's clean hits."""

    start_tick: int
    end_tick: int
    situation: Situation
    plans: tuple[int, int]
    probabilities: tuple[float, float]
    score: float
    predicted: float
    hits: tuple[int, int]


@dataclass(frozen=True, eq=False)
class PlayedBout:
    """`longest_idle_ticks` is the longest that either side was free and started no move.

    Breaks between rounds and the wait for a downed opponent do not count.
    """

    matchup: Matchup
    seed: int
    rounds: Sequence[Round]
    exchanges: Sequence[PlayedExchange]
    presses: Sequence[Press]
    result: Result
    longest_idle_ticks: int


def play_bout(
    matchup: Matchup,
    odds: Callable[[Moment], Odds],
    seed: int,
    number: int = 0,
    start: Start | None = None,
) -> PlayedBout:
    """Bout `number` of the series `seed`. It does not depend on which others are played."""
    rules, ring = matchup.rules, _Ring(matchup, odds, np.random.default_rng([seed, number]))
    ticks_left = rules.rounds * rules.round_ticks
    if start:
        ring.sides["health"], ticks_left = start
    rounds: list[Round] = []
    while ticks_left and not ring.is_over:
        start_tick = rounds[-1].end_tick + rules.round_break_ticks if rounds else 0
        round_ticks = ticks_left % rules.round_ticks or rules.round_ticks
        ticks_left -= round_ticks
        end_tick = ring.play_round(start_tick, round_ticks, ticks_left)
        rounds.append(Round(number=len(rounds) + 1, start_tick=start_tick, end_tick=end_tick))
    healths = ring.sides["health"].tolist()
    # A decision goes by the share of health left, since fighters may start with unequal amounts.
    a, b = (round(h / f.health, 9) for h, f in zip(healths, matchup.fighters, strict=True))
    result = Result(
        winner=None if a == b else int(b > a),
        by="knockout" if ring.is_over else "decision",
        tick=rounds[-1].end_tick - ring.is_over,
        healths=healths,
    )
    idle_ticks = int(ring.work.tally["idle_ticks"][0])
    return PlayedBout(matchup, seed, rounds, ring.exchanges, ring.presses, result, idle_ticks)


class _Ring:
    """The state of a bout in progress."""

    def __init__(
        self, matchup: Matchup, odds: Callable[[Moment], Odds], chance: np.random.Generator
    ) -> None:
        self.matchup, self.odds, self.chance = matchup, odds, chance
        self.sides = fresh_sides(matchup.fighters)
        self.work = new_workspace()
        self.exchanges: list[PlayedExchange] = []
        self.presses: list[Press] = []

    @property
    def is_over(self) -> bool:
        return min(self.sides["health"].tolist()) == 0

    def play_round(self, start_tick: int, round_ticks: int, later_ticks: int) -> int:
        """Play at least one exchange, and return the tick on which the round ends."""
        bell_tick = start_tick + round_ticks
        self.work.tally["idle_from"] = start_tick
        situation: Situation = "neutral"
        tick = start_tick + self._footwork_ticks()
        while True:
            end_tick = self._play_exchange(situation, tick, max(bell_tick - tick, 1) + later_ticks)
            if self.is_over:
                return end_tick
            if (up_tick := max(self.sides["up_tick"].tolist())) >= end_tick:
                self.work.tally["idle_from"] = up_tick
            number, tick = aftermath(self.sides, end_tick, self.matchup.lead_ticks)
            situation = SITUATIONS[number]
            if situation == "neutral":
                tick += self._footwork_ticks()
            if tick >= bell_tick:
                return max(bell_tick, end_tick, *self.sides["ready_tick"].tolist())

    def _play_exchange(self, situation: Situation, tick: int, ticks_left: int) -> int:
        healths = tuple(self.sides["health"].tolist())
        odds = self.odds(Moment(situation, healths, ticks_left, self.chance, self.exchanges))
        draw = odds.draws[self._pick(odds.draws["weight"].cumsum().tolist())]
        plans = self._plan(0, odds.plans[0]), self._plan(1, odds.plans[1])
        score = play_exchange(self.matchup.moves, self.sides, *plans, draw, tick, self.work)
        tally = self.work.tally[0]
        hits = int(tally["hits_a"]), int(tally["hits_b"])
        end_tick = int(tally["end_tick"])
        self.presses += map(Press._make, self.work.presses[: tally["presses"]].tolist())
        self.exchanges.append(
            PlayedExchange(
                tick,
                end_tick,
                situation,
                odds.plans,
                odds.probabilities,
                score,
                odds.predicted,
                hits,
            )
        )
        return end_tick

    def _plan(self, side: int, index: int) -> np.ndarray:
        """The plan's row of the table, with any one of each step's interchangeable moves."""
        row = self.matchup.plan_tables[side][index].copy()
        for at, step in enumerate(self.matchup.plans[side][index].steps):
            if len(step.moves) > 1:
                row["move"][at] = step.moves[self.chance.integers(len(step.moves))]
        return row

    def _pick(self, cumulative: list[float]) -> int:
        return bisect_right(cumulative, self.chance.random() * cumulative[-1])

    def _footwork_ticks(self) -> int:
        return int(self.chance.integers(*self.matchup.rules.footwork_ticks, endpoint=True))
