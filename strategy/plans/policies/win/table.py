"""A's chance of winning by time left, situation and both healths, solved backwards from the bell.

Each state is a small matrix game whose entries are the chances in the states that follow. Healths
lie on a grid, and are interpolated between its points; a knockout and the final comparison use them
as they are. A draw counts as half a win.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.compiled import kernel
from feintlab.strategy.cores import usable_cores
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.step import LAST_HEALTH
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup
from feintlab.strategy.plans.policies.win.stage import Stage, Transition, stage_of
from feintlab.strategy.solve.small_game import SmallGame, new_small_game, solve_small_game

Pools = dict[Situation, tuple[np.ndarray, np.ndarray]]

_BARELY_ALIVE = 1e-6
_TIE_BREAK = 1e-5  # The chance that the largest score of an exchange is taken to be worth.
_UNSOLVED = "a state of the bout could not be solved to the accuracy required"


class ChanceGrid(NamedTuple):
    """`chances` is by turns left, situation, and A's and B's health, from next to none to full."""

    chances: np.ndarray
    full_a: float
    full_b: float


class WinTable:
    """With more time left than `ticks`, it answers as for `ticks`."""

    def __init__(
        self, matchup: Matchup, pools: Pools, health_steps: int, turn_ticks: int, ticks: int
    ) -> None:
        self.turn_ticks, self.turns = turn_ticks, math.ceil(ticks / turn_ticks)
        self.stages = {s: stage_of(matchup, s, pools[s], turn_ticks) for s in SITUATIONS}
        chances = np.zeros((self.turns + 1, len(SITUATIONS), health_steps + 1, health_steps + 1))
        self.grid = ChanceGrid(chances, *(float(fighter.health) for fighter in matchup.fighters))
        is_mirrored = matchup.is_symmetric and self.grid.full_a == self.grid.full_b
        solved = SITUATIONS[:2] if is_mirrored else SITUATIONS
        workers = min(usable_cores(), health_steps)
        with ThreadPoolExecutor(workers) as threads:
            for turns in range(1, self.turns + 1):
                solve = partial(self._solve_share, solved, turns, workers)
                list(threads.map(solve, range(workers)))
                if is_mirrored:
                    chances[turns, 2] = 1 - chances[turns, 1].T
                if np.isnan(chances[turns]).any():
                    raise FightError(_UNSOLVED)

    def play(
        self, situation: Situation, healths: tuple[float, float], ticks_left: int
    ) -> tuple[float, tuple[np.ndarray, np.ndarray]]:
        """A's chance, and both sides' probabilities over their pools, at these exact healths.

        Score breaks ties, so that a fighter whose bout is decided still fights sensibly.
        """
        stage, turns = self.stages[situation], math.ceil(ticks_left / self.turn_ticks)
        game, after = new_small_game(*stage.scores.shape), np.zeros(len(stage.outcomes))
        _fill(game, after, stage, self.grid, min(turns, self.turns), *map(float, healths))
        chances = game.payoffs.copy()
        game.payoffs[:] += _TIE_BREAK * stage.scores / max(np.abs(stage.scores).max(), 1e-9)
        if math.isnan(solve_small_game(game, *chances.shape)):
            raise FightError(_UNSOLVED)
        return float(game.row @ chances @ game.column), (game.row, game.column)

    def _solve_share(
        self, situations: tuple[Situation, ...], turns: int, workers: int, worker: int
    ) -> None:
        for number, situation in enumerate(situations):
            stage = self.stages[situation]
            game, after = new_small_game(*stage.scores.shape), np.zeros(len(stage.outcomes))
            _solve_rows(game, after, stage, self.grid, turns, number, worker, workers)


@kernel
def _solve_rows(
    game: SmallGame,
    after: np.ndarray,
    stage: Stage,
    grid: ChanceGrid,
    turns: int,
    situation: int,
    first: int,
    stride: int,
) -> None:
    steps = grid.chances.shape[2] - 1
    for i in range(first, steps + 1, stride):
        for j in range(steps + 1):
            health_a = max(i / steps, _BARELY_ALIVE) * grid.full_a
            health_b = max(j / steps, _BARELY_ALIVE) * grid.full_b
            least, most = _chances_after(after, stage, grid, turns, health_a, health_b)
            if most - least < 1e-7:
                chance = (least + most) / 2
            else:
                _weigh(game, after, stage)
                chance = solve_small_game(game, len(game.row), len(game.column))
            grid.chances[turns, situation, i, j] = chance


@kernel
def _fill(
    game: SmallGame,
    after: np.ndarray,
    stage: Stage,
    grid: ChanceGrid,
    turns: int,
    a: float,
    b: float,
) -> None:
    _chances_after(after, stage, grid, turns, a, b)
    _weigh(game, after, stage)


@kernel
def _chances_after(
    after: np.ndarray, stage: Stage, grid: ChanceGrid, turns: int, health_a: float, health_b: float
) -> tuple[float, float]:
    """Fill in A's chance after each outcome, and return the least and the most."""
    least, most = 1.0, 0.0
    for k in range(len(after)):
        outcome = stage.outcomes[k]
        a = _health_left(health_a, outcome.damage_to_a, outcome.hit_a) / grid.full_a
        b = _health_left(health_b, outcome.damage_to_b, outcome.hit_b) / grid.full_b
        if a == 0 or b == 0 or outcome.turns >= turns:
            after[k] = 0.5 if abs(a - b) < 1e-9 else 1.0 if a > b else 0.0
        else:
            after[k] = _interpolated(grid.chances, turns - outcome.turns, outcome, a, b)
        least, most = min(least, after[k]), max(most, after[k])
    return least, most


@kernel
def _health_left(health: float, damage: float, is_hit: int) -> float:
    if is_hit:
        return health - damage if health - damage >= 1e-9 else 0.0
    return max(health - damage, min(health, LAST_HEALTH))


@kernel
def _interpolated(
    chances: np.ndarray, turns: int, outcome: Transition, a: float, b: float
) -> float:
    """Over triangles cut along level healths, the line across which the chance changes fastest."""
    steps, layer = chances.shape[2] - 1, chances[turns, outcome.situation]
    i, j = min(int(a * steps), steps - 1), min(int(b * steps), steps - 1)
    x, y = a * steps - i, b * steps - j
    corner = layer[i + 1, j] if x > y else layer[i, j + 1]
    return (1 - max(x, y)) * layer[i, j] + abs(x - y) * corner + min(x, y) * layer[i + 1, j + 1]


@kernel
def _weigh(game: SmallGame, after: np.ndarray, stage: Stage) -> None:
    rows, columns = game.payoffs.shape
    for i in range(rows):
        for j in range(columns):
            cell, chance = i * columns + j, 0.0
            for entry in range(stage.starts[cell], stage.starts[cell + 1]):
                chance += stage.probabilities[entry] * after[stage.outcome_of[entry]]
            game.payoffs[i, j] = chance
