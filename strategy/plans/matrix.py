"""The reward matrix: A's expected score for every pair of plans, over all draws of chance.

An exchange often ends before the plans do. Its score then holds for every pair of plans that begin
with the same steps, and those are neighbours, so one exchange fills a whole block of cells. It
also holds for the slower reactions that would have changed nothing.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.cores import usable_cores
from feintlab.strategy.fight.state import NEVER, NO_MOVE, SIDE
from feintlab.strategy.plans.controller import Controller, PlanStep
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
        matrix[tile] = _block(moves, rows[tile[0]], columns[tile[1]], groups, _new_scratch())

    tiles = _tiles(*matrix.shape)
    if workers == 1 or len(tiles) < 2:
        list(map(fill, tiles))
    else:
        with ThreadPoolExecutor(workers or usable_cores()) as pool:
            list(pool.map(fill, tiles))
    return matrix


class PlanScorer:
    """Many small parts of one matrix, on one thread, with what they share set up once."""

    def __init__(
        self, moves: np.ndarray, rows: np.ndarray, columns: np.ndarray, draws: np.ndarray
    ) -> None:
        self._moves, self._rows, self._columns = moves, rows, columns
        self._groups, self._scratch = _alike_but_for_reactions(draws), _new_scratch()

    def cells(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        a, b = self._rows.take(rows, 0), self._columns.take(columns, 0)
        return _block(self._moves, a, b, self._groups, self._scratch)


def _new_scratch() -> tuple[np.ndarray, Workspace]:
    return np.zeros(2, SIDE), new_workspace()


def _block(
    moves: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    groups: list[np.ndarray],
    scratch: tuple[np.ndarray, Workspace],
) -> np.ndarray:
    block, (sides, work) = np.zeros((len(rows), len(columns))), scratch
    plans = rows, _run_ends(rows), columns, _run_ends(columns)
    for group in groups:
        _fill(block, moves, sides, *plans, group, np.zeros((len(group), len(columns)), KNOWN), work)
    return block.round(DECIMALS) + 0.0


def _alike_but_for_reactions(draws: np.ndarray) -> list[np.ndarray]:
    ends = (0, *_changes_of_setting(draws.tobytes()), len(draws))
    return [draws[first:last] for first, last in pairwise(ends)]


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
    ends = np.empty((len(plans), plans.shape[1] + 1), np.int64)
    _find_run_ends(plans, ends)
    return ends


@kernel
def _find_run_ends(plans: np.ndarray, ends: np.ndarray) -> None:
    for i in range(len(plans) - 1, -1, -1):
        ends[i, 0], is_alike = len(plans), i + 1 < len(plans)
        for n in range(plans.shape[1]):
            is_alike = is_alike and _is_same_step(plans[i, n], plans[i + 1, n])
            ends[i, n + 1] = ends[i + 1, n + 1] if is_alike else i + 1


@kernel
def _is_same_step(a: PlanStep, b: PlanStep) -> bool:
    guards_alike = a.head_defence == b.head_defence and a.body_defence == b.body_defence
    guards_alike = guards_alike and a.legs_defence == b.legs_defence
    return guards_alike and a.move == b.move and a.wait_ticks == b.wait_ticks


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
