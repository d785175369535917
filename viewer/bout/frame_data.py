"""Each fighter's state tick by tick, and the three times that decide whether a feint pays."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from feintlab.strategy.bouts.replay import Bite, MoveSpan, Replay
from feintlab.strategy.fight.moves import Attack, Defence, Feint

Phase = Literal["startup", "active", "recovery", "guard", "feint", "stun"]


class PhaseSpan(NamedTuple):
    """A half-open span of ticks. The first run of a move carries its name."""

    start_tick: int
    end_tick: int
    phase: Phase
    move: str = ""


@dataclass(frozen=True)
class BiteTimes:
    """The paper's times for one bite. A is `feinter`, in whichever corner, and B the one who bit.

    `b1_tick`: B's defence stops covering. `a2_tick`: A's next attack arrives, if A throws one.
    `b2_tick`: B's next attack arrives; if B throws none, the earliest that one could have.
    """

    bite_tick: int
    feinter: int
    b1_tick: int
    a2_tick: int | None
    b2_tick: int
    b2_thrown: bool


def find_runs(replay: Replay, side: int) -> list[PhaseSpan]:
    """In order of time. A block stun cuts short the block that it belongs to."""
    stuns = [PhaseSpan(s.start_tick, s.end_tick, "stun") for s in replay.stuns if s.side == side]
    runs = [run for span in replay.moves if span.side == side for run in _phases(replay, span)]
    runs = sorted(runs + stuns, key=lambda run: (run.start_tick, run.phase == "stun"))
    kept: list[PhaseSpan] = []
    for run in runs:
        if kept and run.start_tick < kept[-1].end_tick:
            if kept[-1].phase == "stun" and run.phase != "stun":
                run = run._replace(start_tick=kept[-1].end_tick)
            else:
                kept[-1] = kept[-1]._replace(end_tick=run.start_tick)
        if run.start_tick < run.end_tick:
            kept.append(run)
    return [run for run in kept if run.start_tick < run.end_tick]


def dual_action(replay: Replay, bite: Bite, until_tick: int) -> BiteTimes:
    """Only attacks begun before `until_tick`, the end of the bite's exchange, count."""
    biter = replay.fighters[bite.side]
    defence = biter.move(bite.defence)
    assert isinstance(defence, Defence)
    reply = _next_arrival(replay, bite.side, bite.tick, until_tick)
    fastest_ticks = min(attack.startup_ticks for attack in biter.attacks)
    return BiteTimes(
        bite_tick=bite.tick,
        feinter=1 - bite.side,
        b1_tick=bite.tick + defence.raise_ticks + defence.cover_ticks,
        a2_tick=_next_arrival(replay, 1 - bite.side, bite.tick, until_tick),
        b2_tick=bite.tick + defence.total_ticks + fastest_ticks if reply is None else reply,
        b2_thrown=reply is not None,
    )


def _next_arrival(replay: Replay, side: int, after_tick: int, until_tick: int) -> int | None:
    for span in replay.moves:
        if span.start_tick >= until_tick:
            break
        if span.side == side and span.kind == "attack" and span.end_tick > after_tick:
            attack = replay.fighters[side].move(span.move)
            assert isinstance(attack, Attack)
            arrival_tick = span.start_tick + attack.startup_ticks - span.skipped_ticks
            if arrival_tick > after_tick and span.ending != "cancelled":
                return arrival_tick
    return None


def _phases(replay: Replay, span: MoveSpan) -> list[PhaseSpan]:
    move = replay.fighters[span.side].move(span.move)
    lengths: list[tuple[Phase, int]]
    if isinstance(move, Attack):
        lengths = [
            ("startup", move.startup_ticks - span.skipped_ticks),
            ("active", move.active_ticks),
        ]
    elif isinstance(move, Defence):
        cover_ticks = span.end_tick - span.start_tick if move.held else move.cover_ticks
        lengths = [("startup", move.raise_ticks), ("guard", cover_ticks)]
    else:
        lengths = [("feint", move.cancel_tick)] if isinstance(move, Feint) else []
    lengths.append(("recovery", span.end_tick - span.start_tick))
    runs: list[PhaseSpan] = []
    tick = span.start_tick
    for phase, ticks in lengths:
        end = min(tick + ticks, span.end_tick)
        if end > tick:
            runs.append(PhaseSpan(tick, end, phase, "" if runs else span.move))
        tick = end
    return runs
