"""A live bout: a batch of one, which is recorded, and whose breaks take their time."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np

from feintlab.strategy.bouts.agent import Agent, NewBatchAgent, OneByOne
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.bouts.events import Event, find_bites, find_events
from feintlab.strategy.bouts.recording import Recorder, result_of
from feintlab.strategy.bouts.replay import Replay, Result, Round
from feintlab.strategy.bouts.statistics import Account, account_of
from feintlab.strategy.fight.clock import keep_time
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NEVER, NO_MOVE

_RECENT_MOVES = 6

Phase = Literal["fighting", "bell", "break", "closing"]


class LiveBout:
    """`tick` is played next. `recorder` has the timeline so far, and `rounds` those that ended."""

    def __init__(
        self,
        fighters: tuple[Fighter, Fighter],
        rules: Rules,
        agents: Sequence[Agent | NewBatchAgent],
        rngs: Sequence[np.random.Generator] | None = None,
    ) -> None:
        self.fighters, self.rules = fighters, rules
        self.batch = Batch(fighters, rules, [_for_a_batch(agent) for agent in agents], 1)
        self.sides, self._clock = self.batch.sides[0], self.batch.clocks[0]
        self.recorder = Recorder(fighters, rules)
        self.rounds: list[Round] = []
        self.result: Result | None = None
        self.tick = self.round_start_tick = 0
        self._rngs = rngs or np.random.default_rng(0).spawn(2)
        self._guesses: set[tuple[int, int]] = set()

    @property
    def phase(self) -> Phase:
        if self.result or self.tick < self.round_start_tick:
            return "closing" if self.result else "break"
        return "fighting" if self.tick < self._clock["bell_tick"] else "bell"

    def advance(self) -> None:
        """Play one tick. Time goes on for the rules' `closing_ticks` after the result."""
        tick, self.tick = self.tick, self.tick + 1
        if self.result:
            self.tick = min(self.tick, self.result.tick + 1 + self.rules.closing_ticks)
        elif tick >= self.round_start_tick:
            self.batch.advance(self._rngs)
            inputs = self.batch.inputs[:, 0].tolist()
            is_break = self._clock["round_start_tick"] > tick and not self._clock["is_over"]
            self.recorder.note(tick, inputs, self.sides, bool(is_break))
            for side, agent in enumerate(self.batch.agents):
                if inputs[side] != NO_MOVE and agent.is_guessing(0):
                    self._guesses.add((tick, side))
            self._note_time()

    def play_until(self, tick: int) -> None:
        while self.result is None and self.tick < tick:
            self.advance()

    def play_out(self) -> Result:
        self.play_until(NEVER)
        assert self.result
        return self.result

    def stop(self) -> Result:
        """End the bout early, as if at the last bell."""
        if self.phase == "break":
            self.result = result_of(self.fighters, self.sides, self.rounds[-1])
        elif self.result is None:
            self._clock["bell_tick"], self._clock["rounds_left"] = 0, 1
            self.batch.views["clock"] = self._clock
            if self.tick:
                keep_time(self.batch.clocks.view(np.recarray)[0], *self.sides.view(np.recarray))
                self._note_time()
        return self.play_out()

    def recent_events(self) -> list[Event]:
        """Those of the last few moves, as far as can be told yet. Some may be still to come."""
        moves, contacts = self.recorder.moves[-_RECENT_MOVES:], self.recorder.contacts[-2:]
        bites = find_bites(self.fighters, self.rules, moves, self._guesses)
        return find_events(self.fighters, moves, contacts, bites)

    def replay(self, seed: int) -> Replay:
        """The whole bout, which is stopped if it is still going. It has no exchanges."""
        result = self.stop()
        bites = find_bites(self.fighters, self.rules, self.recorder.moves, self._guesses)
        return self.recorder.replay(seed, self.rounds, result, bites)

    def account(self) -> Account:
        return account_of(self.replay(0))

    def _note_time(self) -> None:
        start_tick, is_over = int(self._clock["round_start_tick"]), self._clock["is_over"]
        if is_over or start_tick != self.round_start_tick:
            span = {"start_tick": self.round_start_tick, "end_tick": self.tick}
            self.rounds.append(Round(number=len(self.rounds) + 1, **span))
            self.round_start_tick = start_tick
        if is_over:
            self.result = result_of(self.fighters, self.sides, self.rounds[-1])


def _for_a_batch(agent: Agent | NewBatchAgent) -> NewBatchAgent:
    return partial(OneByOne, lambda: agent) if isinstance(agent, Agent) else agent
