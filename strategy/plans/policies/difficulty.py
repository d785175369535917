"""Difficulty levels: slower reactions, and a logit response to the opponent's minimax strategy.

A plan's odds fall exponentially with what it loses against that strategy. They start from a blend
of the side's own minimax strategy and an even mix, so a temperature near 0 stays near minimax.
"""

from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from feintlab.strategy.plans.bout import Mix
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.policy import Policy, by_situation
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.solve.player import Cells, Mixes


class Difficulty(NamedTuple):
    """`temperature` is a share of the mean loss of a plan. `even_share` weighs the even mix."""

    temperature: float
    even_share: float
    slower_ticks: int
    reads_habits: bool = False


DIFFICULTIES = {
    "easy": Difficulty(temperature=1.5, even_share=0.8, slower_ticks=6),
    "normal": Difficulty(temperature=1.0, even_share=0.6, slower_ticks=3),
    "hard": Difficulty(temperature=0.5, even_share=0.3, slower_ticks=0, reads_habits=True),
}


def at_difficulty(seat: Seat, level: Difficulty) -> Policy:
    @cache
    def by_lead() -> dict[int, Mix]:
        return {
            lead: _logit_response(game.players[0].cells, game.mixes, game.value, level)
            for lead, game in seat.lead_games.items()
        }

    mixes = {
        s: _logit_response(
            partial(seat.scores, s),
            (seat.minimax(s), seat.opponent.minimax(s)),
            seat.value(s),
            level,
        )
        for s in SITUATIONS
    }
    policy = by_situation(mixes, seat.reaction.slower(level.slower_ticks))
    return replace(policy, by_lead=by_lead, reads_habits=level.reads_habits)


def _logit_response(cells: Cells, minimax: Mixes, value: float, level: Difficulty) -> Mix:
    """`minimax` is its own strategy, and then the opponent's."""
    own, faced = minimax[0], Mix.of(minimax[1])
    scores = cells(np.arange(len(own)), faced.plans)
    # Plans that score alike count as one, or the odds would favour whatever has most variants.
    _, kinds, sizes = np.unique(scores.round(9), axis=0, return_inverse=True, return_counts=True)
    even = 1 / (sizes[kinds.ravel()] * len(sizes))
    losses = np.maximum(value - scores @ faced.probabilities, 0)
    start = level.even_share * even + (1 - level.even_share) * own
    return Mix.of(start * np.exp(-losses / max(level.temperature * (even @ losses), 1e-9)))
