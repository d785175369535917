"""What a learner knows: itself as it is, and its opponent as they looked a reaction time ago.

It sees what an NPC sees, on the same tick. A strike is hidden until its visible tick, and up to its
reveal a feint gives exactly the numbers that its attack would. A contact is felt at once.
"""

import numpy as np

from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.step import ATTACK, FEINT, HIT, NO_MOVE, STOPPED, Row, may_start
from feintlab.strategy.record import TICKS_PER_SECOND

LONGEST_S = 5.0

_OWN = "health time_left age_s free_in_s stunned down"
_FELT = "since_contact_s landed was_stopped was_hit defended"
_SEEN = "seen_health seen_age_s seen_free_in_s seen_impact_in_s seen_stunned seen_down"
SCALARS = f"{_OWN} {_FELT} {_SEEN}".split()
_VIEW = np.dtype([(name, "f4") for name in SCALARS])


def feature_names(batch: Batch, side: int) -> tuple[str, ...]:
    """The scalars, a flag for each of the side's moves, and one for each of its opponent's."""
    own, other = (move_names(batch, number) for number in (side, 1 - side))
    return (*SCALARS, *(f"doing {name}" for name in own), *(f"seeing {name}" for name in other))


def move_names(batch: Batch, side: int) -> list[str]:
    """By input. The fighter with fewer moves is padded with some that never start."""
    names = [move.name for move in batch.fighters[side].moves]
    return names + [f"(unused {index})" for index in range(len(names), batch.moves.shape[1])]


def observe(batch: Batch, watchers: int) -> tuple[np.ndarray, np.ndarray]:
    """Features and masks, by bout and for the first `watchers` sides.

    The reaction time is the batch's memory. A mask's first entry is waiting, and the others say
    which inputs would start a move on the coming tick.
    """
    shape, inputs = (len(batch.clocks), watchers), batch.moves.shape[1]
    features = np.zeros((*shape, len(SCALARS) + 2 * inputs), np.float32)
    masks = np.zeros((*shape, 1 + inputs), np.int8)
    views, flags = features[..., : len(SCALARS)].view(_VIEW)[..., 0], features[..., len(SCALARS) :]
    healths = batch.fighters[0].health, batch.fighters[1].health
    state = batch.moves, batch.sides, batch.past, batch.clocks
    _observe(*state, healths, batch.rules.round_ticks, batch.rules.rounds, views, flags, masks)
    return features, masks


@kernel
def _observe(
    moves: np.ndarray,
    sides: np.ndarray,
    past: np.ndarray,
    clocks: np.ndarray,
    healths: tuple[float, float],
    round_ticks: int,
    rounds: int,
    views: np.ndarray,
    flags: np.ndarray,
    masks: np.ndarray,
) -> None:
    inputs, reaction_ticks = moves.shape[1], past.shape[1]
    for bout in range(len(clocks)):
        clock = clocks[bout]
        tick, played_ticks = clock.tick, min(clock.tick - clock.round_start_tick, round_ticks)
        for side in range(views.shape[1]):
            view, own = views[bout, side], sides[bout, side]
            other = past[bout, tick % reaction_ticks, 1 - side]
            view.time_left = (clock.rounds_left - played_ticks / round_ticks) / rounds
            _feel(view, clock, side)
            doing = _know(view, own, healths[side], tick)
            seeing = _see(view, other, moves[1 - side], healths[1 - side], tick, reaction_ticks)
            if doing != NO_MOVE:
                flags[bout, side, doing] = 1
            if seeing != NO_MOVE:
                flags[bout, side, inputs + seeing] = 1
            masks[bout, side, 0] = 1
            for index in range(inputs if played_ticks < round_ticks else 0):
                masks[bout, side, 1 + index] = may_start(own, moves[side, index], index, tick)


@kernel
def _seconds(ticks: int) -> float:
    return min(max(ticks, 0) / TICKS_PER_SECOND, LONGEST_S)


@kernel
def _feel(view: Row, clock: Row, side: int) -> None:
    outcomes = clock.outcome_a, clock.outcome_b
    view.since_contact_s = _seconds(clock.tick - max(clock.contact_tick, clock.round_start_tick))
    view.landed, view.was_stopped = outcomes[side] == HIT, outcomes[side] == STOPPED
    view.was_hit, view.defended = outcomes[1 - side] == HIT, outcomes[1 - side] == STOPPED


@kernel
def _know(view: Row, own: Row, full_health: float, tick: int) -> int:
    """Fill in the side's own state, and return the move that it is in."""
    view.health, view.free_in_s = own.health / full_health, _seconds(own.ready_tick - tick)
    view.stunned, view.down = own.move == NO_MOVE and tick < own.ready_tick, tick < own.up_tick
    if own.move == NO_MOVE or tick >= own.end_tick:
        return NO_MOVE
    view.age_s = _seconds(tick - own.start_tick + own.skipped_ticks)
    return own.move


@kernel
def _see(
    view: Row, other: Row, moves: np.ndarray, full_health: float, tick: int, reaction_ticks: int
) -> int:
    """Fill in the opponent's looks, and return the move that it seems to be in.

    Times still to come count from now, supposing that the opponent has kept to what was seen.
    """
    then = tick - reaction_ticks
    view.seen_health = other.health / full_health
    if other.move == NO_MOVE:
        view.seen_stunned, view.seen_down = 0 <= then < other.ready_tick, 0 <= then < other.up_tick
        view.seen_free_in_s = _seconds(other.ready_tick - tick)
        return NO_MOVE
    if then >= other.end_tick:
        return NO_MOVE
    index, move, free_tick = other.move, moves[other.move], other.ready_tick
    begun_tick = other.start_tick - other.skipped_ticks
    age = then - begun_tick
    is_unseen = move.kind == FEINT and move.looks_until < move.visible_tick
    if move.kind == FEINT and age <= move.looks_until:
        index = move.feint_of
        free_tick = begun_tick + moves[index].total_ticks
        view.seen_health = min((other.health + move.cost) / full_health, 1.0)
    if is_unseen or age < move.visible_tick:
        return NO_MOVE
    view.seen_age_s, view.seen_free_in_s = _seconds(age), _seconds(free_tick - tick)
    if moves[index].kind == ATTACK:
        view.seen_impact_in_s = _seconds(begun_tick + move.startup_ticks - tick)
    return index
