"""Staging: from a replay to the poses of two fighters in a ring. Needs no GL."""

from feintlab.viewer.staging.ring import RING_HALF_WIDTH_M
from feintlab.viewer.staging.staged_bout import StagedBout, stage

__all__ = ["RING_HALF_WIDTH_M", "StagedBout", "stage"]
