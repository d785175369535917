"""The fight step: one tick, from two raw inputs.

It knows moves, cancel windows, stun and health, and nothing of plans, watching or exchanges. An
input is an index into `Fighter.moves`, or NO_MOVE; one that cannot start on its tick is dropped.

Two settings of the rules let a move start before the fighter is free. With `cancel_windup`, any
other move cuts an attack's wind-up short, and a feint of that attack takes it over where it is.
With a `combo_length`, an attack not yet in the combo cuts the recovery of a hit short, and starts
past its own wind-up. The other mechanics each have a file in `mechanics`.
"""

import numpy as np

from feintlab.strategy.compiled import also_in_kernels, kernel
from feintlab.strategy.fight.mechanics.beat import next_beat
from feintlab.strategy.fight.mechanics.cancels import pulls_back
from feintlab.strategy.fight.mechanics.chains import is_barred
from feintlab.strategy.fight.mechanics.counters import blow_on
from feintlab.strategy.fight.mechanics.distance import falls_short, finish_steps, push_apart
from feintlab.strategy.fight.mechanics.guards import keeps_guard, release, stops
from feintlab.strategy.fight.mechanics.knockdowns import wait_for_count
from feintlab.strategy.fight.state import (
    ATTACK,
    FEINT,
    HIT,
    NEVER,
    NO_MOVE,
    NOTHING,
    STEP,
    STOPPED,
    MoveNumbers,
    SideState,
)

LAST_HEALTH = 1.0  # Only a clean hit takes a fighter below this.


@kernel
def step(moves: np.ndarray, sides: np.ndarray, tick: int, input_a: int, input_b: int) -> None:
    """End steps, start the moves asked for, and settle contacts. Hits on one tick both land."""
    a, b = sides[0], sides[1]
    a.damage_taken = b.damage_taken = 0.0
    a.outcome = b.outcome = NOTHING
    if tick >= min(a.arrival_tick, b.arrival_tick):
        finish_steps(moves, a, b, tick)
    if 0 <= input_a < moves.shape[1]:
        _start(a, moves[0, input_a], input_a, tick)
    if 0 <= input_b < moves.shape[1]:
        _start(b, moves[1, input_b], input_b, tick)
    if a.contact_tick != tick and b.contact_tick != tick:
        return
    move_a, move_b = moves[0, a.move], moves[1, b.move]
    a.outcome = _outcome(a, move_a, b, move_b, tick)
    b.outcome = _outcome(b, move_b, a, move_a, tick)
    _settle(a, move_a, b, move_b, tick)
    _settle(b, move_b, a, move_a, tick)
    if a.outcome == NOTHING and b.outcome == NOTHING:
        return
    if move_a.arena.ropes_mm:
        push_apart(a, move_a, b, move_b, tick)
    if move_a.arena.standing_count:
        wait_for_count(a, move_a, b, move_b)


@also_in_kernels
def may_start(side: SideState, move: MoveNumbers, index: int, tick: int) -> bool:
    """Whether the step would take input `index`, which is `move`, on `tick`."""
    if move.total_ticks == 0 or (move.kind == FEINT and tick < side.feint_tick):
        return False
    if tick != next_beat(tick, move.arena.input_ticks):
        return False
    if move.is_cancel and pulls_back(side, move, tick):
        return True
    if is_barred(side, move, tick):
        return False
    if tick >= side.ready_tick:
        return True
    if side.move == NO_MOVE or side.move == index:
        return False
    is_new_attack = move.kind == ATTACK and index != side.combo_opener
    return tick < side.commit_tick or (tick >= side.link_tick and is_new_attack)


@kernel
def _start(side: SideState, move: MoveNumbers, index: int, tick: int) -> None:
    if not may_start(side, move, index, tick):
        return
    side.input_tick = tick
    if tick >= side.ready_tick:
        if not keeps_guard(side, move, index, tick):
            _begin(side, move, index, tick)
    elif tick >= side.link_tick:
        count, opener = side.combo_count + 1, side.combo_opener
        _begin(side, move, index, tick - move.skip_ticks)
        side.combo_count, side.combo_opener = count, opener
        side.start_tick, side.skipped_ticks = tick, move.skip_ticks
    else:
        _begin(side, move, index, side.start_tick if pulls_back(side, move, tick) else tick)


@kernel
def _begin(side: SideState, move: MoveNumbers, index: int, tick: int) -> None:
    if move.kind == FEINT:
        side.feint_tick = tick + move.ready_age + move.lockout_ticks
        _chip_damage(side, move.cost)
    side.move, side.start_tick, side.skipped_ticks = index, tick, 0
    side.combo_count, side.combo_opener = 1, index
    side.commit_tick, side.link_tick = tick + move.cancel_ticks, NEVER
    side.ready_tick = tick + move.ready_age
    side.end_tick = tick + move.total_ticks
    side.contact_tick = tick + move.startup_ticks if move.kind == ATTACK else NEVER
    side.arrival_tick = side.end_tick if move.kind == STEP else NEVER
    side.cover_end_tick = (
        side.end_tick if move.is_held else tick + move.raise_ticks + move.cover_ticks
    )
    side.chain_group, side.chain_ticks = move.chain_group, move.chain_ticks


@kernel
def _outcome(
    attacker: SideState, attack: MoveNumbers, target: SideState, answer: MoveNumbers, tick: int
) -> int:
    if attacker.contact_tick != tick:
        return NOTHING
    attacker.contact_tick = NEVER
    if tick < target.up_tick or falls_short(attacker, attack, target, tick):
        return NOTHING
    return STOPPED if stops(target, answer, attack, tick) else HIT


@kernel
def _settle(
    attacker: SideState, attack: MoveNumbers, target: SideState, answer: MoveNumbers, tick: int
) -> None:
    if attacker.outcome == NOTHING:
        return
    attacker.feint_tick = target.feint_tick = 0
    if attacker.outcome == STOPPED:
        attacker.blow_damage = release(target, answer, attack, tick)
        _chip_damage(target, attacker.blow_damage)
        attacker.ready_tick = attacker.end_tick = attacker.end_tick + answer.attacker_delay_ticks
        return
    damage, stun_ticks, down_ticks = blow_on(target, answer, attack, tick)
    if target.move == NO_MOVE and tick < target.ready_tick:
        down_ticks = max(down_ticks, attack.link_down_ticks)
    attacker.blow_damage = damage
    target.damage_taken += damage
    target.health = max(target.health - damage, 0.0)
    target.move, target.end_tick = NO_MOVE, tick
    target.contact_tick = target.arrival_tick = NEVER
    target.ready_tick = tick + stun_ticks
    if target.health < 1e-9:  # Damage in tenths need not sum exactly.
        target.health = 0.0
        target.ready_tick = target.up_tick = NEVER
    elif down_ticks:
        target.ready_tick = target.up_tick = tick + down_ticks
    elif attacker.combo_count < attack.combo_length:
        attacker.link_tick = tick + attack.link_ticks


@kernel
def _chip_damage(side: SideState, damage: float) -> None:
    side.damage_taken += damage
    side.health = max(side.health - damage, min(side.health, LAST_HEALTH))
