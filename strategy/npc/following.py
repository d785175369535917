"""What the agents that follow plans a tick at a time have in common."""

from itertools import accumulate

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.state import ATTACK, NEVER, NO_MOVE
from feintlab.strategy.plans.bout import Moment, pick
from feintlab.strategy.plans.matchup import SITUATIONS, Matchup
from feintlab.strategy.plans.policies.policy import Policy

EVEN, AHEAD, BEHIND = range(3)  # For side A, these are indices into SITUATIONS.


def draw_reaction(policy: Policy, rng: np.random.Generator) -> int:
    """The reaction time for one plan, in ticks."""
    ticks, weights = policy.reaction
    return ticks[pick(list(accumulate(weights)), rng)]


def moment_in(
    view: np.void, matchup: Matchup, side: int, standing: int, tick: int, rng: np.random.Generator
) -> Moment:
    """What a policy is told of a plan that is to start on `tick`."""
    clock = view["clock"]
    last_bell_tick = clock["round_start_tick"] + clock["rounds_left"] * clock["round_ticks"]
    healths = [view["own"]["health"], view["felt"]["health"]][:: -1 if side else 1]
    a, b = np.minimum(healths, [fighter.health for fighter in matchup.fighters]).tolist()
    situation = SITUATIONS[(EVEN, BEHIND, AHEAD)[standing] if side else standing]
    return Moment(situation, (a, b), max(int(last_bell_tick - tick), 1), rng)


@kernel
def next_reach_mm(plan: np.ndarray, first: int, moves: np.ndarray) -> int:
    """That of the plan's next attack, from its step `first`."""
    for at in range(first, len(plan)):
        if plan[at].move != NO_MOVE and moves[plan[at].move].kind == ATTACK:
            return moves[plan[at].move].reach_mm
    return NEVER


@kernel
def step_in(moves: np.ndarray) -> int:
    for index in range(len(moves)):
        if moves[index].advance_mm > 0:
            return index
    return NO_MOVE
