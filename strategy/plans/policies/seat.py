"""A solved matchup as one side sees it: its own plans are the rows, and the scores its own."""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.plans.exchange import ReactionTimes
from feintlab.strategy.plans.leads import PlanGame
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.situations import SolvedMatchup
from feintlab.strategy.plans.tree import Plan


@dataclass(frozen=True, eq=False)
class Seat:
    solved: SolvedMatchup
    side: int

    @property
    def matchup(self) -> Matchup:
        return self.solved.matchup

    @property
    def fighter(self) -> Fighter:
        return self.matchup.fighters[self.side]

    @property
    def opponent(self) -> "Seat":
        return Seat(self.solved, 1 - self.side)

    @property
    def plans(self) -> tuple[Plan, ...]:
        return self.matchup.plans[self.side]

    @property
    def reaction(self) -> ReactionTimes:
        return ReactionTimes.of(self.matchup.rules)

    def minimax(self, situation: Situation) -> np.ndarray:
        found = self.solved.equilibria[situation]
        return found.column if self.side else found.row

    def value(self, situation: Situation) -> float:
        return self.solved.equilibria[situation].value * (-1) ** self.side

    @property
    def lead_games(self) -> dict[int, PlanGame]:
        """By its own lead, with itself as the first player."""
        games = self.solved.leads.games
        if self.side:
            return {-lead: game.from_the_other_side() for lead, game in games.items()}
        return dict(games)

    def scores(self, situation: Situation, own: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The part of the reward matrix for these plan numbers."""
        if self.side:
            return -self.opponent.scores(situation, other, own).T
        return self.solved.payoffs(situation, own, other)
