"""The fight step: one tick, from two raw inputs.

It knows moves, cancel windows, stun and health, and nothing of plans, watching or exchanges. An
input is an index into `Fighter.moves`, or NO_MOVE; one that cannot start on its tick is dropped.
The state holds absolute ticks, so a tick with no input and no contact changes nothing in it but the
report of that tick, and a caller may skip it.

Two settings of the rules let a move start before the fighter is free. With `cancel_windup`, any
other move cuts an attack's wind-up short, and a feint of that attack takes it over where it is.
With a `combo_length`, an attack not yet in the combo cuts the recovery of a hit short, and starts
past its own wind-up.
"""

from typing import Any

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.moves import LEVELS, Attack, Feint, Fighter, Move
from feintlab.strategy.fight.rules import Rules

NO_MOVE = -1
NEVER = 2**30
ATTACK, FEINT, BLOCK, DEFLECT = range(4)  # DEFLECT is a parry or an evasion.
NOTHING, HIT, STOPPED = range(3)
LAST_HEALTH = 1.0  # Only a clean hit takes a fighter below this.

Row = Any  # One record of a structured array, whose fields a kernel reads as attributes.


def record_type(whole: str, real: str = "") -> np.dtype:
    fields = [(name, "f8") for name in real.split()] + [(name, "i4") for name in whole.split()]
    return np.dtype(fields, align=True)


# A feint carries the startup, level and visible tick of its attack. `looks_until` is the last age
# at which a move looks like a strike on its way. `feint_of` is the input of a feint's attack. A
# combo may go on from `link_ticks` after a hit, and leaves out `skip_ticks` of its next attack.
MOVE = record_type(
    "kind ready_age total_ticks startup_ticks level visible_tick looks_until hit_stun_ticks "
    "block_stun_ticks down_ticks lockout_ticks levels raise_ticks cover_ticks release_ticks "
    "attacker_delay_ticks feint_of cancel_ticks combo_length link_ticks skip_ticks",
    "damage cost chip",
)

# `move` runs from `start_tick` to `end_tick`; another may start from `ready_tick`. `outcome` (of
# this side's attack) and `damage_taken` report on the last tick alone. An input was last taken on
# `input_tick`. The move can be cancelled before `commit_tick`, and continued as a combo from
# `link_tick`. It is attack number `combo_count` of a combo that began with `combo_opener`, and it
# started at age `skipped_ticks`.
SIDE = record_type(
    "move start_tick end_tick ready_tick contact_tick feint_tick up_tick outcome input_tick "
    "commit_tick link_tick combo_count combo_opener skipped_ticks",
    "health damage_taken",
)


class Fight:
    """Two fighters and their state, advanced a tick at a time."""

    def __init__(self, fighters: tuple[Fighter, Fighter], rules: Rules) -> None:
        self.moves = move_table(fighters, rules)
        self.sides = fresh_sides(fighters)
        self.tick = 0

    def step(self, input_a: int = NO_MOVE, input_b: int = NO_MOVE) -> None:
        step(self.moves, self.sides, self.tick, input_a, input_b)
        self.tick += 1


def fresh_sides(fighters: tuple[Fighter, Fighter]) -> np.ndarray:
    sides = np.zeros(2, SIDE)
    for side, fighter in zip(sides, fighters, strict=True):
        side["move"], side["contact_tick"], side["health"] = NO_MOVE, NEVER, fighter.health
    return sides


def move_table(fighters: tuple[Fighter, Fighter], rules: Rules) -> np.ndarray:
    """MOVE records by side and input. The shorter list is padded with moves of no length."""
    table = np.zeros((2, max(len(fighter.moves) for fighter in fighters)), MOVE)
    for side, fighter in enumerate(fighters):
        attacks = {attack.name: attack for attack in fighter.attacks}
        for index, move in enumerate(fighter.moves):
            for field, value in move_numbers(move, attacks, rules).items():
                table[field][side, index] = value
            if isinstance(move, Feint):
                table["feint_of"][side, index] = list(attacks).index(move.attack)
    return table


def move_numbers(move: Move, attacks: dict[str, Attack], rules: Rules) -> dict[str, float]:
    """All that the fight knows of a move. Moves with equal numbers are interchangeable."""
    numbers: dict[str, float] = {"total_ticks": move.total_ticks, "ready_age": move.total_ticks}
    if isinstance(move, Attack):
        return numbers | {
            **_looks(move, move.startup_ticks),
            **_shortcuts(move, rules),
            "kind": ATTACK,
            "damage": move.damage,
            "hit_stun_ticks": move.hit_stun_ticks,
            "block_stun_ticks": move.block_stun_ticks,
            "down_ticks": rules.knockdown_ticks if move.damage >= rules.knockdown_damage else 0,
        }
    if isinstance(move, Feint):
        return numbers | {
            **_looks(attacks[move.attack], -1 if rules.invisible_feints else move.reveal_tick),
            "kind": FEINT,
            "ready_age": move.cancel_tick,
            "cost": move.cost,
            "lockout_ticks": move.lockout_ticks,
        }
    return numbers | {
        "kind": BLOCK if move.kind == "block" else DEFLECT,
        "levels": sum(1 << LEVELS.index(level) for level in set(move.levels)),
        "raise_ticks": move.raise_ticks,
        "cover_ticks": move.cover_ticks,
        "release_ticks": move.release_ticks,
        "chip": move.chip,
        "attacker_delay_ticks": move.attacker_delay_ticks,
    }


def _looks(attack: Attack, until: int) -> dict[str, float]:
    return {
        "startup_ticks": attack.startup_ticks,
        "level": LEVELS.index(attack.level),
        "visible_tick": attack.visible_tick,
        "looks_until": until,
    }


def _shortcuts(attack: Attack, rules: Rules) -> dict[str, float]:
    windup_ticks, combos = rules.windup_ticks(attack), rules.combo_length > 1
    return {
        "cancel_ticks": windup_ticks if rules.cancel_windup else 0,
        "combo_length": rules.combo_length,
        "link_ticks": attack.active_ticks if combos else 0,
        "skip_ticks": windup_ticks if combos else 0,
    }


@kernel
def step(moves: np.ndarray, sides: np.ndarray, tick: int, input_a: int, input_b: int) -> None:
    """Start the moves asked for, then settle the contacts. Hits on the same tick both land."""
    a, b = sides[0], sides[1]
    a.damage_taken = b.damage_taken = 0.0
    a.outcome = b.outcome = NOTHING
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


@kernel
def may_start(side: Row, move: Row, index: int, tick: int) -> bool:
    """Whether the step would take input `index`, whose MOVE record is `move`, on `tick`."""
    if move.total_ticks == 0 or (move.kind == FEINT and tick < side.feint_tick):
        return False
    if tick >= side.ready_tick:
        return True
    if side.move == NO_MOVE or side.move == index:
        return False
    is_new_attack = move.kind == ATTACK and index != side.combo_opener
    return tick < side.commit_tick or (tick >= side.link_tick and is_new_attack)


@kernel
def _start(side: Row, move: Row, index: int, tick: int) -> None:
    if not may_start(side, move, index, tick):
        return
    side.input_tick = tick
    if tick >= side.ready_tick:
        _begin(side, move, index, tick)
    elif tick >= side.link_tick:
        count, opener = side.combo_count + 1, side.combo_opener
        _begin(side, move, index, tick - move.skip_ticks)
        side.combo_count, side.combo_opener = count, opener
        side.start_tick, side.skipped_ticks = tick, move.skip_ticks
    else:
        is_own_feint = move.kind == FEINT and move.feint_of == side.move
        takes_over = is_own_feint and tick - side.start_tick <= move.looks_until
        _begin(side, move, index, side.start_tick if takes_over else tick)


@kernel
def _begin(side: Row, move: Row, index: int, tick: int) -> None:
    if move.kind == FEINT:
        side.feint_tick = tick + move.ready_age + move.lockout_ticks
        _graze(side, move.cost)
    side.move, side.start_tick, side.skipped_ticks = index, tick, 0
    side.combo_count, side.combo_opener = 1, index
    side.commit_tick, side.link_tick = tick + move.cancel_ticks, NEVER
    side.ready_tick = tick + move.ready_age
    side.end_tick = tick + move.total_ticks
    side.contact_tick = tick + move.startup_ticks if move.kind == ATTACK else NEVER


@kernel
def _outcome(attacker: Row, attack: Row, target: Row, answer: Row, tick: int) -> int:
    if attacker.contact_tick != tick:
        return NOTHING
    attacker.contact_tick = NEVER
    if tick < target.up_tick:
        return NOTHING
    if target.move == NO_MOVE or tick >= target.end_tick or not answer.levels >> attack.level & 1:
        return HIT
    covered_ticks = tick - target.start_tick - answer.raise_ticks
    return STOPPED if 0 <= covered_ticks < answer.cover_ticks else HIT


@kernel
def _settle(attacker: Row, attack: Row, target: Row, answer: Row, tick: int) -> None:
    if attacker.outcome == NOTHING:
        return
    attacker.feint_tick = target.feint_tick = 0
    if attacker.outcome == STOPPED:
        _graze(target, attack.damage * answer.chip)
        held_ticks = attack.block_stun_ticks if answer.kind == BLOCK else answer.release_ticks
        target.ready_tick = target.end_tick = tick + held_ticks
        attacker.ready_tick = attacker.end_tick = attacker.end_tick + answer.attacker_delay_ticks
        return
    target.damage_taken += attack.damage
    target.health = max(target.health - attack.damage, 0.0)
    target.move, target.end_tick, target.contact_tick = NO_MOVE, tick, NEVER
    target.ready_tick = tick + attack.hit_stun_ticks
    if target.health < 1e-9:  # Damage in tenths need not sum exactly.
        target.health = 0.0
        target.ready_tick = target.up_tick = NEVER
    elif attack.down_ticks:
        target.ready_tick = target.up_tick = tick + attack.down_ticks
    elif attacker.combo_count < attack.combo_length:
        attacker.link_tick = tick + attack.link_ticks


@kernel
def _graze(side: Row, damage: float) -> None:
    side.damage_taken += damage
    side.health = max(side.health - damage, min(side.health, LAST_HEALTH))
