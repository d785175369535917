"""Policies: the odds with which a side picks its plans in each situation."""

from collections.abc import Sequence

import numpy as np

from strategy.errors import FightError
from strategy.fight.bout import Odds
from strategy.fight.replay import Situation
from strategy.solve.situations import SolvedMatchup

POLICIES = ("minimax", "random")


def check_policies(policies: Sequence[str]) -> None:
    if len(policies) != 2:
        raise FightError(f"give a policy for each of the two sides, not {len(policies)}")
    for policy in policies:
        if policy not in POLICIES:
            raise FightError(f"no policy is named {policy!r}; choose from {', '.join(POLICIES)}")


def policy_odds(solved: SolvedMatchup, policies: Sequence[str]) -> dict[Situation, Odds]:
    """`minimax` plays the equilibrium, and `random` picks any plan with equal probability."""
    check_policies(policies)
    odds = {}
    for situation, equilibrium in solved.equilibria.items():
        a, b = (
            optimal if policy == "minimax" else np.full(len(optimal), 1 / len(optimal))
            for policy, optimal in zip(policies, (equilibrium.row, equilibrium.column), strict=True)
        )
        odds[situation] = Odds((a, b), float(a @ solved.matrices[situation] @ b))
    return odds
