"""An NPC that follows plans against any raw inputs, a tick at a time.

On each tick: if `wants_plan`, pick a plan for its `standing` and `adopt` it; give `act`'s input to
the step; then `observe` the result. It is never told of an input, only of moves that have started,
and it sees those a reaction time late. Between plans it watches, and it follows a hit up with a
combo where the rules have them.
"""

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.step import HIT, NEVER, NO_MOVE, NOTHING, Row, may_start, record_type
from feintlab.strategy.plans.controller import (
    NPC,
    THREATS_KEPT,
    UNSET,
    decide,
    notice,
    plan_is_done,
)

EVEN, AHEAD, BEHIND = range(3)
_SMALL_LEAD_TICKS = 3

# The plan starts on `plan_tick`, and `is_following` from then on. The NPC `was_rushed` if, the last
# time that they were even, the opponent moved before `footwork_until`. It acts on that from its
# next plan, as `is_pressed`, so that no move is known too soon.
_PLANNING = record_type(
    "wants_plan standing plan_tick is_following is_pressed was_rushed footwork_until"
)
FOLLOWER = np.dtype([("controller", NPC), *_PLANNING.descr], align=True)


@kernel
def begin_round(npc: Row, margin_ticks: int, tick: int) -> None:
    npc.controller.start_tick, npc.controller.margin_ticks, npc.controller.threats = (
        tick,
        margin_ticks,
        0,
    )
    npc.was_rushed, npc.footwork_until = False, UNSET
    _ask_for_plan(npc, EVEN, tick)


@kernel
def adopt(npc: Row, reaction_ticks: int, wait_ticks: int) -> None:
    """Take up a new plan, after `wait_ticks` of footwork if EVEN, or else of start offset.

    Against an opponent who takes no time for footwork, it takes none either.
    """
    npc.controller.reaction_ticks, npc.wants_plan = reaction_ticks, False
    if npc.standing == EVEN:
        npc.footwork_until = npc.plan_tick + wait_ticks // 2
    if npc.standing != EVEN or not npc.is_pressed:
        npc.plan_tick += wait_ticks


@kernel
def act(
    npc: Row, threats: np.ndarray, plan: np.ndarray, moves: np.ndarray, own: Row, tick: int
) -> int:
    """The raw input on `tick`. `plan` is a row of a plan table, and `moves` are the NPC's own."""
    if own.link_tick + npc.controller.reaction_ticks <= tick < own.ready_tick:
        npc.controller.cause = NO_MOVE
        return _hardest_link(moves, own, tick)
    if not npc.is_following:
        is_wary = npc.standing == EVEN and not npc.is_pressed and _sees_threat(npc, threats, tick)
        if tick < max(npc.plan_tick, own.ready_tick) or is_wary:
            return decide(npc.controller, threats, plan[-1:], moves, own, tick)
        npc.is_following, npc.controller.step_due = True, UNSET
    return decide(npc.controller, threats, plan, moves, own, tick)


@kernel
def observe(
    npc: Row,
    threats: np.ndarray,
    plan: np.ndarray,
    other_moves: np.ndarray,
    own: Row,
    other: Row,
    lead_ticks: int,
    tick: int,
) -> None:
    """Take in the step of `tick`. As in a bout, a hit or the plan's end calls for a new plan."""
    see_move(npc.controller, threats, other_moves, other, tick)
    if npc.footwork_until != UNSET and (other.input_tick == tick or tick >= npc.footwork_until):
        npc.was_rushed, npc.footwork_until = tick < npc.footwork_until, UNSET
    if own.outcome == HIT or other.outcome != NOTHING:  # A contact is felt at once.
        npc.controller.threats = 0
    is_done = npc.is_following and plan_is_done(npc.controller, plan)
    if own.outcome == NOTHING and other.outcome == NOTHING:
        if is_done and tick >= own.ready_tick:  # Its attack passed over a fallen opponent.
            _ask_for_plan(npc, EVEN, max(tick, other.up_tick))
    elif is_done or not npc.is_following or own.outcome == HIT or other.outcome == HIT:
        both_free, lead = max(own.ready_tick, other.ready_tick), other.ready_tick - own.ready_tick
        # Footwork evens out a small lead, so without it a small lead counts.
        least_lead = _SMALL_LEAD_TICKS if npc.was_rushed else lead_ticks
        if max(own.up_tick, other.up_tick) > tick:
            npc.was_rushed = False  # A blow may be on its way as it gets up, so it watches first.
            _ask_for_plan(npc, EVEN, both_free)
        elif abs(lead) < least_lead:
            _ask_for_plan(npc, EVEN, both_free)
        elif lead > 0:
            _ask_for_plan(npc, AHEAD, both_free - min(lead, lead_ticks))
        else:
            _ask_for_plan(npc, BEHIND, both_free)


@kernel
def see_move(npc: Row, threats: np.ndarray, other_moves: np.ndarray, other: Row, tick: int) -> None:
    """If the opponent's body began a move on `tick`, end the last threat and note the new one."""
    if other.input_tick != tick or other.move == NO_MOVE:
        return
    move, last = other_moves[other.move], threats[(npc.threats - 1) % THREATS_KEPT]
    if other.start_tick < tick:  # A feint has taken its attack over.
        last.seen_until = other.start_tick + move.looks_until + npc.reaction_ticks
        return
    last.seen_until = min(last.seen_until, tick - 1 + npc.reaction_ticks)
    known = npc.threats
    notice(npc, threats, other.move, move, tick - other.skipped_ticks)
    if npc.threats > known:
        new = threats[known % THREATS_KEPT]
        new.seen_from = max(new.seen_from, tick + npc.reaction_ticks)


@kernel
def _ask_for_plan(npc: Row, standing: int, tick: int) -> None:
    npc.wants_plan, npc.standing, npc.plan_tick = True, standing, min(tick, NEVER)
    npc.is_following, npc.controller.step, npc.controller.step_due = False, 0, UNSET
    npc.is_pressed = npc.was_rushed


@kernel
def _sees_threat(npc: Row, threats: np.ndarray, tick: int) -> bool:
    for number in range(min(npc.controller.threats, THREATS_KEPT)):
        threat = threats[number]
        if threat.seen_from <= tick <= min(threat.seen_until, threat.impact_tick):
            return True
    return False


@kernel
def _hardest_link(moves: np.ndarray, own: Row, tick: int) -> int:
    best = NO_MOVE
    for index in range(len(moves)):
        is_harder = best == NO_MOVE or moves[index].damage > moves[best].damage
        if is_harder and may_start(own, moves[index], index, tick):
            best = index
    return best
