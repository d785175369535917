"""The one loop that plays bouts a tick at a time: many at once, between the same two fighters."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from feintlab.strategy.bouts.agent import Corner, NewBatchAgent
from feintlab.strategy.bouts.inputs import due_input
from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.clock import CLOCK, fresh_clock, keep_time
from feintlab.strategy.fight.mechanics.distance import return_to_mark
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.sight import EYES, THREAT, THREATS_KEPT, VIEW, look, take_in
from feintlab.strategy.fight.state import NO_MOVE, SIDE, fresh_sides, move_table
from feintlab.strategy.fight.step import step


class Batch:
    """`sides` is by bout and side; `views` and `inputs` are by side and bout.

    After a tick, `inputs` holds those that the step took. `scores` sums A's damage dealt less
    taken in each bout, until the caller clears it.
    """

    def __init__(
        self,
        fighters: tuple[Fighter, Fighter],
        rules: Rules,
        new_agents: Sequence[NewBatchAgent],
        count: int,
    ) -> None:
        self.fighters, self.rules, self.moves = fighters, rules, move_table(fighters, rules)
        self.corners = [Corner(fighters, rules, self.moves, side, count) for side in (0, 1)]
        self.agents = [new(corner) for new, corner in zip(new_agents, self.corners, strict=True)]
        reactions_ticks = [agent.reaction_ticks for agent in self.agents]
        self._fresh = _first_views(fighters, rules, reactions_ticks)
        self.sides, self.clocks = np.zeros((count, 2), SIDE), np.zeros(count, CLOCK)
        self.views, self.inputs = np.zeros((2, count), VIEW), np.full((2, count), NO_MOVE)
        self.scores = np.zeros(count)
        self._eyes = np.zeros((2, count), EYES)
        self._threats = np.zeros((2, count, THREATS_KEPT), THREAT)
        self._past = np.zeros((2, count, max(reactions_ticks)), SIDE)
        self.restart(np.arange(count))

    def restart(self, bouts: np.ndarray) -> None:
        if len(bouts):
            self.sides[bouts], self.clocks[bouts] = self._fresh["own"], self._fresh["clock"][0]
            self.views[:, bouts] = self._fresh[:, None]
            self._past[:, bouts] = self._fresh["own"][::-1, None, None]
            self._eyes[:, bouts] = self.scores[bouts] = 0

    def advance(self, rngs: Sequence[np.random.Generator]) -> None:
        """Ask each side's agent for its inputs, and play a tick of each bout that is not over."""
        for side, agent in enumerate(self.agents):
            agent.act(self.views[side], self.inputs[side], rngs[side])
        sight = self.views, self._eyes, self._threats, self._past
        _advance(self.moves, self.sides, self.clocks, self.inputs, self.scores, *sight)


def _first_views(
    fighters: tuple[Fighter, Fighter], rules: Rules, reactions_ticks: Sequence[int]
) -> np.ndarray:
    views = np.zeros(2, VIEW)
    views["own"], views["clock"] = fresh_sides(fighters, rules), astuple(fresh_clock(rules))
    views["reaction_ticks"], views["felt"]["tick"] = reactions_ticks, -1
    views["felt"]["health"] = views["seen"]["health"] = views["own"]["health"][::-1]
    views["seen"]["move"] = views["threat"]["move"] = views["waiting"] = NO_MOVE
    views["seen"]["place_mm"] = views["felt"]["place_mm"] = views["own"]["place_mm"]
    return views


@kernel
def _advance(
    moves: np.ndarray,
    sides: np.ndarray,
    clocks: np.ndarray,
    inputs: np.ndarray,
    scores: np.ndarray,
    views: np.ndarray,
    eyes: np.ndarray,
    threats: np.ndarray,
    past: np.ndarray,
) -> None:
    memory_ticks = past.shape[2]
    for bout in range(len(clocks)):
        clock, pair, tick = clocks[bout], sides[bout], clocks[bout].tick
        for side in range(2):
            inputs[side, bout] = due_input(views[side, bout], moves[side], inputs[side, bout])
        if clock.is_over:
            continue
        step(moves, pair, tick, inputs[0, bout], inputs[1, bout])
        scores[bout] += pair[1].damage_taken - pair[0].damage_taken
        clock.tick += 1
        keep_time(clock, pair[0], pair[1])
        if clock.tick == clock.round_start_tick and not clock.is_over:
            return_to_mark(pair[0], moves[0, 0].arena)
            return_to_mark(pair[1], moves[0, 0].arena)
        for side in range(2):
            view, own, other = views[side, bout], pair[side], pair[1 - side]
            take_in(view, eyes[side, bout], threats[side, bout], moves[1 - side], own, other)
            for passed in range(max(tick, clock.tick - memory_ticks), clock.tick):
                past[side, bout, passed % memory_ticks] = other
            view.tick, view.clock, view.own = clock.tick, clock, own
            if clock.tick == clock.round_start_tick:
                view.felt.health = other.health
            look(view, eyes[side, bout], threats[side, bout], moves[1 - side], past[side, bout])
