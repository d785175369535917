"""An NPC that holds a guard and takes turns, a tick at a time. See `plans.turns`.

Every contact calls for a new plan, which starts on the first free tick. A punish or a link comes
first, where there is one. It starts no move into a blow that it can see will land first, and it
interrupts what no guard stops. A minimax mix breaks even against any attack that it uses itself, so
a policy that `reads_repeats` answers one that keeps coming with the best plan against it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from feintlab.strategy.bouts.agent import BatchAgent, Corner
from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.fight.clock import is_fighting
from feintlab.strategy.fight.mechanics.throws import can_stop
from feintlab.strategy.fight.sight import THREAT, View, other_place_mm
from feintlab.strategy.fight.state import ATTACK, NEVER, NO_MOVE, STEP, STOPPED, MoveNumbers
from feintlab.strategy.npc.following import (
    AHEAD,
    BEHIND,
    EVEN,
    draw_reaction,
    moment_in,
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
from feintlab.strategy.plans.exchange import draws
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.plans.policies.policy import Policy
from feintlab.strategy.plans.policies.seat import Seat
from feintlab.strategy.plans.punishing import punisher

REPEATS_READ = 3


@dataclass
class TurnState:
    controller: Controller
    wants_plan: bool
    lead_ticks: int  # by how much it is free first, as its plan starts
    punish: int  # the input that is certain to land, or NO_MOVE
    heeds_from: int  # Threats that began before this are over.
    last_seen: int  # the opponent's last attack
    last_seen_tick: int  # when that began
    repeats: int  # how many times running they have thrown it, without stopping to guard


TURN = record_type(TurnState)


class TurnTaker(BatchAgent):
    def __init__(self, seat: Seat, policy: Policy, corner: Corner) -> None:
        super().__init__(reaction_ticks=1)  # Each plan draws its own.
        self._matchup, self._side, self._policy = seat.matchup, seat.side, policy
        self._moves, self._table = (
            corner.move_table[corner.side],
            seat.matchup.plan_tables[seat.side],
        )
        self._npcs, self._waiting = np.zeros(corner.count, TURN), np.zeros(corner.count, int)
        self._npcs["controller"]["margin_ticks"] = seat.matchup.rules.defence_margin_ticks
        self._plans = np.repeat(self._table[:1], corner.count, axis=0)
        self._theirs = corner.move_table[1 - corner.side]
        self._threat = np.zeros(1, THREAT)
        self._quickest_ticks = min(attack.startup_ticks for attack in seat.fighter.attacks)
        self._answers = cache(self._best_against)

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        state = self._npcs, self._plans, views, self._moves
        for bout in self._waiting[: _find_waiting(*state, self._waiting)].tolist():
            self._plans[bout] = self._take_up_plan(self._npcs[bout], views[bout], rng)
        _act_all(*state, self._theirs, self._threat, inputs)

    def is_guessing(self, bout: int) -> bool:
        npc = self._npcs[bout]
        return bool(npc["controller"]["cause"] == NO_MOVE and npc["punish"] == NO_MOVE)

    def _take_up_plan(self, npc: np.void, view: np.void, rng: np.random.Generator) -> np.ndarray:
        matchup, lead, controller = self._matchup, int(npc["lead_ticks"]), npc["controller"]
        # A longer lead would spend its attack on an opponent who is still down, or stunned.
        controller["start_tick"] += max(lead - self._quickest_ticks, 0)
        lead = min(lead, self._quickest_ticks)
        is_known = npc["last_seen"] < len(matchup.fighters[1 - self._side].attacks)
        if self._policy.reads_repeats and npc["repeats"] >= REPEATS_READ and is_known:
            gap_mm = int(view["own"]["place_mm"] + view["felt"]["place_mm"])
            plan = int(rng.choice(self._answers(int(npc["last_seen"]), lead, gap_mm)))
        else:
            standing = BEHIND if lead < 0 else AHEAD if lead >= matchup.lead_ticks else EVEN
            moment = moment_in(view, matchup, self._side, standing, controller["start_tick"], rng)
            plan = self._policy.mix(moment).pick(rng)
        view["reaction_ticks"] = draw_reaction(self._policy, rng)
        npc["wants_plan"] = False
        return matchup.plan_steps(self._side, plan, rng)

    def _best_against(self, attack: int, lead_ticks: int, gap_mm: int) -> np.ndarray:
        """The plans that do best if the opponent throws `attack` as soon as they are free."""
        rules = self._matchup.rules.model_copy(update={"start_offset_ticks": (0,)})
        moves = np.ascontiguousarray(self._matchup.moves[:: -1 if self._side else 1])
        no_defence = (NO_MOVE,) * 3
        theirs = np.array([[(attack, 0, *no_defence), (NO_MOVE, NEVER, *no_defence)]], PLAN_STEP)
        own = self._table.copy()
        if distance := rules.distance:  # Plans hold only the steps from where a round starts.
            reaches_mm = np.maximum(
                self._moves["reach_mm"][own["move"]], 1000 * distance.start_gap_m
            )
            steps = np.ceil(np.maximum(gap_mm - reaches_mm, 0) / (1000 * distance.step_m))
            is_attack = (own["move"] != NO_MOVE) & (self._moves["kind"][own["move"]] == ATTACK)
            own["wait_ticks"] += (is_attack * steps * distance.step_ticks).astype(int)
        scores = score_plans(moves, own, theirs, draws(rules, lead_ticks), 1)[:, 0]
        return np.flatnonzero(scores == scores.max())


@kernel
def _find_waiting(
    npcs: np.ndarray, plans: np.ndarray, views: np.ndarray, moves: np.ndarray, waiting: np.ndarray
) -> int:
    """Take in new rounds and contacts, list the bouts whose NPC wants a plan, and count them."""
    count = 0
    for bout in range(len(views)):
        npc, view = npcs[bout], views[bout]
        own, felt, tick = view.own, view.felt, view.tick
        if tick == 0:
            npc.repeats, npc.last_seen, npc.last_seen_tick = 0, NO_MOVE, -1
        _count_repeats(npc, view)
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
                npc.repeats = 0
        elif tick >= own.ready_tick and plan_is_done(npc.controller, plans[bout]):
            _ask_for_plan(npc, npc.heeds_from, tick, -1)  # Its attack met nothing.
        if npc.wants_plan:
            waiting[count] = bout
            count += 1
    return count


@kernel
def _count_repeats(npc: TurnState, view: View) -> None:
    threat = view.threat
    if threat.move != NO_MOVE and threat.input_tick > npc.last_seen_tick:
        npc.repeats = npc.repeats + 1 if threat.move == npc.last_seen else 1
        npc.last_seen, npc.last_seen_tick = threat.move, threat.input_tick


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
    """`threat` is the view's, as the array of one that the controller reads."""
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
