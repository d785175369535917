"""Fights that run a tick at a time, so that a person or a learner can take a side."""
