"""The fight between the NPC and its sparring partner, as arrays that can be swept.

The partner sees as late as the NPC does, but remembers all that bears on the NPC's last input,
which is the only thing hidden from it. So against a fixed NPC it has an ordinary decision process,
and whoever else plays with the same reaction can do no better, whatever they remember.

A *spot* is a world together with the NPC's view in it. Each has a *slot* for every input of the
partner's, and one before those for when the partner knows the spot and has yet to choose. From a
slot, the NPC's input picks a *link*. Most links lead to the first slot of a spot. But where the NPC
had a choice and nothing was felt, the partner must choose its next input *blind*, before it knows
which link was taken, and the link leads to the slots of those inputs. Beats on which nobody has a
choice are folded into the link that leads to them.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from feintlab.strategy.reactive.worlds import Worlds

SPOT = np.dtype(
    [
        ("first_slot", "u4"),
        ("first_link", "u4"),  # Its world's links follow, by the partner's input and the NPC's.
        ("first_odds", "u4"),  # where the odds of the NPC's inputs start; 0 if it has no choice
        ("partner_choices", "u2"),
        ("npc_choices", "u2"),
    ]
)
SLOT = np.dtype(
    [
        ("first_odds", "u4"),  # where the odds of the partner's choice in this slot start
        ("choices", "u4"),  # how many there are: 0 if it makes none
    ]
)
LINK = np.dtype(
    [
        ("to", "u4"),  # a slot; if the link is blind, the first of a run of them
        ("score", "f4"),  # the partner's
        ("beats", "u2"),
        ("is_blind", "?"),
    ],
    align=True,
)


class ViewIndex(NamedTuple):
    """The views in which a side has a choice, in order of their keys.

    View n has the inputs `inputs[starts[n]:starts[n + 1]]`. Input 0 is for having no choice.
    """

    keys: np.ndarray
    starts: np.ndarray
    inputs: np.ndarray

    def first_odds(self, keys: np.ndarray) -> np.ndarray:
        """0 for a key that is not listed."""
        at = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.starts[at], 0)


@dataclass(frozen=True, eq=False)
class Graph:
    """The partner's odds are one array that follows `slots`, and the NPC's one for `views`."""

    spots: np.ndarray
    slots: np.ndarray
    links: np.ndarray
    views: ViewIndex
    start_slot: int
    edge_spots: np.ndarray  # the spot that each edge leads to, or -1 if nobody has a choice there

    def runs(self, count: int) -> list[tuple[int, int]]:
        """The spots, cut into at most `count` runs of about equal work, which split no view."""
        spots, odds = self.spots, self.spots["first_odds"]
        blind = np.add.reduceat(self.slots["choices"].astype(np.int64), spots["first_slot"])
        work = np.cumsum((spots["partner_choices"] + blind) * (spots["npc_choices"] + 4))
        cuts = np.searchsorted(work, work[-1] * np.arange(1, count) / count)
        cuts = np.where(odds[cuts] > 0, np.searchsorted(odds, odds[cuts]), cuts)
        return list(pairwise(sorted({0, *cuts.tolist(), len(spots)})))


def view_index(found: Worlds, side: int) -> ViewIndex:
    worlds, edges = found.worlds, found.edges
    choosing = np.flatnonzero(worlds["choices"][edges["to"], side] > 1)
    keys, first = np.unique(edges["views"][choosing, side], return_index=True)
    where = worlds[edges["to"][choosing[first]]]
    counts = where["choices"][:, side].astype(np.int64)
    stride = np.repeat(where["choices"][:, 1] if side == 0 else np.ones_like(counts), counts)
    offered = np.repeat(where["first_edge"], counts) + _ranks(counts) * stride
    inputs = np.concatenate([[-1], edges["inputs"][offered, side]]).astype(np.int8)
    return ViewIndex(keys, 1 + _starts(counts), inputs)


def build_graph(found: Worlds, npc: int) -> Graph:
    worlds, edges, views = found.worlds, found.edges, view_index(found, npc)
    partner_choices, npc_choices = worlds["choices"][:, [1 - npc, npc]].astype(np.int64).T
    has_choice = partner_choices * npc_choices > 1
    to = edges["to"].astype(np.int64)
    odds = np.where(npc_choices[to] > 1, views.first_odds(edges["views"][:, npc]), 0)

    live = np.flatnonzero(has_choice[to])
    # Spots are in order of their views, so that those of one view can be swept together.
    codes, edge_spots = odds[live] * len(worlds) + to[live], np.full(len(edges), -1)
    codes, edge_spots[live] = np.unique(codes, return_inverse=True)
    spot_odds, spot_worlds = np.divmod(codes, len(worlds))

    link_counts = np.where(has_choice, partner_choices * npc_choices, 0)
    link_worlds, rank = np.repeat(np.arange(len(worlds)), link_counts), _ranks(link_counts)
    if npc == 0:
        own, other = rank % npc_choices[link_worlds], rank // npc_choices[link_worlds]
        rank = own * partner_choices[link_worlds] + other
    link_edges = worlds["first_edge"][link_worlds] + rank

    spots = np.zeros(len(spot_worlds), SPOT)
    spots["partner_choices"] = partner_choices[spot_worlds]
    spots["npc_choices"], spots["first_odds"] = npc_choices[spot_worlds], spot_odds
    spots["first_link"] = _starts(link_counts)[spot_worlds]
    slot_starts = _starts(partner_choices[spot_worlds] + 1)
    spots["first_slot"] = slot_starts[:-1]

    links, last_edges = _folded(found, link_edges, has_choice, npc)
    next_choices = partner_choices[to[link_edges]]
    is_hidden = (npc_choices[link_worlds] > 1) & ~edges["is_felt"][link_edges]
    links["is_blind"] = is_hidden & (next_choices > 1)
    links["to"] = slot_starts[edge_spots[last_edges]] + links["is_blind"]
    slots = _slots(spots, links["is_blind"] * next_choices, link_worlds, npc_choices)
    start_slot = int(slot_starts[edge_spots[0]])
    return Graph(spots, slots, links, views, start_slot, edge_spots)


def _folded(
    found: Worlds, first_edges: np.ndarray, has_choice: np.ndarray, npc: int
) -> tuple[np.ndarray, np.ndarray]:
    """Links that run on from `first_edges` until somebody has a choice, and their last edges."""
    edges, links = found.edges, np.zeros(len(first_edges), LINK)
    scores = edges["damage_taken"][:, npc] - edges["damage_taken"][:, 1 - npc]
    last_edges, running = first_edges.copy(), np.arange(len(links))
    while len(running):
        links["score"][running] += scores[last_edges[running]]
        links["beats"][running] += 1
        running = running[~has_choice[edges["to"][last_edges[running]]]]
        last_edges[running] = found.worlds["first_edge"][edges["to"][last_edges[running]]]
    return links, last_edges


def _slots(
    spots: np.ndarray, blind_choices: np.ndarray, link_worlds: np.ndarray, npc_choices: np.ndarray
) -> np.ndarray:
    """`blind_choices` is by link. It is the same for all of a slot's links that are blind."""
    row_lengths = npc_choices[link_worlds]
    is_row_start = _ranks(np.bincount(link_worlds)) % row_lengths == 0
    by_link = np.zeros(len(blind_choices), np.int64)
    by_link[is_row_start] = np.maximum.reduceat(blind_choices, np.flatnonzero(is_row_start))
    counts = spots["partner_choices"].astype(np.int64)
    of_slot, rank = np.repeat(spots, counts + 1), _ranks(counts + 1)
    rows = of_slot["first_link"] + (rank - 1).clip(0) * of_slot["npc_choices"]
    known = np.where(of_slot["partner_choices"] > 1, of_slot["partner_choices"], 0)
    slots = np.zeros(len(rank), SLOT)
    slots["choices"] = np.where(rank == 0, known, by_link[rows])
    slots["first_odds"] = _starts(slots["choices"])[:-1]
    return slots


def _starts(counts: np.ndarray) -> np.ndarray:
    """Where each of some runs starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def _ranks(counts: np.ndarray) -> np.ndarray:
    """For each item of some runs, its place in its run."""
    return np.arange(counts.sum()) - np.repeat(_starts(counts)[:-1], counts)
