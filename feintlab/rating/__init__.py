"""Ratings of players from a list of who beat whom."""

from feintlab.rating.ratings import Ratings, rate

__all__ = ["Ratings", "rate"]
