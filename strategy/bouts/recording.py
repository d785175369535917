"""Making a replay, by noting all that the step does."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from feintlab.strategy.bouts.footprints import Footprints
from feintlab.strategy.bouts.replay import (
    MAX_REPLAY_TICKS,
    Bite,
    Contact,
    Ending,
    Exchange,
    Input,
    Miss,
    MoveSpan,
    Replay,
    Result,
    Round,
    Shift,
    Stun,
    StunKind,
    kind_of,
)
from feintlab.strategy.fight.clock import DRAWN, winners
from feintlab.strategy.fight.moves import Attack, Defence, Fighter, Footstep, Move
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import HIT, NO_MOVE, SideState, fresh_sides, move_table
from feintlab.strategy.fight.step import step

Sided = TypeVar("Sided", MoveSpan, Stun, Shift)


class Recorder:
    """A fight's timeline so far. A span may still change until its end has passed."""

    def __init__(self, fighters: tuple[Fighter, Fighter], rules: Rules) -> None:
        self._fighters, self._rules = fighters, rules
        self.inputs: list[Input] = []
        self.moves: list[MoveSpan] = []
        self.contacts: list[Contact] = []
        self.stuns: list[Stun] = []
        self.misses: list[Miss] = []
        self._footprints = Footprints(fighters, rules)
        self.shifts = self._footprints.shifts

    def note(
        self, tick: int, inputs: Sequence[int], sides: np.ndarray, is_break: bool = False
    ) -> None:
        """Call it after each step, with the step's inputs and the state that it left.

        `is_break` says that a round ended on this tick, and that another follows.
        """
        if self._rules.distance:
            self._footprints.note(tick, sides, is_break)
            for side in np.flatnonzero(sides["miss_tick"] == tick).tolist():
                self._note_miss(tick, side, sides)
        if max(inputs) == NO_MOVE and not any(sides["outcome"].tolist()):
            return
        states = [SideState(*fields) for fields in sides.tolist()]
        for side, index in enumerate(inputs):
            if index != NO_MOVE and states[side].input_tick == tick:
                self._note_move(tick, side, self._fighters[side].moves[index], states[side])
        playing = [_change(self.moves, side, tick) for side in (0, 1)]
        for side, strike in enumerate(playing):
            if strike and states[side].outcome:
                self._note_contact(tick, strike, playing[1 - side], states)

    def spans(
        self, total_ticks: int
    ) -> tuple[tuple[MoveSpan, ...], tuple[Contact, ...], tuple[Stun, ...]]:
        """The moves, contacts and stuns, cut off at `total_ticks`."""
        return _cut(self.moves, total_ticks), tuple(self.contacts), _cut(self.stuns, total_ticks)

    def replay(
        self,
        seed: int,
        rounds: Iterable[Round],
        result: Result,
        bites: Iterable[Bite],
        exchanges: Iterable[Exchange] = (),
    ) -> Replay:
        total_ticks = result.tick + 1 + self._rules.closing_ticks
        moves, contacts, stuns = self.spans(total_ticks)
        return Replay(
            fighters=self._fighters,
            rules=self._rules,
            seed=seed,
            total_ticks=total_ticks,
            rounds=tuple(rounds),
            exchanges=tuple(exchanges),
            moves=moves,
            contacts=contacts,
            stuns=stuns,
            bites=tuple(bites),
            inputs=tuple(self.inputs),
            shifts=_cut(sorted(self.shifts, key=lambda shift: shift.start_tick), total_ticks),
            misses=tuple(self.misses),
            result=result,
        )

    def _note_move(self, tick: int, side: int, move: Move, state: SideState) -> None:
        self.inputs.append(Input(tick=tick, side=side, move=move.name))
        if isinstance(move, Footstep):  # It is among the shifts.
            self._give_way(tick, side, "cancelled")
            return
        if isinstance(move, Defence) and state.start_tick < tick:  # A guard is held for longer.
            _change(self.moves, side, tick, end_tick=state.end_tick)
            return
        times = {key: getattr(state, key) for key in ("start_tick", "end_tick", "skipped_ticks")}
        span = MoveSpan(side=side, move=move.name, kind=kind_of(move), ending="finished", **times)
        if state.start_tick < tick:  # A feint has taken its attack over.
            _change(self.moves, side, tick, **dict(span))
        else:
            self._give_way(tick, side, "linked" if state.combo_count > 1 else "cancelled")
            self.moves.append(span)

    def _give_way(self, tick: int, side: int, ending: Ending) -> None:
        """End the side's move for its next. A held guard that met an attack stays `released`."""
        last = _change(self.moves, side, tick, end_tick=tick)
        if last and last.ending != "released":
            _change(self.moves, side, tick - 1, ending=ending)

    def _note_miss(self, tick: int, side: int, sides: np.ndarray) -> None:
        strike = _change(
            self.moves, side, tick, end_tick=int(max(sides["end_tick"][side], tick + 1))
        )
        assert strike
        gap_m = self._footprints.gap_m
        self.misses.append(Miss(tick=tick, attacker=side, move=strike.move, gap_m=gap_m))

    def _note_contact(
        self, tick: int, strike: MoveSpan, answer: MoveSpan | None, states: Sequence[SideState]
    ) -> None:
        side, victim = strike.side, 1 - strike.side
        attack, target = self._fighters[side].move(strike.move), states[victim]
        assert isinstance(attack, Attack)
        defence: Defence | None = None
        stun: StunKind | None
        if states[side].outcome == HIT:
            _change(self.moves, victim, tick, end_tick=tick, ending="interrupted")
            stun = "out" if not target.health else "down" if target.up_tick > tick else "hit"
        else:
            defence = cast(Defence, self._fighters[victim].moves[target.move])
            _change(self.moves, victim, tick, end_tick=target.end_tick, ending="released")
            _change(self.moves, side, tick, end_tick=states[side].end_tick)
            stun = "block" if defence.kind == "block" and not defence.evades(attack) else None
        if stun:
            _change(self.stuns, victim, tick, end_tick=tick)
            end_tick = min(target.ready_tick, MAX_REPLAY_TICKS)
            self.stuns.append(Stun(side=victim, kind=stun, start_tick=tick, end_tick=end_tick))
        contact = Contact(
            tick=tick,
            attacker=side,
            move=attack.name,
            level=attack.level,
            outcome="hit" if not defence else "evaded" if defence.evades(attack) else "blocked",
            defence=defence.name if defence else None,
            damage=states[side].blow_damage,
            healths=(states[0].health, states[1].health),
            knockdown=target.up_tick > tick,
            counter=answer is not None and answer.kind != "defence",
        )
        self.contacts.append(contact)


def record(
    fighters: tuple[Fighter, Fighter], rules: Rules, inputs: Iterable[Input], ticks: int
) -> Recorder:
    """Feed raw inputs to the bare step for so many ticks."""
    indices = [{move.name: at for at, move in enumerate(fighter.moves)} for fighter in fighters]
    pressed = {(press.tick, press.side): indices[press.side][press.move] for press in inputs}
    moves, sides = move_table(fighters, rules), fresh_sides(fighters, rules)
    recorder = Recorder(fighters, rules)
    for tick in range(ticks):
        given = pressed.get((tick, 0), NO_MOVE), pressed.get((tick, 1), NO_MOVE)
        step(moves, sides, tick, *given)
        recorder.note(tick, given, sides)
    return recorder


def result_of(fighters: tuple[Fighter, Fighter], sides: np.ndarray, last: Round) -> Result:
    healths, winner = sides["health"].tolist(), int(winners(fighters, sides))
    return Result(
        winner=None if winner == DRAWN else winner,
        by="knockout" if 0 in healths else "decision",
        tick=last.end_tick - (0 in healths),
        healths=healths,
    )


def _change(spans: list[Sided], side: int, tick: int, /, **changes: Any) -> Sided | None:
    """Make any changes to the side's span that covers `tick`, and return it, if there is one."""
    at = next((at for at in reversed(range(len(spans))) if spans[at].side == side), None)
    if at is None or tick >= spans[at].end_tick:
        return None
    if changes:
        spans[at] = spans[at].model_copy(update=changes)
    return spans[at]


def _cut(spans: Iterable[Sided], tick: int) -> tuple[Sided, ...]:
    return tuple(
        s if s.end_tick <= tick else s.model_copy(update={"end_tick": tick})
        for s in spans
        if s.start_tick <= tick
    )
