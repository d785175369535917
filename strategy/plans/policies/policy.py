"""What a policy is: the odds with which one side picks its plan, and how fast it reacts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.plans.bout import Mix, Moment
from feintlab.strategy.plans.exchange import ReactionTimes


@dataclass(frozen=True, eq=False)
class Policy:
    """One side of one solved matchup. `mix(moment).pick(rng)` is its plan for an exchange.

    `mix` keeps no state and draws only on the moment's `rng`, so a seed fixes the bout.

    The rest is for `npc.turn_taker`. `by_lead` gives a mix for each of its own leads, in place of
    `mix`. One that `reads_habits` leaves both against an opponent who never stops to guard.
    """

    mix: Callable[[Moment], Mix]
    reaction: ReactionTimes
    by_lead: Callable[[], Mapping[int, Mix]] | None = None
    reads_habits: bool = False


def by_situation(mixes: Mapping[Situation, Mix], reaction: ReactionTimes) -> Policy:
    """A policy that heeds neither health nor the clock."""
    return Policy(lambda moment: mixes[moment.situation], reaction)
