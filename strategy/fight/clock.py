"""Rounds, the bell and the decision, for every kind of bout.

After the bell no move starts, and the round ends once both fighters are free. Nothing can happen in
a break, so the clock jumps over it.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.compiled import also_in_kernels, record_type
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import SideState

DRAWN = -1


@dataclass
class Clock:
    tick: int  # the one that is played next
    round_start_tick: int
    bell_tick: int  # of this round
    rounds_left: int  # including this one
    round_ticks: int
    break_ticks: int
    is_over: bool


CLOCK = record_type(Clock)


def fresh_clock(rules: Rules, ticks_left: int | None = None) -> Clock:
    """With `ticks_left` of fighting, the bout is taken up part way through a round."""
    later, last_tick = divmod(
        (ticks_left or rules.rounds * rules.round_ticks) - 1, rules.round_ticks
    )
    return Clock(0, 0, last_tick + 1, later + 1, rules.round_ticks, rules.round_break_ticks, False)


@also_in_kernels
def is_fighting(clock: Clock) -> bool:
    """Whether a move may start on the coming tick."""
    return clock.tick < clock.bell_tick and not clock.is_over


@also_in_kernels
def keep_time(clock: Clock, a: SideState, b: SideState) -> None:
    """End the round, if that is due before the coming tick."""
    is_knockout = a.health == 0 or b.health == 0
    if is_knockout or clock.tick >= max(clock.bell_tick, a.ready_tick, b.ready_tick):
        end_round(clock, is_knockout)


@also_in_kernels
def end_round(clock: Clock, is_knockout: bool) -> None:
    """A knockout stops the clock where it is. Otherwise it moves on to the next round."""
    clock.is_over = is_knockout or clock.rounds_left == 1
    if not is_knockout:
        clock.rounds_left -= 1
        clock.tick += 0 if clock.is_over else clock.break_ticks
        clock.round_start_tick, clock.bell_tick = clock.tick, clock.tick + clock.round_ticks


def winners(fighters: tuple[Fighter, Fighter], sides: np.ndarray) -> np.ndarray:
    """For each pair of sides, the one with the larger share of its health left, or DRAWN."""
    a, b = (sides["health"] / [fighter.health for fighter in fighters]).round(9).T
    return np.where(a == b, DRAWN, b > a)
