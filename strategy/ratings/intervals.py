"""Intervals for a share of games won."""

import math

Z_95 = 1.959964


def win_interval(wins: float, games: float) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest at 0 and at all wins. A draw is half a win."""
    if not games:
        return 0.0, 1.0
    middle = (wins + Z_95**2 / 2) / (games + Z_95**2)
    half = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4) / (games + Z_95**2)
    return (middle - half if wins else 0.0), (middle + half if wins < games else 1.0)
