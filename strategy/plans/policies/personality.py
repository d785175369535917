"""Personalities: as much of a trait as a stated loss of value can buy.

A linear program maximises the trait's mean, while the mix still earns the value less the allowance
against every plan of the opponent. It starts from the plans that minimax uses, and takes in others,
on both sides, only as they come to matter.
"""

from collections.abc import Callable
from statistics import fmean

import numpy as np
from scipy.optimize import linprog

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.plans.bout import Mix
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.policy import Policy, by_situation
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.tree import Plan

Trait = Callable[[Plan, Fighter], float]

ALLOWANCE = 0.05  # Of the mean damage of the fighter's attacks, in each exchange.
_THRIFT = 1e-3  # What the whole allowance is worth in trait, so that none is spent for nothing.
_TOLERANCE = 1e-6
_ADDED_AT_ONCE = 20


def _kinds(plan: Plan, fighter: Fighter) -> list[type | None]:
    return [type(fighter.moves[step.moves[0]]) if step.moves else None for step in plan.steps]


def _haste(plan: Plan, fighter: Fighter) -> float:
    """The sooner the first attack starts, the better."""
    return -sum(step.ticks for step in plan.steps[: _kinds(plan, fighter).index(Attack)])


def _patience(plan: Plan, fighter: Fighter) -> float:
    """Ticks of watching before it shows anything."""
    kinds = _kinds(plan, fighter)
    first = next(at for at, kind in enumerate(kinds) if kind in (Attack, Feint))
    return sum(step.ticks for step in plan.steps[:first] if step.is_watch)


def _deceit(plan: Plan, fighter: Fighter) -> float:
    return _kinds(plan, fighter).count(Feint)


PERSONALITIES: dict[str, Trait] = {
    "aggressive": _haste,
    "counter-puncher": _patience,
    "trickster": _deceit,
}


def allowance(fighter: Fighter) -> float:
    """The most score that a personality gives up in an exchange, whatever the opponent plays."""
    return ALLOWANCE * fmean(attack.damage for attack in fighter.attacks)


def with_personality(seat: Seat, trait: Trait) -> Policy:
    fighter = seat.fighter
    traits = np.array([trait(plan, fighter) for plan in seat.plans], float)
    mixes = {s: _indulged(seat, s, traits, allowance(fighter)) for s in SITUATIONS}
    return by_situation(mixes, seat.reaction)


def _indulged(seat: Seat, situation: Situation, traits: np.ndarray, allowed: float) -> Mix:
    if not np.ptp(traits) or not allowed:
        return Mix.of(seat.minimax(situation))
    traits = traits / np.ptp(traits)
    all_rows, all_columns = np.arange(len(seat.plans)), np.arange(len(seat.opponent.plans))
    rows, columns = (np.flatnonzero(side.minimax(situation)) for side in (seat, seat.opponent))

    def losses(own: np.ndarray, other: np.ndarray) -> np.ndarray:
        return (seat.value(situation) - seat.scores(situation, own, other)) / allowed

    while True:
        mix, spent, prices, base = _best_mix(traits[rows], losses(rows, columns))
        overspent = mix[mix > 0] @ losses(rows[mix > 0], all_columns) - spent
        priced = np.flatnonzero(prices)
        gains = traits - losses(all_rows, columns[priced]) @ prices[priced] - base
        more_rows, more_columns = _largest(gains, rows), _largest(overspent, columns)
        if not len(more_rows) and not len(more_columns):
            return Mix.of(np.bincount(rows, mix, len(all_rows)))
        rows, columns = np.union1d(rows, more_rows), np.union1d(columns, more_columns)


def _best_mix(
    traits: np.ndarray, losses: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray, float]:
    """The mix, the share of the allowance that it spends, and the duals: of columns, of its sum."""
    rows, columns = losses.shape
    result = linprog(
        c=np.append(-traits, _THRIFT),
        A_ub=np.hstack([losses.T, -np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0.0)[None],
        b_eq=[1.0],
        bounds=[(0, None)] * rows + [(0, 1)],
    )
    if not result.success:
        raise FightError(f"no strategy with this personality was found: {result.message}")
    mix = np.where(result.x[:-1] > 1e-12, result.x[:-1], 0.0)
    return mix, result.x[-1], -result.ineqlin.marginals, -result.eqlin.marginals[0]


def _largest(amounts: np.ndarray, known: np.ndarray) -> np.ndarray:
    new = np.setdiff1d(np.flatnonzero(amounts > _TOLERANCE), known)
    return new[np.argsort(-amounts[new], kind="stable")][:_ADDED_AT_ONCE]
