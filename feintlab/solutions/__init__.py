"""Solving fights, matrices and win-probability games."""
