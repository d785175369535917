"""One matrix, solved whole as a linear program, and the test of whether a choice gains.

Where entries of very different sizes defeat floating point, it is solved again in exact arithmetic.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from feintlab.strategy.errors import FightError
from feintlab.strategy.solve.exact import solve_exactly

TOLERANCE = 1e-9  # A gain counts if it exceeds this share of the terms that were summed to find it.
MAX_EXACT_CELLS = 2500
NEGLIGIBLE = 1e-11
HIGHS_OPTIONS = {
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
    "presolve": False,
}


class Earnings(NamedTuple):
    """What each choice earns against one strategy, and the size of the terms summed to find it."""

    payoffs: np.ndarray
    sizes: np.ndarray

    def gains(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """What each choice gains over the mix `own`, and the error to allow in that."""
        return self.payoffs - own @ self.payoffs, TOLERANCE * (self.sizes + own @ self.sizes)

    def beat(self, own: np.ndarray) -> np.ndarray:
        """Whether each choice does better than the mix `own`."""
        gains, errors = self.gains(own)
        return gains > errors


def solve_subgame(game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some optimal row and column strategies. Raises FightError if none pass their check."""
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


def solve_quickly(game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same by the compiled simplex method, if that passes the check. Ties may differ."""
    from feintlab.strategy.solve.small_game import new_small_game, solve_small_game

    small = new_small_game(*game.shape)
    small.payoffs[:] = game
    if np.isfinite(solve_small_game(small, *game.shape)):
        found = tidy(small.row), tidy(small.column)
        if _is_equilibrium(game, *found):
            return found
    return solve_subgame(game)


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
    return tidy(result.x[:-1]), tidy(-result.ineqlin.marginals)


def tidy(weights: np.ndarray) -> np.ndarray:
    weights = np.where(weights > NEGLIGIBLE, weights, 0.0)
    return weights / weights.sum()


def _is_equilibrium(game: np.ndarray, row: np.ndarray, column: np.ndarray) -> bool:
    sizes = np.abs(game)
    rows, columns = Earnings(game @ column, sizes @ column), Earnings(-row @ game, row @ sizes)
    return not (rows.beat(row).any() or columns.beat(column).any())
