"""The solver as coach: the habits that cost a side the most.

On each beat the solution says what every input gives up against the best one, knowing only what
could have been seen by then. So luck plays no part: a sound choice that was punished costs nothing.
Choices of one kind, made in one kind of plight, are a habit, and their costs add up.
"""

from collections import defaultdict
from collections.abc import Callable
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


def coach(replay: Replay, side: int, costs_at: Costs) -> tuple[CoachNote, ...]:
    """The costliest first."""
    fighter, habits = replay.fighters[side], defaultdict[str, list[_Slip]](list)
    for view, key, gave in (both[side] for both in standpoints(replay, replay.rules.beat_ticks)):
        costs = {} if key is None else costs_at(key)
        if costs.get(gave, 0.0) >= LEAST_COST:
            better = _choice(fighter, view, min(costs, key=costs.__getitem__))[1]
            habit = f"{_choice(fighter, view, gave)[0]} {_plight(replay, side, view, gave)}"
            habits[habit].append(_Slip(costs[gave], view.tick, better))
    notes = (
        CoachNote(
            habit=habit,
            times=1 + sum(b.tick - a.tick > replay.rules.beat_ticks for a, b in pairwise(slips)),
            cost=round(sum(slip.cost for slip in slips), 1),
            tick=max(slips).tick,
            better=max(slips).better,
        )
        for habit, slips in habits.items()
    )
    return tuple(sorted(notes, key=lambda note: -note.cost)[:NOTES])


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


def _plight(replay: Replay, side: int, view: View, gave: int) -> str:
    """What stood out in the view."""
    own, other = replay.fighters[side], replay.fighters[1 - side]
    gap_m, seen = (view.own.place_mm + other_place_mm(view)) / 1000, view.seen
    if view.felt.tick >= max(view.tick - view.reaction_ticks, 0):
        if view.felt.ready_tick > view.tick:
            return "while they could not answer"
        return "straight after an exchange"
    theirs = None if seen.move == NO_MOVE else other.moves[seen.move]
    if isinstance(theirs, Attack) and seen.impact_tick >= view.tick:
        return f"as a {'throw' if theirs.sort == 'throw' else f'blow to the {theirs.level}'} came"
    chosen = None if gave == NO_MOVE else own.moves[gave]
    if isinstance(chosen, Attack) and not _reaches(chosen, gap_m):
        return "from too far off"
    if isinstance(theirs, Defence) and theirs.held:
        return f"against their {spoken(theirs.name)}"
    if seen.free_tick > view.tick:
        return "while they could not answer"
    distance = replay.rules.distance
    if distance and view.own.place_mm >= round(500 * distance.width_m):
        return "on the ropes"
    quickest = min(other.attacks, key=lambda attack: attack.startup_ticks)
    where = "within" if _reaches(quickest, gap_m) else "beyond"
    return f"{where} reach of their {spoken(quickest.name)}"


def _reaches(attack: Attack, gap_m: float) -> bool:
    return attack.reach_m is None or gap_m <= attack.reach_m
