"""The `Follower` of exchanges, and the choice between it and the one that takes turns.

As in a bout between plans, a hit or the plan's end calls for a new one. Between plans it watches,
and it follows a hit up with a combo where the rules have them. Plans know no distance, so it steps
into range first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.fight.clock import is_fighting
from feintlab.strategy.fight.sight import View, other_place_mm
from feintlab.strategy.fight.state import HIT, NEVER, NO_MOVE, NOTHING, SideState
from feintlab.strategy.fight.step import may_start
from feintlab.strategy.npc.contender import Contender, NpcKind, Place
from feintlab.strategy.npc.following import (
    AHEAD,
    BEHIND,
    EVEN,
    Follower,
    next_reach_mm,
    step_in,
)
from feintlab.strategy.npc.turn_taker import TurnTaker
from feintlab.strategy.plans.controller import UNSET, Controller, decide, plan_is_done
from feintlab.strategy.plans.policies.built_in import POLICIES
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.turns import takes_turns

SMALL_LEAD_TICKS = 3


@dataclass
class PlanState:
    controller: Controller
    wants_plan: bool
    standing: int  # EVEN, AHEAD or BEHIND, at the start of its plan
    plan_tick: int  # when the plan starts
    is_following: bool  # whether it has started
    footwork_until: int  # An opponent who moves before this rushes it; UNSET once that is known.
    was_rushed: bool  # when the two were last even. It then takes no time for footwork itself.
    is_pressed: bool  # `was_rushed`, as it stood when this plan was asked for
    heeds_from: int  # Threats that began before this are over.


def following(policy_for: Callable[[Seat], Policy]) -> NpcKind:
    def contender(place: Place) -> Contender:
        seat = place.seat()
        policy = policy_for(seat)
        agent = TurnTaker if takes_turns(seat.fighter, seat.matchup.rules) else PlanFollower
        return Contender(seat.fighter, partial(agent, seat, policy), policy)

    return contender


NPCS = {name: following(policy_for) for name, policy_for in POLICIES.items()}


class PlanFollower(Follower):
    STATE = record_type(PlanState)

    def _take_in(self, views: np.ndarray) -> None:
        _notice_all(self._npcs, self._plans, views, self._matchup.lead_ticks)

    def _play(self, views: np.ndarray, inputs: np.ndarray) -> None:
        _act_all(self._npcs, self._plans, views, self._moves, self._threat, inputs)

    def _take_up_plan(self, npc: np.void, view: np.void, rng: np.random.Generator) -> np.ndarray:
        standing, rules = npc["standing"], self._matchup.rules
        plan = self._mix_for(view, standing, npc["plan_tick"], rng).pick(rng)
        steps = self._matchup.plan_steps(self._side, plan, rng)
        if standing == EVEN:
            footwork_ticks = rng.integers(*rules.footwork_ticks, endpoint=True)
            npc["footwork_until"] = npc["plan_tick"] + footwork_ticks // 2
            npc["plan_tick"] += 0 if npc["is_pressed"] else footwork_ticks
        else:
            npc["plan_tick"] += rules.start_offset_ticks[
                rng.integers(len(rules.start_offset_ticks))
            ]
        return steps


@kernel
def _notice_all(npcs: np.ndarray, plans: np.ndarray, views: np.ndarray, lead_ticks: int) -> None:
    for bout in range(len(views)):
        npc, view = npcs[bout], views[bout]
        if not is_fighting(view.clock):
            continue
        if view.tick == view.clock.round_start_tick:
            npc.heeds_from, npc.was_rushed, npc.footwork_until = view.tick, False, UNSET
            _ask_for_plan(npc, EVEN, view.tick)
        elif view.felt.tick == view.tick - 1:
            _feel(npc, plans[bout], view, lead_ticks)
        elif view.own.miss_tick == view.tick - 1 and plan_is_done(npc.controller, plans[bout]):
            _ask_for_plan(npc, BEHIND, view.own.ready_tick)


@kernel
def _feel(npc: PlanState, plan: np.ndarray, view: View, lead_ticks: int) -> None:
    own, felt = view.own, view.felt
    is_rushed = felt.first_input_tick < npc.footwork_until
    if npc.footwork_until != UNSET and (is_rushed or felt.tick >= npc.footwork_until):
        npc.was_rushed, npc.footwork_until = is_rushed, UNSET
    if felt.own_outcome == HIT or felt.other_outcome != NOTHING:
        npc.heeds_from = view.tick
    has_more_steps = npc.is_following and not plan_is_done(npc.controller, plan)
    if has_more_steps and felt.own_outcome != HIT and felt.other_outcome != HIT:
        return
    both_free, lead = max(own.ready_tick, felt.ready_tick), felt.ready_tick - own.ready_tick
    # Footwork evens out a small lead, so without it a small lead counts.
    least_lead = SMALL_LEAD_TICKS if npc.was_rushed else lead_ticks
    if max(own.up_tick, felt.up_tick) > felt.tick:
        npc.was_rushed = False  # A blow may be on its way as it gets up, so it watches first.
        _ask_for_plan(npc, EVEN, both_free)
    elif abs(lead) < least_lead:
        _ask_for_plan(npc, EVEN, both_free)
    elif lead > 0:
        _ask_for_plan(npc, AHEAD, both_free - min(lead, lead_ticks))
    else:
        _ask_for_plan(npc, BEHIND, both_free)


@kernel
def _ask_for_plan(npc: PlanState, standing: int, tick: int) -> None:
    npc.wants_plan, npc.standing, npc.plan_tick = True, standing, min(tick, NEVER)
    npc.is_following, npc.controller.step, npc.controller.step_due = False, 0, UNSET
    npc.is_pressed = npc.was_rushed


@kernel
def _act_all(
    npcs: np.ndarray,
    plans: np.ndarray,
    views: np.ndarray,
    moves: np.ndarray,
    threat: np.ndarray,
    inputs: np.ndarray,
) -> None:
    for bout in range(len(views)):
        threat[0] = views[bout].threat
        inputs[bout] = _act(npcs[bout], plans[bout], views[bout], moves, threat)


@kernel
def _act(
    npc: PlanState, plan: np.ndarray, view: View, moves: np.ndarray, threat: np.ndarray
) -> int:
    own, tick, controller = view.own, view.tick, npc.controller
    if tick % moves[0].arena.input_ticks:
        return NO_MOVE
    if own.link_tick + view.reaction_ticks <= tick < own.ready_tick:
        controller.cause = NO_MOVE
        return _hardest_link(moves, own, tick)
    is_threatened = view.threat.move != NO_MOVE and view.threat.input_tick >= npc.heeds_from
    controller.threats = int(is_threatened)
    if not npc.is_following:
        is_wary = npc.standing == EVEN and not npc.is_pressed and is_threatened
        if tick < max(npc.plan_tick, own.ready_tick) or (
            is_wary and tick <= view.threat.impact_tick
        ):
            return decide(controller, threat, plan[-1:], moves, own, tick)
        npc.is_following, controller.step_due = True, UNSET
    is_far = own.place_mm + other_place_mm(view) > next_reach_mm(plan, controller.step, moves)
    if is_far and not is_threatened:
        return step_in(moves)
    return decide(controller, threat, plan, moves, own, tick)


@kernel
def _hardest_link(moves: np.ndarray, own: SideState, tick: int) -> int:
    best = NO_MOVE
    for index in range(len(moves)):
        is_harder = best == NO_MOVE or moves[index].damage > moves[best].damage
        if is_harder and may_start(own, moves[index], index, tick):
            best = index
    return best
