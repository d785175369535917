"""Elo: after each game in turn, the loser pays the winner for the surprise.

Late games count for more than early ones, which suits players who improve and adds noise otherwise.
"""

import math

import numpy as np

from feintlab.strategy.ratings.results import Results

AVERAGE_POINTS = 1500.0
POINTS_PER_LOG_STRENGTH = 400 / math.log(10)
K_FACTOR = 16.0


def fit_elo(results: Results) -> np.ndarray:
    """Each player's log strength after the last game. Each row must be one game."""
    logs = [0.0] * results.players
    stake = K_FACTOR / POINTS_PER_LOG_STRENGTH
    columns = results.winners, results.losers, results.scores
    for winner, loser, score in zip(*(column.tolist() for column in columns), strict=True):
        paid = stake * (score - 1 / (1 + math.exp(logs[loser] - logs[winner])))
        logs[winner] += paid
        logs[loser] -= paid
    return np.array(logs)


def points(log_strengths: np.ndarray) -> np.ndarray:
    """On the scale of chess, where a lead of 400 gives odds of ten to one."""
    return AVERAGE_POINTS + POINTS_PER_LOG_STRENGTH * log_strengths
