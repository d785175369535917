"""A bout as plain data: all that a viewer needs, with nothing left to decide.

Everything is on one clock of 60 ticks a second, from 0 to `Replay.total_ticks`. Spans are half
open and listed by start. A side is 0 (A) or 1 (B), and pairs are (A's, B's). One side's moves never
overlap, nor do its stuns; only a block stun overlaps a move, being the tail of that block.
A version 1 replay lacks `shifts`, `misses` and the ring's rules, and is read with those off.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, JsonValue, model_validator

from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter, Level, Move
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.record import Record, Share

REPLAY_VERSION = 2
MAX_REPLAY_TICKS = 10_000_000

Side = Annotated[int, Field(ge=0, le=1)]
Tick = Annotated[int, Field(ge=0, le=MAX_REPLAY_TICKS)]
MoveKind = Literal["attack", "feint", "defence"]
Ending = Literal["finished", "cancelled", "linked", "interrupted", "released"]
Outcome = Literal["hit", "blocked", "evaded"]
StunKind = Literal["hit", "block", "down", "out"]
Situation = Literal["neutral", "a_ahead", "b_ahead"]

_KINDS: dict[type, MoveKind] = {Attack: "attack", Feint: "feint", Defence: "defence"}


def kind_of(move: Move) -> MoveKind:
    return _KINDS[type(move)]


class Span(Record):
    start_tick: Tick
    end_tick: Tick

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.end_tick < self.start_tick:
            raise ValueError("ends before it starts")
        return self


class MoveSpan(Span):
    """A move as it was really played.

    `finished`: it ran its course, which is longer than its total for an attack that was evaded or
    parried. `cancelled`: a feint's return, or an attack's wind-up, gave way to the next move.
    `linked`: a hit's recovery gave way to the next attack of a combo, which starts at age
    `skipped_ticks`. `interrupted`: its user was hit on `end_tick`. `released`: a defence that met
    an attack, and let its user go. A held guard is one span for as long as it is held, through
    any blocks, and is `released` if it met an attack.
    """

    side: Side
    move: str
    kind: MoveKind
    ending: Ending
    skipped_ticks: Tick = 0


class Contact(Record):
    """An attack reaching its first active tick. A parry's outcome is `blocked`.

    `healths` are those after the tick. `counter` marks a hit on a fighter who was in an attack or
    a feint. `knockdown` is also true of a knockout.
    """

    tick: Tick
    attacker: Side
    move: str
    level: Level
    outcome: Outcome
    defence: str | None
    damage: float
    healths: tuple[float, float]
    knockdown: bool
    counter: bool


class Miss(Record):
    """An attack that fell short, on its first active tick, with the two `gap_m` apart."""

    tick: Tick
    attacker: Side
    move: str
    gap_m: float


class Shift(Span):
    """`side` moves steadily by `by_m`, which is positive from A's ropes towards B's.

    `step`: its own, which may gain nothing, or be cut short by a hit. `push`: a blow drove it back,
    or it backed off from a fallen opponent. `follow`: it was drawn along at the widest gap.
    `break`: it returned to its mark between rounds. Shifts that overlap add up.
    """

    side: Side
    cause: Literal["step", "push", "follow", "break"]
    by_m: Annotated[float, Field(ge=-1000, le=1000)]


class Stun(Span):
    """`down` includes getting up. `out` is a knockout, and lasts to the end of the replay."""

    side: Side
    kind: StunKind


class Bite(Record):
    """`side` started `defence` on `tick` because of the other's `feint`, or cancelled attack."""

    tick: Tick
    side: Side
    defence: str
    feint: str


class Exchange(Span):
    """`score` is the damage that A dealt less the damage A took; `predicted` is its expectation."""

    situation: Situation
    plans: tuple[str, str]
    probabilities: tuple[Share, Share]
    score: float
    predicted: float


class Round(Span):
    """Health carries over. Between rounds, and outside exchanges, there is only footwork."""

    number: int


class Result(Record):
    """`winner` is None for a draw, by level healths or a double knockout."""

    winner: Side | None
    by: Literal["knockout", "decision"]
    tick: Tick
    healths: tuple[float, float]


class Input(Record):
    """A raw input. Given on their ticks, a replay's inputs reproduce its bout."""

    tick: Tick
    side: Side
    move: str


class Replay(Record):
    """`cast` is free for the caller, to record where each fighter's clips come from."""

    format: Literal["feintlab-replay"] = "feintlab-replay"
    version: Literal[1, 2] = 2
    fighters: tuple[Fighter, Fighter]
    rules: Rules
    seed: int
    cast: dict[str, JsonValue] = Field(default_factory=dict)
    total_ticks: Tick
    rounds: Annotated[tuple[Round, ...], Field(min_length=1)]
    exchanges: tuple[Exchange, ...]
    moves: tuple[MoveSpan, ...]
    contacts: tuple[Contact, ...]
    stuns: tuple[Stun, ...]
    bites: tuple[Bite, ...]
    inputs: tuple[Input, ...]
    shifts: tuple[Shift, ...] = ()
    misses: tuple[Miss, ...] = ()
    result: Result

    def positions_m(self) -> np.ndarray:
        """(total_ticks + 1, 2): where each side's hips are, from the middle of the ring.

        A starts below 0, and B above. Without the rule of distance, all are 0.
        """
        return positions_m(self.rules, self.shifts, np.arange(self.total_ticks + 1))

    def to_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @model_validator(mode="after")
    def _check_moves(self) -> Self:
        kinds = {name: kind for kind, name in _KINDS.items()}
        uses: list[tuple[int, str, Any]] = [(s.side, s.move, kinds[s.kind]) for s in self.moves]
        uses += [(c.attacker, c.move, Attack) for c in self.contacts]
        uses += [(miss.attacker, miss.move, Attack) for miss in self.misses]
        uses += [(1 - c.attacker, c.defence, Defence) for c in self.contacts if c.defence]
        uses += [(bite.side, bite.defence, Defence) for bite in self.bites]
        uses += [(1 - bite.side, bite.feint, Feint | Attack) for bite in self.bites]
        uses += [(press.side, press.move, Record) for press in self.inputs]
        known = [{move.name: move for move in fighter.moves} for fighter in self.fighters]
        for side, name, kind in uses:
            if not isinstance(known[side].get(name), kind):
                raise ValueError(f"{self.fighters[side].name} has no such move as {name!r}")
        for span in self.moves:
            if span.skipped_ticks > getattr(known[span.side][span.move], "startup_ticks", 0):
                raise ValueError(f"{span.move!r} skips more than its startup")
        return self

    @model_validator(mode="after")
    def _check_clock(self) -> Self:
        for spans in (self.rounds, self.exchanges, self.moves, self.stuns, self.shifts):
            starts = [span.start_tick for span in spans]
            if starts != sorted(starts):
                raise ValueError("the timeline is out of order")
            if any(span.end_tick > self.total_ticks for span in spans):
                raise ValueError("the timeline runs past total_ticks")
        for events in (self.contacts, self.misses, self.bites, self.inputs, (self.result,)):
            if any(event.tick > self.total_ticks for event in events):
                raise ValueError("the timeline runs past total_ticks")
        return self


def positions_m(rules: Rules, shifts: Iterable[Shift], ticks: np.ndarray) -> np.ndarray:
    """(ticks, 2) for a rising run of `ticks`. It also serves a bout that is still going."""
    mark_m = rules.distance.start_gap_m / 2 if rules.distance else 0.0
    partial, whole = np.zeros((len(ticks), 2)), np.zeros((len(ticks) + 1, 2))
    for shift in shifts:
        first, last = np.searchsorted(ticks, (shift.start_tick, shift.end_tick))
        shares = (ticks[first:last] - shift.start_tick) / max(shift.end_tick - shift.start_tick, 1)
        partial[first:last, shift.side] += shift.by_m * shares
        whole[last, shift.side] += shift.by_m
    return np.array([-mark_m, mark_m]) + partial + whole.cumsum(axis=0)[:-1]
