"""Games between numbered players, and who is linked to whom by them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components

_GAMES_IN_TURN_PER_PLAYER = 1000  # Elo has long forgotten a player's games by then.


@dataclass(frozen=True, eq=False)
class Results:
    """Rows in the order played, each of which stands for `counts` games with the same result.

    In a game that is `drawn`, each side wins a half.
    """

    players: int
    winners: np.ndarray
    losers: np.ndarray
    drawn: np.ndarray
    counts: np.ndarray

    def __len__(self) -> int:
        return int(self.counts.sum())

    def only(self, rows: np.ndarray) -> "Results":
        columns = self.winners, self.losers, self.drawn, self.counts
        return Results(self.players, *(column[rows] for column in columns))

    def in_turn(self, seed: int) -> "Results":
        """One row a game, shuffled if they look sorted. Large counts are thinned out evenly."""
        most = len(self.counts) + _GAMES_IN_TURN_PER_PLAYER * self.players
        reached = self.counts.cumsum() * min(most, len(self)) // max(len(self), 1)
        rows = np.arange(len(self.counts)).repeat(np.diff(reached, prepend=0))
        if self.looks_sorted:
            rows = rows[np.random.default_rng([seed, 1]).permutation(len(rows))]
        return replace(self.only(rows), counts=np.ones_like(rows))

    @property
    def scores(self) -> np.ndarray:
        """What each game was worth to the player listed as its winner."""
        return np.where(self.drawn, 0.5, 1.0)

    @cached_property
    def wins(self) -> np.ndarray:
        """How often the row's player beat the column's."""
        wins = np.zeros((self.players, self.players))
        np.add.at(wins, (self.winners, self.losers), self.counts * self.scores)
        np.add.at(wins, (self.losers, self.winners), self.counts * (1 - self.scores))
        return wins

    @cached_property
    def games(self) -> np.ndarray:
        """How often each pair met."""
        return self.wins + self.wins.T

    @cached_property
    def groups(self) -> np.ndarray:
        """Each player's group, from 0. No chain of games links two groups."""
        return connected_components(self.games, directed=False)[1]

    @property
    def looks_sorted(self) -> bool:
        """Whether the winner, the loser or the pair changes far more rarely than by chance."""
        low, high = np.sort([self.winners, self.losers], axis=0)
        for keys in (self.winners, self.losers, low * self.players + high):
            shares = np.bincount(np.unique(keys, return_inverse=True)[1], self.counts) / len(self)
            if 3 * np.count_nonzero(np.diff(keys)) < len(self) * (1 - shares @ shares):
                return True
        return False

    @cached_property
    def is_mixed(self) -> bool:
        """Whether a chain of wins leads from every player to every other."""
        return connected_components(self.wins, connection="strong")[0] == 1
