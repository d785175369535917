"""What a policy is: the odds with which one side picks its plan, and how fast it reacts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.bout import Mix, Moment
from feintlab.strategy.plans.exchange import ReactionTimes


@dataclass(frozen=True, eq=False)
class Policy:
    """One side of one solved matchup. `mix(moment).pick(rng)` is its plan for an exchange.

    `mix` keeps no state and draws only on the moment's `rng`, so a seed fixes the bout. One that
    `reads_repeats` leaves its mix against an opponent who keeps throwing one attack: see
    `npc.turn_taker`.
    """

    mix: Callable[[Moment], Mix]
    reaction: ReactionTimes
    reads_repeats: bool = False


def by_situation(mixes: Mapping[Situation, Mix], reaction: ReactionTimes) -> Policy:
    """A policy that heeds neither health nor the clock."""
    return Policy(lambda moment: mixes[moment.situation], reaction)
