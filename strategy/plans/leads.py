"""Exchanges from each lead, solved with the worth of the lead that they leave.

Between turns, a blocked jab scores nothing, yet leaves its thrower a frame ahead for the next. A
strategy for one exchange ignores that, and so can be jabbed to death. Here the worth of every lead
is found by relative value iteration: solve each exchange with the present worths added to its
scores, take the values as the new worths, and repeat.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from feintlab.strategy.plans.exchange import WORTH_POINTS, draws, with_worth
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.matrix import PlanScorer
from feintlab.strategy.solve.double_oracle import Choices, double_oracle
from feintlab.strategy.solve.player import Mixes, Player, Players
from feintlab.strategy.solve.subgame import solve_quickly
from feintlab.strategy.solve.variety import cheapest

MOST_SWEEPS = 12  # Where a lead need never be lost, its worth would grow for ever.
SETTLED = 0.002  # of the weakest attack's damage: the most that a worth may still be moving by
FIRST_PLANS: Choices = (np.zeros(1, int), np.zeros(1, int))


class PlanGame(NamedTuple):
    """One exchange under these `draws`, and some optimal strategies for it."""

    draws: np.ndarray
    players: Players
    mixes: Mixes
    value: float

    @property
    def supports(self) -> Choices:
        return np.flatnonzero(self.mixes[0]), np.flatnonzero(self.mixes[1])

    def from_the_other_side(self) -> "PlanGame":
        """With B as the first player. Its `draws` stay as they are."""
        return PlanGame(self.draws, self.players[::-1], self.mixes[::-1], 0.0 - self.value)


class LeadGames(NamedTuple):
    """By A's lead. `worth` is as in `with_worth`."""

    games: Mapping[int, PlanGame]
    worth: np.ndarray


def solve_plans(matchup: Matchup, table: np.ndarray, start: Choices, is_even: bool) -> PlanGame:
    """Under the draws in `table`, trying the plans in `start` first."""
    scorer = PlanScorer(matchup.moves, *matchup.plan_tables, table)
    first = Player(scorer.cells, *map(len, matchup.plan_tables))
    players = first, first.opponent()
    if is_even and matchup.is_symmetric:
        players, start = (first, first), (start[0], start[0])
    row, column = double_oracle(players, start, solve_quickly)
    return PlanGame(table, players, (row, column), float(row @ players[1].conceded(column).payoffs))


def usable_lead(lead_ticks: int, matchup: Matchup) -> int:
    """Between turns, whatever a longer lead would make certain has been played already."""
    if not matchup.rules.turns:
        return lead_ticks
    a, b = (min(attack.startup_ticks for attack in f.attacks) for f in matchup.fighters)
    return max(min(lead_ticks, a), -b)


def solve_leads(matchup: Matchup) -> LeadGames:
    """For fighters who take turns, and act on their first free tick."""
    rules = matchup.rules.model_copy(update={"start_offset_ticks": (0,)})
    half = WORTH_POINTS // 2
    usable = [usable_lead(lead_ticks, matchup) for lead_ticks in range(-half, half + 1)]
    least_damage = min(attack.damage for f in matchup.fighters for attack in f.attacks)
    games: dict[int, PlanGame] = {}
    worth = np.zeros(WORTH_POINTS)
    for _ in range(MOST_SWEEPS):
        used, start = worth, FIRST_PLANS
        for lead in sorted(set(usable), reverse=True):
            if lead < 0 and matchup.is_symmetric:
                games[lead] = games[-lead].from_the_other_side()
                continue
            start = games[lead].supports if lead in games else start
            games[lead] = solve_plans(
                matchup, with_worth(draws(rules, lead), used), start, not lead
            )
            start = games[lead].supports
        worth = np.array([games[lead].value - games[0].value for lead in usable])
        if np.abs(worth - used).max() <= SETTLED * least_damage:
            break
    return LeadGames({lead: _tie_broken(matchup, games[lead]) for lead in sorted(games)}, used)


def _tie_broken(matchup: Matchup, game: PlanGame) -> PlanGame:
    """With no useless attack at the end of a plan: see `Matchup.tie_breaks`."""
    mixes = list(game.mixes)
    for side, costs in enumerate(matchup.tie_breaks):
        if costs is not None:
            own, faced = game.mixes[side], game.mixes[1 - side]
            earnings = game.players[1 - side].conceded(faced)
            mixes[side] = cheapest(game.players[side], own, faced, earnings, costs)
    return game._replace(mixes=(mixes[0], mixes[1]))
