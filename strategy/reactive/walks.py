"""Long fights over the worlds' edges, to count what each side does."""

from typing import NamedTuple

import numpy as np

from feintlab.strategy.compiled import kernel, wide
from feintlab.strategy.reactive.graph import Graph
from feintlab.strategy.reactive.table import OddsTable, next_dice, pick
from feintlab.strategy.reactive.worlds import Worlds

ROUNDS, ROUND_BEATS = 500, 2000
_DICE = 2_463_534_242


class Responder(NamedTuple):
    """A best response, in the form that a kernel follows it."""

    spots: np.ndarray
    links: np.ndarray
    edge_spots: np.ndarray
    choices: np.ndarray  # see BestResponse

    @classmethod
    def of(cls, graph: Graph, choices: np.ndarray) -> "Responder":
        return cls(graph.spots, graph.links, graph.edge_spots, choices)


def even_play(found: Worlds, tables: tuple[OddsTable, OddsTable]) -> np.ndarray:
    """How often each edge is taken, with a table playing each side."""
    visits = np.zeros(len(found.edges), np.uint32)
    _walk_evenly(found.worlds, found.edges, *tables, visits)
    return visits


def against(found: Worlds, table: OddsTable, npc: int, responder: Responder) -> np.ndarray:
    """The same, with the table as side `npc` and its best response as the other."""
    visits = np.zeros(len(found.edges), np.uint32)
    _walk_against(found.worlds, found.edges, table, npc, responder, visits)
    return visits


@kernel
def next_choice(responder: Responder, edge: int, own: int, other: int, taken: int) -> int:
    """The partner's next choice. It came by `edge`; then `own` and `other` chose `taken`.

    It heeds `other` only where a contact has shown it, or where the NPC had no choice.
    """
    if responder.edge_spots[edge] >= 0:
        spot = responder.spots[responder.edge_spots[edge]]
        if responder.links[wide(spot.first_link) + own * wide(spot.npc_choices) + other].is_blind:
            return int(responder.choices[wide(spot.first_slot) + 1 + own])
    return first_choice(responder, taken)


@kernel
def first_choice(responder: Responder, edge: int) -> int:
    """The partner's choice when it knows that it came by `edge`."""
    at = responder.edge_spots[edge]
    return int(responder.choices[responder.spots[at].first_slot]) if at >= 0 else 0


@kernel
def choice_of(world: np.record, edges: np.ndarray, side: int, given: int) -> int:
    """Which of the side's choices in the world is the input `given`."""
    stride = world.choices[1] if side == 0 else 1
    for choice in range(world.choices[side]):
        if edges[world.first_edge + choice * stride].inputs[side] == given:
            return choice
    return 0


@kernel
def _drawn(
    worlds: np.ndarray, edges: np.ndarray, edge: int, table: OddsTable, side: int, dice: int
) -> int:
    world = worlds[edges[edge].to]
    if world.choices[side] == 1:
        return 0
    return choice_of(world, edges, side, pick(table, edges[edge].views[side], dice >> 16, -1))


@kernel
def _walk_evenly(
    worlds: np.ndarray,
    edges: np.ndarray,
    table_a: OddsTable,
    table_b: OddsTable,
    visits: np.ndarray,
) -> None:
    dice = _DICE
    for _ in range(ROUNDS):
        edge = 0
        for _ in range(ROUND_BEATS):
            first_dice = next_dice(dice)
            dice, world = next_dice(first_dice), worlds[edges[edge].to]
            a = _drawn(worlds, edges, edge, table_a, 0, first_dice)
            b = _drawn(worlds, edges, edge, table_b, 1, dice)
            edge = world.first_edge + a * world.choices[1] + b
            visits[edge] += 1


@kernel
def _walk_against(
    worlds: np.ndarray,
    edges: np.ndarray,
    table: OddsTable,
    npc: int,
    responder: Responder,
    visits: np.ndarray,
) -> None:
    dice = _DICE
    for _ in range(ROUNDS):
        edge, own = 0, first_choice(responder, 0)
        for _ in range(ROUND_BEATS):
            dice, world = next_dice(dice), worlds[edges[edge].to]
            other = _drawn(worlds, edges, edge, table, npc, dice)
            a, b = (own, other) if npc else (other, own)
            taken = world.first_edge + a * world.choices[1] + b
            edge, own = taken, next_choice(responder, edge, own, other, taken)
            visits[edge] += 1
