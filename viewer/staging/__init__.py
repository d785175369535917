"""Staging: from a replay to the poses of two fighters in a ring. Needs no GL."""

from feintlab.viewer.staging.ring import half_width_m
from feintlab.viewer.staging.staged_bout import StagedBout, stage

__all__ = ["StagedBout", "half_width_m", "stage"]
