"""Feints and bites, read from a timeline. An attack cancelled in its wind-up is a feint too."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from feintlab.strategy.bouts.replay import Bite, MoveSpan
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter
from feintlab.strategy.fight.rules import Rules

QUICKEST_PERSON_TICKS = 9  # A defence any sooner was under way before the strike could be seen.


class Fake(NamedTuple):
    """A move that looked like `attack` up to the age `shown_ticks`, and never arrived."""

    span: MoveSpan
    attack: Attack
    shown_ticks: int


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
