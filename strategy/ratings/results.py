"""Games between numbered players, and who is linked to whom by them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import connected_components


@dataclass(frozen=True, eq=False)
class Results:
    """One entry a game, in the order played. In a game that is `drawn`, each side wins a half."""

    players: int
    winners: np.ndarray
    losers: np.ndarray
    drawn: np.ndarray

    def __len__(self) -> int:
        return len(self.winners)

    def only(self, chosen: np.ndarray) -> "Results":
        return Results(self.players, self.winners[chosen], self.losers[chosen], self.drawn[chosen])

    @property
    def scores(self) -> np.ndarray:
        """What each game was worth to the player listed as its winner."""
        return np.where(self.drawn, 0.5, 1.0)

    @cached_property
    def wins(self) -> np.ndarray:
        """How often the row's player beat the column's."""
        wins = np.zeros((self.players, self.players))
        np.add.at(wins, (self.winners, self.losers), self.scores)
        np.add.at(wins, (self.losers, self.winners), 1 - self.scores)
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
            shares = np.unique(keys, return_counts=True)[1] / len(self)
            if 3 * np.count_nonzero(np.diff(keys)) < len(self) * (1 - shares @ shares):
                return True
        return False

    @cached_property
    def is_mixed(self) -> bool:
        """Whether a chain of wins leads from every player to every other."""
        return connected_components(self.wins, connection="strong")[0] == 1
