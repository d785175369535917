"""An NPC, outside the step: it follows a plan, and sees its opponent a reaction time late.

A strike or feint that the opponent starts becomes a threat, seen over the ticks on which, one
reaction time earlier, it was visible and still looked like a strike. A watching NPC starts the
defence for that level once the impact is near. It cannot tell a feint from the real thing, and
nothing else gives a feint any worth.
"""

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.step import FEINT, NEVER, NO_MOVE, Row, record_type

UNSET = -1
THREATS_KEPT = 8

# A step waits `wait_ticks` and then starts `move`. One without a move watches for that long, ready
# with a defence for each level. Each plan closes with a watch that lasts for NEVER.
PLAN_STEP = record_type("move wait_ticks head_defence body_defence legs_defence")
THREAT = record_type("move level seen_from seen_until impact_tick")

# `steps_read` is how much of the plan has had any bearing. `decide` need not be called before
# `wake_tick`. `cause` is the opponent's move that the last input answered, or NO_MOVE.
# A reaction up to `spare_ticks` slower would have changed none of the inputs so far.
NPC = record_type(
    "start_tick reaction_ticks margin_ticks step step_due steps_read threats wake_tick cause "
    "spare_ticks"
)


@kernel
def begin(npc: Row, start_tick: int, reaction_ticks: int, margin_ticks: int) -> None:
    npc.start_tick = npc.wake_tick = start_tick
    npc.reaction_ticks, npc.margin_ticks = reaction_ticks, margin_ticks
    npc.step = npc.steps_read = npc.threats = 0
    npc.step_due, npc.spare_ticks = UNSET, NEVER


@kernel
def notice(npc: Row, threats: np.ndarray, index: int, move: Row, tick: int) -> None:
    """Tell the NPC that its opponent started a move on `tick`. It will see that in due course."""
    if move.kind > FEINT or move.looks_until < move.visible_tick:
        return
    threat = threats[npc.threats % THREATS_KEPT]
    threat.move, threat.level = index, move.level
    threat.seen_from = tick + move.visible_tick + npc.reaction_ticks
    threat.seen_until = tick + move.looks_until + npc.reaction_ticks
    threat.impact_tick = tick + move.startup_ticks
    npc.threats += 1
    npc.wake_tick = min(npc.wake_tick, threat.seen_from)


@kernel
def decide(
    npc: Row, threats: np.ndarray, plan: np.ndarray, moves: np.ndarray, side: Row, tick: int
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
def plan_is_done(npc: Row, plan: np.ndarray) -> bool:
    npc.steps_read = npc.step + 1
    return plan[npc.step].wait_ticks == NEVER


@kernel
def _next_step(npc: Row) -> None:
    npc.step += 1
    npc.step_due = UNSET


@kernel
def _watch(npc: Row, threats: np.ndarray, stance: Row, moves: np.ndarray, tick: int) -> int:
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
            return index
        npc.wake_tick = min(npc.wake_tick, due_tick)
    return NO_MOVE
