"""Every state that a fight can be in on a beat, found by running the real step from its start.

Health and the clock are left out. A side's choices are waiting and each move that would start,
except that a feint is offered only at its cut: giving it sooner does the same, and binds sooner.
"""

import hashlib
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.mechanics.distance import finish_steps
from feintlab.strategy.fight.sight import VIEW, View, see
from feintlab.strategy.fight.state import FEINT, NO_MOVE, NOTHING, SIDE, SideState
from feintlab.strategy.fight.step import may_start, step
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.keys import POSE_BITS, own_pose, restraints, view_key

MAX_WORLDS, MAX_EDGES = 500_000, 4_000_000
MISSED = 3  # an outcome, beside the step's own
_HEALTH = 1e12


@dataclass
class World:
    tick: int  # on which it was first met
    first_edge: int  # Its edges follow, by A's choice and then by B's.
    choices: Annotated[np.ndarray, ("i2", 2)]  # how many each side has
    is_free: Annotated[np.ndarray, ("i1", 2)]
    places_mm: Annotated[np.ndarray, ("i4", 2)]  # once any steps that end on this beat have counted


@dataclass
class Edge:
    """One beat, from a world and a pair of inputs. Pairs are by side."""

    views: Annotated[np.ndarray, ("i8", 2)]  # the key of each side's view on the next beat
    damage_taken: Annotated[np.ndarray, ("f4", 2)]
    to: int  # the next world
    inputs: Annotated[np.ndarray, ("i1", 2)]
    outcomes: Annotated[np.ndarray, ("i1", 2)]  # of each side's attack
    is_felt: bool  # A contact shows each side what the other chose.


WORLD, EDGE = record_type(World), record_type(Edge)


@dataclass(frozen=True, eq=False)
class Worlds:
    """World 0 is the start of a round, and edge 0 leads back to it: both sides wait."""

    worlds: np.ndarray
    edges: np.ndarray

    def digest(self, salt: str) -> str:
        """The same for two fights that are the same game, on any machine."""
        digest = hashlib.sha256(salt.encode())
        for array in (self.worlds["choices"], *(self.edges[field] for field in EDGE.names or ())):
            digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
        return digest.hexdigest()


def explore(game: BeatGame) -> Worlds:
    """Raises FightError, within seconds, for a fight that is too large to solve."""
    worlds, edges = np.zeros(MAX_WORLDS, WORLD), np.zeros(MAX_EDGES, EDGE)
    states = np.zeros((MAX_WORLDS + 1, 2), SIDE)
    states[0] = game.fresh_sides
    states["health"][0] = _HEALTH
    found = np.zeros((4 * MAX_WORLDS + 1, 3), np.int64)
    scratch = np.zeros(1, VIEW), np.zeros((2, game.moves.shape[1] + 1), np.int64)
    counts = _explore(game.moves, game.beat_ticks, states, worlds, edges, found, *scratch)
    if counts[0] < 0:
        raise FightError(
            f"this fight is too large to solve: it has over {MAX_WORLDS:,} states, or over "
            f"{MAX_EDGES:,} ways between them. Use fewer attacks and defences (about ten attacks "
            "fit; --moves chooses a table's), the ring's quicker timing (feintlab fighter --rules "
            "ring), a longer beat_ticks, or a narrower ring in [distance]"
        )
    return Worlds(worlds[: counts[0]].copy(), edges[: counts[1]].copy())


@kernel
def _explore(
    moves: np.ndarray,
    beat_ticks: int,
    states: np.ndarray,
    worlds: np.ndarray,
    edges: np.ndarray,
    found: np.ndarray,
    views: np.ndarray,
    inputs: np.ndarray,
) -> tuple[int, int]:
    """The counts of worlds and edges, or -1 if they do not fit. `states` has a pair to spare."""
    worlds[0].tick = 2 * beat_ticks
    _number(found, states[0], moves, worlds[0].tick, beat_ticks, 0)
    here, count, edge_count = 0, 1, 0
    while here < count:
        world, before = worlds[here], states[here]
        tick, world.first_edge = world.tick, edge_count
        after = states[count]
        after[0], after[1] = before[0], before[1]
        finish_steps(moves, after[0], after[1], tick)
        for side in range(2):
            world.is_free[side] = tick >= before[side].ready_tick
            world.places_mm[side] = after[side].place_mm
            world.choices[side] = _list_inputs(inputs[side], before[side], moves[side], tick)
        for pair in range(world.choices[0] * world.choices[1]):
            if count == len(worlds) or edge_count == len(edges):
                return -1, -1
            edge, after = edges[edge_count], states[count]
            edge.inputs[0] = inputs[0, pair // world.choices[1]]
            edge.inputs[1] = inputs[1, pair % world.choices[1]]
            after[0], after[1] = before[0], before[1]
            step(moves, after, tick, int(edge.inputs[0]), int(edge.inputs[1]))
            edge.is_felt = after[0].outcome != NOTHING or after[1].outcome != NOTHING
            for side in range(2):
                own, other = after[side], 1 - side
                edge.damage_taken[side], own.health = own.damage_taken, _HEALTH
                edge.outcomes[side] = MISSED if own.miss_tick == tick else own.outcome
                _look(views[0], own, before[other], moves[other], tick, beat_ticks)
                _feel(views[0], after[other], tick if edge.is_felt else -1)
                edge.views[side] = view_key(views[0], moves[side], moves[other], beat_ticks)
            edge.to = _number(found, after, moves, tick + beat_ticks, beat_ticks, count)
            if edge.to == count:
                worlds[count].tick = tick + beat_ticks
                count += 1
            edge_count += 1
        here += 1
    return count, edge_count


@kernel
def _list_inputs(inputs: np.ndarray, side: SideState, moves: np.ndarray, tick: int) -> int:
    inputs[0], count = NO_MOVE, 1
    for index in range(len(moves)):
        move = moves[index]
        is_at_cut = move.feint_of == side.move and tick - side.start_tick == move.looks_until
        is_early = move.kind == FEINT and not (is_at_cut and tick < side.ready_tick)
        if not is_early and may_start(side, move, index, tick):
            inputs[count] = index
            count += 1
    return count


@kernel
def _look(
    view: View, own: SideState, other: SideState, moves: np.ndarray, tick: int, beat_ticks: int
) -> None:
    """The view on the beat after `tick`, of an opponent who was `other` before `tick`."""
    view.tick, view.reaction_ticks, view.own = tick + beat_ticks, 2 * beat_ticks - 1, own
    see(view.seen, other, moves, view.tick - view.reaction_ticks)


@kernel
def _feel(view: View, other: SideState, tick: int) -> None:
    felt = view.felt
    felt.tick, felt.ready_tick, felt.place_mm = tick, other.ready_tick, other.place_mm


@kernel
def _number(
    found: np.ndarray, sides: np.ndarray, moves: np.ndarray, tick: int, beat_ticks: int, new: int
) -> int:
    """The number of the world that `sides` are in, which is `new` if it is not yet `found`.

    That is a hash table, whose rows are a code for each side and the world's number plus 1.
    """
    a = _code(sides[0], moves[0], tick, beat_ticks)
    b = _code(sides[1], moves[1], tick, beat_ticks)
    row = ((a * 0x9E3779B97F4A7C1 ^ b) * 0x2545F4914F6CDD1D >> 20 & (2**40 - 1)) % len(found)
    while found[row, 2] and (found[row, 0] != a or found[row, 1] != b):
        row = (row + 1) % len(found)
    if not found[row, 2]:
        found[row, 0], found[row, 1], found[row, 2] = a, b, new + 1
    return found[row, 2] - 1


@kernel
def _code(side: SideState, moves: np.ndarray, tick: int, beat_ticks: int) -> int:
    """Equal for any two states from which the fight goes on alike."""
    doing = (
        own_pose(side, moves, tick, beat_ticks) | restraints(side, tick, beat_ticks) << POSE_BITS
    )
    return doing | (side.place_mm + moves[0].arena.ropes_mm) << 32
