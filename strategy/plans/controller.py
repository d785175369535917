"""An NPC, outside the step: it follows a plan, and sees its opponent a reaction time late.

A watching NPC that sees a threat starts the defence for its level once the impact is near. It
cannot tell a feint from the real thing, and nothing else gives a feint any worth.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.fight.sight import THREATS_KEPT, notice
from feintlab.strategy.fight.state import FEINT, NEVER, NO_MOVE, MoveNumbers, SideState

UNSET = -1


@dataclass
class PlanStep:
    """A wait and then a move, or a watch. Each plan closes with a watch that lasts for NEVER."""

    move: int  # NO_MOVE for a watch
    wait_ticks: int
    head_defence: int  # the input with which a watch answers a threat at each level, or NO_MOVE
    body_defence: int
    legs_defence: int


@dataclass
class Controller:
    start_tick: int  # It does nothing before this.
    reaction_ticks: int
    margin_ticks: int  # how much sooner than it must it starts a defence
    step: int  # its place in the plan
    step_due: int  # when that step's wait ends, or UNSET before the wait begins
    steps_read: int  # how much of the plan has had any bearing
    threats: int  # how many it has been told of
    wake_tick: int  # `decide` need not be called before this
    cause: int  # the opponent's move that its last input answered, or NO_MOVE
    spare_ticks: int  # A reaction up to this much slower would have changed no input so far.


PLAN_STEP = record_type(PlanStep)


@kernel
def begin(npc: Controller, start_tick: int, reaction_ticks: int, margin_ticks: int) -> None:
    npc.start_tick = npc.wake_tick = start_tick
    npc.reaction_ticks, npc.margin_ticks = reaction_ticks, margin_ticks
    npc.step = npc.steps_read = npc.threats = 0
    npc.step_due, npc.spare_ticks = UNSET, NEVER


@kernel
def expect(npc: Controller, threats: np.ndarray, index: int, move: MoveNumbers, tick: int) -> None:
    """The opponent started `move` on `tick`. If that is a threat, wake when it comes into sight."""
    threat = threats[npc.threats % THREATS_KEPT]
    if notice(threat, index, move, tick, 0, npc.reaction_ticks):
        npc.threats += 1
        npc.wake_tick = min(npc.wake_tick, threat.seen_from)


@kernel
def decide(
    npc: Controller,
    threats: np.ndarray,
    plan: np.ndarray,
    moves: np.ndarray,
    side: SideState,
    tick: int,
) -> int:
    """The NPC's raw input on `tick`. `moves` and `side` are its own."""
    npc.cause = NO_MOVE
    npc.wake_tick = max(side.ready_tick, npc.start_tick)
    if tick < npc.wake_tick:
        return NO_MOVE
    while True:
        current = plan[npc.step]
        npc.steps_read = npc.step + 1
        if npc.step_due == UNSET:
            npc.step_due = min(tick + current.wait_ticks, NEVER)
        npc.wake_tick = npc.step_due
        if current.move != NO_MOVE:
            if moves[current.move].kind == FEINT:
                npc.wake_tick = max(npc.wake_tick, side.feint_tick)
            if tick < npc.wake_tick:
                return NO_MOVE
            _next_step(npc)
            return current.move
        if tick < npc.step_due:
            defence = _watch(npc, threats, current, moves, tick)
            if defence != NO_MOVE and current.wait_ticks != NEVER:
                _next_step(npc)
            return defence
        _next_step(npc)


@kernel
def is_instant_guard(move: MoveNumbers) -> bool:
    return move.is_held and move.raise_ticks == 0


@kernel
def resting_guard(plan: np.ndarray, moves: np.ndarray) -> int:
    """The guard that an NPC holds outside its plan, if it has one that is up at once."""
    index = plan[len(plan) - 1].head_defence
    return index if index != NO_MOVE and is_instant_guard(moves[index]) else NO_MOVE


@kernel
def plan_is_done(npc: Controller, plan: np.ndarray) -> bool:
    npc.steps_read = npc.step + 1
    return plan[npc.step].wait_ticks == NEVER


@kernel
def _next_step(npc: Controller) -> None:
    npc.step += 1
    npc.step_due = UNSET


@kernel
def _watch(
    npc: Controller, threats: np.ndarray, stance: PlanStep, moves: np.ndarray, tick: int
) -> int:
    """The defence to start now, if any. Brings `wake_tick` forward to the next one that is due."""
    for number in range(max(npc.threats - THREATS_KEPT, 0), npc.threats):
        threat = threats[number % THREATS_KEPT]
        index = (stance.head_defence, stance.body_defence, stance.legs_defence)[threat.level]
        if index == NO_MOVE:
            continue
        defence = moves[index]
        last_tick = threat.impact_tick - defence.raise_ticks
        early_ticks = min(npc.margin_ticks, defence.cover_ticks - 1)
        due_tick = max(tick, threat.seen_from, last_tick - early_ticks)
        if due_tick > last_tick:
            continue
        if due_tick > threat.seen_until:  # A slower NPC might not have seen the reveal yet.
            npc.spare_ticks = min(npc.spare_ticks, due_tick - threat.seen_until - 1)
            continue
        npc.spare_ticks = min(npc.spare_ticks, due_tick - threat.seen_from)
        if due_tick == tick:
            npc.cause = threat.move
            if is_instant_guard(defence):  # It could leave at once, so it waits for the blow.
                npc.start_tick = threat.impact_tick + 1
            return index
        npc.wake_tick = min(npc.wake_tick, due_tick)
    return NO_MOVE
