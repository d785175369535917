"""What a fighter knows: itself as it is, and its opponent as they looked a reaction time ago.

A strike is hidden until its visible tick, and up to its reveal a feint looks exactly like its
attack. A contact is felt at once. A bout shows each agent its `View` on every tick, and nothing
else. An exchange between plans skips ticks, so it only has each `Threat` noticed.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.compiled import also_in_kernels, kernel, record_type
from feintlab.strategy.fight.clock import Clock
from feintlab.strategy.fight.state import (
    ATTACK,
    FEINT,
    HIT,
    NEVER,
    NO_MOVE,
    NOTHING,
    MoveNumbers,
    SideState,
)

THREATS_KEPT = 8


@dataclass
class Threat:
    """An attack, or a feint of it. In a bout, hitting the attacker puts it out of sight."""

    move: int  # the opponent's input; in a view, the attack that it looks like, or NO_MOVE
    level: int
    input_tick: int  # when it was started
    impact_tick: int  # when it would arrive
    seen_from: int  # the first tick on which it is in sight
    seen_until: int  # the last; in a view, the present


@dataclass
class Seen:
    """The opponent, a reaction time ago. Times to come suppose that they have kept to that."""

    health: float
    move: int  # the input that they seem to be in, or NO_MOVE
    age_ticks: int  # how far into it they were
    impact_tick: int  # when it arrives, if it is an attack; otherwise 0
    free_tick: int  # from when they may start any move; 0 if they seem idle
    is_stunned: bool
    is_down: bool
    place_mm: int  # see SideState


@dataclass
class Felt:
    """The last contact, which left nothing hidden about the opponent."""

    tick: int  # -1 before the first
    own_outcome: int  # of each side's attack: NOTHING, HIT or STOPPED
    other_outcome: int
    health: float  # the opponent's, then or at the start of the round
    ready_tick: int  # from when they were to be free
    up_tick: int  # until when they were down
    place_mm: int  # where it left them
    first_input_tick: int  # when they first moved in that round since the contact before, or NEVER


@dataclass
class View:
    """All that an agent knows as it chooses its input for `tick`."""

    tick: int
    reaction_ticks: int
    waiting: int  # its input that is held over until the next beat, or NO_MOVE
    clock: Clock
    own: SideState
    felt: Felt
    seen: Seen
    threat: Threat  # the one in sight


@dataclass
class Eyes:
    """What has happened in front of a fighter, and has yet to reach its view."""

    threats: int  # how many have been noticed
    first_input_tick: int  # see Felt


THREAT, VIEW, EYES = map(record_type, (Threat, View, Eyes))


def read_view(fields: tuple) -> View:
    """A VIEW record, from its `item()`, for Python to read."""
    tick, reaction_ticks, waiting, clock, own, felt, seen, threat = fields
    parts = Clock(*clock), SideState(*own), Felt(*felt), Seen(*seen), Threat(*threat)
    return View(tick, reaction_ticks, waiting, *parts)


@also_in_kernels
def other_place_mm(view: View) -> int:
    """Where the opponent was last seen or felt. Add the fighter's own place for the gap."""
    is_felt = view.felt.tick > max(view.tick - view.reaction_ticks, view.clock.round_start_tick)
    return view.felt.place_mm if is_felt else view.seen.place_mm


@kernel
def notice(
    threat: Threat, index: int, move: MoveNumbers, tick: int, age: int, reaction_ticks: int
) -> bool:
    """Whether a move, started on `tick` at `age`, will be seen as a threat. If so, fill it in."""
    if move.kind > FEINT or move.looks_until < move.visible_tick:
        return False
    threat.move, threat.level, threat.input_tick = index, move.level, tick
    threat.impact_tick = tick - age + move.startup_ticks
    threat.seen_from = tick + max(move.visible_tick - age, 0) + reaction_ticks
    threat.seen_until = tick - age + move.looks_until + reaction_ticks
    return True


@kernel
def take_in(
    view: View, eyes: Eyes, threats: np.ndarray, moves: np.ndarray, own: SideState, other: SideState
) -> None:
    """Note what the step did on `view.tick`. `moves` are the opponent's."""
    tick, late_ticks, felt = view.tick, view.reaction_ticks, view.felt
    if tick == view.clock.round_start_tick:
        eyes.first_input_tick = NEVER
    if other.input_tick == tick:
        eyes.first_input_tick = min(eyes.first_input_tick, tick)
    if other.input_tick == tick and other.move != NO_MOVE:
        move, last = moves[other.move], threats[(eyes.threats - 1) % THREATS_KEPT]
        if other.start_tick < tick and move.kind == FEINT:  # It has taken its attack over.
            last.seen_until = other.start_tick + move.looks_until + late_ticks
        else:
            last.seen_until = min(last.seen_until, tick - 1 + late_ticks)
            new, index = threats[eyes.threats % THREATS_KEPT], _looks_like(move, other.move)
            if notice(new, index, move, tick, other.skipped_ticks, late_ticks):
                eyes.threats += 1
    if own.outcome == HIT:
        for at in range(THREATS_KEPT):
            threats[at].seen_until = min(threats[at].seen_until, tick)
    if own.outcome != NOTHING or other.outcome != NOTHING:
        felt.tick, felt.own_outcome, felt.other_outcome = tick, own.outcome, other.outcome
        felt.health, felt.ready_tick, felt.up_tick = other.health, other.ready_tick, other.up_tick
        felt.place_mm = other.place_mm
        felt.first_input_tick, eyes.first_input_tick = eyes.first_input_tick, NEVER


@kernel
def look(view: View, eyes: Eyes, threats: np.ndarray, moves: np.ndarray, past: np.ndarray) -> None:
    """Fill in `threat` and `seen` for `view.tick`. `past` is a ring of the opponent's last states.

    A reaction slower than that ring is long leaves `seen` as it was.
    """
    shown, tick = view.threat, view.tick
    shown.move = NO_MOVE
    shown.level = shown.input_tick = shown.impact_tick = shown.seen_from = shown.seen_until = 0
    for back in range(min(eyes.threats, THREATS_KEPT)):
        threat = threats[(eyes.threats - 1 - back) % THREATS_KEPT]
        if threat.seen_from <= tick <= threat.seen_until:
            view.threat = threat
            shown.seen_until = tick
            break
    if view.reaction_ticks <= len(past):
        then = tick - view.reaction_ticks
        see(view.seen, past[then % len(past)], moves, then)


@kernel
def _looks_like(move: MoveNumbers, index: int) -> int:
    return move.feint_of if move.kind == FEINT else index


@kernel
def see(seen: Seen, other: SideState, moves: np.ndarray, then: int) -> None:
    """How the opponent looked on tick `then`, when they were in the state `other`."""
    seen.health, seen.move, seen.place_mm = other.health, NO_MOVE, other.place_mm
    seen.age_ticks = seen.impact_tick = seen.free_tick = 0
    seen.is_stunned = other.move == NO_MOVE and 0 <= then < other.ready_tick
    seen.is_down = other.move == NO_MOVE and 0 <= then < other.up_tick
    if other.move == NO_MOVE or then >= other.end_tick:
        seen.free_tick = other.ready_tick if 0 <= then < other.ready_tick else 0
        return
    index, move, free_tick = other.move, moves[other.move], other.ready_tick
    begun_tick = other.start_tick - other.skipped_ticks
    age = then - begun_tick
    if move.kind == FEINT and age <= move.looks_until:
        index, seen.health = move.feint_of, other.health + move.cost
        free_tick = begun_tick + moves[index].total_ticks
    if age < move.visible_tick or (move.kind == FEINT and move.looks_until < move.visible_tick):
        return
    seen.move, seen.age_ticks, seen.free_tick = index, age, free_tick
    if moves[index].kind == ATTACK:
        seen.impact_tick = begun_tick + move.startup_ticks
