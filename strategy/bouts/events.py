"""What a commentator would call in a timeline. An attack cancelled in its wind-up is a feint."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from feintlab.strategy.bouts.replay import Bite, Contact, MoveSpan
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter
from feintlab.strategy.fight.rules import Rules

QUICKEST_PERSON_TICKS = 9  # A defence any sooner was under way before the strike could be seen.

EventKind = Literal[
    "feint", "bite", "block", "parry", "evade", "hit", "counter", "knockdown", "knockout"
]


class Event(NamedTuple):
    """`side` did it, and `move` is the attack feinted or met, or the defence that bit.

    A feint is called at its reveal. It turns back, and a defence is fully up, on `peak_tick`.
    """

    tick: int
    peak_tick: int
    side: int
    kind: EventKind
    move: str
    contact: Contact | None = None


class Fake(NamedTuple):
    """A move that looked like `attack` up to the age `shown_ticks`, and never arrived."""

    span: MoveSpan
    attack: Attack
    shown_ticks: int


def spoken(move: str) -> str:
    return move.replace("_", " ")


def find_events(
    fighters: tuple[Fighter, Fighter],
    spans: Sequence[MoveSpan],
    contacts: Iterable[Contact],
    bites: Iterable[Bite],
) -> list[Event]:
    """In order of time. A feint that was cut short before its reveal is left out."""
    events = [_contact_event(fighters, contact) for contact in contacts]
    fakes = [fake for side in (0, 1) for fake in find_fakes(fighters[side], side, spans)]
    for span, attack, _ in sorted(fakes, key=lambda fake: fake.span.start_tick):
        tick = peak_tick = span.end_tick
        if isinstance(feint := fighters[span.side].move(span.move), Feint):
            tick = span.start_tick + feint.reveal_tick
            peak_tick = min(span.start_tick + feint.cancel_tick, span.end_tick)
        if tick <= span.end_tick:
            events.append(Event(tick, peak_tick, span.side, "feint", attack.name))
    for bite in bites:
        defence = fighters[bite.side].move(bite.defence)
        assert isinstance(defence, Defence)
        peak_tick = bite.tick + defence.raise_ticks + defence.cover_ticks // 2
        events.append(Event(bite.tick, peak_tick, bite.side, "bite", bite.defence))
    return sorted(events, key=lambda event: event.tick)


def _contact_event(fighters: tuple[Fighter, Fighter], contact: Contact) -> Event:
    side, victim = contact.attacker, 1 - contact.attacker
    kind: EventKind = "knockdown" if contact.knockdown else "counter" if contact.counter else "hit"
    if contact.outcome != "hit":
        defence = fighters[victim].move(contact.defence) if contact.defence else None
        stopped = defence.kind if isinstance(defence, Defence) else "evade"
        side, kind = victim, "parry" if stopped == "break" else stopped
    elif contact.healths[victim] <= 0:
        kind = "knockout"
    return Event(contact.tick, contact.tick, side, kind, contact.move, contact)


def find_fakes(fighter: Fighter, side: int, spans: Sequence[MoveSpan]) -> Iterator[Fake]:
    moves = {move.name: move for move in fighter.moves}
    for span in (span for span in spans if span.side == side):
        move = moves[span.move]
        if isinstance(move, Feint) and isinstance(attack := moves[move.attack], Attack):
            yield Fake(span, attack, min(move.reveal_tick, span.end_tick - span.start_tick))
        elif isinstance(move, Attack) and span.ending == "cancelled":
            yield Fake(span, move, span.end_tick - span.start_tick - 1)


def find_bites(
    fighters: tuple[Fighter, Fighter],
    rules: Rules,
    spans: Sequence[MoveSpan],
    guesses: Container[tuple[int, int]] = (),
) -> tuple[Bite, ...]:
    """Defences that stopped nothing, but would have suited a feint that there was time to see.

    `guesses` holds the (tick, side) of defences that are known to have answered nothing.
    """
    quickest_ticks = min(QUICKEST_PERSON_TICKS, *rules.reaction_ticks)
    bites: dict[tuple[int, int], Bite] = {}
    for side, fighter in enumerate(fighters):
        wasted = [
            span
            for span in spans
            if (span.side, span.kind) == (side, "defence")
            and span.ending != "released"
            and (span.start_tick, side) not in guesses
        ]
        starts = [span.start_tick for span in wasted]
        for fake, attack, shown_ticks in find_fakes(fighters[1 - side], 1 - side, spans):
            first = bisect_left(starts, fake.start_tick + attack.visible_tick + quickest_ticks)
            last = bisect_right(starts, fake.start_tick + attack.startup_ticks)
            for span in wasted[first:last][:1] if shown_ticks >= attack.visible_tick else ():
                defence = fighter.move(span.move)
                if isinstance(defence, Defence) and attack.level in defence.levels:
                    bite = Bite(tick=span.start_tick, side=side, defence=span.move, feint=fake.move)
                    bites.setdefault((span.start_tick, side), bite)
    return tuple(bites[key] for key in sorted(bites))
