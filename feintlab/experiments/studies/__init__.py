"""Experiments, each with a report."""
