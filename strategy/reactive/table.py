"""The NPC as data: for each view, the odds of its inputs."""

from typing import NamedTuple

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.reactive.graph import ViewIndex

ROLLS = 65_536
_LEAST_ODDS = 2e-4


class OddsTable(NamedTuple):
    """The view `keys[n]` has the entries from `starts[n]` up to `starts[n + 1]`. Keys rise.

    For a roll from 0 to 65,535, the NPC gives the input of the first entry whose limit is at least
    that roll. An input is an index into its fighter's moves, or NO_MOVE.
    """

    keys: np.ndarray  # int64
    starts: np.ndarray  # int32
    inputs: np.ndarray  # int8
    limits: np.ndarray  # uint16

    @classmethod
    def of(cls, views: ViewIndex, weights: np.ndarray) -> "OddsTable":
        """From a weight for each of `views.inputs`. The rarest inputs are left out."""
        starts, counts = views.starts[:-1] - 1, np.diff(views.starts)
        odds = _shares(weights[1:].astype(float), starts, counts)
        odds = _shares(np.where(odds < _LEAST_ODDS, 0, odds), starts, counts)
        sums = np.cumsum(odds) - np.repeat(np.arange(len(counts)), counts)
        limits, kept = (np.round(sums * ROLLS) - 1)[odds > 0], np.add.reduceat(odds > 0, starts)
        new_starts = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)
        limits[new_starts[1:] - 1] = ROLLS - 1
        return cls(views.keys, new_starts, views.inputs[1:][odds > 0], limits.astype(np.uint16))

    @property
    def odds(self) -> np.ndarray:
        """Of each entry."""
        below = np.concatenate([[-1], self.limits[:-1].astype(np.int64)])
        below[self.starts[:-1]] = -1
        return (self.limits - below) / ROLLS

    def rounded(self, parts: int) -> "OddsTable":
        """With every chance a whole number of so many `parts`, which is a power of 2."""
        part = ROLLS // parts
        ends = (self.limits.astype(np.int64) + 1 + part // 2) // part * part
        is_kept = self._replace(limits=ends - 1).odds > 0
        starts = np.concatenate([[0], np.cumsum(is_kept)])[self.starts].astype(np.int32)
        limits = (ends[is_kept] - 1).astype(np.uint16)
        return OddsTable(self.keys, starts, self.inputs[is_kept], limits)

    def odds_at(self, key: int) -> dict[int, float]:
        """By input. Empty for a view in which there is no choice, or that the fight never has."""
        first, last = entries(self, key)
        counts = np.diff(self.limits[first:last].astype(np.int64), prepend=-1)
        return dict(zip(self.inputs[first:last].tolist(), (counts / ROLLS).tolist(), strict=True))

    def spread_over(self, views: ViewIndex) -> np.ndarray:
        """The odds of each of `views.inputs`, which must be this table's views."""
        odds = np.zeros(len(views.inputs), np.float32)
        odds[0] = 1
        odds[1 + np.searchsorted(_codes(views.starts, views.inputs[1:]), _codes(*self[1:3]))] = (
            self.odds
        )
        return odds


@kernel
def entries(table: OddsTable, key: int) -> tuple[int, int]:
    """The first entry of a view, and the one after its last. They are equal if it has none."""
    low, high = 0, len(table.keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if table.keys[middle] < key else (low, middle)
    if low == len(table.keys) or table.keys[low] != key:
        return 0, 0
    return int(table.starts[low]), int(table.starts[low + 1])


@kernel
def pick(table: OddsTable, key: int, roll: int, otherwise: int = NO_MOVE) -> int:
    first, last = entries(table, key)
    for entry in range(first, last):
        if roll <= table.limits[entry]:
            return int(table.inputs[entry])
    return otherwise


@kernel
def next_dice(dice: int) -> int:
    """Marsaglia's xorshift on 32 bits, which must not all be 0. A roll is the top 16 of them."""
    dice ^= dice << 13 & 0xFFFFFFFF
    dice ^= dice >> 17
    return dice ^ dice << 5 & 0xFFFFFFFF


def _shares(weights: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return weights / np.repeat(np.add.reduceat(weights, starts), counts)


def _codes(starts: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """A rising number for each entry, from its view and its input."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts)) * 256 + inputs
