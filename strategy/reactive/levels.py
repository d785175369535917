"""Weaker NPCs, made from the solved one: they notice a move later, and choose more loosely.

One that has yet to notice a move plays as the solved NPC would against an opponent who stood still.
That is all in its odds, so a level is a table like any other, and has an exact bound of its own.
"""

from typing import NamedTuple

import numpy as np

from feintlab.strategy.reactive import keys
from feintlab.strategy.reactive.graph import ViewIndex
from feintlab.strategy.reactive.table import OddsTable

SOLVED = "reactive"
RING = "ring"  # the built-in rules that these NPCs bring with them


class Level(NamedTuple):
    lapses: tuple[float, ...]  # the chance of not having noticed a move, by beats since it showed
    flattening: float  # Odds are raised to 1 less this.
    even_share: float  # of its choices, which are made among all inputs alike

    def mean_reaction_ticks(self, beat_ticks: int) -> float:
        return keys.reaction_ticks(beat_ticks) + beat_ticks * sum(self.lapses)


LEVELS = {
    SOLVED: Level((), 0.0, 0.0),
    "reactive-hard": Level((0.1,), 0.03, 0.002),
    "reactive-normal": Level((0.5,), 0.15, 0.02),
    "reactive-easy": Level((1.0, 1.0, 0.6), 0.5, 0.35),
}


def at_level(table: OddsTable, views: ViewIndex, level: Level) -> OddsTable:
    if level == LEVELS[SOLVED]:
        return table
    counts = np.diff(views.starts, prepend=0)
    odds = table.spread_over(views).astype(float) ** (1 - level.flattening)
    odds /= np.repeat(np.add.reduceat(odds, [0, *views.starts[:-1]]), counts)
    ages = views.keys >> keys.OTHER_SHIFT + keys.AGE_SHIFT & keys.MAX_AGE_BEATS
    unaware = views.first_odds(views.keys & ~((1 << keys.POSE_BITS) - 1 << keys.OTHER_SHIFT))
    lapses = np.array([0, *level.lapses, 0])[ages.clip(max=len(level.lapses) + 1)] * (unaware > 0)
    shifts = np.where(unaware > 0, unaware - views.starts[:-1], 0)
    lapses, shifts = (np.repeat([0, *by_view], counts) for by_view in (lapses, shifts))
    odds += lapses * (odds[np.arange(len(odds)) + shifts] - odds)
    return OddsTable.of(views, odds + level.even_share * (1 / np.repeat(counts, counts) - odds))
