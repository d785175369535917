"""An NPC that is ready for one side of a fight, and the bouts that two of them play."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.agent import Agent, NewBatchAgent, OneByOne
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import PlayedBout, play_bout
from feintlab.strategy.plans.policies.pairing import Pairing
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.situations import SolvedMatchup
from feintlab.strategy.reactive.solution import ReactiveSolution


class Contender(NamedTuple):
    """`new_agent` plays it a tick at a time. Only one that follows plans has a `policy`."""

    fighter: Fighter
    new_agent: NewBatchAgent
    policy: Policy | None = None


class Booking(NamedTuple):
    """A fight for which NPCs are wanted. Nothing is solved until one of them asks for it."""

    fighters: tuple[Fighter, Fighter]
    rules: Rules
    get_plans: Callable[[], SolvedMatchup]
    get_reactive: Callable[[], ReactiveSolution]


class Place(NamedTuple):
    """One side of a booking."""

    booking: Booking
    side: int

    @property
    def fighter(self) -> Fighter:
        return self.booking.fighters[self.side]

    def seat(self) -> Seat:
        return Seat(self.booking.get_plans(), self.side)


NpcKind = Callable[[Place], Contender]


def every_tick(new_agent: Callable[[], Agent]) -> NpcKind:
    """The kind of NPC that an `Agent` is, with whichever fighter it is given."""
    return lambda place: Contender(place.fighter, partial(OneByOne, new_agent))


def bouts_between(
    booking: Booking, a: Contender, b: Contender, predicts: bool = True
) -> Callable[[int, int], PlayedBout | LiveBout]:
    """A function that plays a bout to its result, given a seed and the bout's number.

    Two who follow plans play whole exchanges, as the matrices do. Any others play tick by tick.
    """
    if a.policy and b.policy and booking.rules.suits_plans:
        solved = booking.get_plans()
        return partial(play_bout, solved.matchup, Pairing(solved, a.policy, b.policy, predicts))

    def play(seed: int, number: int) -> LiveBout:
        rngs, agents = np.random.default_rng([seed, number]).spawn(2), (a.new_agent, b.new_agent)
        bout = LiveBout((a.fighter, b.fighter), booking.rules, agents, rngs)
        bout.play_out()
        return bout

    return play
