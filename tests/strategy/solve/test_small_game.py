import nashpy
import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import lp_solver
from scipy.optimize import linprog

from feintlab.strategy.solve.small_game import new_small_game, solve_small_game

GAME = new_small_game(40, 40)


def solved(matrix):
    rows, columns = np.shape(matrix)
    GAME.payoffs[:rows, :columns] = matrix
    value = solve_small_game(GAME, rows, columns)
    assert np.array_equal(GAME.payoffs[:rows, :columns], matrix)
    return value, GAME.row[:rows].copy(), GAME.column[:columns].copy()


def repeated(chance, shape):
    return chance.random((6, 6))[chance.integers(0, 6, shape[0])][
        :, chance.integers(0, 6, shape[1])
    ]


def blurred(chance, matrix):
    return matrix + chance.normal(size=matrix.shape) * 10.0 ** chance.integers(-16, -4)


PLAIN = {
    "random": lambda chance, shape: chance.normal(size=shape),
    "ties": lambda chance, shape: chance.integers(-1, 2, shape) * 1.0,
    "duplicates": repeated,
}
HARD = {
    "near ties": lambda chance, shape: blurred(chance, chance.integers(0, 2, shape)),
    "near duplicates": lambda chance, shape: blurred(chance, repeated(chance, shape)),
    "low rank": lambda chance, shape: blurred(
        chance, chance.normal(size=(shape[0], 3)) @ chance.normal(size=(3, shape[1]))
    ),
    "1e-9 to 1e9": lambda chance, shape: (
        chance.normal(size=shape) * 10.0 ** chance.integers(-9, 10, shape)
    ),
    "near certainty": lambda chance, shape: 1 / (1 + np.exp(20 * chance.normal(size=shape))),
}


def by_scipy(matrix):
    positive = matrix - matrix.min() + 1
    found = linprog(-np.ones(matrix.shape[1]), A_ub=positive, b_ub=np.ones(len(matrix)))
    return -1 / found.fun + matrix.min() - 1


def by_nashpy(matrix):
    row, column = nashpy.Game(matrix).linear_program()
    return row @ matrix @ column


def by_open_spiel(matrix):
    game = pyspiel.create_matrix_game(matrix.tolist(), (-matrix).tolist())
    return lp_solver.solve_zero_sum_matrix_game(game)[2]


@pytest.mark.parametrize("other", [by_scipy, by_nashpy, by_open_spiel])
@pytest.mark.parametrize("kind", PLAIN)
def test_values_agree_with_other_solvers(kind, other):
    chance = np.random.default_rng(1)
    for most in (4, 4, 8, 8, 8, 16, 16, 40):
        matrix = PLAIN[kind](chance, chance.integers(2, most, 2, endpoint=True))
        assert solved(matrix)[0] == pytest.approx(other(matrix), abs=1e-7)


@pytest.mark.parametrize("kind", PLAIN | HARD)
def test_no_reply_gains_against_the_strategies(kind):
    chance = np.random.default_rng(2)
    for number in range(3000):
        matrix = (PLAIN | HARD)[kind](chance, chance.integers(1, 41 if number % 2 else 8, 2))
        value, row, column = solved(matrix)
        slack = 1e-9 * np.ptp(matrix) + 1e-15 * np.abs(matrix).max()
        assert min(row.min(), column.min()) >= 0
        assert abs(row.sum() - 1) + abs(column.sum() - 1) < 1e-12
        assert (row @ matrix).min() >= value - slack
        assert (matrix @ column).max() <= value + slack


@pytest.mark.parametrize(
    ("matrix", "value"),
    [
        (np.zeros((3, 4)), 0),
        ([[3, -2, 5]], -2),
        ([[3], [-2], [5]], 5),
        ([[0, -1, -2], [1, 0, -1], [2, 1, 0]], 0),
        ([[-1e-9, 0], [0, -1e-9]], -0.5e-9),
        ([[1e9, 0], [0, 1e9]], 0.5e9),
        (np.identity(40), 1 / 40),
    ],
)
def test_known_values(matrix, value):
    assert solved(matrix)[0] == pytest.approx(value, rel=1e-12, abs=0)
