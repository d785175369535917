"""The minimax solution of a zero-sum matrix game, in which the row player receives the entries.

Equilibria use few of a fight's plans, so a small subgame is solved and grown by the best replies to
its solution until there are none. Each subgame is a linear program; where entries of very different
sizes defeat floating point, it is solved again in exact arithmetic. Every result is checked against
the whole matrix.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from strategy.errors import FightError
from strategy.solve.entropy import HIGHS_OPTIONS, most_entropy
from strategy.solve.exact import solve_exactly

TOLERANCE = 1e-9  # A gain counts if it exceeds this share of the terms that were summed to find it.
MAX_EXACT_CELLS = 2500
MAX_ENTRY = 1e150
NEGLIGIBLE = 1e-11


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
    if not (np.abs(matrix) <= MAX_ENTRY).all():
        raise FightError(f"every entry must be a finite number, at most {MAX_ENTRY:g} in size")
    rows, row_of = _distinct(matrix)
    columns, column_of = _distinct(matrix.T)
    offset = np.clip(0.0, matrix.min(), matrix.max())
    game = matrix[np.ix_(rows, columns)] - offset

    row, column = _grow_subgame(game)
    row = _spread(game, row, column)
    column = _spread(-game.T, column, row)

    return Equilibrium(
        value=float(row @ game @ column + offset),
        exploitability=max(float((game @ column).max() - (row @ game).min()), 0.0),
        row=(row / np.bincount(row_of))[row_of],
        column=(column / np.bincount(column_of))[column_of],
    )


def _distinct(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first of each set of equal rows, and for every row the number of its set."""
    seen: dict[bytes, int] = {}
    sets = np.array([seen.setdefault((row + 0.0).tobytes(), len(seen)) for row in matrix])
    return np.unique(sets, return_index=True)[1], sets


def _grow_subgame(game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows = np.array([game.min(axis=1).argmax()])
    columns = np.array([game.max(axis=0).argmin()])
    while True:
        row, column = np.zeros(game.shape[0]), np.zeros(game.shape[1])
        row[rows], column[columns] = _solve_subgame(game[np.ix_(rows, columns)])
        better_rows = _better_rows(game, row, column, rows)
        better_columns = _better_rows(-game.T, column, row, columns)
        if not len(better_rows) and not len(better_columns):
            return row, column
        rows = np.concatenate([rows, better_rows[: 8 + len(rows) // 2]])
        columns = np.concatenate([columns, better_columns[: 8 + len(columns) // 2]])


def _solve_subgame(game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    found = _linear_program(game)
    if found is not None and _is_equilibrium(game, *found):
        return found
    if game.size <= MAX_EXACT_CELLS:
        return solve_exactly(game)
    if found is not None:
        row, column = found
        size = row @ np.abs(game) @ column
        if (game @ column).max() - (row @ game).min() <= 100 * TOLERANCE * size:
            return found
    raise FightError("no minimax solution passed its check: the entries differ too much in size")


def _linear_program(game: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Maximise the row player's guarantee. The duals are the column player's strategy."""
    rows, columns = game.shape
    sizes = np.abs(game[game != 0])
    scaled = game / np.median(sizes) if sizes.size else game
    result = linprog(
        c=np.append(np.zeros(rows), -1.0),
        A_ub=np.hstack([-np.clip(scaled.T, -1e14, 1e14), np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0.0)[None],
        b_eq=[1.0],
        bounds=[(0, None)] * rows + [(None, None)],
        options=HIGHS_OPTIONS,
    )
    if not result.success:
        return None
    return _tidy(result.x[:-1]), _tidy(-result.ineqlin.marginals)


def _tidy(weights: np.ndarray) -> np.ndarray:
    weights = np.where(weights > NEGLIGIBLE, weights, 0.0)
    return weights / weights.sum()


def _gains(game: np.ndarray, row: np.ndarray, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each pure row gains over `row` against `column`, and the error to allow in that."""
    used = np.flatnonzero(column)
    payoffs, sizes = game[:, used] @ column[used], np.abs(game[:, used]) @ column[used]
    return payoffs - row @ payoffs, TOLERANCE * (sizes + row @ sizes)


def _better_rows(
    game: np.ndarray, row: np.ndarray, column: np.ndarray, known: np.ndarray
) -> np.ndarray:
    """The rows outside `known` that beat `row` against `column`, best first."""
    gains, errors = _gains(game, row, column)
    better = np.setdiff1d(np.flatnonzero(gains > errors), known)
    return better[np.argsort(-gains[better], kind="stable")]


def _is_equilibrium(game: np.ndarray, row: np.ndarray, column: np.ndarray) -> bool:
    sides = _gains(game, row, column), _gains(-game.T, column, row)
    return all((gains <= errors).all() for gains, errors in sides)


def _spread(game: np.ndarray, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """The optimal row strategy of most entropy; or `row`, if that one cannot be made to pass."""
    gains, errors = _gains(game, row, column)
    candidates = np.flatnonzero((gains >= -errors) | (row > 0))
    # Every optimal strategy earns the value against each column in use. That may leave only one.
    ties = np.vstack([game[np.ix_(candidates, column > 0)].T, np.ones(len(candidates))])
    if np.linalg.matrix_rank(ties, rtol=1e-7) == len(candidates):
        return row
    weights = most_entropy(game[candidates] - (row @ game).min())
    if weights is None:
        return row
    spread = np.zeros_like(row)
    spread[candidates] = _tidy(weights)
    return spread if _is_equilibrium(game, spread, column) else row
