"""Weaker NPCs, made from the solved one: they notice a move later, and choose more loosely.

One that has yet to notice a move plays as the solved NPC would against an opponent who stood still.
Slow eyes alone hardly help a person, whose jabs it cannot see in time anyway. So a weaker NPC also
shows off: it jabs less, and prefers feints and the slow blows that a person can answer.

That is all in its odds, so a level is a table like any other, and has an exact bound of its own.
"""

from typing import NamedTuple

import numpy as np

from feintlab.strategy.fight.state import ATTACK, FEINT
from feintlab.strategy.reactive import keys
from feintlab.strategy.reactive.graph import ViewIndex
from feintlab.strategy.reactive.table import OddsTable

SOLVED = "reactive"
RING = "ring"  # the built-in rules that these NPCs bring with them


class Level(NamedTuple):
    lapses: tuple[float, ...]  # the chance of not having noticed a move, by beats since it showed
    flattening: float  # Odds are raised to 1 less this.
    even_share: float  # of its choices, which are made among all inputs alike
    showiness: float  # Slow blows and feints are so many times as likely, and jabs far rarer.

    def mean_reaction_ticks(self, beat_ticks: int) -> float:
        return keys.reaction_ticks(beat_ticks) + beat_ticks * sum(self.lapses)


LEVELS = {
    SOLVED: Level((), 0.0, 0.0, 1.0),
    "reactive-hard": Level((0.25,), 0.1, 0.004, 1.25),
    "reactive-normal": Level((0.4,), 0.2, 0.012, 2.9),
    "reactive-easy": Level((1.0, 0.6), 0.4, 0.2, 4.0),
}


def at_level(table: OddsTable, views: ViewIndex, level: Level, moves: np.ndarray) -> OddsTable:
    """`moves` are the MOVE records of the NPC's own side."""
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
    odds += level.even_share * (1 / np.repeat(counts, counts) - odds)
    return OddsTable.of(views, odds * level.showiness ** _show(moves)[views.inputs])


def _show(moves: np.ndarray) -> np.ndarray:
    """The power of `showiness` for each input. The last is for NO_MOVE."""
    is_attack = (moves["kind"] == ATTACK) & (moves["total_ticks"] > 0)
    is_jab = is_attack & (moves["startup_ticks"] == moves["startup_ticks"][is_attack].min())
    return np.append(np.where(is_jab, -2, is_attack | (moves["kind"] == FEINT)), 0)
