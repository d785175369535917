"""A small matrix game solved without rounding: the simplex method on whole numbers."""

from fractions import Fraction

import numpy as np


def solve_exactly(game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Optimal row and column strategies. Slow beyond about 50 rows and columns.

    With the entries shifted to be positive, the column strategy is in proportion to the y that
    maximises sum(y) under game @ y <= 1, and the row strategy to its dual. Pivots are exact,
    and chosen by Bland's rule, which cannot cycle.
    """
    rows, columns = game.shape
    table = np.zeros((rows + 1, columns + rows + 1), dtype=object)
    table[:-1, :columns] = _positive_integers(game)
    table[:-1, columns:-1] = np.identity(rows, dtype=object)
    table[:-1, -1], table[-1, :columns] = 1, -1
    basis = list(range(columns, columns + rows))
    divisor = 1
    while (table[-1, :-1] < 0).any():
        entering = int(np.argmax(table[-1, :-1] < 0))
        limits = np.flatnonzero(table[:-1, entering] > 0)
        leaving = min(limits, key=lambda i: (Fraction(table[i, -1], table[i, entering]), basis[i]))
        pivot_row = table[leaving].copy()
        table = (table * pivot_row[entering] - np.outer(table[:, entering], pivot_row)) // divisor
        table[leaving], basis[leaving], divisor = pivot_row, entering, pivot_row[entering]
    solution = np.zeros(columns + rows, dtype=object)
    solution[basis] = table[:-1, -1]
    total = table[-1, -1]
    return (table[-1, columns:-1] / total).astype(float), (solution[:columns] / total).astype(float)


def _positive_integers(game: np.ndarray) -> np.ndarray:
    fractions = [Fraction(entry) for entry in game.flat]
    scale = max(fraction.denominator for fraction in fractions)  # All are powers of two.
    whole = np.array([int(fraction * scale) for fraction in fractions], dtype=object)
    return (whole - whole.min() + 1).reshape(game.shape)
