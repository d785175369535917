"""A matchup solved: an equilibrium for each situation, found without building its matrix."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.errors import FightError
from feintlab.strategy.plans.leads import LeadGames, solve_leads
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup
from feintlab.strategy.plans.matrix import plan_payoffs, reward_matrix
from feintlab.strategy.plans.tree import Plan
from feintlab.strategy.solve.double_oracle import POOL_SIZE, double_oracle, pooled_double_oracle
from feintlab.strategy.solve.minimax import Equilibrium, chosen_equilibrium
from feintlab.strategy.solve.player import Player

MAX_MATRIX_CELLS = 16_000_000
POOLED_FROM_PLANS = 20_000


@dataclass(frozen=True, eq=False)
class SolvedMatchup:
    matchup: Matchup
    equilibria: Mapping[Situation, Equilibrium]
    workers: int | None = None

    @cached_property
    def matrices(self) -> "_Matrices":
        """Each is built when first read. That raises FightError for a large game."""
        return _Matrices(self.matchup, self.workers)

    @cached_property
    def leads(self) -> LeadGames:
        """For fighters who take turns. It is solved when first read."""
        return solve_leads(self.matchup)

    def payoffs(self, situation: Situation, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Part of a reward matrix, by plan numbers, for a game of any size."""
        if situation in self.matrices.built:
            return self.matrices[situation][np.ix_(rows, columns)]
        return plan_payoffs(self.matchup, situation, rows, columns, self.workers)


def is_large(matchup: Matchup) -> bool:
    """Whether the whole reward matrix is too large to build."""
    return len(matchup.plans[0]) * len(matchup.plans[1]) > MAX_MATRIX_CELLS


def solve_matchup(matchup: Matchup, workers: int | None = None) -> SolvedMatchup:
    """The result is the same on any number of workers."""
    equilibria: dict[Situation, Equilibrium] = {}
    for situation in SITUATIONS:
        if situation == "b_ahead" and matchup.is_symmetric:
            ahead = equilibria["a_ahead"]
            equilibria[situation] = Equilibrium(
                0.0 - ahead.value, ahead.exploitability, ahead.column, ahead.row
            )
        else:
            equilibria[situation] = solve_situation(matchup, situation, workers)
    return SolvedMatchup(matchup, equilibria, workers)


def solve_situation(
    matchup: Matchup, situation: Situation, workers: int | None = None
) -> Equilibrium:
    """What `minimax` gives for the situation's reward matrix, from a small share of its cells."""
    counts = [len(plans) for plans in matchup.plans]
    first = Player(partial(plan_payoffs, matchup, situation, workers=workers), *counts)
    is_even = situation == "neutral" and matchup.is_symmetric
    players = first, first if is_even else first.opponent()
    if max(counts) < POOLED_FROM_PLANS:
        optimal = double_oracle(players, (np.array([0]), np.array([0])))
    else:
        rows, columns = map(_first_pool, matchup.plans)
        optimal = pooled_double_oracle(players, (rows, columns))
    return chosen_equilibrium(players, optimal, costs=matchup.tie_breaks)


def _first_pool(plans: Sequence[Plan]) -> np.ndarray:
    """The plans of fewest steps, and an even spread of them all."""
    shortest = np.argsort([len(plan.steps) for plan in plans], kind="stable")[:POOL_SIZE]
    return np.union1d(shortest, np.linspace(0, len(plans) - 1, 2 * POOL_SIZE, dtype=int))


class _Matrices(Mapping[Situation, np.ndarray]):
    def __init__(self, matchup: Matchup, workers: int | None) -> None:
        self._matchup, self._workers = matchup, workers
        self.built: dict[Situation, np.ndarray] = {}

    def __getitem__(self, situation: Situation) -> np.ndarray:
        if situation not in self.built:
            self.built[situation] = self._build(situation)
            self.built[situation].flags.writeable = False
        return self.built[situation]

    def __contains__(self, situation: object) -> bool:
        return situation in SITUATIONS and not is_large(self._matchup)

    def __iter__(self) -> Iterator[Situation]:
        return iter(SITUATIONS)

    def __len__(self) -> int:
        return len(SITUATIONS)

    def _build(self, situation: Situation) -> np.ndarray:
        if is_large(self._matchup):
            rows, columns = map(len, self._matchup.plans)
            raise FightError(
                f"the reward matrix of {rows:,} x {columns:,} plans is past the limit of "
                f"{MAX_MATRIX_CELLS:,} cells; use a shorter lookahead"
            )
        if situation == "b_ahead" and self._matchup.is_symmetric:
            return 0.0 - self["a_ahead"].T
        return reward_matrix(self._matchup, situation, self._workers)
