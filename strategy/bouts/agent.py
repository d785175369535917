"""Whoever takes a side in a bout: a view goes in, and an input comes out.

Write an `Agent` to play one bout in Python, or a `BatchAgent` to play many in a kernel. Both sides
act before the step, so neither can answer the other's input.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from feintlab.strategy.bouts.inputs import may_give
from feintlab.strategy.fight.clock import is_fighting
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.sight import View, read_view
from feintlab.strategy.fight.state import NO_MOVE, MoveNumbers, read_move


@dataclass(frozen=True, eq=False)
class Corner:
    """What is known of `count` bouts before they start. `move_table` is by side and input."""

    fighters: tuple[Fighter, Fighter]
    rules: Rules
    move_table: np.ndarray
    side: int
    count: int

    @property
    def fighter(self) -> Fighter:
        return self.fighters[self.side]

    @cached_property
    def inputs(self) -> dict[str, int]:
        """The input for each of its own moves, by name."""
        return {move.name: index for index, move in enumerate(self.fighter.moves)}

    @cached_property
    def moves(self) -> list[MoveNumbers]:
        """Its own, by input."""
        return [read_move(fields) for fields in self.move_table[self.side].tolist()]

    def may_start(self, view: View, move: int) -> bool:
        """Whether that input would start now, or on the beat to which it is held over."""
        return may_give(view, self.moves, move)


class Agent:
    """One side of one bout. Its `corner` and `rng` are set before the first round."""

    corner: Corner
    rng: np.random.Generator
    reaction_ticks = 13
    is_guessing = False  # whether its last input is known to have answered nothing that it saw

    def begin_round(self, view: View) -> None:
        pass

    def act(self, view: View) -> int:
        """The input for `view.tick`, or NO_MOVE. It is asked on every tick before the bell."""
        raise NotImplementedError


class Script(Agent):
    """Gives the inputs that it was given, by tick."""

    def __init__(self, inputs: Mapping[int, int]) -> None:
        self._inputs = inputs

    def act(self, view: View) -> int:
        return self._inputs.get(view.tick, NO_MOVE)


class BatchAgent:
    """One side of every bout in a batch. This one leaves the inputs for the batch's owner to give.

    Each bout starts at `reaction_ticks`, and `act` may write another, from 1, into its view.
    """

    def __init__(self, reaction_ticks: int) -> None:
        self.reaction_ticks = reaction_ticks

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        """Fill in an input for each VIEW. A view at tick 0 is that of a new bout."""

    def is_guessing(self, bout: int) -> bool:
        """See `Agent`."""
        return False


NewBatchAgent = Callable[[Corner], BatchAgent]


class OneByOne(BatchAgent):
    """A fresh `Agent` for each bout. They run in Python, one after another."""

    def __init__(self, new_agent: Callable[[], Agent], corner: Corner) -> None:
        super().__init__(new_agent().reaction_ticks)
        self._new_agent, self._corner = new_agent, corner
        self._agents: dict[int, Agent] = {}

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        read = enumerate(map(read_view, views.tolist()))
        asked = {bout: view for bout, view in read if is_fighting(view.clock)}
        for bout, view in asked.items():
            if view.tick == 0:
                agent = self._agents[bout] = self._new_agent()
                agent.corner, agent.rng = self._corner, rng
            if view.tick == view.clock.round_start_tick:
                self._agents[bout].begin_round(view)
        for bout, view in asked.items():
            inputs[bout] = self._agents[bout].act(view)

    def is_guessing(self, bout: int) -> bool:
        return self._agents[bout].is_guessing
