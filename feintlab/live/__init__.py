"""Fights that a person plays."""
