"""Minimax strategies, for two fighters or for any zero-sum matrix."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from feintlab.errors import InputError, as_input_error
from feintlab.fighters.rules_file import load_rules, rules_inputs
from feintlab.files.gambit import nfg_bytes
from feintlab.files.matrix_table import MatrixTable, matrix_csv, read_matrix, unnamed
from feintlab.files.output import json_bytes, write_files
from feintlab.solutions.solution_cache import entry_path, read_entry, write_entry
from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.matchup import Feinters, Matchup, match
from feintlab.strategy.plans.situations import SolvedMatchup, is_large, solve_matchup
from feintlab.strategy.solve.minimax import Equilibrium, minimax

if TYPE_CHECKING:
    from feintlab.fighters.loading import LoadedFighter

STRATEGY_FILE, MATRIX_FILE, GAMBIT_FILE = "strategy.json", "reward-matrix.csv", "reward-matrix.nfg"
_STRATEGY_HEADER = {"format": "feintlab-strategy", "version": 1}
ANNOUNCED_PLANS = 2000

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class MatrixSolution:
    """One zero-sum game, solved. The row player receives the entries of `matrix`.

    `row_mix` and `column_mix` follow the order of the names. `exploitability` is the best reply's
    gain against the one plus the best reply's gain against the other.
    """

    value: float
    exploitability: float
    get_matrix: Callable[[], np.ndarray]
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    row_mix: np.ndarray
    column_mix: np.ndarray
    inputs: tuple[Path, ...] = ()

    @property
    def matrix(self) -> np.ndarray:
        """A fight's is built when first read. Raises InputError if it is too large for that."""
        with as_input_error("the matrix", FightError):
            return self.get_matrix()

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_names), len(self.column_names)

    @property
    def stakes(self) -> float:
        """The size of the largest payoff between choices that are played."""
        return float(np.abs(self.matrix[np.ix_(self.row_mix > 0, self.column_mix > 0)]).max())

    @property
    def row(self) -> dict[str, float]:
        return dict(zip(self.row_names, self.row_mix.tolist(), strict=True))

    @property
    def column(self) -> dict[str, float]:
        return dict(zip(self.column_names, self.column_mix.tolist(), strict=True))

    def to_dict(self) -> dict[str, Any]:
        figures = {"value": self.value, "exploitability": self.exploitability}
        return figures | {"row": self.row, "column": self.column}

    def table(self) -> MatrixTable:
        """The matrix with its names, as it is saved."""
        return MatrixTable(self.row_names, self.column_names, self.matrix)

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        table = self.table()
        return {
            folder / STRATEGY_FILE: json_bytes(_STRATEGY_HEADER | self.to_dict()),
            folder / MATRIX_FILE: matrix_csv(table),
            folder / GAMBIT_FILE: nfg_bytes(table),
        }

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write strategy.json, and the reward matrix as CSV and for Gambit."""
        write_files(self.files(Path(folder)), force, self.inputs)


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(MatrixSolution):
    """A fight, solved. Rows are A's plans, columns B's, and entries A's expected score.

    Its own figures are those of an exchange from an even start. `situations` has that one
    (`neutral`), and the exchanges that one side starts ahead (`a_ahead`, `b_ahead`).
    """

    fighters: "tuple[LoadedFighter, LoadedFighter]"
    situations: Mapping[Situation, MatrixSolution]
    solved: SolvedMatchup

    @property
    def rules(self) -> Rules:
        return self.solved.matchup.rules

    @property
    def feints(self) -> Feinters:
        return self.solved.matchup.feints

    @property
    def is_large(self) -> bool:
        """Whether there are too many plans for `matrix` to be built."""
        return is_large(self.solved.matchup)

    @property
    def stakes(self) -> float:
        return float(np.abs(self._played_table().entries).max())

    def table(self) -> MatrixTable:
        """Of a large game, only the plans that are played."""
        return self._played_table() if self.is_large else super().table()

    def _played_table(self) -> MatrixTable:
        rows, columns = np.flatnonzero(self.row_mix), np.flatnonzero(self.column_mix)
        return MatrixTable(
            tuple(self.row_names[row] for row in rows),
            tuple(self.column_names[column] for column in columns),
            self.solved.payoffs("neutral", rows, columns),
        )

    def to_dict(self) -> dict[str, Any]:
        """Plans that are never played are left out."""
        return _played(self.situations["neutral"]) | {
            "fighters": [fighter.moves.name for fighter in self.fighters],
            "feints": self.feints,
            "plans": list(self.shape),
            "situations": {name: _played(game) for name, game in self.situations.items()},
            "rules": self.rules.model_dump(mode="json"),
        }


def solve(
    a: "str | Path | LoadedFighter" = "boxer",
    b: "str | Path | LoadedFighter | None" = None,
    *,
    feints: Feinters = "both",
    lookahead: int | None = None,
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
    moves: str | Sequence[str] | None = None,
    invisible_feints: bool = False,
    workers: int | None = None,
) -> Solution:
    """The minimax strategies of fighter `a` against `b`, or against itself.

    A fighter is a built-in name, a fighter file, a clip or a folder of clips. `feints` says who may
    feint. `lookahead` is in ticks. `invisible_feints` is the control: feints take their time, but
    nobody sees them. `workers` is all cores by default, and does not change the result.
    A fighter may also be a frame-data table, whose rows `moves` chooses.
    """
    fighters, chosen, inputs = load_fight(
        a, b, feints, lookahead, rules, character, moves, invisible_feints
    )
    return solve_loaded(fighters, chosen, feints, inputs, workers)


def solve_loaded(
    fighters: "tuple[LoadedFighter, LoadedFighter]",
    rules: Rules,
    feints: Feinters,
    inputs: tuple[Path, ...],
    workers: int | None,
) -> Solution:
    """As `solve`, for what `load_fight` returned."""
    try:
        matchup = match(fighters[0].moves, fighters[1].moves, rules, feints)
        solved = _cached_or_solved(matchup, workers)
    except FightError as error:
        raise InputError(str(error)) from error
    rows, columns = (tuple(plan.name for plan in plans) for plans in matchup.plans)
    situations = {
        name: _named((rows, columns), partial(solved.matrices.__getitem__, name), found, inputs)
        for name, found in solved.equilibria.items()
    }
    return Solution(
        **vars(situations["neutral"]),
        fighters=fighters,
        situations=situations,
        solved=solved,
    )


def load_fight(
    a: "str | Path | LoadedFighter",
    b: "str | Path | LoadedFighter | None",
    feints: Feinters,
    lookahead: int | None,
    rules: Rules | str | Path | None,
    character: str | Path | None,
    moves: str | Sequence[str] | None,
    invisible_feints: bool,
    base: str | None = None,
) -> "tuple[tuple[LoadedFighter, LoadedFighter], Rules, tuple[Path, ...]]":
    """From the options of `solve`: both fighters, their rules, and the files that were read."""
    from feintlab.fighters.loading import load_sides, own_rules  # A matrix needs no clips.

    if feints not in get_args(Feinters):
        raise InputError(f"feints: expected none, a, b or both, not {feints!r}")
    chosen = load_rules(
        rules, base=base or own_rules(a, b), lookahead=lookahead, invisible_feints=invisible_feints
    )
    first, second, chosen = load_sides(a, b, rules=chosen, character=character, moves=moves)
    return (first, second), chosen, (*first.inputs, *second.inputs, *rules_inputs(rules))


def solve_matrix(matrix: str | Path | ArrayLike) -> MatrixSolution:
    """Solve a CSV file, or a two-dimensional array, of payoffs to the row player."""
    if isinstance(matrix, str | Path):
        table = read_matrix(Path(matrix))
        with as_input_error(matrix, FightError):
            return _solved_table(table, minimax(table.entries), (Path(matrix),))
    with as_input_error("the matrix", ValueError, TypeError):
        entries = np.array(matrix, dtype=float)
        equilibrium = minimax(entries)
    return _solved_table(unnamed(entries), equilibrium, ())


def _cached_or_solved(matchup: Matchup, workers: int | None) -> SolvedMatchup:
    entry = entry_path(matchup)
    if equilibria := read_entry(entry):
        return SolvedMatchup(matchup, equilibria, workers)
    rows, columns = map(len, matchup.plans)
    if max(rows, columns) >= ANNOUNCED_PLANS:
        log.info("Solving %s x %s plans", f"{rows:,}", f"{columns:,}")
    solved = solve_matchup(matchup, workers)
    write_entry(entry, solved.equilibria)
    return solved


def _solved_table(
    table: MatrixTable, found: Equilibrium, inputs: tuple[Path, ...]
) -> MatrixSolution:
    table.entries.flags.writeable = False
    return _named((table.row_names, table.column_names), table.entries.view, found, inputs)


def _named(
    names: tuple[tuple[str, ...], tuple[str, ...]],
    get_matrix: Callable[[], np.ndarray],
    found: Equilibrium,
    inputs: tuple[Path, ...],
) -> MatrixSolution:
    found.row.flags.writeable = found.column.flags.writeable = False
    return MatrixSolution(
        value=found.value,
        exploitability=found.exploitability,
        get_matrix=get_matrix,
        row_names=names[0],
        column_names=names[1],
        row_mix=found.row,
        column_mix=found.column,
        inputs=inputs,
    )


def _played(game: MatrixSolution) -> dict[str, Any]:
    mixes = {"row": game.row, "column": game.column}
    return game.to_dict() | {
        side: dict(sorted(((n, p) for n, p in mix.items() if p), key=lambda plan: -plan[1]))
        for side, mix in mixes.items()
    }
