"""The NPC and its partner improve against each other, over the whole graph at once.

Each round backs the partner's values up by one link and pushes the chance of being in each slot on
by one. Every choice of both sides then takes a step of optimistic mirror descent, with an entropy
bonus that falls, and a step that is shorter where the choice's values lie far apart. The odds of
any one round circle about the equilibrium, so the NPC is their mean.
"""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np

from feintlab.strategy.compiled import loose_kernel, record_type, wide
from feintlab.strategy.reactive.crew import Crew
from feintlab.strategy.reactive.graph import Graph

f32: Any = np.float32
Single = Annotated[float, "f4"]

DISCOUNT = 0.998  # for each beat
WARM_UP_ROUNDS = 300  # The entropy bonus falls through these, and they count little in the mean.
# Rates and temperatures, for gains that are measured in stakes: at first, and after the warm-up.
RATES, TEMPERATURES = (8.0, 2.4), (0.025, 0.001)
RATE_DECAY, MEAN_POWER = 0.5, 2  # Then the rate falls, and a round's weight grows, by these powers.
PARTNER_HASTE, PARTNER_WARMTH = 1.6, 2.0  # The partner's rate and temperature are so many times.
_OPTIMISM, _DAMPING = 2.0, 80.0
_MASS_UNIT = 2.0**44  # Masses are summed as whole numbers, so that the order makes no difference.
_SPREAD_MASS = 0.01  # of what enters at the start: it goes to all slots, so that each is learned
_QUIET_MASS, _QUIET_ROUNDS = 10, 4  # A spot with under so many times that is swept this seldom.
_LEAST_ODDS, _LEAST_LOGIT = 1e-4, -3.7


@dataclass
class Option:
    """One input of one choice."""

    odds: Single
    logit: Single
    trend: Single  # a running mean of its gain over the choice's value
    spread: Single  # In a choice's first option: a running mean of the squares of the gains.


OPTION = record_type(Option)
_SUMS = np.dtype([("weight", "f8"), ("odds", "f8"), ("worth", "f8")])


class LearningPace(NamedTuple):
    """For gains that are measured in damage."""

    rate: np.float32
    temperature: np.float32
    damping: np.float32


class _Arrays(NamedTuple):
    spots: np.ndarray
    slots: np.ndarray
    links: np.ndarray
    discounts: np.ndarray  # by a link's beats
    partner: np.ndarray  # OPTION records
    npc: np.ndarray
    losses: np.ndarray  # what each of the NPC's options gives the partner, summed by mass
    view_masses: np.ndarray  # at each view's first option
    masses: np.ndarray  # by slot
    sums: np.ndarray  # for each of the NPC's options, by the weights of the rounds


class Sparring:
    """`stakes` is the size of a usual blow. The result does not depend on the size of the crew."""

    def __init__(self, graph: Graph, stakes: float, crew: Crew) -> None:
        self._graph, self._stakes, self._crew, self.rounds = graph, stakes, crew, 0
        slots, options = len(graph.slots), len(graph.views.inputs)
        self._arrays = _Arrays(
            graph.spots,
            graph.slots,
            graph.links,
            (DISCOUNT ** np.arange(graph.links["beats"].max() + 1)).astype(f32),
            _even_options(graph.slots["choices"], stakes),
            _even_options(np.diff(graph.views.starts, prepend=0), stakes),
            np.zeros(options, f32),
            np.zeros(options, f32),
            np.zeros(slots, f32),
            np.zeros(options, _SUMS),
        )
        self.values, self._next_values = np.zeros((2, slots), f32)
        self._pushed = np.zeros((crew.size, slots), np.int64)
        self._scratch = np.zeros((crew.size, 256), f32)
        self._runs = graph.runs(1 if crew.size == 1 else 4 * crew.size)

    @property
    def mean_odds(self) -> np.ndarray:
        """The NPC's, by option. In each view, a round counts more if it was more often there."""
        return self._mean("odds")

    @property
    def mean_costs(self) -> np.ndarray:
        """By option: how much less it is worth to the NPC than the best in its view."""
        worths, starts = self._mean("worth"), np.append(0, self._graph.views.starts)
        return np.repeat(np.maximum.reduceat(worths, starts[:-1]), np.diff(starts)) - worths

    def play_round(self) -> None:
        share = self.rounds / WARM_UP_ROUNDS
        rate, temperature = (a * (b / a) ** min(share, 1) for a, b in (RATES, TEMPERATURES))
        rate /= max(share, 1) ** RATE_DECAY
        weight = share**MEAN_POWER if share >= 1 else 1e-9
        partners = self._pace(rate * PARTNER_HASTE, temperature * PARTNER_WARMTH)
        self._arrays.masses[self._graph.start_slot] += 1
        self._crew.share(partial(self._sweep, partners), self._runs)
        finish = partial(self._finish, self._pace(rate, temperature), weight)
        self._crew.share(finish, range(self._crew.size))
        self.values, self._next_values = self._next_values, self.values
        self.rounds += 1

    def _mean(self, field: str) -> np.ndarray:
        sums = self._arrays.sums
        return sums[field] / np.where(sums["weight"] > 0, sums["weight"], 1)

    def _pace(self, rate: float, temperature: float) -> LearningPace:
        stakes = self._stakes
        return LearningPace(f32(rate / stakes), f32(temperature * stakes), f32(_DAMPING / stakes))

    def _sweep(self, pace: LearningPace, thread: int, run: tuple[int, int]) -> None:
        own = self._pushed[thread], self._scratch[thread]
        _sweep(self._arrays, self.values, self._next_values, *own, pace, self.rounds, *run)

    def _finish(self, pace: LearningPace, weight: float, thread: int, part: int) -> None:
        starts, parts = self._graph.views.starts, self._crew.size
        first, last = (n * (len(starts) - 1) // parts for n in (part, part + 1))
        _improve_npc(self._arrays, starts[first : last + 1], pace, weight)
        first, last = (n * len(self.values) // parts for n in (part, part + 1))
        _gather(self._arrays.masses, self._pushed, first, last)


def _even_options(counts: np.ndarray, stakes: float) -> np.ndarray:
    options = np.zeros(counts.sum(), OPTION)
    options["odds"], options["spread"] = np.repeat(1 / counts.clip(1), counts), (stakes / 8) ** 2
    return options


@loose_kernel
def _sweep(
    arrays: _Arrays,
    values: np.ndarray,
    next_values: np.ndarray,
    pushed: np.ndarray,
    worths: np.ndarray,
    pace: LearningPace,
    round_number: int,
    first_spot: int,
    last_spot: int,
) -> None:
    spots, slots, masses, partner = arrays.spots, arrays.slots, arrays.masses, arrays.partner
    spread_mass = f32(_SPREAD_MASS / len(slots))
    for at in range(first_spot, last_spot):
        spot = spots[at]
        known, count = wide(spot.first_slot), wide(spot.partner_choices)
        mass = f32(0)
        for slot in range(known, known + count + 1):
            mass += masses[slot]
        if mass < _QUIET_MASS * spread_mass * count and round_number % _QUIET_ROUNDS:
            for slot in range(known, known + count + 1):
                next_values[slot] = values[slot]
            continue
        first_odds = wide(slots[known].first_odds)
        for own in range(count):
            share = partner[first_odds + own].odds if count > 1 else f32(1)
            mass = masses[known + 1 + own] + masses[known] * share + spread_mass
            next_values[known + 1 + own] = _back_up(
                arrays, spot, own, mass, values, pushed, worths, pace
            )
        next_values[known] = next_values[known + 1]
        if count > 1:
            next_values[known] = _improve(partner, first_odds, count, next_values, known + 1, pace)


@loose_kernel
def _back_up(
    arrays: _Arrays,
    spot: np.record,
    own: int,
    mass: float,
    values: np.ndarray,
    pushed: np.ndarray,
    worths: np.ndarray,
    pace: LearningPace,
) -> float:
    """The value of the partner's input `own`. Pushes its mass on, and improves its blind choice."""
    slot, partner = arrays.slots[wide(spot.first_slot) + 1 + own], arrays.partner
    first, count = wide(slot.first_odds), wide(slot.choices)
    view, others = wide(spot.first_odds), wide(spot.npc_choices)
    first_link, total = wide(spot.first_link) + own * others, f32(0)
    for option in range(count):
        worths[option] = 0
    for other in range(others):
        link, odds = arrays.links[first_link + other], arrays.npc[view + other].odds
        to, discount = wide(link.to), arrays.discounts[link.beats]
        flow = mass * odds * discount * f32(_MASS_UNIT)
        if link.is_blind:
            value = f32(0)
            for option in range(count):
                value += partner[first + option].odds * values[to + option]
            for option in range(count if odds > _LEAST_ODDS else 0):
                worths[option] += odds * values[to + option]
                pushed[to + option] += wide(flow * partner[first + option].odds)
        else:
            value = values[to]
            pushed[to] += wide(flow)
        value = link.score + discount * value
        total += odds * value
        if others > 1:
            arrays.losses[view + other] += mass * value
    if others > 1:
        arrays.view_masses[view] += mass
    if count:
        _improve(partner, first, count, worths, 0, pace)
    return total


@loose_kernel
def _improve_npc(arrays: _Arrays, starts: np.ndarray, pace: LearningPace, weight: float) -> None:
    losses, npc = arrays.losses, arrays.npc
    for view in range(len(starts) - 1):
        first, last = starts[view], starts[view + 1]
        mass, arrays.view_masses[first] = arrays.view_masses[first], 0
        if mass == 0:
            continue
        for option in range(first, last):
            losses[option] /= -mass
        _improve(npc, first, last - first, losses, first, pace)
        share = weight * np.sqrt(mass)
        for option in range(first, last):
            sums = arrays.sums[option]
            sums.weight += share
            sums.odds += share * npc[option].odds
            sums.worth += share * losses[option]
            losses[option] = 0


@loose_kernel
def _improve(
    options: np.ndarray, first: int, count: int, worths: np.ndarray, at: int, pace: LearningPace
) -> float:
    """One step of one choice, whose options' `worths` start `at`. Returns its value before."""
    value = spread = total = f32(0)
    for n in range(count):
        value += options[first + n].odds * worths[at + n]
    for n in range(count):
        gain = worths[at + n] - value
        spread += options[first + n].odds * gain * gain
    options[first].spread += f32(0.05) * (spread - options[first].spread)
    rate = pace.rate / (f32(1) + pace.damping * np.sqrt(options[first].spread))
    kept, top = f32(1) / (f32(1) + rate * pace.temperature), f32(-1e30)
    for n in range(count):
        option, gain = options[first + n], worths[at + n] - value
        option.trend += f32(0.3) * (gain - option.trend)
        option.logit = (
            option.logit + rate * (gain + f32(_OPTIMISM) * (gain - option.trend))
        ) * kept
        top = max(top, option.logit)
    for n in range(count):
        option = options[first + n]
        option.logit = max(option.logit - top, f32(_LEAST_LOGIT))
        option.odds = _weight(option.logit)
        total += option.odds
    for n in range(count):
        options[first + n].odds *= f32(1) / total
    return value


@loose_kernel
def _weight(logit: float) -> float:
    """(1 + x/4)^4 in place of e^x. Its tail is short, so an input that was dropped soon revives."""
    root = f32(1) + logit * f32(0.25)
    return root * root * root * root


@loose_kernel
def _gather(masses: np.ndarray, pushed: np.ndarray, first: int, last: int) -> None:
    for slot in range(first, last):
        total = 0
        for thread in range(len(pushed)):
            total += pushed[thread, slot]
            pushed[thread, slot] = 0
        masses[slot] = total / _MASS_UNIT
