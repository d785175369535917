"""The minimax solution of a zero-sum game, in which the row player receives the entries.

Equilibria use few of a fight's plans, so a double oracle finds one, and the most varied is then
taken. Every result is checked against every row and column of the whole game.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from feintlab.strategy.errors import FightError
from feintlab.strategy.solve.double_oracle import double_oracle, subgame_solutions
from feintlab.strategy.solve.player import Mixes, Player, Players
from feintlab.strategy.solve.regret import likely_choices
from feintlab.strategy.solve.variety import most_varied

MAX_ENTRY = 1e150
DENSE_FROM_CHOICES = 60  # A solution that mixes more is unlike a fight's, and may mix hundreds.


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """`exploitability` is the best reply's gain against `row` plus that against `column`."""

    value: float
    exploitability: float
    row: np.ndarray
    column: np.ndarray


def minimax(payoffs: ArrayLike) -> Equilibrium:
    """Of all optimal strategies, the pair with the most entropy. Raises FightError on failure.

    Identical rows or columns count as one choice, and share its probability equally.
    """
    matrix = np.asarray(payoffs, dtype=float)
    if matrix.ndim != 2 or not matrix.size:
        raise FightError("a game needs at least one row and one column")
    worst_of_rows, worst_of_columns = matrix.min(axis=1), matrix.max(axis=0)
    lowest, highest = worst_of_rows.min(), worst_of_columns.max()
    if not -MAX_ENTRY <= lowest <= highest <= MAX_ENTRY:
        raise FightError(f"every entry must be a finite number, at most {MAX_ENTRY:g} in size")
    offset = float(np.clip(0.0, lowest, highest))
    first = Player(lambda rows, columns: matrix[np.ix_(rows, columns)] - offset, *matrix.shape)
    players = first, first.opponent()
    safest = worst_of_rows.argmax(keepdims=True), worst_of_columns.argmin(keepdims=True)
    for optimal in subgame_solutions(players, safest):
        if np.count_nonzero(optimal[0]) > DENSE_FROM_CHOICES:
            optimal = double_oracle(players, likely_choices(matrix - offset))
            break
    return chosen_equilibrium(players, optimal, offset)


def chosen_equilibrium(
    players: Players,
    optimal: Mixes,
    offset: float = 0.0,
    costs: Sequence[np.ndarray | None] = (None, None),
) -> Equilibrium:
    """The most varied equilibrium, given any one. `offset` is added to its value.

    `costs` are each player's, for `most_varied`.
    """
    (first, second), (row, column) = players, optimal
    row = most_varied(first, row, column, second.conceded(column), costs[0])
    of_columns = first.conceded(row)
    column = row if second is first else most_varied(second, column, row, of_columns, costs[1])
    of_rows = second.conceded(column)
    return Equilibrium(
        value=offset + (0.0 if second is first else float(row @ of_rows.payoffs)),
        exploitability=max(float(of_rows.payoffs.max() + of_columns.payoffs.max()), 0.0),
        row=row,
        column=column,
    )
