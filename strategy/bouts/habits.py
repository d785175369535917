"""What a replay says of one side's habits, in a few lines addressed to them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from feintlab.strategy.bouts.events import find_fakes, spoken
from feintlab.strategy.bouts.replay import Bite, Replay

PAYOFF_TICKS = 70  # A hit this soon after a bite is put down to it.
LEAST_REPEATS = 4
HABIT_SHARE = 0.6


def habits(replay: Replay, side: int) -> tuple[str, ...]:
    return (
        _attacking(replay, side),
        *_patterns(replay, side),
        _defending(replay, side),
        _feinting(replay, side),
        _fooled(replay, side),
    )


def _attacking(replay: Replay, side: int) -> str:
    own = (span for span in replay.moves if (span.side, span.kind) == (side, "attack"))
    thrown = Counter(span.move for span in own if span.ending != "cancelled")
    if not thrown:
        return "You never attacked."
    landed = sum((c.attacker, c.outcome) == (side, "hit") for c in replay.contacts)
    move, count = thrown.most_common(1)[0]
    favourite = f" Your favourite was {spoken(move)} ({count / thrown.total():.0%})."
    return f"You landed {landed} of {_counted(thrown.total(), 'attack')}.{favourite * (count > 1)}"


def _patterns(replay: Replay, side: int) -> Iterator[str]:
    """The one sequel that an opponent could best have foreseen, if there is any."""
    spans = [span for span in replay.moves if span.side == side]
    stunned = [s.start_tick for s in replay.stuns if s.side == side and s.kind != "block"]
    fakes = find_fakes(replay.fighters[side], side, spans)
    feinted = {fake.span: f"a feinted {spoken(fake.attack.name)}" for fake in fakes}
    sequels: dict[str, Counter[str]] = {}
    for first, second in pairwise(spans):
        was_hit = any(first.start_tick <= tick < second.start_tick for tick in stunned)
        cause = "being hit" if was_hit else feinted.get(first, spoken(first.move))
        sequels.setdefault(cause, Counter())[feinted.get(second, spoken(second.move))] += 1
    found = [
        (count, cause, move, moves.total())
        for cause, moves in sequels.items()
        for move, count in moves.most_common(1)
        if count >= max(LEAST_REPEATS, HABIT_SHARE * moves.total())
    ]
    if found:
        count, cause, move, total = max(found)
        yield f"You are readable: after {cause} came {move}, {count} times in {total}."


def _defending(replay: Replay, side: int) -> str:
    faced = [contact for contact in replay.contacts if contact.attacker != side]
    if not faced:
        return "No attack reached you."
    stops = Counter(contact.defence for contact in faced if contact.defence)
    hits = Counter(contact.move for contact in faced if not contact.defence)
    line = f"You stopped {stops.total()} of {_counted(len(faced), 'attack')}"
    line += f", most with {spoken(stops.most_common(1)[0][0])}." if stops else "."
    for move, count in hits.most_common(1):
        line += f" Hit most by {spoken(move)} ({count})."
    return line


def _feinting(replay: Replay, side: int) -> str:
    count = len(list(find_fakes(replay.fighters[side], side, replay.moves)))
    if not count:
        return "You never feinted. Cancel an attack early, and strike as the guard drops."
    bites = [bite for bite in replay.bites if bite.side != side]
    return (
        f"You made {_counted(count, 'feint')}. They bit on {len(bites)}, "
        f"for {_cost(replay, bites):g} damage."
    )


def _fooled(replay: Replay, side: int) -> str:
    fakes = list(find_fakes(replay.fighters[1 - side], 1 - side, replay.moves))
    bites = [bite for bite in replay.bites if bite.side == side]
    if not bites:
        count = _counted(len(fakes), "feint")
        return f"They made {count}, and you fell for none." if fakes else "They never feinted."
    attacks = {fake.span.move: spoken(fake.attack.name) for fake in fakes}
    kinds = Counter(attacks[bite.feint] for bite in bites).most_common()
    return (
        f"You fell for {len(bites)} of {_counted(len(fakes), 'feint')}, for "
        f"{_cost(replay, bites):g} damage: {', '.join(f'{name} ({n})' for name, n in kinds)}."
    )


def _cost(replay: Replay, bites: list[Bite]) -> float:
    hits = (contact for contact in replay.contacts if contact.outcome == "hit")
    paid = (
        hit.damage
        for hit in hits
        if any(b.side != hit.attacker and 0 <= hit.tick - b.tick <= PAYOFF_TICKS for b in bites)
    )
    return round(sum(paid), 1)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
