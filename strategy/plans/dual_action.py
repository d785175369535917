"""The paper's dual action, played out: A feints and then attacks, while B watches."""

from typing import Literal, NamedTuple

import numpy as np

from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NEVER, NO_MOVE, fresh_sides, move_table
from feintlab.strategy.plans.controller import PLAN_STEP
from feintlab.strategy.plans.exchange import (
    Press,
    ReactionTimes,
    draws,
    new_workspace,
    play_exchange,
)
from feintlab.strategy.plans.steps import resting_stance

Fate = Literal["blocked", "landed", "traded", "beaten"]


class Duel(NamedTuple):
    """What became of A's attack, and whether B started a defence against the feint."""

    fate: Fate
    bitten: bool
    presses: list[Press]


class DualAction:
    """One feint of side A, which need not be among its fighter's, against one reaction time."""

    def __init__(
        self, a: Fighter, feint: Feint, b: Fighter, rules: Rules, reaction_ticks: int
    ) -> None:
        self.fighters = a.model_copy(update={"feints": (feint,)}), b
        self._feint_name, self._feint_input = feint.name, len(a.attacks)
        self._moves, self._work = move_table(self.fighters, rules.for_plans()), new_workspace()
        self._stances = resting_stance(self.fighters[0]), resting_stance(b)
        self._fresh = fresh_sides(self.fighters)
        self._fresh["health"] = np.inf
        at_once = rules.model_copy(update={"start_offset_ticks": (0,), "scoring": "first_hit"})
        reaction = ReactionTimes((reaction_ticks,), (1.0,))
        self._draw = draws(at_once, 0, (reaction, reaction))[0]

    def play(self, follow_up: Attack, counter: Attack | None) -> Duel:
        """After its first defence B throws `counter`, or with None goes back to watching."""
        a, b = self.fighters
        pair, attack = (self._feint_name, follow_up.name), a.attacks.index(follow_up)
        bridge_ticks = next((ticks for *moves, ticks in a.bridge_ticks if tuple(moves) == pair), 0)
        plan_a = self._plan(0, [(self._feint_input, 0), (attack, bridge_ticks)])
        plan_b = self._plan(
            1, [(NO_MOVE, NEVER // 2), (b.attacks.index(counter), 0)] if counter else []
        )
        play_exchange(self._moves, self._fresh.copy(), plan_a, plan_b, self._draw, 0, self._work)
        tally = self._work.tally[0]
        presses = [Press(*press) for press in self._work.presses[: tally["presses"]].tolist()]
        thrown = next((p.tick for p in presses if p.side == 0 and p.move == attack), NEVER)
        fate: Fate
        if tally["hits_a"]:
            fate = "traded" if tally["hits_b"] else "landed"
        else:
            fate = "blocked" if thrown + follow_up.startup_ticks < tally["end_tick"] else "beaten"
        bitten = any(press.side == 1 and press.cause == self._feint_input for press in presses)
        return Duel(fate, bitten, presses)

    def _plan(self, side: int, steps: list[tuple[int, int]]) -> np.ndarray:
        return np.array(
            [(*step, *self._stances[side]) for step in (*steps, (NO_MOVE, NEVER))], PLAN_STEP
        )
