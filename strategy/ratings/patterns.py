"""Cycles and even pairings in a table of win probabilities."""

from dataclasses import dataclass

import numpy as np

LEAST_EDGE = 0.51  # Closer to even than this, neither player is said to beat the other.


@dataclass(frozen=True)
class Meeting:
    """A model's chance that the first player beats the second, beside their own games."""

    players: tuple[str, str]
    win_probability: float
    wins: float
    games: int


@dataclass(frozen=True)
class Cycle:
    """Each player beats the next. It `is_confirmed` if each pair's own games say so, at 95%."""

    players: tuple[str, ...]
    meetings: tuple[Meeting, ...]
    is_confirmed: bool


def strongest_cycles(
    chances: np.ndarray, groups: np.ndarray, most: int
) -> list[tuple[int, int, int]]:
    """Trios of one group in which each beats the next, the best weakest link first."""
    edges = np.where((chances >= LEAST_EDGE) & (groups[:, None] == groups), chances, 0.0)
    found: list[tuple[float, tuple[int, int, int]]] = []
    for a in range(len(edges)):
        floor = found[-1][0] if len(found) == most else 0.0
        beaten, beaters = (a + np.flatnonzero(line[a:] > floor) for line in (edges[a], edges.T[a]))
        outer = np.minimum(edges[a, beaten, None], edges[beaters, a])
        weakest = np.minimum(edges[np.ix_(beaten, beaters)], outer)
        b, c = (weakest > floor).nonzero()
        for at in np.argsort(-weakest[b, c], kind="stable")[:most]:
            found.append((weakest[b[at], c[at]], (a, int(beaten[b[at]]), int(beaters[c[at]]))))
        found = sorted(found, key=lambda cycle: -cycle[0])[:most]
    return [trio for _, trio in found]


def even_pairings(chances: np.ndarray, groups: np.ndarray) -> list[tuple[int, int]]:
    """The most even pair, then the most even of those left, and so on, within each group."""
    first, second = np.triu(groups[:, None] == groups, 1).nonzero()
    order = np.argsort(abs(chances[first, second] - 0.5), kind="stable")
    taken: set[int] = set()
    pairs = []
    for a, b in zip(first[order].tolist(), second[order].tolist(), strict=True):
        if a not in taken and b not in taken:
            taken |= {a, b}
            pairs.append((a, b))
    return pairs
