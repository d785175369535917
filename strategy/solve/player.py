"""One player's view of a game whose payoffs are worked out only as they are needed."""

from collections.abc import Callable

import numpy as np

from feintlab.strategy.solve.subgame import Earnings

Cells = Callable[[np.ndarray, np.ndarray], np.ndarray]  # Ascending rows and columns to payoffs.


class Player:
    """`cells` are this player's payoffs, for its own choices against the opponent's replies.

    A choice's *line* is its payoff against every reply. Lines are costly, so they are kept.
    """

    def __init__(self, cells: Cells, choices: int, replies: int) -> None:
        self.cells, self.choices, self.replies = cells, choices, replies
        self._lines: dict[int, np.ndarray] = {}

    def opponent(self) -> "Player":
        return Player(lambda own, other: 0.0 - self.cells(other, own).T, self.replies, self.choices)

    def within(self, choices: np.ndarray, replies: np.ndarray) -> "Player":
        """The game of these choices and replies alone, numbered afresh."""
        return Player(
            lambda own, other: self.cells(choices[own], replies[other]), len(choices), len(replies)
        )

    def lines(self, choices: np.ndarray) -> list[np.ndarray]:
        new = sorted(set(choices.tolist()) - self._lines.keys())
        if new:
            found = np.ascontiguousarray(self.cells(np.array(new), np.arange(self.replies)))
            self._lines.update(zip(new, found, strict=True))
        return [self._lines[choice] for choice in choices.tolist()]

    def conceded(self, mix: np.ndarray) -> Earnings:
        """What each of the opponent's replies earns against this mix."""
        used = np.flatnonzero(mix)
        payoffs, sizes = np.zeros((2, self.replies))
        for probability, line in zip(mix[used], self.lines(used), strict=True):
            terms = probability * line
            payoffs -= terms
            sizes += np.abs(terms)
        return Earnings(payoffs, sizes)


Players = tuple[Player, Player]  # In a symmetric game, the same player twice.
Mixes = tuple[np.ndarray, np.ndarray]
