"""Double oracle: solve a small subgame, add the best replies to its solution, and repeat.

It stops only when no choice in the whole game gains, which certifies the result. A scan of all the
replies needs the lines of just the choices in play. Where even those are dear, the subgames are
pools of promising choices, each solved by a double oracle of its own, so that few scans are needed.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from feintlab.strategy.solve.player import Mixes, Players
from feintlab.strategy.solve.subgame import Earnings, solve_subgame

LEAST_ADDED = 8
POOL_SIZE = 2000
RUNS = 3000

Choices = tuple[np.ndarray, np.ndarray]  # Some of each player's, ascending.
Solver = Callable[[np.ndarray], Mixes]


def double_oracle(players: Players, start: Choices, solve: Solver = solve_subgame) -> Mixes:
    """Some optimal strategies, searched for from the subgame `start`."""
    *_, last = subgame_solutions(players, start, solve)
    return last


def subgame_solutions(
    players: Players, start: Choices, solve: Solver = solve_subgame
) -> Iterator[Mixes]:
    """The solution of each subgame in turn. The last one solves the whole game."""
    chosen, payoffs = start, players[0].cells(*start)
    while True:
        mixes = _widened(players, chosen, solve(payoffs))
        yield mixes
        rows, columns = (
            _better_choices(players[1 - side].conceded(mixes[1 - side]), mixes[side], chosen[side])
            for side in (0, 1)
        )
        if not len(rows) and not len(columns):
            return
        grown = np.union1d(chosen[0], rows), np.union1d(chosen[1], columns)
        chosen, payoffs = grown, _extended(players, payoffs, chosen, grown)


def pooled_double_oracle(players: Players, pools: Choices) -> Mixes:
    """The same for a very large game, starting from the `pools` of choices.

    Every choice that was ever played, or among the best replies, stays in the later pools. So the
    search cannot cycle.
    """
    kept = pools[0][:1], pools[1][:1]
    while True:
        first = players[0].within(*pools)
        second = first if players[0] is players[1] else first.opponent()
        start = np.searchsorted(pools[0], kept[0]), np.searchsorted(pools[1], kept[1])
        mixes = _widened(players, pools, double_oracle((first, second), start))
        earnings = [players[1 - side].conceded(mixes[1 - side]) for side in (0, 1)]
        better = [
            _better_choices(earnings[side], mixes[side], pools[side])[:LEAST_ADDED]
            for side in (0, 1)
        ]
        if not any(map(len, better)):
            return mixes
        rows, columns = (
            np.unique(np.concatenate([kept[side], np.flatnonzero(mixes[side]), better[side]]))
            for side in (0, 1)
        )
        kept = rows, columns
        pools = (
            np.union1d(rows, _promising(earnings[0].payoffs)),
            np.union1d(columns, _promising(earnings[1].payoffs)),
        )


def _widened(players: Players, chosen: Choices, mixes: Mixes) -> Mixes:
    """A subgame's strategies as strategies of the whole game. One serves a symmetric game."""
    row, column = (np.zeros(player.choices) for player in players)
    row[chosen[0]], column[chosen[1]] = mixes
    return row, row if players[0] is players[1] else column


def _better_choices(earnings: Earnings, own: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Some choices outside `known` that beat the mix `own`: more of them as `known` grows."""
    beats = earnings.beat(own)
    beats[known] = False
    better = np.flatnonzero(beats)
    return better[_best_first(earnings.payoffs[better])[: LEAST_ADDED + len(known) // 4]]


def _promising(payoffs: np.ndarray) -> np.ndarray:
    """The best choices, and the best of each run of neighbours.

    Neighbouring plans begin alike. The best of all are mostly variants of a few, and the next
    solution often turns to another opening.
    """
    run = math.ceil(len(payoffs) / RUNS)
    runs = np.pad(payoffs, (0, -len(payoffs) % run), constant_values=-np.inf).reshape(-1, run)
    return np.union1d(_best_first(payoffs)[:POOL_SIZE], runs.argmax(1) + run * np.arange(len(runs)))


def _best_first(payoffs: np.ndarray) -> np.ndarray:
    """Choices that earn the same are often equivalent, so all but the first of them come last."""
    order = np.argsort(-payoffs, kind="stable")
    repeats = np.diff(payoffs[order], prepend=np.inf) == 0
    return order[np.argsort(repeats, kind="stable")]


def _extended(players: Players, payoffs: np.ndarray, old: Choices, new: Choices) -> np.ndarray:
    """The matrix of the subgame `new`, given that of its part `old`."""
    player = players[0]
    had_row, had_column = np.isin(new[0], old[0]), np.isin(new[1], old[1])
    grown = np.empty((len(had_row), len(had_column)))
    grown[np.ix_(had_row, had_column)] = payoffs
    grown[~had_row] = player.cells(new[0][~had_row], new[1])
    grown[np.ix_(had_row, ~had_column)] = (
        -grown[np.ix_(~had_row, had_column)].T
        if player is players[1]
        else player.cells(old[0], new[1][~had_column])
    )
    return grown
