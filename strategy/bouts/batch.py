"""Many bouts between the same two fighters, advanced together a tick at a time.

The clock is that of a live bout: after the bell no move starts, and the round ends once both
fighters are free. Nothing can happen in a break, so it passes at once.
"""

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.step import (
    NO_MOVE,
    NOTHING,
    Row,
    fresh_sides,
    move_table,
    record_type,
    step,
)

DRAWN = -1

# `tick` is played next. `score` is A's damage dealt less taken, since the caller last cleared it.
# The last contact was on `contact_tick`, and its outcomes are those of each side's attack.
CLOCK = record_type(
    "tick round_start_tick bell_tick rounds_left is_over contact_tick outcome_a outcome_b", "score"
)


class Batch:
    """`sides` is by bout and side. `past` keeps it as of each of the last `memory_ticks` ticks."""

    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Rules, count: int, memory_ticks: int
    ) -> None:
        self.fighters, self.rules = fighters, rules
        self.moves = move_table(fighters, rules)
        self._fresh = fresh_sides(fighters)
        self.clocks = np.zeros(count, CLOCK)
        self.sides = np.zeros((count, 2), self._fresh.dtype)
        self.past = np.zeros((count, memory_ticks, 2), self._fresh.dtype)
        self.restart(np.arange(count))

    def restart(self, bouts: np.ndarray) -> None:
        self.sides[bouts] = self.past[bouts] = self._fresh
        self.clocks[bouts] = 0
        self.clocks["rounds_left"][bouts] = self.rules.rounds
        self.clocks["bell_tick"][bouts] = self.rules.round_ticks

    def advance(self, inputs: np.ndarray) -> None:
        """Play one tick of each bout that is not over, from raw inputs by bout and side."""
        ticks = self.rules.round_ticks, self.rules.round_break_ticks
        _advance(self.moves, self.sides, self.past, self.clocks, inputs, *ticks)

    def winners(self, bouts: np.ndarray) -> np.ndarray:
        """The side with the larger share of its health left, or DRAWN."""
        a, b = (self.sides["health"][bouts] / self._fresh["health"]).round(9).T
        return np.where(a == b, DRAWN, b > a)


@kernel
def _advance(
    moves: np.ndarray,
    sides: np.ndarray,
    past: np.ndarray,
    clocks: np.ndarray,
    inputs: np.ndarray,
    round_ticks: int,
    break_ticks: int,
) -> None:
    for bout in range(len(clocks)):
        clock, a, b = clocks[bout], sides[bout, 0], sides[bout, 1]
        if clock.is_over:
            continue
        input_a = input_b = NO_MOVE
        if clock.tick < clock.bell_tick:
            input_a, input_b = inputs[bout, 0], inputs[bout, 1]
        step(moves, sides[bout], clock.tick, input_a, input_b)
        clock.score += b.damage_taken - a.damage_taken
        if a.outcome != NOTHING or b.outcome != NOTHING:
            clock.contact_tick, clock.outcome_a, clock.outcome_b = clock.tick, a.outcome, b.outcome
        _remember(past[bout], a, b, clock.tick)
        clock.tick += 1
        if a.health == 0 or b.health == 0:
            clock.is_over = True
        elif clock.tick >= max(clock.bell_tick, a.ready_tick, b.ready_tick):
            clock.rounds_left -= 1
            clock.is_over = clock.rounds_left == 0
            for _ in range(0 if clock.is_over else break_ticks):
                _remember(past[bout], a, b, clock.tick)
                clock.tick += 1
            clock.round_start_tick, clock.bell_tick = clock.tick, clock.tick + round_ticks


@kernel
def _remember(past: np.ndarray, a: Row, b: Row, tick: int) -> None:
    slot = tick % len(past)
    past[slot, 0], past[slot, 1] = a, b
