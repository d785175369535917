"""Ratings from wins and losses alone."""
