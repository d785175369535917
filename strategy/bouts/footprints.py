"""Noting where the two fighters go, as the shifts of a replay."""

from typing import Literal

import numpy as np

from feintlab.strategy.bouts.replay import Shift
from feintlab.strategy.fight.moves import Fighter, Footstep
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import HIT, NEVER, SideState, arena_of

PUSH_TICKS = 10
TICKS_PER_M = 60  # of a walk back from a fallen opponent


class Footprints:
    """A step is noted as it starts, at its full length, and corrected when it is over.

    The step moves a fighter all at once. Its shifts add up to the same, but take their time.
    """

    def __init__(self, fighters: tuple[Fighter, Fighter], rules: Rules) -> None:
        self.shifts: list[Shift] = []
        self._fighters, self._rules, self._arena = fighters, rules, arena_of(rules)
        self._places_mm = [self._arena.mark_mm] * 2  # where the finished shifts leave each side
        self._steps: dict[int, int] = {}  # by side, the index of the shift of a step under way
        self.gap_m = 0.0  # on the last tick noted, before any push

    def note(self, tick: int, sides: np.ndarray, is_break: bool) -> None:
        states = [SideState(*fields) for fields in sides.tolist()]
        has_contact = any(state.outcome for state in states)
        for side, state in enumerate(states):
            is_hit = states[1 - side].outcome == HIT
            if (at := self._steps.get(side)) is not None:
                step = self.shifts[at]
                if tick >= step.end_tick or is_hit or is_break:
                    is_exact = not (has_contact or is_break)
                    self._end_step(side, tick, state.place_mm if is_exact else None, is_break)
        places_mm = self._places_mm if has_contact else [state.place_mm for state in states]
        self.gap_m = sum(places_mm) / 1000
        for side, state in enumerate(states):
            if back_mm := state.place_mm - self._places_mm[side]:
                if is_break:
                    self._add(side, "break", tick + 1, self._rules.round_break_ticks, back_mm)
                elif not has_contact:
                    self._add(side, "follow", tick, PUSH_TICKS, back_mm)
                elif tick < states[1 - side].up_tick and tick >= state.up_tick:
                    ticks = abs(back_mm) * TICKS_PER_M // 1000
                    self._add(side, "push", min(state.end_tick, tick + 60), ticks, back_mm)
                else:
                    self._add(side, "push", tick, PUSH_TICKS, back_mm)
                self._places_mm[side] = state.place_mm
            if state.arrival_tick != NEVER and state.start_tick == tick:
                self._begin_step(side, tick, state)

    def _begin_step(self, side: int, tick: int, state: SideState) -> None:
        move, arena = self._fighters[side].moves[state.move], self._arena
        assert isinstance(move, Footstep)
        least_mm = arena.nearest_mm - sum(self._places_mm)
        back_mm = min(max(round(-1000 * move.advance_m), least_mm), arena.ropes_mm - state.place_mm)
        self._steps[side] = len(self.shifts)
        self._add(side, "step", tick, move.total_ticks, back_mm)

    def _end_step(self, side: int, tick: int, place_mm: int | None, is_break: bool) -> None:
        """Without the place that it reached, it is taken to have kept to its course so far."""
        step = self.shifts[at := self._steps.pop(side)]
        end_tick = step.end_tick if is_break else min(step.end_tick, tick)
        share = (end_tick - step.start_tick) / (step.end_tick - step.start_tick)
        back_mm = round(1000 * step.by_m * share) * (2 * side - 1)
        if place_mm is not None:
            back_mm = place_mm - self._places_mm[side]
        by_m = back_mm * (2 * side - 1) / 1000
        self.shifts[at] = step.model_copy(update={"end_tick": end_tick, "by_m": by_m})
        self._places_mm[side] += back_mm

    def _add(
        self,
        side: int,
        cause: Literal["step", "push", "follow", "break"],
        tick: int,
        ticks: int,
        back_mm: int,
    ) -> None:
        by_m = back_mm * (2 * side - 1) / 1000
        self.shifts.append(
            Shift(side=side, cause=cause, start_tick=tick, end_tick=tick + ticks, by_m=by_m)
        )
