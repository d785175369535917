"""The solver as coach: the habits that cost a side the most.

On each beat the solution says what every input gives up against the best one, knowing only what
could have been seen by then. So luck plays no part: a sound choice that was punished costs nothing.
Choices of one kind, made in one kind of plight, are a habit, and their costs add up.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from feintlab.strategy.bouts.events import spoken
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.coaching.hindsight import standpoints
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter, Footstep
from feintlab.strategy.fight.sight import View, other_place_mm
from feintlab.strategy.fight.state import NEVER, NO_MOVE
from feintlab.strategy.record import TICKS_PER_SECOND, Record

NOTES = 3
LEAST_COST = 0.25  # A choice that gives up less damage than this is as good as the best.
_VAGUER = 0.8  # A plight counts this much less for each more telling one that held as well.

Costs = Callable[[int], dict[int, float]]  # from a view's key, to the cost of each input there


class CoachNote(Record):
    """A habit, with the `tick` on which it cost most and the choice that was `better` there.

    A run of beats counts as one of its `times`.
    """

    habit: str
    times: int
    cost: float
    tick: int
    better: str

    @property
    def fault(self) -> str:
        times = "once" if self.times == 1 else f"{self.times} times"
        return f"{self.habit}: {times}, for {self.cost:.1f} damage."

    @property
    def advice(self) -> str:
        return f"Better at {self.tick / TICKS_PER_SECOND:.1f} s: {self.better}."

    def __str__(self) -> str:
        return f"{self.fault} {self.advice}"


class _Slip(NamedTuple):
    cost: float
    tick: int
    better: str
    habits: tuple[str, ...]  # that it could be part of, the most telling first


def coach(replay: Replay, side: int, costs_at: Costs) -> tuple[CoachNote, ...]:
    """The costliest first. No choice is counted in two."""
    slips, beat = list(_slips(replay, side, costs_at)), replay.rules.beat_ticks
    notes: list[CoachNote] = []
    while slips and len(notes) < NOTES:
        habit = _costliest(slips)
        own = [slip for slip in slips if habit in slip.habits]
        slips = [slip for slip in slips if habit not in slip.habits]
        notes.append(
            CoachNote(
                habit=habit,
                times=1 + sum(b.tick - a.tick > beat for a, b in pairwise(own)),
                cost=round(sum(slip.cost for slip in own), 1),
                tick=max(own).tick,
                better=max(own).better,
            )
        )
    return tuple(sorted(notes, key=lambda note: -note.cost))


def _slips(replay: Replay, side: int, costs_at: Costs) -> Iterator[_Slip]:
    fighter = replay.fighters[side]
    for view, key, gave in (both[side] for both in standpoints(replay, replay.rules.beat_ticks)):
        costs = {} if key is None else costs_at(key)
        if costs.get(gave, 0.0) >= LEAST_COST:
            chosen = _choice(fighter, view, gave)[0]
            habits = tuple(f"{chosen} {plight}" for plight in _plights(replay, side, view, gave))
            better = _choice(fighter, view, min(costs, key=costs.__getitem__))[1]
            yield _Slip(costs[gave], view.tick, better, habits)


def _costliest(slips: Sequence[_Slip]) -> str:
    weights = defaultdict[str, float](float)
    for slip in slips:
        for rank, habit in enumerate(slip.habits):
            weights[habit] += slip.cost * _VAGUER**rank
    return max(weights, key=weights.__getitem__)


def _choice(fighter: Fighter, view: View, index: int) -> tuple[str, str]:
    """An input in words: as a habit, and as advice."""
    is_winding_up = view.tick <= view.own.contact_tick < NEVER
    match None if index == NO_MOVE else fighter.moves[index]:
        case Attack(name=name):
            return f"Throwing the {spoken(name)}", f"throw the {spoken(name)}"
        case Feint(attack=name):
            advice = "pull it back" if is_winding_up else f"feint the {spoken(name)}"
            return "Pulling a blow back" if is_winding_up else "Feinting", advice
        case Defence(name=name, held=is_held):
            verbs = ("Holding", "hold") if is_held else ("Trying a", "try a")
            return f"{verbs[0]} {spoken(name)}", f"{verbs[1]} {spoken(name)}"
        case Footstep(advance_m=advance_m):
            return ("Stepping in", "step in") if advance_m > 0 else ("Backing off", "back off")
    if is_winding_up:
        return (
            f"Going through with the {spoken(fighter.moves[view.own.move].name)}",
            "go through with it",
        )
    return "Doing nothing", "wait"


def _plights(replay: Replay, side: int, view: View, gave: int) -> Iterator[str]:
    """All that stood out in the view, the most telling first."""
    own, other = replay.fighters[side], replay.fighters[1 - side]
    gap_m, seen, felt = (view.own.place_mm + other_place_mm(view)) / 1000, view.seen, view.felt
    is_felt = felt.tick >= max(view.tick - view.reaction_ticks, 0)  # It is newer than any sight.
    theirs = None if is_felt or seen.move == NO_MOVE else other.moves[seen.move]
    chosen = None if gave == NO_MOVE else own.moves[gave]
    if isinstance(chosen, Attack) and not _reaches(chosen, gap_m):
        yield "from too far off"
    if isinstance(theirs, Attack) and seen.impact_tick >= view.tick:
        yield f"as a {'throw' if theirs.sort == 'throw' else f'blow to the {theirs.level}'} came"
    elif isinstance(theirs, Defence) and theirs.held:
        yield f"against their {spoken(theirs.name)}"
    elif (felt.ready_tick if is_felt else seen.free_tick) > view.tick:
        yield "while they could not answer"
    is_just_free = 0 <= view.tick - view.own.ready_tick < replay.rules.beat_ticks
    if is_felt or (is_just_free and felt.tick >= max(view.own.start_tick, 0)):
        yield "straight after an exchange"
    quickest = min(other.attacks, key=lambda attack: attack.startup_ticks)
    where = "within" if _reaches(quickest, gap_m) else "beyond"
    distance = replay.rules.distance
    if distance and view.own.place_mm >= round(500 * distance.width_m):
        yield "on the ropes"
    yield f"{where} reach of their {spoken(quickest.name)}"


def _reaches(attack: Attack, gap_m: float) -> bool:
    return attack.reach_m is None or gap_m <= attack.reach_m
