"""Minimax strategies, for two fighters or for any zero-sum matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from feintlab.errors import InputError, blaming
from feintlab.matrix_table import MatrixTable, matrix_csv, read_matrix, unnamed
from feintlab.output import json_bytes, write_files
from feintlab.rules_file import load_rules, own_rules
from strategy.errors import FightError
from strategy.fight.matchup import Feinters, match
from strategy.fight.replay import Situation
from strategy.fight.rules import Rules
from strategy.solve.minimax import Equilibrium, minimax
from strategy.solve.situations import SolvedMatchup, solve_matchup

if TYPE_CHECKING:
    from feintlab.fighters import LoadedFighter

STRATEGY_FILE, MATRIX_FILE = "strategy.json", "reward-matrix.csv"
_STRATEGY_HEADER = {"format": "feintlab-strategy", "version": 1}


@dataclass(frozen=True, eq=False)
class MatrixSolution:
    """One zero-sum game, solved. The row player receives the entries of `matrix`.

    `row_mix` and `column_mix` follow the order of the names. `exploitability` is the best reply's
    gain against the one plus the best reply's gain against the other.
    """

    value: float
    exploitability: float
    matrix: np.ndarray
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    row_mix: np.ndarray
    column_mix: np.ndarray
    inputs: tuple[Path, ...] = ()

    @property
    def row(self) -> dict[str, float]:
        return dict(zip(self.row_names, self.row_mix.tolist(), strict=True))

    @property
    def column(self) -> dict[str, float]:
        return dict(zip(self.column_names, self.column_mix.tolist(), strict=True))

    def to_dict(self) -> dict[str, Any]:
        figures = {"value": self.value, "exploitability": self.exploitability}
        return figures | {"row": self.row, "column": self.column}

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        table = MatrixTable(self.row_names, self.column_names, self.matrix)
        return {
            folder / STRATEGY_FILE: json_bytes(_STRATEGY_HEADER | self.to_dict()),
            folder / MATRIX_FILE: matrix_csv(table),
        }

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write strategy.json and reward-matrix.csv."""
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

    def to_dict(self) -> dict[str, Any]:
        """Plans that are never played are left out."""
        return _played(self.situations["neutral"]) | {
            "fighters": [fighter.moves.name for fighter in self.fighters],
            "feints": self.feints,
            "plans": list(self.matrix.shape),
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
    from feintlab.fighters import load_sides  # A matrix alone needs no animation code.

    if feints not in get_args(Feinters):
        raise InputError(f"feints: expected none, a, b or both, not {feints!r}")
    chosen = load_rules(
        rules, base=own_rules(a, b), lookahead=lookahead, invisible_feints=invisible_feints
    )
    first, second, chosen = load_sides(a, b, rules=chosen, character=character, moves=moves)
    try:
        matchup = match(first.moves, second.moves, chosen, feints)
        solved = solve_matchup(matchup, workers)
    except FightError as error:
        raise InputError(str(error)) from error
    rows, columns = (tuple(plan.name for plan in plans) for plans in matchup.plans)
    rules_files = [Path(rules)] if isinstance(rules, str | Path) else []
    inputs = (*first.inputs, *second.inputs, *rules_files)
    situations = {
        situation: _named(MatrixTable(rows, columns, matrix), solved.equilibria[situation], inputs)
        for situation, matrix in solved.matrices.items()
    }
    return Solution(
        **vars(situations["neutral"]),
        fighters=(first, second),
        situations=situations,
        solved=solved,
    )


def solve_matrix(matrix: str | Path | ArrayLike) -> MatrixSolution:
    """Solve a CSV file, or a two-dimensional array, of payoffs to the row player."""
    if isinstance(matrix, str | Path):
        table = read_matrix(Path(matrix))
        with blaming(matrix, FightError):
            return _named(table, minimax(table.entries), (Path(matrix),))
    with blaming("the matrix", ValueError, TypeError):
        entries = np.array(matrix, dtype=float)
        equilibrium = minimax(entries)
    return _named(unnamed(entries), equilibrium, ())


def _named(table: MatrixTable, found: Equilibrium, inputs: tuple[Path, ...]) -> MatrixSolution:
    for array in (table.entries, found.row, found.column):
        array.flags.writeable = False
    return MatrixSolution(
        value=found.value,
        exploitability=found.exploitability,
        matrix=table.entries,
        row_names=table.row_names,
        column_names=table.column_names,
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
