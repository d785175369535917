"""Difficulty levels: slower reactions, and a logit response to the opponent's minimax strategy.

A plan's odds fall exponentially with what it loses against that strategy. They start from a blend
of the side's own minimax strategy and an even mix, so a temperature near 0 stays near minimax.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.bout import Mix
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.policy import Policy, by_situation
from feintlab.strategy.plans.policies.seat import Seat


class Difficulty(NamedTuple):
    """`temperature` is a share of the mean loss of a plan. `even_share` weighs the even mix."""

    temperature: float
    even_share: float
    slower_ticks: int
    reads_repeats: bool = False


DIFFICULTIES = {
    "easy": Difficulty(temperature=1.5, even_share=0.8, slower_ticks=6),
    "normal": Difficulty(temperature=1.0, even_share=0.6, slower_ticks=3),
    "hard": Difficulty(temperature=0.5, even_share=0.3, slower_ticks=0, reads_repeats=True),
}


def at_difficulty(seat: Seat, level: Difficulty) -> Policy:
    mixes = {situation: _logit_response(seat, situation, level) for situation in SITUATIONS}
    policy = by_situation(mixes, seat.reaction.slower(level.slower_ticks))
    return replace(policy, reads_repeats=level.reads_repeats)


def _logit_response(seat: Seat, situation: Situation, level: Difficulty) -> Mix:
    faced = Mix.of(seat.opponent.minimax(situation))
    scores = seat.scores(situation, np.arange(len(seat.plans)), faced.plans)
    # Plans that score alike count as one, or the odds would favour whatever has most variants.
    _, kinds, sizes = np.unique(scores.round(9), axis=0, return_inverse=True, return_counts=True)
    even = 1 / (sizes[kinds.ravel()] * len(sizes))
    losses = np.maximum(seat.value(situation) - scores @ faced.probabilities, 0)
    start = level.even_share * even + (1 - level.even_share) * seat.minimax(situation)
    return Mix.of(start * np.exp(-losses / max(level.temperature * (even @ losses), 1e-9)))
