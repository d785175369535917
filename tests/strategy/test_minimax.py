import nashpy
import numpy as np
import pytest
from scipy.optimize import linprog

from strategy.errors import FightError
from strategy.solve.exact import solve_exactly
from strategy.solve.minimax import minimax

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


@pytest.mark.parametrize("seed", range(40))
def test_values_agree_with_other_solvers(seed):
    chance = np.random.default_rng(seed)
    shape = chance.integers(1, 16, 2)
    game = chance.integers(-2, 3, shape).astype(float) if seed % 2 else chance.normal(size=shape)
    found = minimax(game)
    assert_solves(game, found, 1e-8)
    for row, column in (nashpy.Game(game).linear_program(), solve_exactly(game)):
        assert found.value == pytest.approx(row @ game @ column, abs=1e-7)


def test_a_large_game_agrees_with_one_linear_program():
    game = np.random.default_rng(0).normal(size=(120, 150))
    inverse = linprog(np.ones(120), A_ub=-(game + 10).T, b_ub=-np.ones(150)).fun
    assert minimax(game).value == pytest.approx(1 / inverse - 10, abs=1e-7)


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
