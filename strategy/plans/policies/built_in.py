"""The built-in policies, by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from feintlab.strategy.plans.bout import Mix
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.difficulty import DIFFICULTIES, at_difficulty
from feintlab.strategy.plans.policies.pairing import Pairing
from feintlab.strategy.plans.policies.personality import PERSONALITIES, with_personality
from feintlab.strategy.plans.policies.policy import Policy, by_situation
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.policies.win.policy import for_the_win
from feintlab.strategy.plans.situations import SolvedMatchup


def _minimax(seat: Seat) -> Policy:
    def by_lead() -> dict[int, Mix]:
        return {lead: Mix.of(game.mixes[0]) for lead, game in seat.lead_games.items()}

    policy = by_situation({s: Mix.of(seat.minimax(s)) for s in SITUATIONS}, seat.reaction)
    return replace(policy, by_lead=by_lead)


def _random(seat: Seat) -> Policy:
    return by_situation(dict.fromkeys(SITUATIONS, Mix.of(np.ones(len(seat.plans)))), seat.reaction)


POLICIES: dict[str, Callable[[Seat], Policy]] = {
    "minimax": _minimax,
    "win": for_the_win,
    "random": _random,
    **{name: partial(at_difficulty, level=level) for name, level in DIFFICULTIES.items()},
    **{name: partial(with_personality, trait=trait) for name, trait in PERSONALITIES.items()},
}


def policy_odds(solved: SolvedMatchup, names: Sequence[str]) -> Pairing:
    """The pairing of two built-in policies."""
    a, b = (POLICIES[name](Seat(solved, side)) for side, name in enumerate(names))
    return Pairing(solved, a, b)
