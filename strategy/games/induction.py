"""Backward induction: every state's chance of winning, from the last turn to the first.

A state's payoffs are the chances of the states that its cells lead to, one turn later. So the
states of one turn are independent small games, which are shared among the cores. Health is counted
in the largest step that loses nothing.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.cores import usable_cores
from feintlab.strategy.errors import FightError
from feintlab.strategy.games.game import Game, State
from feintlab.strategy.solve.small_game import SmallGame, new_small_game, solve_small_game

MAX_STATES = 30_000_000
MAX_CELLS = 1_000_000_000  # Summed over the states.
STATES_PER_WORKER = 500  # In one turn. A thread given fewer costs more than it saves.

CELL = np.dtype([(name, "i8") for name in ("next", "deals", "takes", "swap")])
SHAPE = np.dtype([("rows", "i8"), ("columns", "i8")])
PLACE = np.dtype([(name, "i4") for name in ("subgame", "attacker", "defender")])


class Tables(NamedTuple):
    """CELL records by subgame, row and column, with damage in steps; and each subgame's SHAPE."""

    cells: np.ndarray
    shapes: np.ndarray


@dataclass(frozen=True, eq=False)
class SolvedGame:
    """`chances` is the attacker's, by turns left, subgame and the two healths in steps."""

    game: Game
    health_step: int
    tables: Tables
    chances: np.ndarray

    @property
    def states(self) -> int:
        return self.chances[1:, :, 1:, 1:].size

    def place(self, state: State) -> tuple[int, int, int]:
        """Raises FightError for a state that was not solved."""
        healths = state.attacker_health, state.defender_health
        most = (self.chances.shape[-1] - 1) * self.health_step
        fits = all(0 <= health <= most and health % self.health_step == 0 for health in healths)
        if not (fits and 0 <= state.turns < len(self.chances)):
            raise FightError(f"{state} is not among the states solved")
        attacker, defender = (health // self.health_step for health in healths)
        return list(self.game.subgames).index(state.subgame), attacker, defender

    def chance(self, state: State) -> float:
        return float(self.chances[state.turns][self.place(state)])

    def payoffs(self, state: State) -> np.ndarray:
        """The attacker's chance of winning after each pair of choices."""
        subgame, attacker, defender = self.place(state)
        rows, columns = self.tables.shapes[subgame].tolist()
        payoffs = np.zeros((rows, columns))
        cells, later = self.tables.cells[subgame], self.chances[state.turns - 1]
        _fill(payoffs, cells, rows, columns, later, attacker, defender)
        return payoffs

    def strategies(self, turns: int, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The attacker's and the defender's optimal mix at each PLACE, padded with zeros."""
        small = new_small_game(*self.tables.cells.shape[1:])
        rows, columns = (np.zeros((len(places), count)) for count in small.payoffs.shape)
        _find_strategies(small, self.tables, self.chances[turns - 1], places, rows, columns)
        return rows, columns


def solve_backwards(game: Game, start: State, workers: int | None = None) -> SolvedGame:
    """Every state with no more health or turns than `start`. Raises FightError if too many."""
    outcomes = [outcome for name in game.subgames for _, _, outcome in game.outcomes(name)]
    healths = start.attacker_health, start.defender_health
    step = math.gcd(*healths, *(o.deals for o in outcomes), *(o.takes for o in outcomes))
    steps = max(healths) // step
    states = len(game.subgames) * steps**2 * start.turns
    if states > MAX_STATES or len(outcomes) * steps**2 * start.turns > MAX_CELLS:
        raise FightError(
            f"{states:,} states, with health in steps of {step}, are past the limit of "
            f"{MAX_STATES:,} states or {MAX_CELLS:,} cells in all; use fewer turns, or round "
            "health and damage to a larger common step"
        )
    tables = _tables(game, step)
    chances = np.empty((start.turns + 1, len(game.subgames), steps + 1, steps + 1))
    chances[:] = (1 + np.sign(np.subtract.outer(np.arange(steps + 1), np.arange(steps + 1)))) / 2
    worth_having = max(states // start.turns // STATES_PER_WORKER, 1)
    shares = min(workers or usable_cores(), worth_having)
    smalls = [new_small_game(*tables.cells.shape[1:]) for _ in range(shares)]
    with ThreadPoolExecutor(shares) as pool:
        for turns in range(1, start.turns + 1):
            task = tables, chances[turns - 1], chances[turns], shares
            others = [pool.submit(_solve_turn, smalls[n], *task, n) for n in range(1, shares)]
            if not all([_solve_turn(smalls[0], *task, 0), *(other.result() for other in others)]):
                raise FightError(f"with {turns} turns left, a state's solution failed its check")
    chances.flags.writeable = False
    return SolvedGame(game, step, tables, chances)


def _tables(game: Game, step: int) -> Tables:
    numbers = {name: number for number, name in enumerate(game.subgames)}
    shapes = np.array([tuple(map(len, game.choices(name))) for name in numbers], SHAPE)
    cells = np.zeros((len(numbers), shapes["rows"].max(), shapes["columns"].max()), CELL)
    for name, number in numbers.items():
        for i, j, cell in game.outcomes(name):
            damage = cell.deals // step, cell.takes // step
            cells[number, i, j] = (numbers[cell.next], *damage, cell.swap)
    return Tables(cells, shapes)


@kernel
def _solve_turn(
    small: SmallGame, tables: Tables, later: np.ndarray, now: np.ndarray, shares: int, share: int
) -> bool:
    """Fill in one worker's share of a turn's chances. False if a solution failed its check."""
    subgames, size, _ = now.shape
    for line in range(share, subgames * (size - 1), shares):
        subgame, attacker = line % subgames, 1 + line // subgames
        cells, shape = tables.cells[subgame], tables.shapes[subgame]
        for defender in range(1, size):
            _fill(small.payoffs, cells, shape.rows, shape.columns, later, attacker, defender)
            chance = solve_small_game(small, shape.rows, shape.columns)
            if np.isnan(chance):
                return False
            now[subgame, attacker, defender] = chance
    return True


@kernel
def _find_strategies(
    small: SmallGame,
    tables: Tables,
    later: np.ndarray,
    places: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
) -> None:
    for at, place in enumerate(places):
        cells, shape = tables.cells[place.subgame], tables.shapes[place.subgame]
        healths = place.attacker, place.defender
        _fill(small.payoffs, cells, shape.rows, shape.columns, later, *healths)
        solve_small_game(small, shape.rows, shape.columns)
        for i in range(shape.rows):
            rows[at, i] = small.row[i]
        for j in range(shape.columns):
            columns[at, j] = small.column[j]


@kernel
def _fill(
    payoffs: np.ndarray,
    cells: np.ndarray,
    rows: int,
    columns: int,
    later: np.ndarray,
    attacker: int,
    defender: int,
) -> None:
    for i in range(rows):
        for j in range(columns):
            cell = cells[i, j]
            own, other = max(attacker - cell.takes, 0), max(defender - cell.deals, 0)
            if cell.swap:
                payoffs[i, j] = 1.0 - later[cell.next, other, own]
            else:
                payoffs[i, j] = later[cell.next, own, other]
