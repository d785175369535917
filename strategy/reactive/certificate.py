"""The most that anyone can take from a fixed NPC: the partner's problem, solved by value iteration.

The bound does not rest on that having converged. For any values and any rate, no way of playing
scores more a beat, in the long run, than the rate plus the most that one sweep adds to a value.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from feintlab.strategy.compiled import loose_kernel, wide
from feintlab.strategy.reactive.crew import Crew
from feintlab.strategy.reactive.graph import Graph

MAX_SWEEPS = 2000
_SWEEP_SHARE, _RATE_SHARE = 0.8, 0.15  # Part steps, so that neither can go round in circles.


class BestResponse(NamedTuple):
    """`bound` is the most that it scores in a beat, and `rate` the estimate of what it does score.

    By slot, `choices` has the partner's input there, as an index among those that it has.
    """

    bound: float
    rate: float
    values: np.ndarray
    choices: np.ndarray


def best_response(
    graph: Graph, odds: np.ndarray, tolerance: float, crew: Crew, near: BestResponse | None = None
) -> BestResponse:
    """It stops once the bound is within `tolerance` of the rate. `near` is a place to start."""
    values = near.values.copy() if near else np.zeros(len(graph.slots))
    rate, bound = near.rate if near else 0.0, np.inf
    sweeper = Sweeper(graph, odds, crew)
    for _ in range(MAX_SWEEPS):
        swept, most_added = sweeper.sweep(values, rate, _SWEEP_SHARE)
        bound = min(bound, rate + max(most_added, 0))
        drift = swept[graph.start_slot] - values[graph.start_slot]
        values, rate = swept, rate + _RATE_SHARE * drift
        if bound - rate < tolerance and abs(drift) < tolerance:
            break
    return BestResponse(bound, rate, values, sweeper.choices)


class Sweeper:
    def __init__(self, graph: Graph, odds: np.ndarray, crew: Crew) -> None:
        self._arrays, self._crew = (graph.spots, graph.slots, graph.links, odds), crew
        self._runs, self._scratch = graph.runs(crew.size), np.zeros((crew.size, 256))
        self.choices = np.zeros(len(graph.slots), np.uint8)

    def sweep(self, values: np.ndarray, rate: float, share: float) -> tuple[np.ndarray, float]:
        """The values, moved by that `share` of a sweep, and the most that a whole one would add."""
        swept, added = np.empty_like(values), []
        sweep = partial(_sweep, *self._arrays, values, swept, self.choices, rate, share)
        self._crew.share(lambda n, run: added.append(sweep(self._scratch[n], *run)), self._runs)
        return swept, max(added)


@loose_kernel
def _sweep(
    spots: np.ndarray,
    slots: np.ndarray,
    links: np.ndarray,
    odds: np.ndarray,
    values: np.ndarray,
    swept: np.ndarray,
    choices: np.ndarray,
    rate: float,
    share: float,
    worths: np.ndarray,
    first_spot: int,
    last_spot: int,
) -> float:
    most_added = -1e30
    for at in range(first_spot, last_spot):
        spot = spots[at]
        known, others = wide(spot.first_slot), wide(spot.npc_choices)
        for own in range(spot.partner_choices):
            slot, total = known + 1 + own, 0.0
            count = wide(slots[slot].choices)
            for option in range(count):
                worths[option] = 0
            for other in range(others):
                chance = odds[wide(spot.first_odds) + other]
                if chance == 0:
                    continue
                link = links[wide(spot.first_link) + own * others + other]
                total += chance * (link.score - rate * link.beats)
                if link.is_blind:
                    for option in range(count):
                        worths[option] += chance * values[wide(link.to) + option]
                else:
                    total += chance * values[link.to]
            if count:
                choices[slot] = _best(worths, 0, count)
                total += worths[choices[slot]]
            most_added = max(most_added, total - values[slot])
            swept[slot] = values[slot] + share * (total - values[slot])
        choices[known] = _best(swept, known + 1, wide(spot.partner_choices))
        swept[known] = swept[known + 1 + choices[known]]
    return most_added


@loose_kernel
def _best(worths: np.ndarray, first: int, count: int) -> int:
    best = 0
    for option in range(1, count):
        if worths[first + option] > worths[first + best]:
            best = option
    return best
