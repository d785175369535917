"""Staging: from a replay to the poses of two fighters in a ring. Needs no GL."""

from viewer.staging.ring import RING_HALF_WIDTH_M
from viewer.staging.staged_bout import StagedBout, stage

__all__ = ["RING_HALF_WIDTH_M", "StagedBout", "stage"]
