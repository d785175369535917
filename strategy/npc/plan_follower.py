"""Any policy over plans, as one side of a live fight."""

from bisect import bisect_right
from itertools import accumulate

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.fight.step import NO_MOVE, Fight, Row
from feintlab.strategy.npc import follower
from feintlab.strategy.plans.bout import Moment
from feintlab.strategy.plans.controller import THREAT, THREATS_KEPT
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.policies.policy import Policy

_SITUATIONS: tuple[tuple[Situation, ...], ...] = (  # by side and standing
    ("neutral", "a_ahead", "b_ahead"),
    ("neutral", "b_ahead", "a_ahead"),
)


class PlanNpc:
    """The opponent is not bound to plans, and may have other moves than in `matchup`."""

    def __init__(
        self, matchup: Matchup, side: int, policy: Policy, chance: np.random.Generator
    ) -> None:
        self._matchup, self._side, self._policy, self._chance = matchup, side, policy, chance
        self._npc = np.zeros(1, follower.FOLLOWER)[0]
        self._threats = np.zeros(THREATS_KEPT, THREAT)
        self._plan = matchup.plan_tables[side][0]
        self._last_bell_tick = 0

    @property
    def is_guessing(self) -> bool:
        return bool(self._npc["controller"]["cause"] == NO_MOVE)

    def begin_round(self, tick: int, ticks_left: int) -> None:
        self._last_bell_tick = tick + ticks_left
        follower.begin_round(self._npc, self._matchup.rules.defence_margin_ticks, tick)

    def act(self, fight: Fight) -> int:
        if self._npc["wants_plan"]:
            seat = self._matchup, self._side, self._policy
            self._plan = take_up_plan(
                self._npc, *seat, fight.sides, self._last_bell_tick, self._chance
            )
        moves, own = fight.moves[self._side], fight.sides[self._side]
        return follower.act(self._npc, self._threats, self._plan, moves, own, fight.tick)

    def observe(self, fight: Fight) -> None:
        follower.observe(
            self._npc,
            self._threats,
            self._plan,
            fight.moves[1 - self._side],
            fight.sides[self._side],
            fight.sides[1 - self._side],
            self._matchup.lead_ticks,
            fight.tick - 1,
        )


def take_up_plan(
    npc: Row,
    matchup: Matchup,
    side: int,
    policy: Policy,
    sides: np.ndarray,
    last_bell_tick: int,
    chance: np.random.Generator,
) -> np.ndarray:
    """Draw a plan, a reaction time and a wait for a FOLLOWER, and return the plan's steps."""
    rules, standing = matchup.rules, int(npc["standing"])
    ticks_left = max(last_bell_tick - int(npc["plan_tick"]), 1)
    # A pupil may have more health than the fighter that the policy was solved for.
    a, b = np.minimum(sides["health"], [fighter.health for fighter in matchup.fighters]).tolist()
    healths = a, b
    index = policy.mix(Moment(_SITUATIONS[side][standing], healths, ticks_left, chance)).pick(
        chance
    )
    plan = matchup.plan_tables[side][index].copy()
    for at, step in enumerate(matchup.plans[side][index].steps):
        if len(step.moves) > 1:
            plan["move"][at] = step.moves[chance.integers(len(step.moves))]
    if standing == follower.EVEN:
        wait_ticks = int(chance.integers(*rules.footwork_ticks, endpoint=True))
    else:
        wait_ticks = rules.start_offset_ticks[chance.integers(len(rules.start_offset_ticks))]
    cumulative = list(accumulate(policy.reaction.weights))
    reaction = bisect_right(cumulative, chance.random() * cumulative[-1])
    follower.adopt(npc, policy.reaction.ticks[reaction], wait_ticks)
    return plan
