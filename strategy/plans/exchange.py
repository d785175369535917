"""One exchange: two NPCs feed the step until the first clean hit, or until both plans end.

Under the rule `turns` it ends at the first contact, once whatever that made certain has landed.
"""

from dataclasses import dataclass
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.fight.rules import MAX_PLAN_STEPS, Rules
from feintlab.strategy.fight.sight import THREAT, THREATS_KEPT
from feintlab.strategy.fight.state import HIT, NEVER, NO_MOVE, NOTHING, SideState
from feintlab.strategy.fight.step import step
from feintlab.strategy.plans.controller import (
    Controller,
    begin,
    decide,
    expect,
    plan_is_done,
    resting_guard,
)
from feintlab.strategy.plans.punishing import punisher

WORTH_POINTS = 33  # The leads that have a worth: evenly spaced, with an even start in the middle.
WORTH_STEP_TICKS = 4  # Between turns every frame counts, so they are then a tick apart.


@dataclass
class Draw:
    """One way in which chance may set an exchange up, and how the exchange is scored."""

    lead_worth: Annotated[np.ndarray, ("f8", WORTH_POINTS)]  # see `with_worth`
    weight: float  # its probability
    delay_a: int  # how late each side starts
    delay_b: int
    reaction_a: int  # how late each side sees
    reaction_b: int
    margin_ticks: int  # see Controller
    summed: bool  # A hit ends the exchange only if it knocks down.
    is_turn: bool
    counts_lead: bool  # The score includes `lead_worth`.


class Press(NamedTuple):
    """A raw input. `cause` is the opponent's move that it answered, or NO_MOVE."""

    tick: int
    side: int
    move: int
    cause: int


@dataclass
class ExchangeTally:
    presses: int
    idle_from: int  # Time before this does not count as idle.
    idle_ticks: int  # the longest that a side was free and did nothing
    end_tick: int
    hits_a: int
    hits_b: int


DRAW, _CONTROLLER, _PRESS, _TALLY = map(record_type, (Draw, Controller, Press, ExchangeTally))


class Workspace(NamedTuple):
    """The memory that an exchange runs in, and leaves its account in."""

    npcs: np.ndarray
    threats: np.ndarray
    presses: np.ndarray
    tally: np.ndarray


def new_workspace() -> Workspace:
    # For each side: its steps, an answer to each of theirs, and one more after each contact.
    most_presses = 2 * 3 * MAX_PLAN_STEPS
    return Workspace(
        np.zeros(2, _CONTROLLER),
        np.zeros((2, THREATS_KEPT), THREAT),
        np.zeros(most_presses, _PRESS),
        np.zeros(1, _TALLY),
    )


class ReactionTimes(NamedTuple):
    """A side's reaction times, of which one is drawn for each exchange."""

    ticks: tuple[int, ...]
    weights: tuple[float, ...]

    @classmethod
    def of(cls, rules: Rules) -> "ReactionTimes":
        return cls(rules.reaction_ticks, rules.reaction_weights)

    def slower(self, by_ticks: int) -> "ReactionTimes":
        return ReactionTimes(tuple(ticks + by_ticks for ticks in self.ticks), self.weights)


def worth_leads(rules: Rules) -> np.ndarray:
    """A's leads, in ticks, that `with_worth` takes a worth for."""
    return (np.arange(WORTH_POINTS) - WORTH_POINTS // 2) * (1 if rules.turns else WORTH_STEP_TICKS)


def with_worth(table: np.ndarray, worth: np.ndarray) -> np.ndarray:
    """The same draws, scored with the `worth` to A of the lead that the exchange leaves."""
    table = table.copy()
    table["lead_worth"], table["counts_lead"] = worth, True
    return table


def draws(
    rules: Rules, lead_ticks: int, reactions: tuple[ReactionTimes, ReactionTimes] | None = None
) -> np.ndarray:
    """Every DRAW of an exchange in which A is free `lead_ticks` before B. The weights sum to 1."""
    of_a, of_b = (
        list(zip(*side, strict=True)) for side in reactions or [ReactionTimes.of(rules)] * 2
    )
    offsets = sorted({sign * ticks for ticks in rules.start_offset_ticks for sign in (-1, 1)})
    if rules.turns and lead_ticks:  # Both have their next input ready.
        offsets = [0]
    cases = [(offset, *a, *b) for offset, a, b in product(offsets, of_a, of_b)]
    late, reaction_a, weight_a, reaction_b, weight_b = np.array(cases).T
    table = np.zeros(len(cases), DRAW)
    table["delay_a"] = np.maximum(late, 0) + max(-lead_ticks, 0)
    table["delay_b"] = np.maximum(-late, 0) + max(lead_ticks, 0)
    table["reaction_a"], table["reaction_b"] = reaction_a, reaction_b
    table["weight"] = weight_a * weight_b
    table["margin_ticks"] = rules.defence_margin_ticks
    table["summed"] = rules.scoring == "summed"
    table["is_turn"] = rules.turns
    table["weight"] /= table["weight"].sum()
    return table


@kernel
def play_exchange(
    moves: np.ndarray,
    sides: np.ndarray,
    plan_a: np.ndarray,
    plan_b: np.ndarray,
    draw: Draw,
    tick: int,
    work: Workspace,
) -> float:
    """Play from `tick`, skipping the ticks on which nothing can happen. Returns A's score."""
    a, b, npc_a, npc_b, tally = sides[0], sides[1], work.npcs[0], work.npcs[1], work.tally[0]
    moves_a, moves_b, threats_a, threats_b = moves[0], moves[1], work.threats[0], work.threats[1]
    begin(npc_a, tick + draw.delay_a, draw.reaction_a, draw.margin_ticks)
    begin(npc_b, tick + draw.delay_b, draw.reaction_b, draw.margin_ticks)
    tally.presses = tally.hits_a = tally.hits_b = 0
    score = 0.0
    for side in range(2 if draw.is_turn else 0):
        guard = resting_guard(plan_b if side else plan_a, moves[side])
        if guard != NO_MOVE and sides[side].ready_tick <= tick < work.npcs[side].start_tick:
            _press(moves, sides, side, guard, tick, work)
    while True:
        tick = min(npc_a.wake_tick, npc_b.wake_tick, a.contact_tick, b.contact_tick)
        input_a = input_b = NO_MOVE
        if tick == npc_a.wake_tick:
            input_a = decide(npc_a, threats_a, plan_a, moves_a, a, tick)
        if tick == npc_b.wake_tick:
            input_b = decide(npc_b, threats_b, plan_b, moves_b, b, tick)
        idle_since = max(min(a.ready_tick, b.ready_tick), tally.idle_from)
        tally.idle_ticks = max(tally.idle_ticks, tick - idle_since)

        step(moves, sides, tick, input_a, input_b)
        score += b.damage_taken - a.damage_taken

        if input_a != NO_MOVE:
            _note(work.presses, tally, tick, 0, input_a, npc_a.cause)
            npc_a.wake_tick = a.ready_tick
            expect(npc_b, threats_b, input_a, moves_a[input_a], tick)
        if input_b != NO_MOVE:
            _note(work.presses, tally, tick, 1, input_b, npc_b.cause)
            npc_b.wake_tick = b.ready_tick
            expect(npc_a, threats_a, input_b, moves_b[input_b], tick)
        if a.outcome == NOTHING and b.outcome == NOTHING:
            continue
        if a.outcome == HIT or b.outcome == HIT:
            tally.hits_a += a.outcome == HIT
            tally.hits_b += b.outcome == HIT
            if not draw.is_turn and (not draw.summed or max(a.up_tick, b.up_tick) > tick):
                break
        if draw.is_turn:
            tick, certain = _play_what_is_certain(moves, sides, tick, work)
            score += certain
            break
        quiet = a.contact_tick == NEVER and b.contact_tick == NEVER
        if quiet and plan_is_done(npc_a, plan_a) and plan_is_done(npc_b, plan_b):
            break
        npc_a.wake_tick, npc_b.wake_tick = a.ready_tick, b.ready_tick
    tally.end_tick = tick + 1
    if draw.counts_lead:
        lead_ticks = _lead_ticks(a, b, tick + 1, draw.is_turn)
        score += _worth(draw.lead_worth, lead_ticks / (1 if draw.is_turn else WORTH_STEP_TICKS))
    return score


@kernel
def _play_what_is_certain(
    moves: np.ndarray, sides: np.ndarray, tick: int, work: Workspace
) -> tuple[int, float]:
    """The punish and the link after a contact. Gives the last contact's tick, and A's score."""
    a, b, tally, score = sides[0], sides[1], work.tally[0], 0.0
    while max(a.up_tick, b.up_tick) <= tick:
        side = 1 if b.ready_tick < a.ready_tick else 0
        own, other = sides[side], sides[1 - side]
        index = punisher(moves[side], other.ready_tick - own.ready_tick, 0)
        if index == NO_MOVE:
            break
        _press(moves, sides, side, index, own.ready_tick + moves[side, index].motion_ticks, work)
        tick = own.contact_tick
        step(moves, sides, tick, NO_MOVE, NO_MOVE)
        score += b.damage_taken - a.damage_taken
        tally.hits_a += a.outcome == HIT
        tally.hits_b += b.outcome == HIT
        if own.outcome != HIT:
            break
    return tick, score


@kernel
def _press(
    moves: np.ndarray, sides: np.ndarray, side: int, move: int, tick: int, work: Workspace
) -> None:
    """An input that is in no plan."""
    step(moves, sides, tick, NO_MOVE if side else move, move if side else NO_MOVE)
    _note(work.presses, work.tally[0], tick, side, move, NO_MOVE)


@kernel
def _lead_ticks(a: SideState, b: SideState, end_tick: int, is_turn: bool) -> int:
    """By how much A is free first. Except between turns, a knockdown leads to an even start."""
    if not is_turn and max(a.up_tick, b.up_tick) >= end_tick:
        return 0
    return max(b.ready_tick, end_tick) - max(a.ready_tick, end_tick)


@kernel
def _worth(worths: np.ndarray, steps_ahead: float) -> float:
    place = min(max(steps_ahead + WORTH_POINTS // 2, 0.0), WORTH_POINTS - 1.0)
    at = min(int(place), WORTH_POINTS - 2)
    return (at + 1 - place) * worths[at] + (place - at) * worths[at + 1]


@kernel
def aftermath(sides: np.ndarray, end_tick: int, lead_ticks: int, is_turn: bool) -> tuple[int, int]:
    """The next situation (0 even, 1 A ahead, 2 B ahead), and when it or its footwork begins."""
    a, b = sides[0], sides[1]
    lead, both_free = (
        _lead_ticks(a, b, end_tick, is_turn),
        max(a.ready_tick, b.ready_tick, end_tick),
    )
    if abs(lead) >= lead_ticks:
        return 1 if lead > 0 else 2, both_free - lead_ticks
    return 0, both_free


@kernel
def _note(
    presses: np.ndarray, tally: ExchangeTally, tick: int, side: int, move: int, cause: int
) -> None:
    press = presses[tally.presses]
    press.tick, press.side, press.move, press.cause = tick, side, move, cause
    tally.presses += 1
