"""Plans: the paper's action combinations, as a tree of steps within a lookahead.

A plan is some set-up steps and then an attack. A set-up step is watching for a time, or an action:
a feint, a pause, a guessed defence or the fighter's quickest attack. To keep the tree small,
watches never follow each other, actions fill at most half of the longest set-up, and plans of three
or more steps draw on short lists; the rule `every_plan` lifts all of that. Moves with the same
numbers, like mirrored twins, are one step.
"""

import logging
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import MAX_PLAN_STEPS, Rules
from feintlab.strategy.fight.state import NEVER, NO_MOVE
from feintlab.strategy.plans.controller import PLAN_STEP
from feintlab.strategy.plans.steps import Repertoire, Step, repertoire
from feintlab.strategy.plans.turns import takes_turns, turns_of

MAX_PLANS = 150_000
FEW_ENDINGS = 4  # The attacks that may end a long plan, where all of them would be too many.

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Plan:
    """`bridges_ticks` is the wait before each step."""

    steps: tuple[Step, ...]
    bridges_ticks: tuple[int, ...]

    @property
    def name(self) -> str:
        return " > ".join(step.name for step in self.steps)


def list_plans(fighter: Fighter, rules: Rules, may_feint: bool) -> tuple[Plan, ...]:
    """Depth first, so that plans which begin alike are neighbours. At most MAX_PLANS."""
    if takes_turns(fighter, rules):
        return _turn_plans(fighter, rules, may_feint)
    check_plan_counts([(fighter, may_feint)], rules)
    widest = _Tree(repertoire(fighter, rules, True), rules, rules.lookahead_ticks)
    if widest.count(widest.root) > MAX_PLANS and (narrower := _narrowest(rules)) != rules:
        log.warning(
            "%s would have over %s plans, so only %d attacks end those of three or more steps",
            fighter.name, f"{MAX_PLANS:,}", FEW_ENDINGS,
        )  # fmt: skip
        rules = narrower
    steps = repertoire(fighter, rules, may_feint)
    tree = _Tree(steps, rules, rules.lookahead_ticks)
    if not tree.count(tree.root):
        raise _none_fits(fighter, rules)
    return tuple(tree.plans(tree.root, (), ()))


def _turn_plans(fighter: Fighter, rules: Rules, may_feint: bool) -> tuple[Plan, ...]:
    turns = islice(turns_of(fighter, rules, may_feint), MAX_PLANS + 1)
    plans = tuple(Plan(*turn) for turn in turns)
    if not plans:
        raise _none_fits(fighter, rules)
    if len(plans) > MAX_PLANS:
        raise FightError(
            f"{fighter.name} has more than the limit of {MAX_PLANS:,} plans; give it fewer moves"
        )
    return plans


def _none_fits(fighter: Fighter, rules: Rules) -> FightError:
    return FightError(
        f"no attack of {fighter.name} fits a lookahead of {rules.lookahead_ticks} ticks; "
        f"the shortest needs {min(a.total_ticks + a.input_ticks for a in fighter.attacks)}"
    )


def _narrowest(rules: Rules) -> Rules:
    """With as few endings as the user's rules leave open."""
    if rules.combination_attacks or rules.every_plan:
        return rules
    return rules.model_copy(update={"combination_attacks": FEW_ENDINGS})


def check_plan_counts(sides: Sequence[tuple[Fighter, bool]], rules: Rules) -> None:
    """Refuse a side with over MAX_PLANS plans, naming the longest lookahead that fits all sides.

    A side is a fighter, and whether it may feint.
    """
    sides = [side for side in sides if not takes_turns(side[0], rules)]
    repertoires = [repertoire(fighter, _narrowest(rules), feints) for fighter, feints in sides]

    def counts(lookahead_ticks: int) -> Iterator[int]:
        trees = (_Tree(steps, rules, lookahead_ticks) for steps in repertoires)
        return (tree.count(tree.root) for tree in trees)

    def is_too_long(lookahead_ticks: int) -> bool:
        return any(count > MAX_PLANS for count in counts(lookahead_ticks))

    for (fighter, _), count in zip(sides, counts(rules.lookahead_ticks), strict=True):
        if count > MAX_PLANS:
            fits = bisect_left(range(rules.lookahead_ticks), True, key=is_too_long) - 1
            cure = f"a lookahead of {fits} fits" if all(counts(fits)) else "give it fewer moves"
            raise FightError(
                f"a lookahead of {rules.lookahead_ticks} ticks gives {fighter.name} more than the "
                f"limit of {MAX_PLANS:,} plans; {cure}"
            )


def plan_table(plans: Sequence[Plan], resting_defences: tuple[int, ...]) -> np.ndarray:
    """PLAN_STEP records by plan and step, with the first of any interchangeable moves."""
    width = max(len(plan.steps) for plan in plans) + 1
    numbers: dict[tuple[Step, int], int] = {}
    numbered = [
        [numbers.setdefault(k, len(numbers)) for k in zip(p.steps, p.bridges_ticks, strict=True)]
        + [-1] * (width - len(p.steps))
        for p in plans
    ]
    records = [
        (step.moves[0], bridge, *step.defences)
        if step.moves
        else (NO_MOVE, bridge + step.ticks, *step.defences)
        for step, bridge in numbers
    ]
    table = np.array([*records, (NO_MOVE, NEVER, *resting_defences)], PLAN_STEP)
    return np.take(table, numbered)


class _SetUp(NamedTuple):
    """All that decides how a plan may go on. It `combines` if its first step is on a short list."""

    ticks_left: int
    length: int = 0
    actions: int = 0
    last: Step | None = None
    combines: bool = True


class _Branch(NamedTuple):
    """A next step, which `ends` a plan, leads to a `longer` set-up, or both."""

    step: Step
    bridge_ticks: int
    ends: bool
    longer: _SetUp | None


class _Tree:
    """Set-ups that may go on alike are one node, so plans are counted without being listed."""

    def __init__(self, steps: Repertoire, rules: Rules, lookahead_ticks: int) -> None:
        self.steps, self.root = steps, _SetUp(lookahead_ticks)
        self.depth = min(max(lookahead_ticks // rules.ticks_per_plan_step, 2), MAX_PLAN_STEPS)
        self.is_pruned = not rules.every_plan
        self.shortest_ticks = min(step.ticks for step in steps.attacks)
        self.longest_ticks = max(
            step.ticks for step in (*steps.attacks, *steps.actions, *steps.watches)
        ) + max((ticks or 0 for ticks in steps.chains.values()), default=0)
        self.short_lists = {*steps.combination_actions, *steps.combination_watches}
        self.count, self._branches = cache(self._count), cache(self._find_branches)

    def plans(
        self, begun: _SetUp, steps: tuple[Step, ...], bridges_ticks: tuple[int, ...]
    ) -> Iterator[Plan]:
        for step, bridge_ticks, ends, longer in self._branches(begun):
            so_far = (*steps, step), (*bridges_ticks, bridge_ticks)
            if ends:
                yield Plan(*so_far)
            if longer and self.count(longer):
                yield from self.plans(longer, *so_far)

    def _count(self, begun: _SetUp) -> int:
        """The plans that go on from here, or some number past MAX_PLANS."""
        total = 0
        for branch in self._branches(begun):
            total += branch.ends + (self.count(branch.longer) if branch.longer else 0)
            if total > MAX_PLANS:
                break
        return total

    def _find_branches(self, begun: _SetUp) -> list[_Branch]:
        endings = self.steps.combination_attacks if begun.length > 1 else self.steps.attacks
        set_ups = self._set_ups(begun)
        branches = []
        for step in dict.fromkeys((*endings, *set_ups)):
            bridge_ticks = self.steps.bridge_ticks(begun.last, step) if begun.last else 0
            if bridge_ticks is None:
                continue
            left = begun.ticks_left - bridge_ticks - step.ticks
            longer = None
            if step in set_ups and left >= self.shortest_ticks:
                actions = begun.actions + (not step.is_watch)
                usable = min(left, (self.depth - begun.length - 1) * self.longest_ticks)
                longer = _SetUp(usable, begun.length + 1, actions, step, step in self.short_lists)
            branches.append(_Branch(step, bridge_ticks, step in endings and left >= 0, longer))
        return branches

    def _set_ups(self, begun: _SetUp) -> tuple[Step, ...]:
        """The set-up steps that may come next."""
        if begun.length + 1 >= self.depth or not begun.combines:
            return ()
        if begun.last is None or not self.is_pruned:
            return (*self.steps.actions, *self.steps.watches)
        has_room = begun.actions < (self.depth - 1) // 2
        return (
            *(self.steps.combination_actions if has_room else ()),
            *(() if begun.last.is_watch else self.steps.combination_watches),
        )
