"""Which moves matter to a fighter who meets itself: their use, their loss and their shortfall."""

from collections.abc import Collection
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from feintlab.strategy.fight.moves import LEVELS, Attack, Fighter
from feintlab.strategy.fight.state import NO_MOVE, fresh_sides
from feintlab.strategy.plans.balance.outlook import Outlook, Supports, outlook
from feintlab.strategy.plans.exchange import new_workspace, play_exchange
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.plans.steps import resting_stance
from feintlab.strategy.solve.minimax import chosen_equilibrium

_STANCE = [f"{level}_defence" for level in LEVELS]


class Shortfall(NamedTuple):
    """How far a move's best plan is below the value, and the damage that would close the gap.

    None means that no plan has the move, or for `extra_damage` that it never lands.
    """

    points: float | None
    extra_damage: float | None


def most_varied_mix(seen: Outlook) -> np.ndarray:
    """Of the first exchange."""
    return chosen_equilibrium(seen.first.players, seen.first.mixes).row


def starts_per_exchange(seen: Outlook, mix: np.ndarray) -> np.ndarray:
    """How often one side starts each move, when both play `mix`. Twins share their count."""
    matchup, work = seen.matchup, new_workspace()
    fighter, table, fresh = (
        matchup.fighters[0],
        matchup.plan_tables[0],
        fresh_sides(matchup.fighters),
    )
    fresh["health"] = np.inf
    starts, planned = np.zeros((2, len(fighter.moves)))
    used = np.flatnonzero(mix)
    for own, other, draw in product(used, used, seen.first.draws):
        play_exchange(matchup.moves, fresh.copy(), table[own], table[other], draw, 0, work)
        weight = mix[own] * mix[other] * draw["weight"]
        for _, side, move, cause in work.presses[: work.tally["presses"][0]].tolist():
            if side == 0:
                (planned if cause == NO_MOVE else starts)[move] += weight
    for twins in _twins(matchup):
        starts[list(twins)] += planned[twins[0]] / len(twins)
    return starts


def plans_with(matchup: Matchup, move: int) -> np.ndarray:
    """Whether each of A's plans has the move or its twin, as a step or a special stance."""
    table = matchup.plan_tables[0]
    first = next((twins[0] for twins in _twins(matchup) if move in twins), move)
    having = table["move"] == first
    for field, resting in zip(_STANCE, resting_stance(matchup.fighters[0]), strict=True):
        having |= (table[field] == move) & (move != resting)
    return having.any(axis=1)


def with_its_feints(fighter: Fighter, move: int) -> set[int]:
    name, first = fighter.moves[move].name, len(fighter.attacks)
    return {move} | {at for at, feint in enumerate(fighter.feints, first) if feint.attack == name}


def loss_without(matchup: Matchup, moves: Collection[int], hints: Supports) -> float | None:
    """What A loses by never using these moves. None if that leaves it no plan."""
    table, resting = matchup.plan_tables[0].copy(), resting_stance(matchup.fighters[0])
    gone = [twins[0] for twins in _twins(matchup) if set(twins) <= set(moves)]
    barred = np.isin(table["move"], gone)
    for field, usual in zip(_STANCE, resting, strict=True):
        is_gone = np.isin(table[field], list(moves))
        barred |= is_gone & (table[field] != usual)
        table[field][is_gone] = NO_MOVE
    rows = np.flatnonzero(~barred.any(axis=1))
    if not len(rows):
        return None
    is_needed = not all(np.isin(own, rows).all() for own, _ in hints.values())
    if not is_needed and not set(moves) & set(resting):
        return 0.0
    lessened = replace(matchup, plan_tables=(table, matchup.plan_tables[1]))
    return 0.0 - outlook(lessened, hints, rows).value


def shortfall(seen: Outlook, mix: np.ndarray, move: int) -> Shortfall:
    """In the first exchange, against an opponent who plays `mix` and does not adapt."""
    matchup, faced = seen.matchup, np.flatnonzero(mix)
    own = matchup.plan_tables[0][plans_with(matchup, move)]
    if not len(own):
        return Shortfall(None, None)

    def scores(moves: np.ndarray) -> np.ndarray:
        return (
            score_plans(moves, own, matchup.plan_tables[1][faced], seen.first.draws, 1) @ mix[faced]
        )

    now = scores(matchup.moves)
    gaps = np.maximum(seen.first.value - now, 0).round(9)
    if not isinstance(matchup.fighters[0].moves[move], Attack):
        return Shortfall(float(gaps.min()), None)
    harder = matchup.moves.copy()
    harder["damage"][0, list(next(twins for twins in _twins(matchup) if move in twins))] += 1
    gains = scores(harder) - now
    lands = gains > 1e-9
    return Shortfall(
        float(gaps.min()), float((gaps[lands] / gains[lands]).min()) if lands.any() else None
    )


def _twins(matchup: Matchup) -> set[tuple[int, ...]]:
    """The sets of A's interchangeable moves. Its plan table names the first of each."""
    return {step.moves for plan in matchup.plans[0] for step in plan.steps if step.moves}
