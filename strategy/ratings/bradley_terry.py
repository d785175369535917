"""Bradley-Terry: strength S beats strength T with probability S / (S + T).

The fit is the maximum likelihood, by Newton's method. That exists only if a chain of wins leads
from everyone to everyone else. Otherwise, as with an unbeaten player or groups that never met, a
normal prior on the log strengths keeps them finite and puts each group's mean at 0.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, log_expit

from feintlab.strategy.errors import FightError
from feintlab.strategy.ratings.results import Results

PRIOR_SD = 2.0
_MAX_STEPS = 200
_CLOSE_ENOUGH = 1e-12  # What a step may still promise, as a share of the loss.


def fit_bradley_terry(results: Results) -> np.ndarray:
    """Each player's log strength, with a mean of 0."""
    prior, logs = _prior_precision(results), np.zeros(results.players)
    winners, losers = results.wins.nonzero()
    wins = results.wins[winners, losers]

    def loss(at: np.ndarray) -> float:
        return at @ prior @ at / 2 - wins @ log_expit(at[winners] - at[losers])

    for _ in range(_MAX_STEPS):
        slope = (results.games * _chances(logs) - results.wins).sum(axis=1) + prior @ logs
        step = cho_solve(cho_factor(_information(results, logs) + prior), slope)
        before = loss(logs)
        if step @ slope <= _CLOSE_ENOUGH * (1 + before):
            return logs - step
        while loss(logs - step) > before:
            step /= 2
        logs -= step
    raise FightError("the Bradley-Terry fit did not converge")


def standard_errors(results: Results, logs: np.ndarray) -> np.ndarray:
    """Of each log strength less the mean of them all, from the curvature at the fit."""
    covariance = np.linalg.inv(_information(results, logs) + _prior_precision(results))
    return np.sqrt(covariance.diagonal() - covariance.mean())


def _chances(logs: np.ndarray) -> np.ndarray:
    return expit(logs[:, None] - logs)


def _information(results: Results, logs: np.ndarray) -> np.ndarray:
    chances = _chances(logs)
    weights = results.games * chances * chances.T
    return np.diag(weights.sum(axis=1)) - weights


def _prior_precision(results: Results) -> np.ndarray:
    """Where the maximum exists, only the mean is held, which the games say nothing about."""
    count = results.players
    return np.full((count, count), 1 / count) if results.is_mixed else np.eye(count) / PRIOR_SD**2
