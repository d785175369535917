"""The mix of most entropy among those that meet a set of linear guarantees."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from feintlab.strategy.solve.subgame import HIGHS_OPTIONS

EASING = 1e-9
CENTRING = 0.2  # Each step aims for this share of the present duality gap.
MAX_NEWTON_STEPS = 300


def most_entropy(margins: np.ndarray) -> np.ndarray | None:
    """The probabilities p of most entropy with p @ margins >= 0, or None if none were found.

    The guarantees of an optimal strategy leave no interior, so they are first eased a little. A
    linear program then moves p the least distance that makes them hold to rounding error.
    """
    count = len(margins)
    binding = margins[:, margins.min(axis=0) < 0]
    if count == 1 or not binding.size:
        return np.full(count, 1 / count)
    binding = np.unique(binding / np.abs(binding).max(axis=0), axis=1)
    return _nearest_feasible(_interior_point(binding), binding)


def _interior_point(margins: np.ndarray) -> np.ndarray:
    """Primal-dual Newton steps on: minimise sum(p log p), with p @ margins + EASING >= 0."""
    count = len(margins)
    limits = np.hstack([margins + EASING, np.identity(count)])
    mix = np.full(count, 1 / count)
    # The last slacks are the mix itself from the start, or it could reach zero ahead of them.
    slacks = np.concatenate([np.ones(margins.shape[1]), mix])
    prices = 1 / slacks
    for _ in range(MAX_NEWTON_STEPS):
        gap = slacks @ prices / len(slacks)
        # Closing the shortfall no faster than the gap keeps the prices bounded.
        shortfall = (1 - CENTRING) * (mix @ limits - slacks)
        if gap < 1e-12:
            break
        pull = (CENTRING * gap - prices * shortfall) / slacks
        try:
            move = _newton_move(mix, limits, prices / slacks, pull)
        except np.linalg.LinAlgError:
            break
        slack_move = move @ limits + shortfall
        price_move = (CENTRING * gap - prices * slack_move) / slacks - prices
        shrinkage = max(
            (-move / mix).max(), (-slack_move / slacks).max(), (-price_move / prices).max()
        )
        length = 0.9 / max(shrinkage, 0.9)
        mix, slacks, prices = (
            mix + length * move,
            slacks + length * slack_move,
            prices + length * price_move,
        )
    return mix


def _newton_move(
    mix: np.ndarray, limits: np.ndarray, stiffness: np.ndarray, pull: np.ndarray
) -> np.ndarray:
    """The step, as a weighted least-squares problem whose answer sums to zero.

    The weights come to span 20 orders of magnitude, which normal equations do not survive. QR does,
    with the heaviest rows first.
    """
    weights = np.concatenate([stiffness, 1 / mix])
    rows = np.vstack([limits.T, np.identity(len(mix))])
    largest = int(mix.argmax())  # Its move is minus the sum of the others.
    free = np.delete(rows - rows[:, [largest]], largest, axis=1)
    targets = np.concatenate([pull, -np.log(mix)]) / weights
    weighted = np.column_stack([free, targets]) * np.sqrt(weights)[:, None]
    upper = np.asarray(np.linalg.qr(weighted[np.argsort(-weights)], mode="r"))[:-1]
    moves = np.linalg.solve(upper[:, :-1], upper[:, -1])
    return np.insert(moves, largest, -moves.sum())


def _nearest_feasible(target: np.ndarray, margins: np.ndarray) -> np.ndarray | None:
    """The variables are the mix, and the amounts by which it falls short of `target`."""
    count, guarantees = margins.shape
    identity = sparse.identity(count)
    result = linprog(
        c=np.repeat([0.0, 1.0], count),
        A_ub=sparse.bmat([[sparse.csr_array(-margins.T), None], [-identity, -identity]]),
        b_ub=np.concatenate([np.zeros(guarantees), -np.where(target > 1e-6, target, 0.0)]),
        A_eq=np.repeat([1.0, 0.0], count)[None],
        b_eq=[1.0],
        options=HIGHS_OPTIONS,
    )
    return result.x[:count] if result.success else None
