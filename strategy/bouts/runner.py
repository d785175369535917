"""A bout played a tick at a time, by two agents who each give the step a raw input."""

from typing import Literal, Protocol

from feintlab.strategy.bouts.events import find_bites
from feintlab.strategy.bouts.recording import Recorder, timeline
from feintlab.strategy.bouts.replay import Bite, Input, MoveSpan, Replay, Result, Round
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.step import NO_MOVE, Fight

_RECENT_MOVES = 6

Phase = Literal["fighting", "bell", "break", "closing", "over"]


class Agent(Protocol):
    """Both agents act before the step, so neither can answer the other's input."""

    @property
    def is_guessing(self) -> bool:
        """Whether the last input is known not to have answered anything that was seen."""

    def begin_round(self, tick: int, ticks_left: int) -> None:
        """`ticks_left` runs to the last bell, without the breaks."""

    def act(self, fight: Fight) -> int:
        """The raw input for the coming tick."""

    def observe(self, fight: Fight) -> None:
        """Called after each step."""


class LiveBout:
    """After the `bell` no move starts, and the round ends once both fighters are free.

    `recorder` holds the timeline so far, and `rounds` those that have ended.
    """

    def __init__(
        self, fighters: tuple[Fighter, Fighter], rules: Rules, agents: tuple[Agent, Agent]
    ) -> None:
        self.fighters, self.rules, self.agents = fighters, rules, agents
        self.recorder = Recorder(fighters, rules)
        self.fight = self.recorder.fight
        self.rounds: list[Round] = []
        self.inputs: list[Input] = []
        self.result: Result | None = None
        self.round_start_tick = 0
        self.phase: Phase = "fighting"
        self._guesses: set[tuple[int, int]] = set()
        self._begin_round()

    @property
    def tick(self) -> int:
        """The tick that will be played next."""
        return self.fight.tick

    def advance(self) -> None:
        """Play one tick."""
        if self.phase == "fighting":
            self._play_tick()
        elif self.phase != "over":
            self.recorder.step(NO_MOVE, NO_MOVE)
        self._keep_time()

    def play_out(self) -> Result:
        while self.result is None:
            self.advance()
        return self.result

    def stop(self) -> Result:
        """End the bout early, as if at the last bell."""
        if self.phase == "break":
            self._finish()
        elif self.phase in ("fighting", "bell"):
            while self.tick <= self.fight.sides["start_tick"].max() or not self._is_settled():
                self.recorder.step(NO_MOVE, NO_MOVE)
            self._end_round()
            self._finish()
        return self.play_out()

    def recent_bites(self) -> tuple[Bite, ...]:
        """Those among the last few moves, as far as can be told yet."""
        spans = [MoveSpan(**span) for span in self.recorder.moves[-_RECENT_MOVES:]]
        return find_bites(self.fighters, self.rules, spans, self._guesses)

    def replay(self, seed: int) -> Replay:
        """The whole bout, which is stopped if it is still going. It has no exchanges."""
        result = self.stop()
        total_ticks = result.tick + 1 + self.rules.closing_ticks
        moves, contacts, stuns = timeline(self.fighters, self.rules, self.inputs, total_ticks)
        return Replay(
            fighters=self.fighters,
            rules=self.rules,
            seed=seed,
            total_ticks=total_ticks,
            rounds=tuple(self.rounds),
            exchanges=(),
            moves=moves,
            contacts=contacts,
            stuns=stuns,
            bites=find_bites(self.fighters, self.rules, moves, self._guesses),
            inputs=tuple(self.inputs),
            result=result,
        )

    def _play_tick(self) -> None:
        tick, inputs = self.tick, [agent.act(self.fight) for agent in self.agents]
        self.recorder.step(*inputs)
        for side, (agent, index) in enumerate(zip(self.agents, inputs, strict=True)):
            if index != NO_MOVE and self.fight.sides["input_tick"][side] == tick:
                name = self.fighters[side].moves[index].name
                self.inputs.append(Input(tick=tick, side=side, move=name))
                if agent.is_guessing:
                    self._guesses.add((tick, side))
            agent.observe(self.fight)

    def _keep_time(self) -> None:
        rules = self.rules
        if self.phase == "fighting" and self.tick >= self.round_start_tick + rules.round_ticks:
            self.phase = "bell"
        if self.phase in ("fighting", "bell") and self._is_knockout():
            self._end_round()
            self._finish()
        elif self.phase == "bell" and self._is_settled():
            self._end_round()
            if len(self.rounds) == rules.rounds:
                self._finish()
        elif self.result and self.tick > self.result.tick + rules.closing_ticks:
            self.phase = "over"
        if (
            self.phase == "break"
            and self.tick >= self.rounds[-1].end_tick + rules.round_break_ticks
        ):
            self._begin_round()

    def _is_knockout(self) -> bool:
        return 0 in self.fight.sides["health"].tolist()

    def _is_settled(self) -> bool:
        return self._is_knockout() or self.tick >= self.fight.sides["ready_tick"].max()

    def _begin_round(self) -> None:
        self.phase, self.round_start_tick = "fighting", self.tick
        ticks_left = (self.rules.rounds - len(self.rounds)) * self.rules.round_ticks
        for agent in self.agents:
            agent.begin_round(self.tick, ticks_left)

    def _end_round(self) -> None:
        number, start_tick = len(self.rounds) + 1, self.round_start_tick
        self.rounds.append(Round(number=number, start_tick=start_tick, end_tick=self.tick))
        self.phase = "break"

    def _finish(self) -> None:
        healths, is_knockout = self.fight.sides["health"].tolist(), self._is_knockout()
        a, b = (round(h / f.health, 9) for h, f in zip(healths, self.fighters, strict=True))
        self.phase = "closing"
        self.result = Result(
            winner=None if a == b else int(b > a),
            by="knockout" if is_knockout else "decision",
            tick=self.rounds[-1].end_tick - is_knockout,
            healths=healths,
        )
