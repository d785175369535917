"""The reward matrix: A's expected score for every pair of plans, over all draws of chance.

An exchange often ends before the plans do. Its score then holds for every pair of plans that begin
with the same steps, and those are neighbours, so one exchange fills a whole block of cells. It
also holds for the slower reactions that would have changed nothing.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.cores import usable_cores
from feintlab.strategy.fight.state import NEVER, NO_MOVE, SIDE
from feintlab.strategy.plans.controller import Controller
from feintlab.strategy.plans.exchange import DRAW, Workspace, new_workspace, play_exchange
from feintlab.strategy.plans.matchup import Matchup

MOST_TILES = 32
LEAST_TILE_CELLS = 8000
DECIMALS = 12  # Sums that differ only by the order of their terms should tie.


@dataclass
class _Known:
    score: float  # a column's weighted score under one draw
    until_row: int  # It holds for the rows before this.


KNOWN = record_type(_Known)


def reward_matrix(matchup: Matchup, situation: Situation, workers: int | None = None) -> np.ndarray:
    """Rows are A's plans and columns B's. The result is the same on any number of workers."""
    return score_plans(matchup.moves, *matchup.plan_tables, matchup.draws[situation], workers)


def plan_payoffs(
    matchup: Matchup,
    situation: Situation,
    rows: np.ndarray,
    columns: np.ndarray,
    workers: int | None = None,
) -> np.ndarray:
    """Part of the reward matrix, by plan numbers. Ascending numbers share the most work."""
    a, b = (np.take(t, n, 0) for t, n in zip(matchup.plan_tables, (rows, columns), strict=True))
    return score_plans(matchup.moves, a, b, matchup.draws[situation], workers)


def score_plans(
    moves: np.ndarray, rows: np.ndarray, columns: np.ndarray, draws: np.ndarray, workers: int | None
) -> np.ndarray:
    """The matrix of any two plan tables. A cell does not depend on which others are asked for."""
    matrix, groups = np.zeros((len(rows), len(columns))), _alike_but_for_reactions(draws)

    def fill(tile: tuple[slice, slice]) -> None:
        a, b = rows[tile[0]], columns[tile[1]]
        block, sides, work = np.zeros((len(a), len(b))), np.zeros(2, SIDE), new_workspace()
        plans = a, _run_ends(a), b, _run_ends(b)
        for group in groups:
            _fill(block, moves, sides, *plans, group, np.zeros((len(group), len(b)), KNOWN), work)
        matrix[tile] = block.round(DECIMALS) + 0.0

    tiles = _tiles(*matrix.shape)
    if workers == 1 or len(tiles) < 2:
        list(map(fill, tiles))
    else:
        with ThreadPoolExecutor(workers or usable_cores()) as pool:
            list(pool.map(fill, tiles))
    return matrix


def _alike_but_for_reactions(draws: np.ndarray) -> list[np.ndarray]:
    return np.split(draws, _changes_of_setting(draws.tobytes()))


@lru_cache(maxsize=64)  # A solve asks for many small parts of one matrix.
def _changes_of_setting(packed_draws: bytes) -> list[int]:
    settings = np.frombuffer(packed_draws, DRAW).copy()
    settings["reaction_a"] = settings["reaction_b"] = settings["weight"] = 0
    return (np.flatnonzero(settings[1:] != settings[:-1]) + 1).tolist()


def _tiles(rows: int, columns: int) -> list[tuple[slice, slice]]:
    """Cuts across the longer side, which parts the fewest plans that begin alike."""
    if not rows * columns:
        return []
    longer = max(rows, columns)
    width = max(math.ceil(longer / MOST_TILES), math.ceil(LEAST_TILE_CELLS / min(rows, columns)))
    cuts = [slice(first, first + width) for first in range(0, longer, width)]
    return [(cut, slice(None)) if rows == longer else (slice(None), cut) for cut in cuts]


def _run_ends(plans: np.ndarray) -> np.ndarray:
    """[i, n] is the first plan after plan i that differs from it within its first n steps."""
    ends = np.full((len(plans), plans.shape[1] + 1), len(plans), np.int64)
    steps = np.ascontiguousarray(plans).view(
        f"S{plans.itemsize}"
    )  # Bytes compare sooner than records.
    differs = np.logical_or.accumulate(steps[1:] != steps[:-1], axis=1)
    ends[:-1, 1:] = np.where(differs, np.arange(1, len(plans))[:, None], len(plans))
    return np.ascontiguousarray(np.minimum.accumulate(ends[::-1])[::-1])


@kernel
def _fill(
    matrix: np.ndarray,
    moves: np.ndarray,
    sides: np.ndarray,
    rows: np.ndarray,
    row_runs: np.ndarray,
    columns: np.ndarray,
    column_runs: np.ndarray,
    draws: np.ndarray,
    known: np.ndarray,
    work: Workspace,
) -> None:
    """Add the scores under `draws`, which must differ only in their reactions and weights."""
    a, b = work.npcs[0], work.npcs[1]
    for i in range(len(rows)):
        for d in range(len(draws)):
            for j in range(len(columns)):
                if known[d, j].until_row <= i:
                    _reset(sides)
                    score = play_exchange(moves, sides, rows[i], columns[j], draws[d], 0, work)
                    for other in range(d, len(draws)):
                        draw = draws[other]
                        if _acts_alike(a, draw.reaction_a) and _acts_alike(b, draw.reaction_b):
                            for alike in range(j, column_runs[j, b.steps_read]):
                                known[other, alike].score = score * draw.weight
                                known[other, alike].until_row = row_runs[i, a.steps_read]
                matrix[i, j] += known[d, j].score


@kernel
def _acts_alike(npc: Controller, reaction_ticks: int) -> bool:
    return 0 <= reaction_ticks - npc.reaction_ticks <= npc.spare_ticks


@kernel
def _reset(sides: np.ndarray) -> None:
    for side in sides:
        side.move, side.contact_tick, side.health = NO_MOVE, NEVER, np.inf
        side.ready_tick = side.feint_tick = side.up_tick = 0
