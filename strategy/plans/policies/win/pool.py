"""The few plans among which `win` chooses: those of minimax, and some for other aims."""

from collections.abc import Iterator
from itertools import chain, zip_longest

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.bout import Mix
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.policies.win.endings import endings
from feintlab.strategy.solve.minimax import minimax

POOL_PLANS = 30
MAX_CANDIDATES = 1000


def plan_pool(seat: Seat, situation: Situation) -> np.ndarray:
    """Plan numbers, ascending. There are more than POOL_PLANS only if minimax alone needs more."""
    own, faced = (_support(side, situation) for side in (seat, seat.opponent))
    theirs = Mix.of(seat.opponent.minimax(situation))
    scores = seat.scores(situation, np.arange(len(seat.plans)), theirs.plans)
    candidates = np.argsort(-scores @ theirs.probabilities, kind="stable")[:MAX_CANDIDATES]
    favourites = []
    for payoffs in _aims(seat, situation, candidates, faced):
        distinct = np.unique(payoffs.round(9), axis=0, return_index=True)[1]
        mix = minimax(payoffs[distinct].round(9)).row
        ranked = distinct[np.argsort(-mix, kind="stable")[: np.count_nonzero(mix)]]
        favourites.append(candidates[ranked].tolist())
    extras = (plan for plan in chain(*zip_longest(*favourites)) if plan is not None)
    pool = list(dict.fromkeys([*own.tolist(), *extras]))
    return np.sort(pool[: max(POOL_PLANS, len(own))])


def _support(seat: Seat, situation: Situation) -> np.ndarray:
    """The plans of minimax, with only the first of any that always score alike."""
    used = np.flatnonzero(seat.minimax(situation))
    scores = seat.scores(situation, used, np.arange(len(seat.opponent.plans)))
    return used[np.unique(scores, axis=0, return_index=True)[1]]


def _aims(
    seat: Seat, situation: Situation, own: np.ndarray, other: np.ndarray
) -> Iterator[np.ndarray]:
    """A payoff matrix for each thing that a fighter may need more than the best mean score."""
    matchup = seat.matchup
    if seat.side:
        found = endings(matchup, situation, other, own).swapaxes(0, 1)
        dealt, taken = found["damage_to_a"], found["damage_to_b"]
    else:
        found = endings(matchup, situation, own, other)
        dealt, taken = found["damage_to_b"], found["damage_to_a"]
    heaviest, worst = max(dealt.max(), 1e-9), max(taken.max(), 1e-9)
    lands, is_hit = (found[("hits_a", "hits_b")[side]] > 0 for side in (seat.side, 1 - seat.side))
    time = found["ticks"] / found["ticks"].max()
    for payoffs in (
        -1.0 * is_hit,  # Stay unhurt.
        (dealt / heaviest) ** 4,  # Land the heaviest blow, at any price.
        1.0 * lands,  # Land anything.
        time - taken / worst,  # Run down the clock.
        -((taken / worst) ** 4),  # Avoid the heaviest blows.
        (dealt - taken) / heaviest - time,  # Score quickly.
    ):
        yield payoffs @ matchup.draws[situation]["weight"]
