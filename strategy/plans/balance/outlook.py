"""The value of an even exchange together with the one that follows it.

The second exchange is solved for each of a few leads. The first is then solved with the worth of
the lead that it leaves, interpolated between those, added to its score. So frame advantage counts.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.exchange import draws, valued_leads
from feintlab.strategy.plans.matchup import Matchup, match
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.solve.double_oracle import Choices, double_oracle
from feintlab.strategy.solve.player import Mixes, Player, Players
from feintlab.strategy.solve.subgame import solve_quickly

Supports = Mapping[int | None, Choices]  # By A's lead; None is the first exchange.


class PlanGame(NamedTuple):
    draws: np.ndarray
    players: Players
    mixes: Mixes
    value: float


@dataclass(frozen=True, eq=False)
class Outlook:
    """`worth` is A's score from each of `valued_leads`. A longer lead is never worth less."""

    matchup: Matchup
    first: PlanGame
    following: Mapping[int, PlanGame]
    worth: np.ndarray

    @property
    def value(self) -> float:
        return round(self.first.value, 9) + 0.0

    @property
    def supports(self) -> Supports:
        games: dict[int | None, PlanGame] = {None: self.first}
        games.update(self.following.items())
        return {
            lead: (np.flatnonzero(game.mixes[0]), np.flatnonzero(game.mixes[1]))
            for lead, game in games.items()
        }


def outlook(
    matchup: Matchup, hints: Supports | None = None, rows: np.ndarray | None = None
) -> Outlook:
    """`hints` are plans to try first. With `rows`, A has only those plans, numbered afresh."""
    if rows is not None:
        plans = tuple(matchup.plans[0][row] for row in rows), matchup.plans[1]
        tables = matchup.plan_tables[0][rows], matchup.plan_tables[1]
        matchup = replace(matchup, plans=plans, plan_tables=tables)

    def solved(lead: int | None, table: np.ndarray) -> PlanGame:
        own, other = hints[lead] if hints else (np.zeros(1, int), np.zeros(1, int))
        if rows is not None:
            own = np.flatnonzero(np.isin(rows, own))
        return _solve(matchup, table, (np.union1d(own, [0]), other), is_even=not lead)

    leads, games = valued_leads(matchup.rules), {}
    for lead in leads:
        if (usable := _usable(lead, matchup)) not in games:
            games[usable] = solved(lead, draws(matchup.rules, usable))
    following = {lead: games[_usable(lead, matchup)] for lead in leads}
    values, middle = [game.value for game in following.values()], len(leads) // 2
    behind, ahead = (
        np.minimum.accumulate(values[middle::-1]),
        np.maximum.accumulate(values[middle:]),
    )
    worth = np.concatenate([behind[:0:-1], ahead])
    opening = draws(matchup.rules, 0)
    opening["lead_worth"], opening["counts_lead"] = worth, True
    return Outlook(matchup, solved(None, opening), following, worth)


def _usable(lead_ticks: int, matchup: Matchup) -> int:
    """Between turns, whatever a longer lead would make certain has been played already."""
    if not matchup.rules.turns:
        return lead_ticks
    a, b = (min(attack.startup_ticks for attack in f.attacks) for f in matchup.fighters)
    return max(min(lead_ticks, a), -b)


def fair_match(changed: Fighter, original: Fighter, rules: Rules) -> Matchup:
    """Where the two differ only in numbers, each may also play the other's plans.

    Numbers decide which plans are listed, and a change should not gain or lose by that. The
    original's own plans keep their numbers on both sides.
    """
    matchup = match(changed, original, rules)
    if not same_moves(changed, original):
        return matchup
    width = max(table.shape[1] for table in matchup.plan_tables)
    new, old = (t[:, np.minimum(np.arange(width), t.shape[1] - 1)] for t in matchup.plan_tables)
    known = {row.tobytes() for row in old}
    extra = [at for at, row in enumerate(new) if row.tobytes() not in known]
    plans = (*matchup.plans[1], *(matchup.plans[0][at] for at in extra))
    table = np.ascontiguousarray(np.concatenate([old, new[extra]]))
    return replace(matchup, plans=(plans, plans), plan_tables=(table, table))


def same_moves(a: Fighter, b: Fighter) -> bool:
    def outline(fighter: Fighter) -> object:
        names = [(type(move), move.name) for move in fighter.moves]
        return names, fighter.forbidden_chains, fighter.bridge_ticks

    return outline(a) == outline(b)


def _solve(matchup: Matchup, table: np.ndarray, start: Choices, is_even: bool) -> PlanGame:
    rows, columns = matchup.plan_tables

    def cells(own: np.ndarray, other: np.ndarray) -> np.ndarray:
        return score_plans(matchup.moves, rows.take(own, 0), columns.take(other, 0), table, 1)

    first = Player(cells, len(rows), len(columns))
    players = first, first.opponent()
    if is_even and matchup.is_symmetric:
        players, start = (first, first), (start[0], start[0])
    row, column = double_oracle(players, start, solve_quickly)
    return PlanGame(table, players, (row, column), float(row @ players[1].conceded(column).payoffs))
