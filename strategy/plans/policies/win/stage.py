"""One situation's exchange between two pools of plans, in the form that the solver reads."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.compiled import record_type
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.policies.win.endings import endings


@dataclass
class Transition:
    """An exchange's ending, with its time in turns."""

    damage_to_a: float
    damage_to_b: float
    hit_a: int  # whether A took a clean hit, which alone can knock out
    hit_b: int
    situation: int
    turns: int


OUTCOME = record_type(Transition)


class Stage(NamedTuple):
    """A sparse matrix of cells by `outcomes`: cell c owns entries `starts[c]` to `starts[c + 1]`.

    `scores` is the reward matrix of the same plans.
    """

    outcomes: np.ndarray
    starts: np.ndarray
    outcome_of: np.ndarray
    probabilities: np.ndarray
    scores: np.ndarray


def stage_of(
    matchup: Matchup, situation: Situation, pools: tuple[np.ndarray, np.ndarray], turn_ticks: int
) -> Stage:
    """A length between two whole numbers of turns is shared between them, which keeps its mean."""
    found, weights = endings(matchup, situation, *pools), matchup.draws[situation]["weight"]
    scores = (found["damage_to_b"] - found["damage_to_a"]) @ weights
    cells = np.repeat(np.arange(scores.size), len(weights))
    found, weights = found.ravel(), np.tile(weights, scores.size)

    shortest, longest = matchup.rules.footwork_ticks
    footwork = shortest + (longest - shortest) * np.array([1, 3, 5])[:, None] / 6
    turns = np.maximum((found["ticks"] + footwork * (found["situation"] == 0)) / turn_ticks, 1)
    shares = np.stack([1 - turns % 1, turns % 1]) * weights / len(footwork)

    outcomes = np.zeros(shares.shape, OUTCOME)
    outcomes["turns"] = np.stack([turns // 1, turns // 1 + 1])
    outcomes["hit_a"], outcomes["hit_b"] = found["hits_b"] > 0, found["hits_a"] > 0
    for field in ("situation", "damage_to_a", "damage_to_b"):
        outcomes[field] = found[field]
    possible = shares > 0
    distinct, numbers = np.unique(
        outcomes[possible].view(f"V{OUTCOME.itemsize}"), return_inverse=True
    )
    places = np.broadcast_to(cells, shares.shape)[possible], numbers
    table = sparse.csr_array((shares[possible], places), (scores.size, len(distinct)))
    starts, outcome_of = table.indptr.astype(np.uint32), table.indices.astype(np.uint32)
    return Stage(distinct.view(OUTCOME), starts, outcome_of, table.data, scores)
