"""The `Follower` that holds a guard and takes turns. See `plans.turns`.

Every contact calls for a new plan, which starts on the first free tick, and is chosen for the exact
lead: see `plans.leads`. A punish or a link comes first, where there is one. It starts no move into
a blow that it can see will land first, and it interrupts what no guard stops. Minimax only breaks
even against the attacks that it uses itself, so a policy that `reads_habits` answers an opponent
who never guards with the best plan against their last few attacks.
"""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np

from feintlab.strategy.bouts.agent import Corner
from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.fight.clock import is_fighting
from feintlab.strategy.fight.mechanics.throws import can_stop
from feintlab.strategy.fight.sight import View, other_place_mm
from feintlab.strategy.fight.state import ATTACK, NEVER, NO_MOVE, STEP, STOPPED, MoveNumbers
from feintlab.strategy.npc.following import (
    AHEAD,
    BEHIND,
    EVEN,
    Follower,
    next_reach_mm,
    step_in,
)
from feintlab.strategy.plans.controller import (
    PLAN_STEP,
    UNSET,
    Controller,
    decide,
    is_instant_guard,
    plan_is_done,
)
from feintlab.strategy.plans.exchange import draws, with_worth
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.punishing import punisher

FEWEST_ATTACKS_READ, ATTACKS_KEPT = 3, 6


@dataclass
class TurnState:
    controller: Controller
    wants_plan: bool
    lead_ticks: int  # by how much it is free first, as its plan starts
    punish: int  # the input that is certain to land, or NO_MOVE
    heeds_from: int  # Threats that began before this are over.
    seen: Annotated[np.ndarray, ("i4", ATTACKS_KEPT)]  # a ring of the opponent's last attacks
    seen_count: int  # how many they have thrown without stopping to guard
    last_seen_tick: int  # when the last began


class TurnTaker(Follower):
    STATE = record_type(TurnState)

    def __init__(self, seat: Seat, policy: Policy, corner: Corner) -> None:
        super().__init__(seat, policy, corner)
        self._seat, self._theirs = seat, corner.move_table[1 - corner.side]
        self._quickest_ticks = min(attack.startup_ticks for attack in seat.fighter.attacks)
        self._mixes = policy.by_lead() if policy.by_lead else {}
        self._scores = cache(self._scores_against)

    def is_guessing(self, bout: int) -> bool:
        return super().is_guessing(bout) and bool(self._npcs["punish"][bout] == NO_MOVE)

    def _take_in(self, views: np.ndarray) -> None:
        _notice_all(self._npcs, self._plans, views, self._moves)

    def _play(self, views: np.ndarray, inputs: np.ndarray) -> None:
        _act_all(self._npcs, self._plans, views, self._moves, self._theirs, self._threat, inputs)

    def _take_up_plan(self, npc: np.void, view: np.void, rng: np.random.Generator) -> np.ndarray:
        lead, controller = int(npc["lead_ticks"]), npc["controller"]
        # A longer lead would spend its attack on an opponent who is still down, or stunned.
        controller["start_tick"] += max(lead - self._quickest_ticks, 0)
        lead = min(lead, self._quickest_ticks)
        if habits := self._habits(npc):
            gap_mm = int(view["own"]["place_mm"] + view["felt"]["place_mm"])
            scores = np.sum([self._scores(attack, lead, gap_mm) for attack in habits], axis=0)
            plan = int(rng.choice(np.flatnonzero(scores == scores.max())))
        elif self._mixes:
            plan = self._mixes[min(max(lead, min(self._mixes)), max(self._mixes))].pick(rng)
        else:
            standing = BEHIND if lead < 0 else AHEAD if lead >= self._matchup.lead_ticks else EVEN
            plan = self._mix_for(view, standing, controller["start_tick"], rng).pick(rng)
        return self._matchup.plan_steps(self._side, plan, rng)

    def _habits(self, npc: np.void) -> list[int]:
        """The attacks to expect, if it reads any. It knows only those that it was solved for."""
        known = len(self._seat.opponent.fighter.attacks)
        seen = [attack for attack in npc["seen"][: npc["seen_count"]].tolist() if attack < known]
        return seen if self._policy.reads_habits and len(seen) >= FEWEST_ATTACKS_READ else []

    def _scores_against(self, attack: int, lead_ticks: int, gap_mm: int) -> np.ndarray:
        """Those of its plans, if the opponent throws `attack` as soon as they can."""
        rules = self._matchup.rules.model_copy(update={"start_offset_ticks": (0,)})
        moves = np.ascontiguousarray(self._matchup.moves[:: -1 if self._side else 1])
        no_defence = (NO_MOVE,) * 3
        steps = (
            (attack, moves[1, attack]["motion_ticks"], *no_defence),
            (NO_MOVE, NEVER, *no_defence),
        )
        own = self._matchup.plan_tables[self._side].copy()
        if distance := rules.distance:  # Plans hold only the steps from where a round starts.
            reaches_mm = np.maximum(
                self._moves["reach_mm"][own["move"]], 1000 * distance.start_gap_m
            )
            strides = np.ceil(np.maximum(gap_mm - reaches_mm, 0) / (1000 * distance.step_m))
            is_attack = (own["move"] != NO_MOVE) & (self._moves["kind"][own["move"]] == ATTACK)
            own["wait_ticks"] += (is_attack * strides * distance.step_ticks).astype(int)
        worth = self._seat.solved.leads.worth
        table = with_worth(draws(rules, lead_ticks), -worth[::-1] if self._side else worth)
        return score_plans(moves, own, np.array([list(steps)], PLAN_STEP), table, 1)[:, 0]


@kernel
def _notice_all(npcs: np.ndarray, plans: np.ndarray, views: np.ndarray, moves: np.ndarray) -> None:
    for bout in range(len(views)):
        npc, view = npcs[bout], views[bout]
        own, felt, tick = view.own, view.felt, view.tick
        if tick == 0:
            npc.seen_count, npc.last_seen_tick = 0, -1
        if view.threat.move != NO_MOVE and view.threat.input_tick > npc.last_seen_tick:
            npc.seen[npc.seen_count % ATTACKS_KEPT] = view.threat.move
            npc.seen_count, npc.last_seen_tick = npc.seen_count + 1, view.threat.input_tick
        if not is_fighting(view.clock):
            continue
        if tick == view.clock.round_start_tick:
            _ask_for_plan(npc, tick, tick, 0)
        elif felt.tick == tick - 1:
            lead = felt.ready_tick - own.ready_tick
            _ask_for_plan(npc, tick, own.ready_tick, lead)
            if felt.up_tick < tick:
                npc.punish = punisher(moves, lead, own.place_mm + felt.place_mm)
            if felt.own_outcome == STOPPED:
                npc.seen_count = 0
        elif tick >= own.ready_tick and plan_is_done(npc.controller, plans[bout]):
            _ask_for_plan(npc, npc.heeds_from, tick, -1)  # Its attack met nothing.


@kernel
def _ask_for_plan(npc: TurnState, heeds_from: int, start_tick: int, lead_ticks: int) -> None:
    npc.wants_plan, npc.lead_ticks, npc.punish = True, lead_ticks, NO_MOVE
    npc.heeds_from, npc.controller.start_tick = heeds_from, start_tick
    npc.controller.step, npc.controller.step_due = 0, UNSET


@kernel
def _act_all(
    npcs: np.ndarray,
    plans: np.ndarray,
    views: np.ndarray,
    moves: np.ndarray,
    theirs: np.ndarray,
    threat: np.ndarray,
    inputs: np.ndarray,
) -> None:
    for bout in range(len(views)):
        threat[0] = views[bout].threat
        inputs[bout] = _act(npcs[bout], plans[bout], views[bout], moves, theirs, threat)


@kernel
def _act(
    npc: TurnState,
    plan: np.ndarray,
    view: View,
    moves: np.ndarray,
    theirs: np.ndarray,
    threat: np.ndarray,
) -> int:
    own, tick, controller, seen = view.own, view.tick, npc.controller, view.threat
    if tick < own.ready_tick:
        return NO_MOVE
    if npc.punish != NO_MOVE and own.input_tick <= view.felt.tick:
        return npc.punish if tick >= own.ready_tick + moves[npc.punish].motion_ticks else NO_MOVE
    npc.punish = NO_MOVE
    gap_mm = own.place_mm + other_place_mm(view)
    if own.arrival_tick <= tick:  # Its step is about to count.
        gap_mm -= moves[own.move].advance_mm
    is_threatened = seen.move != NO_MOVE and seen.input_tick >= npc.heeds_from
    is_threatened = is_threatened and seen.impact_tick >= tick
    guard = _guard_against(theirs[seen.move], moves) if is_threatened else NO_MOVE
    if is_threatened and guard == NO_MOVE and tick >= controller.start_tick:
        index = punisher(moves, seen.impact_tick - tick, gap_mm)
        if index != NO_MOVE:
            return index
    controller.threats = int(is_threatened)
    is_far = gap_mm > next_reach_mm(plan, controller.step, moves)
    index = decide(controller, threat, plan, moves, own, tick)
    while index != NO_MOVE and moves[index].kind == STEP and not is_far:
        index = decide(controller, threat, plan, moves, own, tick)
    if index == NO_MOVE or moves[index].is_held:
        return index
    is_late = moves[index].kind != ATTACK or is_far
    is_late = is_late or tick + moves[index].startup_ticks > seen.impact_tick
    if guard != NO_MOVE and is_late and theirs[seen.move].reach_mm >= gap_mm:
        controller.step -= 1
        controller.start_tick, controller.cause = seen.impact_tick + 1, seen.move
        return guard
    if moves[index].kind == ATTACK and is_far:
        controller.step -= 1
        return step_in(moves)
    return index


@kernel
def _guard_against(attack: MoveNumbers, moves: np.ndarray) -> int:
    for index in range(len(moves)):
        if is_instant_guard(moves[index]) and can_stop(moves[index], attack):
            return index
    return NO_MOVE
