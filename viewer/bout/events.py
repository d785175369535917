"""The things in a replay that a commentator would call, and the best of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from feintlab.strategy.bouts.replay import Contact, MoveSpan, Replay
from feintlab.strategy.fight.moves import Defence, Feint

Kind = Literal[
    "feint", "bite", "block", "parry", "evade", "hit", "counter", "knockdown", "knockout"
]

CORNER_NAMES = ("Red", "Blue")
INTEREST: dict[Kind, float] = {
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
PAID_OFF_INTEREST = 6
LEAD_IN_TICKS = 45
LEAD_OUT_TICKS = 35
STORY_TICKS = 90
FALL_TICKS = 30


@dataclass(frozen=True)
class Event:
    """`side` is the fighter over whom it is marked. A feint is called at its reveal.

    `shown_tick` is when a still picture shows it best.
    """

    tick: int
    shown_tick: float
    side: int
    kind: Kind
    caption: str
    contact: Contact | None = None


def spoken(move: str) -> str:
    return move.replace("_", " ")


def find_events(replay: Replay) -> list[Event]:
    """In order of time."""
    events = [_contact_event(replay, contact) for contact in replay.contacts]
    for span in replay.moves:
        if span.kind == "feint":
            events += _feint_event(replay, span)
        elif (span.kind, span.ending) == ("attack", "cancelled"):
            caption = f"{CORNER_NAMES[span.side]} feints: {spoken(span.move)}"
            events.append(Event(span.end_tick, span.end_tick, span.side, "feint", caption))
    for bite in replay.bites:
        caption = f"{CORNER_NAMES[bite.side]} bites: {spoken(bite.defence)}"
        defence = replay.fighters[bite.side].move(bite.defence)
        assert isinstance(defence, Defence)
        raised = bite.tick + defence.raise_ticks + defence.cover_ticks // 2
        events.append(Event(bite.tick, raised, bite.side, "bite", caption))
    return sorted(events, key=lambda event: event.tick)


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
    return event.contact.move if event.contact else event.caption


def _feint_event(replay: Replay, span: MoveSpan) -> list[Event]:
    """Nothing for a feint that was knocked out of its user's hands before its reveal."""
    feint = replay.fighters[span.side].move(span.move)
    assert isinstance(feint, Feint)
    tick = span.start_tick + feint.reveal_tick
    caption = f"{CORNER_NAMES[span.side]} feints: {spoken(feint.attack)}"
    turning = min(span.start_tick + feint.cancel_tick, span.end_tick)
    return [Event(tick, turning, span.side, "feint", caption)] if tick <= span.end_tick else []


def _contact_event(replay: Replay, contact: Contact) -> Event:
    attacker, victim = contact.attacker, 1 - contact.attacker
    move = spoken(contact.move)
    kind: Kind
    if contact.outcome != "hit":
        defence = replay.fighters[victim].move(contact.defence) if contact.defence else None
        kind = defence.kind if isinstance(defence, Defence) else "evade"
        side, verb = victim, {"block": "blocks", "parry": "parries", "evade": "evades"}[kind]
    elif contact.healths[victim] <= 0:
        kind, side, verb = "knockout", attacker, "scores a knockout"
    elif contact.knockdown:
        kind, side, verb = "knockdown", attacker, "scores a knockdown"
    elif contact.counter:
        kind, side, verb = "counter", attacker, "counters"
    else:
        kind, side, verb = "hit", attacker, "lands"
    shown_tick = contact.tick + (FALL_TICKS if kind == "knockout" else 0.5)
    return Event(
        contact.tick, shown_tick, side, kind, f"{CORNER_NAMES[side]} {verb}: {move}", contact
    )
