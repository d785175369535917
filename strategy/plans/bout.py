"""A bout: exchanges with footwork between them, over rounds, to a knockout or a decision.

Every exchange starts from exactly one of the situations that have a reward matrix, and the bell
waits for it to end. So the expected score of each exchange is the one its matrix predicts.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.recording import record, result_of
from feintlab.strategy.bouts.replay import (
    Bite,
    Exchange,
    Input,
    Replay,
    Result,
    Round,
    Situation,
    kind_of,
)
from feintlab.strategy.bouts.statistics import Account, Act
from feintlab.strategy.fight.clock import Clock, end_round, fresh_clock
from feintlab.strategy.fight.moves import Feint
from feintlab.strategy.fight.state import NO_MOVE, fresh_sides
from feintlab.strategy.plans.exchange import Press, aftermath, new_workspace, play_exchange
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup


def pick(cumulative_weights: Sequence[float], rng: np.random.Generator) -> int:
    return bisect_right(cumulative_weights, rng.random() * cumulative_weights[-1])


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

    def pick(self, rng: np.random.Generator) -> int:
        return int(self.plans[pick(self._cumulative, rng)])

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
    rng: np.random.Generator
    past: "Sequence[PlayedExchange]" = ()


class Odds(NamedTuple):
    """The plans picked, how likely each was, A's mean score, and the DRAWs to play them under."""

    plans: tuple[int, int]
    probabilities: tuple[float, float]
    predicted: float
    draws: np.ndarray


class Start(NamedTuple):
    """A bout taken up part way through, at an even start, with this much left."""

    healths: tuple[float, float]
    ticks_left: int


class PlayedExchange(NamedTuple):
    """`hits` counts each side's clean hits."""

    start_tick: int
    end_tick: int
    situation: Situation
    plans: tuple[int, int]
    probabilities: tuple[float, float]
    predicted: float
    score: float
    hits: tuple[int, int]


@dataclass(frozen=True, eq=False)
class PlayedBout:
    """`longest_idle_ticks` is the longest that either side was free and started no move.

    Breaks between rounds and the wait for a downed opponent do not count.
    """

    matchup: Matchup
    rounds: Sequence[Round]
    exchanges: Sequence[PlayedExchange]
    presses: Sequence[Press]
    result: Result
    longest_idle_ticks: int

    def account(self) -> Account:
        started = Counter(press[1:3] for press in self.presses)
        acts: Counter[Act] = Counter((side, "bite", feint) for _, side, _, feint in self._bites())
        for side, fighter in enumerate(self.matchup.fighters):
            for index, move in enumerate(fighter.moves):
                acts[side, kind_of(move), move.name] = started[side, index]
        exchanges = [(each.score, each.predicted, each.hits) for each in self.exchanges]
        return Account(self.result, exchanges, acts, self.longest_idle_ticks)

    def replay(self, seed: int) -> Replay:
        fighters, rules, plans = self.matchup.fighters, self.matchup.rules, self.matchup.plans
        inputs = [
            Input(tick=tick, side=side, move=fighters[side].moves[move].name)
            for tick, side, move, _ in self.presses
        ]
        bites = [
            Bite(tick=tick, side=side, defence=fighters[side].moves[move].name, feint=feint)
            for tick, side, move, feint in self._bites()
        ]
        exchanges = []
        for played in self.exchanges:
            names = [plans[side][plan].name for side, plan in enumerate(played.plans)]
            fields = {key: getattr(played, key) for key in Exchange.model_fields}
            exchanges.append(Exchange.model_validate(fields | {"plans": names}))
        recorder = record(fighters, rules, inputs, self.result.tick + 1)
        return recorder.replay(seed, self.rounds, self.result, bites, exchanges)

    def _bites(self) -> Iterator[tuple[int, int, int, str]]:
        """The presses that answered a feint, each with the feint's name for its cause."""
        moves = [fighter.moves for fighter in self.matchup.fighters]
        for tick, side, move, cause in self.presses:
            if cause != NO_MOVE and isinstance(feint := moves[1 - side][cause], Feint):
                yield tick, side, move, feint.name


def play_bout(
    matchup: Matchup,
    odds: Callable[[Moment], Odds],
    seed: int,
    number: int = 0,
    start: Start | None = None,
) -> PlayedBout:
    """Bout `number` of the series `seed`. It does not depend on which others are played."""
    ring = _Ring(matchup, odds, np.random.default_rng([seed, number]))
    clock = fresh_clock(matchup.rules, start.ticks_left if start else None)
    if start:
        ring.sides["health"] = start.healths
    rounds: list[Round] = []
    while not clock.is_over:
        start_tick, clock.tick = clock.tick, ring.play_round(clock)
        rounds.append(Round(number=len(rounds) + 1, start_tick=start_tick, end_tick=clock.tick))
        end_round(clock, ring.is_over)
    result = result_of(matchup.fighters, ring.sides, rounds[-1])
    idle_ticks = int(ring.work.tally["idle_ticks"][0])
    return PlayedBout(matchup, rounds, ring.exchanges, ring.presses, result, idle_ticks)


class _Ring:
    """The state of a bout in progress."""

    def __init__(
        self, matchup: Matchup, odds: Callable[[Moment], Odds], rng: np.random.Generator
    ) -> None:
        self.matchup, self.odds, self.rng = matchup, odds, rng
        self.sides = fresh_sides(matchup.fighters)
        self.work = new_workspace()
        self.exchanges: list[PlayedExchange] = []
        self.presses: list[Press] = []

    @property
    def is_over(self) -> bool:
        return min(self.sides["health"].tolist()) == 0

    def play_round(self, clock: Clock) -> int:
        """Play at least one exchange, and return the tick on which the round ends."""
        start_tick, bell_tick = clock.round_start_tick, clock.bell_tick
        later_ticks = (clock.rounds_left - 1) * clock.round_ticks
        self.work.tally["idle_from"] = start_tick
        situation: Situation = "neutral"
        tick = start_tick + self._footwork_ticks()
        while True:
            end_tick = self._play_exchange(situation, tick, max(bell_tick - tick, 1) + later_ticks)
            if self.is_over:
                return end_tick
            if (up_tick := max(self.sides["up_tick"].tolist())) >= end_tick:
                self.work.tally["idle_from"] = up_tick
            number, tick = aftermath(
                self.sides, end_tick, self.matchup.lead_ticks, self.matchup.rules.turns
            )
            situation = SITUATIONS[number]
            if situation == "neutral":
                tick += self._footwork_ticks()
            if tick >= bell_tick:
                return max(bell_tick, end_tick, *self.sides["ready_tick"].tolist())

    def _play_exchange(self, situation: Situation, tick: int, ticks_left: int) -> int:
        healths = tuple(self.sides["health"].tolist())
        odds = self.odds(Moment(situation, healths, ticks_left, self.rng, self.exchanges))
        draw = odds.draws[pick(odds.draws["weight"].cumsum().tolist(), self.rng)]
        a, b = (self.matchup.plan_steps(side, odds.plans[side], self.rng) for side in (0, 1))
        score = play_exchange(self.matchup.moves, self.sides, a, b, draw, tick, self.work)
        tally = self.work.tally[0]
        hits = int(tally["hits_a"]), int(tally["hits_b"])
        end_tick = int(tally["end_tick"])
        self.presses += map(Press._make, self.work.presses[: tally["presses"]].tolist())
        self.exchanges.append(PlayedExchange(tick, end_tick, situation, *odds[:3], score, hits))
        return end_tick

    def _footwork_ticks(self) -> int:
        return int(self.rng.integers(*self.matchup.rules.footwork_ticks, endpoint=True))
