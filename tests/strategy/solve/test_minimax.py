import nashpy
import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import lp_solver
from scipy.optimize import linprog

from feintlab.strategy.errors import FightError
from feintlab.strategy.solve.exact import solve_exactly
from feintlab.strategy.solve.minimax import DENSE_FROM_CHOICES, minimax

ROCK_PAPER_SCISSORS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], float)


def assert_solves(game, found, within):
    for mix in (found.row, found.column):
        assert mix.min() >= 0
        assert mix.sum() == pytest.approx(1, abs=1e-12)
    assert (game @ found.column).max() - (found.row @ game).min() <= within
    assert found.exploitability <= within


def test_the_papers_example_has_a_pure_solution():
    """The paper (arXiv 2403.07931) gives (1/6, 1/3, 1/2), which loses 2/3 to the third action."""
    found = minimax([[0, -1, -2], [1, 0, -1], [2, 1, 0]])
    assert (found.value, found.row.tolist(), found.column.tolist()) == (0, [0, 0, 1], [0, 0, 1])


def by_scipy(game):
    shift, (rows, columns) = 1 - game.min(), game.shape
    return 1 / linprog(np.ones(rows), A_ub=-(game + shift).T, b_ub=-np.ones(columns)).fun - shift


def by_nashpy(game):
    row, column = nashpy.Game(game).linear_program()
    return row @ game @ column


def by_openspiel(game):
    theirs = pyspiel.create_matrix_game(game.tolist(), (-game).tolist())
    return lp_solver.solve_zero_sum_matrix_game(theirs)[2]


def by_exact_arithmetic(game):
    row, column = solve_exactly(game)
    return row @ game @ column


def duplicated(chance, shape):
    return chance.normal(size=(5, 5))[np.ix_(*(chance.integers(5, size=n) for n in shape))]


KINDS = {
    "random": lambda chance, shape: chance.normal(size=shape),
    "ties": lambda chance, shape: chance.integers(-2, 3, shape) * 1.0,
    "duplicates": duplicated,
    "negative": lambda chance, shape: -1 - chance.random(shape),
    "zeros": lambda chance, shape: np.zeros(shape),
    "mostly zeros": lambda chance, shape: chance.choice([0.0, 1, -1], shape, p=[0.8, 0.1, 0.1]),
    "one row": lambda chance, shape: chance.integers(-2, 3, (1, shape[1])) * 1.0,
    "one column": lambda chance, shape: chance.normal(size=(shape[0], 1)),
    "rank one": lambda chance, shape: np.outer(*(chance.integers(-2, 3, n) * 1.0 for n in shape)),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(8))
def test_values_agree_with_other_solvers_at_any_scale(kind, seed):
    chance = np.random.default_rng(seed)
    game = KINDS[kind](chance, chance.integers(2, 20, 2))
    found = minimax(game)
    assert_solves(game, found, 1e-8)
    for other in (by_scipy, by_nashpy, by_openspiel, by_exact_arithmetic):
        assert found.value == pytest.approx(other(game), abs=1e-7), other.__name__
    for scale in (1e-9, 1e9):
        assert minimax(game * scale).value / scale == pytest.approx(found.value, abs=1e-7)


@pytest.mark.parametrize("kind", ["random", "ties", "mostly zeros"])
def test_a_large_dense_game_agrees_with_one_linear_program(kind):
    game = KINDS[kind](np.random.default_rng(0), (180, 220))
    found = minimax(game)
    assert np.count_nonzero(found.row) > DENSE_FROM_CHOICES
    assert found.value == pytest.approx(by_scipy(game), abs=1e-7)
    assert_solves(game, found, 1e-8)


def test_entropy_is_limited_by_replies_that_are_not_among_the_first_tried(monkeypatch):
    """Every row ties against the first column, and the other columns cap their probabilities."""
    monkeypatch.setattr("feintlab.strategy.solve.variety.GUARANTEES_ADDED", 1)
    caps = np.array([0.02, 0.05, 0.1, 0.2, 0.9, 0.8])
    game = np.hstack([np.zeros((6, 1)), caps - np.identity(6)])
    assert minimax(game).row == pytest.approx([0.02, 0.05, 0.1, 0.2, 0.315, 0.315], abs=1e-5)


def test_a_great_many_ties_are_mixed_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr("feintlab.strategy.solve.variety.MAX_MIXED", 50)
    game = np.column_stack([np.zeros(30_000), np.arange(1, 30_001)])
    assert minimax(game).row == pytest.approx(np.pad(np.full(50, 1 / 50), (0, 29_950)))


@pytest.mark.parametrize(
    ("game", "value", "row", "column"),
    [
        (np.zeros((2, 4)), 0, [1 / 2] * 2, [1 / 4] * 4),
        ([[-7]], -7, [1], [1]),
        ([[3, -1, 2, -1]], -1, [1], [0, 1 / 2, 0, 1 / 2]),
        ([[3], [5], [4]], 5, [0, 1, 0], [1]),
        (ROCK_PAPER_SCISSORS[[0, 0, 1, 2]], 0, [1 / 6, 1 / 6, 1 / 3, 1 / 3], [1 / 3] * 3),
        # Any mix of the safe row with even matching pennies is optimal.
        ([[1, -1], [-1, 1], [0, 0]], 0, [1 / 3] * 3, [1 / 2] * 2),
        # The two copies of the safe row count once.
        ([[1, -1], [-1, 1], [0, 0], [0, 0]], 0, [1 / 3, 1 / 3, 1 / 6, 1 / 6], [1 / 2] * 2),
        # The first row needs at least 3/4.
        ([[0, 1], [0, -3]], 0, [3 / 4, 1 / 4], [1, 0]),
    ],
)
def test_degenerate_games_get_the_equilibrium_of_most_entropy(game, value, row, column):
    found = minimax(game)
    assert found.value == pytest.approx(value, abs=1e-12)
    assert found.row == pytest.approx(row, abs=1e-6)
    assert found.column == pytest.approx(column, abs=1e-6)


@pytest.mark.parametrize(
    ("scale", "offset"), [(1e-9, 0), (1e9, 0), (1e-100, 0), (1, 1e9), (1, -1e9)]
)
def test_scale_and_offset_leave_the_strategies_alone(scale, offset):
    found = minimax(np.array([[2, -1], [-1, 1]]) * scale + offset)
    assert found.value == pytest.approx(0.2 * scale + offset, rel=1e-12, abs=0)
    assert found.row == pytest.approx([0.4, 0.6], abs=1e-9)
    assert found.column == pytest.approx([0.4, 0.6], abs=1e-9)


def test_a_huge_penalty_does_not_drown_a_tiny_game():
    game = np.full((4, 4), 1e9)
    game[3], game[:3, :3] = -1e9, ROCK_PAPER_SCISSORS * [1e-9, 1e-9, 1e-9]
    assert minimax(game).row == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0], abs=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_entries_of_very_different_sizes_match_exact_arithmetic(seed):
    chance = np.random.default_rng(seed)
    game = chance.integers(-3, 4, (6, 7)) * chance.choice([1e-9, 1, 1e9], (6, 7))
    found, (row, column) = minimax(game), solve_exactly(game)
    size = found.row @ np.abs(game) @ found.column + row @ np.abs(game) @ column
    assert found.value == pytest.approx(row @ game @ column, abs=1e-8 * size)
    assert_solves(game, found, 1e-6 * max(size, 1))


@pytest.mark.parametrize("game", [[], [[]], [1, 2], [[1, np.nan]], [[np.inf]]])
def test_what_is_no_game_is_refused(game):
    with pytest.raises(FightError):
        minimax(game)
