"""The state of a fight, and the numbers of its moves, as the step reads them.

A field named `_tick` is a time on the bout's clock, and one named `_ticks` a length of time. An age
counts from the start of a move. As times are absolute, a tick with no input and no contact changes
nothing but the report of that tick, and a caller may skip it.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.compiled import record_type
from feintlab.strategy.fight.moves import LEVELS, Attack, Feint, Fighter, Move
from feintlab.strategy.fight.rules import Rules

NO_MOVE = -1
NEVER = 2**30
ATTACK, FEINT, BLOCK, DEFLECT = range(4)  # DEFLECT is a parry or an evasion.
NOTHING, HIT, STOPPED = range(3)


@dataclass
class SideState:
    """One fighter, at one tick of a fight."""

    health: float
    damage_taken: float  # on the last tick alone
    outcome: int  # of its attack, on the last tick alone: NOTHING, HIT or STOPPED
    move: int  # the input that it last started; NO_MOVE at first, and once it is hit
    input_tick: int  # when the step last took an input from it; 0 until then
    start_tick: int  # when `move` began. A feint that takes over an attack keeps the attack's.
    skipped_ticks: int  # the age at which `move` began, which is 0 except in a combo
    commit_tick: int  # `move` can be cancelled before this
    contact_tick: int  # when its attack will arrive, or NEVER
    link_tick: int  # from when a combo may go on, or NEVER
    ready_tick: int  # from when it may start any move
    end_tick: int  # when `move` is over. A feint's return plays on past `ready_tick`.
    feint_tick: int  # from when it may feint again
    up_tick: int  # until when it is down, and cannot be hit
    combo_count: int  # which attack of a combo `move` is, from 1
    combo_opener: int  # the input that began that combo, which may not come in it again


@dataclass
class MoveNumbers:
    """A move under a set of rules. The fields that its kind lacks are 0."""

    kind: int  # ATTACK, FEINT, BLOCK or DEFLECT
    total_ticks: int  # 0 for a move that never starts
    ready_age: int  # from when another move may start
    # How a strike looks. A feint has the first three of its attack.
    startup_ticks: int  # the age at which it arrives
    level: int  # an index into LEVELS
    visible_tick: int  # the first age at which it can be seen
    looks_until: int  # the last age at which it looks like a strike on its way
    # An attack
    damage: float
    hit_stun_ticks: int  # how long a hit holds its victim
    block_stun_ticks: int  # how long it holds a blocker
    down_ticks: int  # how long it knocks down for, if it does
    cancel_ticks: int  # the part of its wind-up that another move may cut short
    combo_length: int  # the most attacks in a combo
    link_ticks: int  # from its hit until a combo may go on
    skip_ticks: int  # the part of its wind-up that a combo leaves out
    # A feint
    feint_of: int  # the input of its attack
    cost: float  # the health that starting it takes
    lockout_ticks: int  # from `ready_age` until the next feint
    # A defence
    levels: int  # a bit for each level that it stops
    raise_ticks: int  # the age from which it covers
    cover_ticks: int  # for how long it covers
    chip: float  # the share of a stopped attack's damage that gets through
    release_ticks: int  # from a deflection until its user is free
    attacker_delay_ticks: int  # what it adds to the recovery of an attack that it stops


SIDE, MOVE = record_type(SideState), record_type(MoveNumbers)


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
