"""An agent's view as a vector of features, for a learner."""

from typing import Any

import numpy as np

from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.bouts.inputs import may_give
from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.mechanics.beat import next_beat
from feintlab.strategy.fight.sight import View, other_place_mm
from feintlab.strategy.fight.state import HIT, NO_MOVE, STOPPED, Arena
from feintlab.strategy.record import TICKS_PER_SECOND

LONGEST_S = 5.0
LONGEST_M = 10.0

_OWN = "health time_left age_s free_in_s stunned down"
_FELT = "since_contact_s landed was_stopped was_hit defended"
_SEEN = "seen_health seen_age_s seen_free_in_s seen_impact_in_s seen_stunned seen_down"
SCALARS = f"{_OWN} {_FELT} {_SEEN}".split()
_SCALAR_FIELDS = np.dtype([(name, "f4") for name in SCALARS])
RING_SCALARS = ["gap_m", "room_m", "seen_room_m", "beat_in_s", "input_waiting"]
_RING_FIELDS = np.dtype([(name, "f4") for name in RING_SCALARS])


def feature_names(batch: Batch, side: int) -> tuple[str, ...]:
    """The scalars, a flag for each of the side's moves, and one for each of its opponent's.

    Rules with distance or a beat add RING_SCALARS at the end.
    """
    own, other = (move_names(batch, number) for number in (side, 1 - side))
    flags = *(f"doing {name}" for name in own), *(f"seeing {name}" for name in other)
    return (*SCALARS, *flags, *_ring_scalars(batch))


def _ring_scalars(batch: Batch) -> list[str]:
    return RING_SCALARS if batch.rules.distance or batch.rules.input_ticks > 1 else []


def move_names(batch: Batch, side: int) -> list[str]:
    """By input. The fighter with fewer moves is padded with some that never start."""
    names = [move.name for move in batch.fighters[side].moves]
    return names + [f"(unused {index})" for index in range(len(names), batch.moves.shape[1])]


def observe(batch: Batch, watchers: int) -> tuple[np.ndarray, np.ndarray]:
    """Features and masks, by bout and for the first `watchers` sides.

    A mask's first entry is waiting, and the others say which inputs would start a move.
    """
    shape, inputs = (len(batch.clocks), watchers), batch.moves.shape[1]
    ring_from = len(SCALARS) + 2 * inputs
    features = np.zeros((*shape, ring_from + len(_ring_scalars(batch))), np.float32)
    masks = np.zeros((*shape, 1 + inputs), np.int8)
    scalars = features[..., : len(SCALARS)].view(_SCALAR_FIELDS)[..., 0]
    healths, flags = tuple(f.health for f in batch.fighters), features[..., len(SCALARS) :]
    _observe(batch.views, batch.moves, healths, batch.rules.rounds, scalars, flags, masks)
    if _ring_scalars(batch):
        _observe_ring(
            batch.views, batch.moves, features[..., ring_from:].view(_RING_FIELDS)[..., 0]
        )
    return features, masks


@kernel
def _observe(
    views: np.ndarray,
    moves: np.ndarray,
    healths: tuple[float, ...],
    rounds: int,
    scalars: np.ndarray,
    flags: np.ndarray,
    masks: np.ndarray,
) -> None:
    inputs = moves.shape[1]
    for bout in range(len(scalars)):
        for side in range(scalars.shape[1]):
            view = views[side, bout]
            _describe(scalars[bout, side], view, healths[side], healths[1 - side], rounds)
            if view.own.move != NO_MOVE and view.tick < view.own.end_tick:
                scalars[bout, side].age_s = _seconds(
                    view.tick - view.own.start_tick + view.own.skipped_ticks
                )
                flags[bout, side, view.own.move] = 1
            if view.seen.move != NO_MOVE:
                flags[bout, side, inputs + view.seen.move] = 1
            masks[bout, side, 0] = 1
            for index in range(inputs if view.tick < view.clock.bell_tick else 0):
                masks[bout, side, 1 + index] = may_give(view, moves[side], index)


@kernel
def _describe(out: Any, view: View, own_health: float, other_health: float, rounds: int) -> None:
    """Fill in `out`, a record of SCALARS. The healths are the fighters' full ones."""
    tick, clock, own, felt, seen = view.tick, view.clock, view.own, view.felt, view.seen
    played = min(tick - clock.round_start_tick, clock.round_ticks) / clock.round_ticks
    out.health, out.time_left = own.health / own_health, (clock.rounds_left - played) / rounds
    out.free_in_s, out.down = _seconds(own.ready_tick - tick), tick < own.up_tick
    out.stunned = own.move == NO_MOVE and tick < own.ready_tick
    out.since_contact_s = _seconds(tick - max(felt.tick, clock.round_start_tick))
    out.landed, out.was_stopped = felt.own_outcome == HIT, felt.own_outcome == STOPPED
    out.was_hit, out.defended = felt.other_outcome == HIT, felt.other_outcome == STOPPED
    out.seen_health, out.seen_age_s = min(seen.health / other_health, 1.0), _seconds(seen.age_ticks)
    out.seen_free_in_s = _seconds(seen.free_tick - tick)
    out.seen_impact_in_s = _seconds(seen.impact_tick - tick)
    out.seen_stunned, out.seen_down = seen.is_stunned, seen.is_down


@kernel
def _seconds(ticks: int) -> float:
    return min(max(ticks, 0) / TICKS_PER_SECOND, LONGEST_S)


@kernel
def _observe_ring(views: np.ndarray, moves: np.ndarray, scalars: np.ndarray) -> None:
    for bout in range(len(scalars)):
        for side in range(scalars.shape[1]):
            _locate(scalars[bout, side], views[side, bout], moves[0, 0].arena)


@kernel
def _locate(out: Any, view: View, arena: Arena) -> None:
    """Fill in `out`, a record of RING_SCALARS. A fighter's room is the way back to its ropes."""
    own_mm, other_mm = view.own.place_mm, other_place_mm(view)
    out.gap_m, out.room_m = _metres(own_mm + other_mm), _metres(arena.ropes_mm - own_mm)
    out.seen_room_m = _metres(arena.ropes_mm - other_mm)
    out.beat_in_s = _seconds(next_beat(view.tick, arena.input_ticks) - view.tick)
    out.input_waiting = view.waiting != NO_MOVE


@kernel
def _metres(length_mm: int) -> float:
    return min(max(length_mm, 0) / 1000, LONGEST_M)
