"""A fight's reactive NPCs, with their certificates."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from feintlab.strategy.reactive.conduct import Conduct, conduct_of
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.graph import ViewIndex, view_index
from feintlab.strategy.reactive.levels import LEVELS, SOLVED, at_level
from feintlab.strategy.reactive.table import OddsTable
from feintlab.strategy.reactive.worlds import Worlds

COST_STEPS = 80  # in the fight's stakes


class Findings(NamedTuple):
    """What solving finds out about one side's NPC, as plain arrays."""

    table: OddsTable
    costs: np.ndarray  # uint8, in COST_STEPS: see `ReactiveSolution.costs`
    bounds: np.ndarray  # by level: the most that an opponent scores in a minute
    even_visits: np.ndarray  # by edge: how often a walk between the two NPCs took it
    response_visits: np.ndarray  # the same, between this NPC and its best response


@dataclass(frozen=True, eq=False)
class ReactiveSolution:
    """Scores are damage dealt less damage taken, in a minute of a long fight.

    `findings` is by side, and a symmetric game has only B's, which serve both. `lone_feints` has
    the least and the most that the game's value can be when only A may feint.
    """

    game: BeatGame
    worlds: Worlds
    findings: dict[int, Findings]
    rounds: int
    lone_feints: tuple[float, float] | None

    @property
    def value_range(self) -> tuple[float, float]:
        """The least that A's NPC scores, and the most that B's concedes."""
        return -float(self._of(0).bounds[0]), float(self._of(1).bounds[0])

    @property
    def value(self) -> float:
        """To A: the middle of `value_range`, which is exactly right in a symmetric game."""
        return sum(self.value_range) / 2

    def best_response(self, level: str = SOLVED, side: int = 1) -> float:
        """The most that an opponent of that NPC scores beyond the game's value."""
        bound = float(self._of(side).bounds[list(LEVELS).index(level)])
        return bound - (self.value if side else -self.value)

    @cache  # noqa: B019
    def table(self, level: str = SOLVED, side: int = 1) -> OddsTable:
        table = self._of(side).table
        if level == SOLVED:
            return table
        return at_level(table, self.views(side), LEVELS[level], self.game.moves[side])

    @cache  # noqa: B019
    def views(self, side: int) -> ViewIndex:
        return view_index(self.worlds, side)

    def costs(self, key: int, side: int) -> dict[int, float]:
        """For each input in a view, the damage that it gives up against the best there.

        That is against the sparring partner, with the NPC playing on. Empty for an unknown view.
        """
        views = self.views(side)
        at = int(np.searchsorted(views.keys, key))
        if at == len(views.keys) or views.keys[at] != key:
            return {}
        own = slice(*views.starts[at : at + 2])
        costs = self._of(side).costs[own] * (self.game.stakes / COST_STEPS)
        return dict(zip(views.inputs[own].tolist(), costs.tolist(), strict=True))

    @cached_property
    def even_play(self) -> tuple[Conduct, Conduct]:
        """Of each NPC, when the two meet."""
        a, b = (
            conduct_of(self.game, self.worlds, self._of(1).even_visits, side) for side in (0, 1)
        )
        return a, b

    @cached_property
    def best_opponent(self) -> Conduct:
        """Of A's best response to B's NPC."""
        return conduct_of(self.game, self.worlds, self._of(1).response_visits, 0)

    def _of(self, side: int) -> Findings:
        return self.findings.get(side, self.findings[1])
