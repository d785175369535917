"""The value of an even exchange together with the one that follows it.

The second exchange is solved for each of a few leads. The first is then solved with the worth of
the lead that it leaves, interpolated between those, added to its score. So frame advantage counts.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.exchange import draws, with_worth, worth_leads
from feintlab.strategy.plans.leads import FIRST_PLANS, PlanGame, solve_plans, usable_lead
from feintlab.strategy.plans.matchup import Matchup, match
from feintlab.strategy.solve.double_oracle import Choices

SOLVED_LEADS = np.array([0, 8, 12, 14, 16, 18, 20, 24, 32])  # Places among the `worth_leads`.

Supports = Mapping[int | None, Choices]  # By A's lead; None is the first exchange.


@dataclass(frozen=True, eq=False)
class Outlook:
    """`worth` is A's score from each lead of `following`. A longer lead is never worth less."""

    matchup: Matchup
    first: PlanGame
    following: Mapping[int, PlanGame]
    worth: np.ndarray

    @property
    def value(self) -> float:
        return round(self.first.value, 9) + 0.0

    @property
    def supports(self) -> Supports:
        games = (None, self.first), *self.following.items()
        return {lead: game.supports for lead, game in games}


def outlook(
    matchup: Matchup, hints: Supports | None = None, rows: np.ndarray | None = None
) -> Outlook:
    """`hints` are plans to try first. With `rows`, A has only those plans, numbered afresh."""
    if rows is not None:
        plans = tuple(matchup.plans[0][row] for row in rows), matchup.plans[1]
        tables = matchup.plan_tables[0][rows], matchup.plan_tables[1]
        matchup = replace(matchup, plans=plans, plan_tables=tables)

    def solved(lead: int | None, table: np.ndarray) -> PlanGame:
        own, other = hints[lead] if hints else FIRST_PLANS
        if rows is not None:
            own = np.union1d(np.flatnonzero(np.isin(rows, own)), [0])
        return solve_plans(matchup, table, (own, other), is_even=not lead)

    leads, games = worth_leads(matchup.rules)[SOLVED_LEADS].tolist(), {}
    for lead in leads:
        if (usable := usable_lead(lead, matchup)) not in games:
            games[usable] = solved(lead, draws(matchup.rules, usable))
    following = {lead: games[usable_lead(lead, matchup)] for lead in leads}
    values, middle = [game.value for game in following.values()], len(leads) // 2
    behind, ahead = (
        np.minimum.accumulate(values[middle::-1]),
        np.maximum.accumulate(values[middle:]),
    )
    worth = np.concatenate([behind[:0:-1], ahead])
    between = np.interp(worth_leads(matchup.rules), leads, worth)
    opening = with_worth(draws(matchup.rules, 0), between)
    return Outlook(matchup, solved(None, opening), following, worth)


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
