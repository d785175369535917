"""The mix of most entropy among those that meet a set of linear guarantees."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog, minimize

HIGHS_OPTIONS = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def most_entropy(margins: np.ndarray) -> np.ndarray | None:
    """The probabilities p of most entropy with p @ margins >= 0, or None if none were found.

    The dual problem, whose solution is a softmax, gives p to a few digits. A linear program then
    moves p the least distance that makes the guarantees hold to rounding error.
    """
    count = len(margins)
    binding = margins[:, margins.min(axis=0) < 0]
    if count == 1 or not binding.size:
        return np.full(count, 1 / count)
    binding = np.unique(binding / np.abs(binding).max(axis=0), axis=1)
    return _nearest_feasible(_from_dual(binding), binding)


def _from_dual(margins: np.ndarray) -> np.ndarray:
    def softmax(prices: np.ndarray) -> tuple[float, np.ndarray]:
        logits = margins @ prices
        weights = np.exp(logits - logits.max())
        return logits.max() + np.log(weights.sum()), weights / weights.sum()

    def dual(prices: np.ndarray) -> tuple[float, np.ndarray]:
        log_total, mix = softmax(prices)
        return log_total, mix @ margins

    count = margins.shape[1]
    options = {"maxiter": 500, "maxfun": 1000, "ftol": 1e-15, "gtol": 1e-10}
    found = minimize(
        dual,
        np.zeros(count),
        jac=True,
        method="L-BFGS-B",
        bounds=[(0, 1e6)] * count,
        options=options,
    )
    return softmax(found.x)[1]


def _nearest_feasible(target: np.ndarray, margins: np.ndarray) -> np.ndarray | None:
    """The variables are the mix, and the amounts by which it falls short of `target`."""
    count, guarantees = margins.shape
    identity = sparse.identity(count)
    result = linprog(
        c=np.repeat([0.0, 1.0], count),
        A_ub=sparse.bmat([[sparse.csr_array(-margins.T), None], [-identity, -identity]]),
        b_ub=np.concatenate([np.zeros(guarantees), -np.where(target > 1e-7, target, 0.0)]),
        A_eq=np.repeat([1.0, 0.0], count)[None],
        b_eq=[1.0],
        options=HIGHS_OPTIONS,
    )
    return result.x[:count] if result.success else None
