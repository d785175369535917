"""A matchup solved: a reward matrix and its equilibrium for each situation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from strategy.fight.matchup import SITUATIONS, Matchup
from strategy.fight.replay import Situation
from strategy.solve.matrix import reward_matrix
from strategy.solve.minimax import Equilibrium, minimax


@dataclass(frozen=True, eq=False)
class SolvedMatchup:
    matchup: Matchup
    matrices: Mapping[Situation, np.ndarray]
    equilibria: Mapping[Situation, Equilibrium]


def solve_matchup(matchup: Matchup, workers: int | None = None) -> SolvedMatchup:
    matrices: dict[Situation, np.ndarray] = {}
    equilibria: dict[Situation, Equilibrium] = {}
    for situation in SITUATIONS:
        if situation == "b_ahead" and matchup.is_symmetric:
            matrices[situation] = 0.0 - matrices["a_ahead"].T
            ahead = equilibria["a_ahead"]
            equilibria[situation] = Equilibrium(
                -ahead.value, ahead.exploitability, ahead.column, ahead.row
            )
        else:
            matrices[situation] = reward_matrix(matchup, situation, workers)
            equilibria[situation] = minimax(matrices[situation])
    return SolvedMatchup(matchup, matrices, equilibria)
