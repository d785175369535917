"""The state of a fight, and the numbers of its moves, as the step reads them.

A field named `_tick` is a time on the bout's clock, and one named `_ticks` a length of time. An age
counts from the start of a move. As times are absolute, a tick with no input and no contact changes
nothing but the report of that tick, and a caller may skip it.
"""

from dataclasses import astuple, dataclass

import numpy as np

from feintlab.strategy.compiled import record_type
from feintlab.strategy.fight.moves import LEVELS, SORTS, Attack, Feint, Fighter, Footstep, Move
from feintlab.strategy.fight.rules import Rules, whole_beats

NO_MOVE = -1
NEVER = 2**30
ATTACK, FEINT, BLOCK, DEFLECT, STEP = range(5)  # DEFLECT is a parry, an evasion or a break.
NOTHING, HIT, STOPPED = range(3)
CHAIN_GROUPS = 31

_SORTS_STOPPED = {"block": ("strike",), "parry": ("strike",), "evade": SORTS, "break": ("throw",)}


@dataclass
class SideState:
    """One fighter, at one tick of a fight."""

    health: float
    damage_taken: float  # on the last tick alone
    outcome: int  # of its attack, on the last tick alone: NOTHING, HIT or STOPPED
    blow_damage: float  # what its attack did, when it last had an outcome
    move: int  # the input that it last started; NO_MOVE at first, and once it is hit
    input_tick: int  # when the step last took an input from it; -1 until then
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
    cover_end_tick: int  # when its defence stops covering
    chain_group: int  # see MoveNumbers, for these two of `move`
    chain_ticks: int
    place_mm: int  # how far it stands from the middle of the ring, towards its own ropes
    arrival_tick: int  # when its step will count, or NEVER
    miss_tick: int  # when its attack last fell short; -1 until then


@dataclass
class Arena:
    """The numbers of the rules that belong to no move. Lengths are 0 without distance."""

    input_ticks: int  # A move may start on every so many ticks.
    standing_count: bool
    mark_mm: int  # the place at which each side starts a round
    ropes_mm: int  # the place past which it cannot go
    nearest_mm: int  # the narrowest gap
    furthest_mm: int  # the widest
    hit_push_mm: int
    block_push_mm: int
    miss_ticks: int


@dataclass
class MoveNumbers:
    """A move under a set of rules. The fields that its kind lacks are 0."""

    arena: Arena  # the same in every move
    kind: int  # ATTACK, FEINT, BLOCK, DEFLECT or STEP
    total_ticks: int  # 0 for a move that never starts
    ready_age: int  # from when another move may start
    chain_group: int  # shared by the moves that forbid the same sequels; 0 for those with none
    chain_ticks: int  # for how long after it those are forbidden
    barred_after: int  # a bit for each group that it may not follow
    # How a strike looks. A feint has the first four of its attack.
    sort: int  # an index into SORTS
    startup_ticks: int  # the age at which it arrives
    level: int  # an index into LEVELS
    visible_tick: int  # the first age at which it can be seen
    looks_until: int  # the last age at which it looks like a strike on its way
    # An attack
    damage: float
    hit_stun_ticks: int  # how long a hit holds its victim
    block_stun_ticks: int  # how long it holds a blocker
    down_ticks: int  # how long it knocks down for, if it does
    counter_bonus: float  # what a counter hit adds to `damage`
    counter_stun_ticks: int  # how long that holds its victim
    counter_down_ticks: int  # and knocks down for
    reach_mm: int  # the widest gap at which it lands
    cancel_ticks: int  # the part of its wind-up that another move may cut short
    combo_length: int  # the most attacks in a combo
    link_ticks: int  # from its hit until a combo may go on
    skip_ticks: int  # the part of its wind-up that a combo leaves out
    is_ducked: bool  # whether a defence that crouches evades it
    link_down_ticks: int  # how long it knocks down for, if its victim was still in hit stun
    rising_lead_ticks: int  # how long before its victim is up a standing count frees its user
    motion_ticks: int  # Attack.input_ticks
    # A feint
    feint_of: int  # the input of its attack
    cost: float  # the health that starting it takes
    lockout_ticks: int  # from `ready_age` until the next feint
    is_cancel: bool  # whether it can be given once its attack is under way
    # A defence
    sorts: int  # a bit for each sort of attack that it stops
    levels: int  # a bit for each level that it stops
    raise_ticks: int  # the age from which it covers
    cover_ticks: int  # for how long it covers
    chip: float  # the share of a stopped attack's damage that gets through; see Attack, or -1
    release_ticks: int  # from a deflection until its user is free
    attacker_delay_ticks: int  # what it adds to the recovery of an attack that it stops
    is_held: bool
    crouches: bool
    hold_ticks: int  # for how long giving a held guard again keeps it up
    takes_push: bool  # whether its user is driven back by what it stops
    # A step
    advance_mm: int


SIDE, MOVE = record_type(SideState), record_type(MoveNumbers)


def read_move(fields: tuple) -> MoveNumbers:
    """A MOVE record, from its `item()`, for Python to read."""
    return MoveNumbers(Arena(*fields[0]), *fields[1:])


def fresh_sides(fighters: tuple[Fighter, Fighter], rules: Rules | None = None) -> np.ndarray:
    """Only `rules` with distance make a difference."""
    sides = np.zeros(2, SIDE)
    sides["health"], sides["move"] = [fighter.health for fighter in fighters], NO_MOVE
    sides["contact_tick"] = sides["arrival_tick"] = NEVER
    sides["input_tick"] = sides["miss_tick"] = -1
    sides["place_mm"] = arena_of(rules).mark_mm if rules else 0
    return sides


def arena_of(rules: Rules) -> Arena:
    if not (distance := rules.distance):
        return Arena(rules.input_ticks, rules.standing_count, 0, 0, 0, 0, 0, 0, 0)
    return Arena(
        input_ticks=rules.input_ticks,
        standing_count=rules.standing_count,
        mark_mm=_mm(distance.start_gap_m / 2),
        ropes_mm=_mm(distance.width_m / 2),
        nearest_mm=_mm(distance.nearest_m),
        furthest_mm=_mm(distance.furthest_m),
        hit_push_mm=_mm(distance.hit_push_m),
        block_push_mm=_mm(distance.block_push_m),
        miss_ticks=whole_beats(distance.miss_ticks, rules.beat_ticks, least_beats=0),
    )


def move_table(fighters: tuple[Fighter, Fighter], rules: Rules) -> np.ndarray:
    """MOVE records by side and input. The shorter list is padded with moves of no length."""
    table = np.zeros((2, max(len(fighter.moves) for fighter in fighters)), MOVE)
    table["arena"] = astuple(arena_of(rules))
    for side, fighter in enumerate(fighters):
        attacks = {attack.name: attack for attack in fighter.attacks}
        for index, move in enumerate(fighter.moves):
            for field, value in move_numbers(move, attacks, rules).items():
                table[field][side, index] = value
            if isinstance(move, Feint):
                table["feint_of"][side, index] = list(attacks).index(move.attack)
        if rules.chain_ticks:
            _forbid_chains(table[side], fighter, rules.chain_ticks)
    return table


def forbid_feints(moves: np.ndarray) -> None:
    """Make the feints among one side's MOVE records moves that never start."""
    moves["total_ticks"][moves["kind"] == FEINT] = 0


def move_numbers(move: Move, attacks: dict[str, Attack], rules: Rules) -> dict[str, float]:
    """All that the fight knows of a move. Moves with equal numbers are interchangeable."""
    numbers: dict[str, float] = {"total_ticks": move.total_ticks, "ready_age": move.total_ticks}
    if isinstance(move, Attack):
        return numbers | {
            **_looks(move, move.startup_ticks),
            **_shortcuts(move, rules),
            "kind": ATTACK,
            "damage": move.damage * (1 - move.escape),
            "is_ducked": move.ducked,
            "link_down_ticks": whole_beats(rules.knockdown_ticks, rules.beat_ticks) * rules.turns,
            "rising_lead_ticks": round(rules.lead_ticks * (1 - move.escape)) * rules.turns,
            "motion_ticks": move.input_ticks,
            "hit_stun_ticks": move.hit_stun_ticks,
            "block_stun_ticks": move.block_stun_ticks,
            **_falls_and_counters(move, rules),
            "reach_mm": _reach_mm(move, rules),
            "chip": -1 if move.chip is None else move.chip,
        }
    if isinstance(move, Feint):
        return numbers | {
            **_looks(attacks[move.attack], -1 if rules.invisible_feints else move.reveal_tick),
            "kind": FEINT,
            "ready_age": move.cancel_tick,
            "cost": move.cost,
            "lockout_ticks": move.lockout_ticks,
            "is_cancel": rules.feints_cancel,
        }
    if isinstance(move, Footstep):
        return numbers | {"kind": STEP, "advance_mm": _mm(move.advance_m)}
    if move.held:
        numbers["ready_age"] = max(move.raise_ticks + move.recovery_ticks, 1)
        lead_ticks = rules.beat_ticks if rules.beat_ticks > 1 else move.raise_ticks
        numbers["hold_ticks"] = lead_ticks + move.cover_ticks
    return numbers | {
        "kind": BLOCK if move.kind == "block" else DEFLECT,
        "is_held": move.held,
        "crouches": move.crouches,
        "takes_push": move.kind in ("block", "break"),
        "sorts": sum(1 << SORTS.index(sort) for sort in _SORTS_STOPPED[move.kind]),
        "levels": sum(1 << LEVELS.index(level) for level in set(move.levels)),
        "raise_ticks": move.raise_ticks,
        "cover_ticks": move.cover_ticks,
        "release_ticks": move.release_ticks,
        "chip": move.chip,
        "attacker_delay_ticks": move.attacker_delay_ticks,
    }


def _looks(attack: Attack, until: int) -> dict[str, float]:
    return {
        "sort": SORTS.index(attack.sort),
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


def _falls_and_counters(attack: Attack, rules: Rules) -> dict[str, float]:
    def down_ticks(is_stated: bool | None, damage: float) -> int:
        falls = damage >= rules.knockdown_damage if is_stated is None else is_stated
        return whole_beats(rules.knockdown_ticks, rules.beat_ticks) if falls else 0

    bonus_ticks = whole_beats(rules.counter_bonus_ticks, rules.beat_ticks, least_beats=0)
    damage, falls = attack.counter_damage, attack.counter_knockdown
    damage = attack.damage * (1 + rules.counter_bonus) if damage is None else damage
    return {
        "down_ticks": down_ticks(attack.knockdown, attack.damage),
        "counter_bonus": (damage - attack.damage) * (1 - attack.escape),
        "counter_stun_ticks": attack.counter_stun_ticks or attack.hit_stun_ticks + bonus_ticks,
        "counter_down_ticks": down_ticks(attack.knockdown if falls is None else falls, damage),
    }


def _reach_mm(attack: Attack, rules: Rules) -> int:
    """Every attack lands at the narrowest gap."""
    if not (distance := rules.distance):
        return 0
    reach_m = distance.reach_m if attack.reach_m is None else attack.reach_m
    return _mm(max(reach_m, distance.nearest_m))


def _forbid_chains(moves: np.ndarray, fighter: Fighter, chain_ticks: int) -> None:
    """A feint starts as its attack does. Past CHAIN_GROUPS, the last group takes all the rest."""
    groups: dict[frozenset[str], int] = {}
    for index, first in enumerate(fighter.moves):
        if sequels := frozenset(b for a, b in fighter.forbidden_chains if a == first.name):
            group = groups.setdefault(sequels, min(len(groups) + 1, CHAIN_GROUPS - 1))
            moves["chain_group"][index], moves["chain_ticks"][index] = group, chain_ticks
            for at, move in enumerate(fighter.moves):
                if move.name in sequels or (isinstance(move, Feint) and move.attack in sequels):
                    moves["barred_after"][at] |= 1 << group


def _mm(length_m: float) -> int:
    return round(1000 * length_m)
