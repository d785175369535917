"""Two fighters under one set of rules, with their plans, in the form that the kernels read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import move_table
from feintlab.strategy.plans.exchange import draws
from feintlab.strategy.plans.steps import resting_stance
from feintlab.strategy.plans.tree import Plan, check_plan_counts, list_plans, plan_table
from feintlab.strategy.plans.turns import takes_turns

Feinters = Literal["none", "a", "b", "both"]
SITUATIONS: tuple[Situation, ...] = get_args(Situation)


@dataclass(frozen=True, eq=False)
class Matchup:
    """A side that is free at least `lead_ticks` first is that far ahead in the next exchange."""

    fighters: tuple[Fighter, Fighter]
    rules: Rules
    feints: Feinters
    plans: tuple[tuple[Plan, ...], tuple[Plan, ...]]
    lead_ticks: int
    moves: np.ndarray
    plan_tables: tuple[np.ndarray, np.ndarray]
    draws: dict[Situation, np.ndarray]

    @cached_property
    def is_symmetric(self) -> bool:
        same_moves = np.array_equal(self.moves[0], self.moves[1])
        return same_moves and np.array_equal(*self.plan_tables)

    @cached_property
    def tie_breaks(self) -> list[np.ndarray | None]:
        """For a side that takes turns, a cost for each plan: more for a slow or weak attack.

        Many such plans end before their attack arrives, so any attack at all would do as well in
        them. These costs keep the useless ones out of its strategy.
        """
        costs: list[np.ndarray | None] = []
        for fighter, plans in zip(self.fighters, self.plans, strict=True):
            each = [
                a.startup_ticks - a.damage / (a.damage + fighter.health) for a in fighter.attacks
            ]
            is_due = takes_turns(fighter, self.rules)
            costs.append(np.take(each, [p.steps[-1].moves[0] for p in plans]) if is_due else None)
        return costs

    def plan_steps(self, side: int, plan: int, rng: np.random.Generator) -> np.ndarray:
        """The plan's row of its table, with any one of each step's interchangeable moves."""
        row = self.plan_tables[side][plan].copy()
        for at, step in enumerate(self.plans[side][plan].steps):
            if len(step.moves) > 1:
                row["move"][at] = step.moves[rng.integers(len(step.moves))]
        return row


def match(a: Fighter, b: Fighter, rules: Rules, feints: Feinters = "both") -> Matchup:
    """Raises FightError if either fighter has no plan within the lookahead, or too many."""
    sides = [(a, feints in ("a", "both")), (b, feints in ("b", "both"))]
    check_plan_counts(sides, rules)
    plans_a, table_a = first = _planned(*sides[0], b, rules)
    plans_b, table_b = first if sides[0] == sides[1] else _planned(*sides[1], a, rules)
    # No attack may land while the side behind is still held by the last exchange.
    lead_ticks = min(rules.lead_ticks, *(at.startup_ticks for at in (*a.attacks, *b.attacks)))
    leads = zip(SITUATIONS, (0, lead_ticks, -lead_ticks), strict=True)
    return Matchup(
        fighters=(a, b),
        rules=rules,
        feints=feints,
        plans=(plans_a, plans_b),
        lead_ticks=lead_ticks,
        moves=move_table((a, b), rules.for_plans()),
        plan_tables=(table_a, table_b),
        draws={situation: draws(rules, lead) for situation, lead in leads},
    )


def _planned(
    fighter: Fighter, may_feint: bool, opponent: Fighter, rules: Rules
) -> tuple[tuple[Plan, ...], np.ndarray]:
    plans = list_plans(fighter, rules, may_feint)
    if takes_turns(fighter, rules) and not any(a.sort == "throw" for a in opponent.attacks):
        breaks = {defence.name for defence in fighter.defences if defence.kind == "break"}
        plans = tuple(plan for plan in plans if plan.steps[0].name not in breaks)
    return plans, plan_table(plans, resting_stance(fighter))
