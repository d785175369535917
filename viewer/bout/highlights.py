"""The best of a replay's events, and their captions."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from feintlab.strategy.bouts.events import Event, EventKind, spoken

CORNER_NAMES = ("Red", "Blue")
INTEREST: dict[EventKind, float] = {
    "feint": 1,
    "bite": 0,
    "block": 1.5,
    "parry": 2,
    "evade": 2.5,
    "hit": 3,
    "counter": 3.5,
    "knockdown": 5,
    "knockout": 5,
}
VERBS = {
    "parry": "parries",
    "hit": "lands",
    "knockdown": "scores a knockdown",
    "knockout": "scores a knockout",
}
PAID_OFF_INTEREST = 6
LEAD_IN_TICKS = 45
LEAD_OUT_TICKS = 35
STORY_TICKS = 90
FALL_TICKS = 30


def caption(event: Event) -> str:
    verb = VERBS.get(event.kind, f"{event.kind}s")
    return f"{CORNER_NAMES[event.side]} {verb}: {spoken(event.move)}"


def shown_tick(event: Event) -> float:
    """When a still picture shows it best."""
    return event.peak_tick + (FALL_TICKS if event.kind == "knockout" else 0.5 * bool(event.contact))


def between(events: Sequence[Event], first_tick: float, last_tick: float) -> Sequence[Event]:
    """Both ends included."""
    first = bisect_left(events, first_tick, key=lambda event: event.tick)
    return events[first : bisect_right(events, last_tick, key=lambda event: event.tick)]


def feint_story(events: Sequence[Event], feint: Event) -> list[Event]:
    """A feint, the bite on it and the blow that it let through; or nothing, if it did not work."""
    near = between(events, feint.tick - LEAD_IN_TICKS, feint.tick + STORY_TICKS)
    blow = next((e for e in near if e.contact and e.tick > feint.tick), None)
    if not (blow and blow.contact and blow.contact.outcome == "hit"):
        return []
    bites = [e for e in near if e.kind == "bite" and e.side != feint.side and e.tick < blow.tick]
    return [feint, bites[-1], blow] if bites and blow.contact.attacker == feint.side else []


def liveliest(events: Sequence[Event], length_ticks: int, total_ticks: int) -> int:
    """The tick on which the best stretch of this length starts. It has a feint, if any can."""

    def worth(start: int) -> tuple[bool, float]:
        inside = between(events, start + LEAD_IN_TICKS // 2, start + length_ticks - LEAD_OUT_TICKS)
        feints = [event for event in inside if event.kind == "feint"]
        stories = filter(None, (feint_story(inside, feint) for feint in feints))
        paid_off = sum(PAID_OFF_INTEREST / (1 + _muddle(events, story)[0]) for story in stories)
        return bool(feints), sum(INTEREST[event.kind] for event in inside) + paid_off

    latest = max(total_ticks - length_ticks, 0)
    starts = [min(max(event.tick - LEAD_IN_TICKS, 0), latest) for event in events]
    return max(starts, key=worth, default=0)


def telling(events: Sequence[Event], count: int) -> list[Event]:
    """One feint that worked, then as many different things as there are, in order of time."""
    stories = [feint_story(events, event) for event in events if event.kind == "feint"]
    chosen = min(filter(None, stories), key=lambda story: _muddle(events, story), default=[])[
        :count
    ]

    def novelty(event: Event) -> tuple[int, int, float]:
        kinds = sum(other.kind == event.kind for other in chosen)
        repeats = sum(_move(other) == _move(event) for other in chosen)
        return -kinds, -repeats, INTEREST[event.kind]

    rest = [event for event in events if event.kind != "bite"]
    while len(chosen) < count:
        rest = [event for event in rest if all(event.tick != other.tick for other in chosen)]
        if not rest:
            break
        chosen.append(max(rest, key=novelty))
    return sorted(chosen, key=lambda event: event.tick)


def _muddle(events: Sequence[Event], story: Sequence[Event]) -> tuple[int, int]:
    """How much else is called during a story, and how long it takes."""
    first, last = min(event.tick for event in story), story[-1].tick
    return len(between(events, first - LEAD_IN_TICKS, last)) - len(story), last - first


def _move(event: Event) -> str:
    return event.contact.move if event.contact else caption(event)
