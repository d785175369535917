"""Totals over a series of bouts, whether of plans or played tick by tick."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from feintlab.strategy.bouts.replay import Replay, Result
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.ratings.intervals import Z_95
from feintlab.strategy.record import TICKS_PER_SECOND, Record

Act = tuple[int, str, str]  # a side, a kind of move or "bite", and the move's name


class Account(NamedTuple):
    """What one bout adds to the totals."""

    result: Result
    exchanges: Iterable[tuple[float, float | None, tuple[int, int]]]  # score, predicted, hits
    acts: Counter[Act]
    longest_idle_ticks: int


class Score(Record):
    """A's score. `predicted` is what the matrices expect of the exchanges played.

    `ci95` is the half-width of the 95% interval for the difference between the two, or for the
    mean where nothing is predicted.
    """

    mean: float
    ci95: float
    predicted: float | None  # None where a side followed no plans


class FighterTotals(Record):
    """`thrown` counts attacks started, `landed` clean hits, and `bites` the feints it fell for."""

    name: str
    thrown: dict[str, int]
    landed: int
    feints: int
    defences: int
    bites: int


class Statistics(Record):
    """A trade is an exchange in which both sides land."""

    bouts: int
    wins: tuple[int, int]
    draws: int
    knockouts: int
    exchanges: int
    trades: int
    longest_idle_s: float
    score_per_exchange: Score
    fighters: tuple[FighterTotals, FighterTotals]

    @property
    def attacks(self) -> int:
        return sum(sum(fighter.thrown.values()) for fighter in self.fighters)

    @property
    def feint_share(self) -> float:
        """Of the attacks and feints started."""
        feints = sum(fighter.feints for fighter in self.fighters)
        return feints / (feints + self.attacks)

    @property
    def landed_share(self) -> float:
        return sum(fighter.landed for fighter in self.fighters) / self.attacks

    @property
    def trade_share(self) -> float:
        return self.trades / self.exchanges


def summarise(fighters: tuple[Fighter, Fighter], accounts: Iterable[Account]) -> Statistics:
    """Takes one bout at a time, so a series of any length fits in memory. It must not be empty."""
    winners: Counter[int | None] = Counter()
    hits: Counter[tuple[int, int]] = Counter()
    acts: Counter[Act] = Counter()
    knockouts = idle_ticks = predictions = 0
    score = predicted = squared_surprise = 0.0
    for account in accounts:
        winners[account.result.winner] += 1
        knockouts += account.result.by == "knockout"
        idle_ticks = max(idle_ticks, account.longest_idle_ticks)
        acts.update(account.acts)
        for scored, expected, landed in account.exchanges:
            hits[landed] += 1
            score += scored
            predicted += expected or 0.0
            predictions += expected is not None
            squared_surprise += (scored - (expected or 0.0)) ** 2
    count = max(hits.total(), 1)
    if not predictions:  # The surprise is then measured from the mean.
        squared_surprise = max(squared_surprise - score**2 / count, 0.0)
    # Each surprise has mean zero whatever came before, so their variances add.
    ci95 = Z_95 * math.sqrt(squared_surprise) / count
    return Statistics(
        bouts=winners.total(),
        wins=(winners[0], winners[1]),
        draws=winners[None],
        knockouts=knockouts,
        exchanges=hits.total(),
        trades=sum(times for both, times in hits.items() if all(both)),
        longest_idle_s=idle_ticks / TICKS_PER_SECOND,
        score_per_exchange=Score(
            mean=score / count, ci95=ci95, predicted=predicted / count if predictions else None
        ),
        fighters=(_totals(fighters[0], 0, acts, hits), _totals(fighters[1], 1, acts, hits)),
    )


def account_of(replay: Replay) -> Account:
    """For a bout without plans, in which each tick with a contact counts as an exchange."""
    exchanges = []
    for _, group in groupby(replay.contacts, lambda contact: contact.tick):
        contacts = list(group)
        a, b = (sum((c.attacker, c.outcome) == (side, "hit") for c in contacts) for side in (0, 1))
        exchanges.append((sum(c.damage * (-1) ** c.attacker for c in contacts), None, (a, b)))
    acts = [(bite.side, "bite", bite.feint) for bite in replay.bites]
    for span in replay.moves:
        is_cancelled = (span.kind, span.ending) == ("attack", "cancelled")
        acts.append((span.side, "feint" if is_cancelled else span.kind, span.move))
    idle_ticks = max(ticks for side in (0, 1) for ticks in _idle_ticks(replay, side))
    return Account(replay.result, exchanges, Counter(acts), idle_ticks)


def _totals(
    fighter: Fighter, side: int, acts: Counter[Act], hits: Counter[tuple[int, int]]
) -> FighterTotals:
    def counted(kind: str) -> Counter[str]:
        return Counter({act[2]: n for act, n in acts.items() if n and act[:2] == (side, kind)})

    return FighterTotals(
        name=fighter.name,
        thrown=counted("attack"),
        landed=sum(both[side] * times for both, times in hits.items()),
        feints=counted("feint").total(),
        defences=counted("defence").total(),
        bites=counted("bite").total(),
    )


def _idle_ticks(replay: Replay, side: int) -> Iterator[int]:
    spans = [
        *(span for span in replay.moves if span.side == side),
        *(stun for stun in replay.stuns if stun.side == side or stun.kind == "down"),
        *(shift for shift in replay.shifts if (shift.side, shift.cause) == (side, "step")),
    ]
    busy = sorted((span.start_tick, span.end_tick) for span in spans)
    for fought in replay.rounds:
        free_tick = fought.start_tick
        for start, end in (pair for pair in busy if fought.start_tick <= pair[0] < fought.end_tick):
            yield start - free_tick
            free_tick = max(free_tick, end)
        yield fought.end_tick - free_tick
