"""The three-strength model: a game is a Bradley-Terry contest in one of three skills, at random.

It can hold rock-paper-scissors cycles, though none in which every win is likelier than 2/3. The
likelihood has several peaks, so the fit is the best of several starts, under a normal prior on the
log strengths. Different strengths can give the same probabilities: only those are determined.
"""

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from feintlab.strategy.errors import FightError
from feintlab.strategy.ratings.results import Results

SKILLS = 3
PRIOR_SD = 3.0
MOST_STARTS = 32
_PAIRS_OVER_ALL_STARTS = 100_000  # More pairs get fewer starts, to bound the time.
_MAX_STEPS = 10_000
_LARGEST_LOG = 100.0


def win_probability(strengths: np.ndarray) -> np.ndarray:
    """The chance that the row beats the column, from strengths by player and skill.

    With a single skill this is Bradley-Terry. Two strengths of 0 are even.
    """
    chances = np.zeros((len(strengths), len(strengths)))
    for skill in np.asarray(strengths, float).T:
        sums = skill[:, None] + skill
        chances += np.divide(skill[:, None], sums, out=np.full_like(sums, 0.5), where=sums > 0)
    return chances / strengths.shape[1]


def fit_triple(results: Results, around: np.ndarray, seed: int) -> np.ndarray:
    """Log strengths by player and skill. The starts scatter `around` one log strength a player."""
    first, second = np.triu(results.games).nonzero()
    pairs = first, second, results.wins[first, second], results.wins[second, first]
    # In units of about a standard error, a regular and a newcomer converge alike.
    units = 1 / np.sqrt(results.games.sum(axis=1) / 50 + PRIOR_SD**-2)

    def scaled_loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        loss, slope = _loss(flat.reshape(SKILLS, -1) * units, *pairs)
        return loss, (slope * units).ravel()

    def descend(start: np.ndarray) -> OptimizeResult:
        options = {"maxiter": _MAX_STEPS, "ftol": 1e-10}
        flat = (start / units).ravel()
        return minimize(scaled_loss, flat, jac=True, method="L-BFGS-B", options=options)

    chance, shape = np.random.default_rng(seed), (SKILLS, results.players)
    starts = min(_PAIRS_OVER_ALL_STARTS // max(len(first), 1), MOST_STARTS)
    best = descend(around + chance.normal(0, 1.5, shape))
    for start in range(1, starts):
        if start < starts / 2:
            fit = descend(around + chance.normal(0, 1.5, shape))
        else:  # A lesser peak usually has a few players' skills in the wrong order.
            logs = best.x.reshape(shape) * units
            fit = descend(np.where(chance.random(shape[1]) < 0.3, chance.permutation(logs), logs))
        best = min(best, fit, key=lambda found: found.fun)
    if best.nit >= _MAX_STEPS:
        raise FightError("the three-strength fit did not converge")
    return (best.x.reshape(SKILLS, -1) * units).T


def _loss(
    logs: np.ndarray, first: np.ndarray, second: np.ndarray, won: np.ndarray, lost: np.ndarray
) -> tuple[float, np.ndarray]:
    """The negative log posterior and its slope, for `logs` by skill and player."""
    strengths = np.exp(logs.clip(-_LARGEST_LOG, _LARGEST_LOG))
    ahead, behind = strengths.take(first, axis=1), strengths.take(second, axis=1)
    sums = ahead + behind
    ahead /= sums
    behind /= sums
    winning, losing = ahead.mean(axis=0), behind.mean(axis=0)
    loss = (logs**2).sum() / (2 * PRIOR_SD**2) - won @ np.log(winning) - lost @ np.log(losing)
    pulls = (lost / losing - won / winning) * ahead * behind / SKILLS
    players = logs.shape[1]
    slope = [np.bincount(first, p, players) - np.bincount(second, p, players) for p in pulls]
    return loss, np.array(slope) + logs / PRIOR_SD**2
