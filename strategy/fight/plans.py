"""Plans: the paper's action combinations, as a tree of steps within a lookahead.

A plan is some set-up steps and then an attack. A set-up step is watching for a time, or an action:
a feint, a pause, a guessed defence or the fighter's quickest attack. To keep the tree small,
watches never follow each other, actions fill at most half of the longest set-up, and plans of three
or more steps draw on short lists. Moves with the same numbers, like mirrored twins, are one step.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from strategy.errors import FightError
from strategy.fight.controller import PLAN_STEP
from strategy.fight.moves import Fighter
from strategy.fight.plan_steps import Repertoire, Step, repertoire
from strategy.fight.rules import MAX_PLAN_STEPS, Rules
from strategy.fight.step import NEVER, NO_MOVE

MAX_PLANS = 4000


@dataclass(frozen=True)
class Plan:
    """`bridges_ticks` is the wait before each step."""

    steps: tuple[Step, ...]
    bridges_ticks: tuple[int, ...]

    @property
    def name(self) -> str:
        return " > ".join(step.name for step in self.steps)


def list_plans(fighter: Fighter, rules: Rules, may_feint: bool) -> tuple[Plan, ...]:
    """Depth first, so that plans which begin alike are neighbours. At most MAX_PLANS."""
    steps = repertoire(fighter, rules, may_feint)

    def within(lookahead_ticks: int) -> tuple[Plan, ...]:
        depth = min(max(lookahead_ticks // rules.ticks_per_plan_step, 2), MAX_PLAN_STEPS)
        return tuple(islice(_grow(Plan((), ()), lookahead_ticks, depth, steps), MAX_PLANS + 1))

    plans = within(rules.lookahead_ticks)
    shortest_ticks = min(step.ticks for step in steps.attacks)
    if not plans:
        raise FightError(
            f"no attack of {fighter.name} fits a lookahead of {rules.lookahead_ticks} ticks; "
            f"the shortest needs {shortest_ticks}"
        )
    if len(plans) > MAX_PLANS:
        shorter = range(rules.lookahead_ticks)
        fits = bisect_right(shorter, MAX_PLANS, key=lambda ticks: len(within(ticks))) - 1
        cure = f"a lookahead of {fits} fits" if fits >= shortest_ticks else "give it fewer attacks"
        raise FightError(
            f"a lookahead of {rules.lookahead_ticks} ticks gives {fighter.name} more than the "
            f"limit of {MAX_PLANS} plans; {cure}"
        )
    return plans


def plan_table(plans: Sequence[Plan], resting_defences: tuple[int, ...]) -> np.ndarray:
    """PLAN_STEP records by plan and step, with the first of any interchangeable moves."""
    table = np.empty((len(plans), max(len(plan.steps) for plan in plans) + 1), PLAN_STEP)
    table[:] = (NO_MOVE, NEVER, *resting_defences)
    for row, plan in zip(table, plans, strict=True):
        for at, (step, bridge) in enumerate(zip(plan.steps, plan.bridges_ticks, strict=True)):
            move, own_ticks = (step.moves[0], 0) if step.moves else (NO_MOVE, step.ticks)
            row[at] = (move, bridge + own_ticks, *step.defences)
    return table


def _grow(begun: Plan, ticks_left: int, depth: int, steps: Repertoire) -> Iterator[Plan]:
    """Every plan of at most `depth` steps that starts with the set-up `begun`."""
    is_long = len(begun.steps) > 1
    endings = steps.combination_attacks if is_long else steps.attacks
    set_ups = _set_ups(begun.steps, depth, steps)
    shortest_ticks = min(step.ticks for step in steps.attacks)
    for step in dict.fromkeys((*endings, *set_ups)):
        bridge_ticks = steps.bridge_ticks(begun.steps[-1], step) if begun.steps else 0
        if bridge_ticks is None:
            continue
        longer = Plan((*begun.steps, step), (*begun.bridges_ticks, bridge_ticks))
        left = ticks_left - bridge_ticks - step.ticks
        if step in endings and left >= 0:
            yield longer
        if step in set_ups and left >= shortest_ticks:
            yield from _grow(longer, left, depth, steps)


def _set_ups(begun: tuple[Step, ...], depth: int, steps: Repertoire) -> tuple[Step, ...]:
    """The set-up steps that may come next."""
    if len(begun) + 1 >= depth:
        return ()
    if not begun:
        return (*steps.actions, *steps.watches)
    if begun[0] not in (*steps.combination_actions, *steps.combination_watches):
        return ()
    has_room = sum(not step.is_watch for step in begun) < (depth - 1) // 2
    return (
        *(steps.combination_actions if has_room else ()),
        *(() if begun[-1].is_watch else steps.combination_watches),
    )
