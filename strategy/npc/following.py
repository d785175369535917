"""An NPC that follows plans against an opponent who is not bound to them, a tick at a time.

On each tick it finds the bouts that want a new plan, draws those in Python, and then acts in all
of them. When a plan is wanted and how it is played depend on the rules: see `plan_follower` for
exchanges, and `turn_taker` for turns.
"""

from abc import ABC, abstractmethod
from itertools import accumulate

import numpy as np

from feintlab.strategy.bouts.agent import BatchAgent, Corner
from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.sight import THREAT
from feintlab.strategy.fight.state import ATTACK, NEVER, NO_MOVE
from feintlab.strategy.plans.bout import Mix, Moment, pick
from feintlab.strategy.plans.matchup import SITUATIONS
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat

EVEN, AHEAD, BEHIND = range(3)  # For side A, these are indices into SITUATIONS.


class Follower(BatchAgent, ABC):
    """The opponent may have other moves, and more health, than the policy was solved for.

    `STATE` is the record of one bout's NPC, which has a `controller` and `wants_plan`.
    """

    STATE: np.dtype

    def __init__(self, seat: Seat, policy: Policy, corner: Corner) -> None:
        super().__init__(reaction_ticks=1)  # Each plan draws its own.
        self._matchup, self._side, self._policy = seat.matchup, seat.side, policy
        self._moves = corner.move_table[corner.side]
        self._npcs = np.zeros(corner.count, self.STATE)
        self._npcs["controller"]["margin_ticks"] = seat.matchup.rules.defence_margin_ticks
        self._wants_plan = self._npcs["wants_plan"]
        self._plans = np.repeat(seat.matchup.plan_tables[seat.side][:1], corner.count, axis=0)
        self._threat = np.zeros(1, THREAT)  # A view's, as the array that the controller reads.

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        self._take_in(views)
        ticks, weights = self._policy.reaction
        for bout in self._wants_plan.nonzero()[0].tolist():
            self._plans[bout] = self._take_up_plan(self._npcs[bout], views[bout], rng)
            views[bout]["reaction_ticks"] = ticks[pick(list(accumulate(weights)), rng)]
            self._wants_plan[bout] = False
        self._play(views, inputs)

    def is_guessing(self, bout: int) -> bool:
        return bool(self._npcs["controller"]["cause"][bout] == NO_MOVE)

    def _mix_for(self, view: np.void, standing: int, tick: int, rng: np.random.Generator) -> Mix:
        """The policy's, for a plan that is to start on `tick`."""
        clock, side = view["clock"], self._side
        last_bell_tick = clock["round_start_tick"] + clock["rounds_left"] * clock["round_ticks"]
        healths = [view["own"]["health"], view["felt"]["health"]][:: -1 if side else 1]
        a, b = np.minimum(healths, [fighter.health for fighter in self._matchup.fighters]).tolist()
        situation = SITUATIONS[(EVEN, BEHIND, AHEAD)[standing] if side else standing]
        return self._policy.mix(Moment(situation, (a, b), max(int(last_bell_tick - tick), 1), rng))

    @abstractmethod
    def _take_in(self, views: np.ndarray) -> None:
        """Note new rounds and contacts, and set `wants_plan` where they call for one."""

    @abstractmethod
    def _take_up_plan(self, npc: np.void, view: np.void, rng: np.random.Generator) -> np.ndarray:
        """Draw a plan and when it starts, and return its steps."""

    @abstractmethod
    def _play(self, views: np.ndarray, inputs: np.ndarray) -> None:
        """Fill in each bout's input."""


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
