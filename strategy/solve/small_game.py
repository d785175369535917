"""Small zero-sum games, solved inside compiled code by a dense simplex method.

Meant for up to about 40 rows and columns. A kernel fills the corner of `game.payoffs`, calls
`solve_small_game`, and reads the strategies from `game.row` and `game.column`:

    game = new_small_game(5, 4)              # in Python; one for each thread
    value = solve_small_game(game, 3, 4)     # in a kernel, or in Python

The strategies are a vertex of the optimal ones, not those of most entropy. Every answer is checked
against the payoffs. Ties and near-ties can mislead the simplex method, so one that fails is tried
again with the ties broken differently, and its rounding errors cleared at the end.
"""

from typing import NamedTuple

import numpy as np

from feintlab.strategy.compiled import kernel

TOLERANCE = 1e-9  # The most exploitability, as a share of the range of the payoffs.
ATTEMPTS = 24
_SLACK = 1e-12  # How far a constraint may be overstepped for the sake of a larger pivot.
_JITTER = 2e-10  # How far a retry may move each scaled payoff.
_PIVOTS_PER_CHOICE = 20


class SmallGame(NamedTuple):
    """The row player receives `payoffs`. The fields after `column` are scratch space.

    In the tableau, `basic` and `free` label the rows and columns: j for the column player's choice
    j, and -1 - i for the row player's choice i.
    """

    payoffs: np.ndarray
    row: np.ndarray
    column: np.ndarray
    tableau: np.ndarray
    basic: np.ndarray
    free: np.ndarray


def new_small_game(most_rows: int, most_columns: int) -> SmallGame:
    return SmallGame(
        payoffs=np.zeros((most_rows, most_columns)),
        row=np.zeros(most_rows),
        column=np.zeros(most_columns),
        tableau=np.zeros((most_rows + 1, most_columns + 1)),
        basic=np.zeros(most_rows, np.int64),
        free=np.zeros(most_columns, np.int64),
    )


@kernel
def solve_small_game(game: SmallGame, rows: int, columns: int) -> float:
    """The value of `game.payoffs[:rows, :columns]`, which must be finite and are left unchanged.

    NaN if no answer passed the check: the caller must look for that, and raise.
    """
    payoffs = game.payoffs
    lowest, floor, safest_row = np.inf, -np.inf, 0
    for i in range(rows):
        worst = payoffs[i, 0]
        for j in range(1, columns):
            worst = min(worst, payoffs[i, j])
        lowest = min(lowest, worst)
        if worst > floor:
            floor, safest_row = worst, i
    highest, ceiling, safest_column = -np.inf, np.inf, 0
    for j in range(columns):
        worst = payoffs[0, j]
        for i in range(1, rows):
            worst = max(worst, payoffs[i, j])
        highest = max(highest, worst)
        if worst < ceiling:
            ceiling, safest_column = worst, j
    if floor == ceiling:
        _clear(game)
        game.row[safest_row] = game.column[safest_column] = 1.0
        return floor

    spread = highest - lowest
    for attempt in range(ATTEMPTS):
        _set_up(game, rows, columns, lowest, spread, attempt)
        _maximise(game, rows, columns, attempt)
        if attempt:
            _mark_basis(game, rows, columns)
            _set_up(game, rows, columns, lowest, spread, attempt)
            _restore_basis(game, rows, columns)
        if _read_strategies(game, rows, columns):
            least, most = _guarantees(game, rows, columns, lowest)
            if most - least <= TOLERANCE * spread:
                return min(max(lowest + (least + most) / 2, floor), ceiling)
    return np.nan


@kernel
def _set_up(
    game: SmallGame, rows: int, columns: int, lowest: float, spread: float, attempt: int
) -> None:
    """With payoffs scaled to [1, 2], maximise sum(y) under payoffs @ y <= 1 and y >= 0."""
    tableau = game.tableau
    for i in range(rows):
        for j in range(columns):
            tableau[i, j] = 1.0 + (game.payoffs[i, j] - lowest) / spread
        tableau[i, columns], game.basic[i] = 1.0, -1 - i
    for j in range(columns):
        tableau[rows, j], game.free[j] = -1.0, j
    tableau[rows, columns] = 0.0
    if attempt:
        for i in range(rows):
            for j in range(columns):
                tableau[i, j] += _JITTER * _scatter(attempt, i * columns + j)


@kernel
def _maximise(game: SmallGame, rows: int, columns: int, attempt: int) -> None:
    """Enter the column of steepest gain; on a retry, the gains are weighted by chance."""
    tableau = game.tableau
    for pivots in range(_PIVOTS_PER_CHOICE * (rows + columns)):
        entering, steepest = -1, 0.0
        for j in range(columns):
            gain = -tableau[rows, j]
            if gain > _SLACK:
                if attempt:
                    gain *= _scatter(attempt, pivots * columns + j) ** 4
                if gain > steepest:
                    entering, steepest = j, gain
        leaving = _leaving_row(tableau, rows, columns, entering) if entering >= 0 else -1
        if leaving < 0:
            return
        tableau[leaving, columns] = max(tableau[leaving, columns], 0.0)
        _pivot(game, rows, columns, leaving, entering)


@kernel
def _mark_basis(game: SmallGame, rows: int, columns: int) -> None:
    """Set `row` and `column` to 1 for the choices in use."""
    _clear(game)
    for i in range(rows):
        if game.basic[i] >= 0:
            game.column[game.basic[i]] = 1.0
    for j in range(columns):
        if game.free[j] < 0:
            game.row[-1 - game.free[j]] = 1.0


@kernel
def _restore_basis(game: SmallGame, rows: int, columns: int) -> None:
    """Reach the marked basis by the largest pivots, without the errors of the way first taken."""
    while True:
        leaving, entering, largest = -1, -1, 0.0
        for i in range(rows):
            for j in range(columns):
                size = abs(game.tableau[i, j]) * game.row[i] * game.column[j]
                if size > largest:
                    leaving, entering, largest = i, j, size
        if leaving < 0:
            return
        _pivot(game, rows, columns, leaving, entering)
        game.row[leaving] = game.column[entering] = 0.0


@kernel
def _leaving_row(tableau: np.ndarray, rows: int, columns: int, entering: int) -> int:
    """Harris's test: of the rows that bind at nearly the same point, that of the largest pivot."""
    reach = np.inf
    for i in range(rows):
        if tableau[i, entering] > _SLACK:
            reach = min(reach, (max(tableau[i, columns], 0.0) + _SLACK) / tableau[i, entering])
    leaving, largest = -1, _SLACK
    for i in range(rows):
        if tableau[i, entering] > largest and tableau[i, columns] <= reach * tableau[i, entering]:
            leaving, largest = i, tableau[i, entering]
    return leaving


@kernel
def _pivot(game: SmallGame, rows: int, columns: int, leaving: int, entering: int) -> None:
    tableau = game.tableau
    game.basic[leaving], game.free[entering] = game.free[entering], game.basic[leaving]
    inverse = 1.0 / tableau[leaving, entering]
    tableau[leaving, entering] = 1.0
    for j in range(columns + 1):
        tableau[leaving, j] *= inverse
    for i in range(rows + 1):
        if i != leaving:
            factor, tableau[i, entering] = tableau[i, entering], 0.0
            for j in range(columns + 1):
                tableau[i, j] -= factor * tableau[leaving, j]


@kernel
def _read_strategies(game: SmallGame, rows: int, columns: int) -> bool:
    """The column player's is in proportion to y, and the row player's to its dual."""
    _clear(game)
    row_total = column_total = 0.0
    for i in range(rows):
        if game.basic[i] >= 0 and game.tableau[i, columns] > _SLACK:
            game.column[game.basic[i]] = game.tableau[i, columns]
            column_total += game.tableau[i, columns]
    for j in range(columns):
        if game.free[j] < 0 and game.tableau[rows, j] > _SLACK:
            game.row[-1 - game.free[j]] = game.tableau[rows, j]
            row_total += game.tableau[rows, j]
    if not (0.0 < row_total < np.inf and 0.0 < column_total < np.inf):
        return False
    for i in range(rows):
        game.row[i] /= row_total
    for j in range(columns):
        game.column[j] /= column_total
    return True


@kernel
def _guarantees(game: SmallGame, rows: int, columns: int, lowest: float) -> tuple[float, float]:
    """The least that `row` earns and the most that `column` pays, both above `lowest`."""
    least, most = np.inf, -np.inf
    for j in range(columns):
        earned = 0.0
        for i in range(rows):
            earned += game.row[i] * (game.payoffs[i, j] - lowest)
        least = min(least, earned)
    for i in range(rows):
        paid = 0.0
        for j in range(columns):
            paid += game.column[j] * (game.payoffs[i, j] - lowest)
        most = max(most, paid)
    return least, most


@kernel
def _clear(game: SmallGame) -> None:
    for i in range(len(game.row)):
        game.row[i] = 0.0
    for j in range(len(game.column)):
        game.column[j] = 0.0


@kernel
def _scatter(attempt: int, index: int) -> float:
    """A repeatable number in (0, 1] with no pattern that a game is likely to share."""
    mixed = (index * 7919 + attempt * 104729 + 12345) % 1000003
    return (mixed * mixed % 1000003 * mixed % 1000003 + 1) / 1000003
