"""An NPC that is ready for one side of a fight, and the bouts that two of them play."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.agent import Agent, NewBatchAgent, OneByOne
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.plans.bout import PlayedBout, play_bout
from feintlab.strategy.plans.policies.pairing import Pairing
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.situations import SolvedMatchup


class Contender(NamedTuple):
    """`new_agent` plays it a tick at a time. Only one that follows plans has a `policy`."""

    fighter: Fighter
    new_agent: NewBatchAgent
    policy: Policy | None = None


NpcKind = Callable[[Seat], Contender]


def every_tick(new_agent: Callable[[], Agent]) -> NpcKind:
    """The kind of NPC that an `Agent` is, with whichever fighter it is given."""
    return lambda seat: Contender(seat.fighter, partial(OneByOne, new_agent))


def bouts_between(
    solved: SolvedMatchup, a: Contender, b: Contender, predicts: bool = True
) -> Callable[[int, int], PlayedBout | LiveBout]:
    """A function that plays a bout to its result, given a seed and the bout's number.

    Two who follow plans play whole exchanges, as the matrices do. Any others play tick by tick.
    """
    if a.policy and b.policy and solved.matchup.rules.suits_plans:
        return partial(play_bout, solved.matchup, Pairing(solved, a.policy, b.policy, predicts))

    def play(seed: int, number: int) -> LiveBout:
        rngs, agents = np.random.default_rng([seed, number]).spawn(2), (a.new_agent, b.new_agent)
        bout = LiveBout((a.fighter, b.fighter), solved.matchup.rules, agents, rngs)
        bout.play_out()
        return bout

    return play
