"""Ratings of players from a list of who beat whom."""

from feintlab.experiments.rating.ratings import Ratings, rate

__all__ = ["Ratings", "rate"]
