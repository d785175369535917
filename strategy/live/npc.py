"""Any policy over plans, as one side of a live fight."""

import numpy as np

from strategy.fight.bout import Moment
from strategy.fight.controller import THREAT, THREATS_KEPT
from strategy.fight.matchup import Matchup
from strategy.fight.replay import Situation
from strategy.fight.step import NO_MOVE, Fight
from strategy.live import follower
from strategy.npc.policy import Policy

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
        return bool(self._npc["cause"] == NO_MOVE)

    def begin_round(self, tick: int, ticks_left: int) -> None:
        self._last_bell_tick = tick + ticks_left
        follower.begin_round(self._npc, self._matchup.rules.defence_margin_ticks, tick)

    def act(self, fight: Fight) -> int:
        if self._npc["wants_plan"]:
            self._choose(fight)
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

    def _choose(self, fight: Fight) -> None:
        rules, chance, standing = self._matchup.rules, self._chance, int(self._npc["standing"])
        ticks_left = max(self._last_bell_tick - int(self._npc["plan_tick"]), 1)
        healths = tuple(fight.sides["health"].tolist())
        moment = Moment(_SITUATIONS[self._side][standing], healths, ticks_left, chance)
        index = self._policy.mix(moment).pick(chance)
        self._plan = self._matchup.plan_tables[self._side][index].copy()
        for at, step in enumerate(self._matchup.plans[self._side][index].steps):
            if step.moves:
                self._plan["move"][at] = chance.choice(step.moves)
        reaction = self._policy.reaction
        odds = np.array(reaction.weights) / sum(reaction.weights)
        if standing == follower.EVEN:
            wait_ticks = chance.integers(*rules.footwork_ticks, endpoint=True)
        else:
            wait_ticks = chance.choice(rules.start_offset_ticks)
        follower.adopt(self._npc, int(chance.choice(reaction.ticks, p=odds)), int(wait_ticks))
