"""Totals over a series of bouts."""

import math
from collections import Counter
from collections.abc import Iterable

from feintlab.strategy.fight.moves import Feint, Fighter
from feintlab.strategy.fight.step import NO_MOVE
from feintlab.strategy.plans.bout import PlayedBout
from feintlab.strategy.ratings.intervals import Z_95
from feintlab.strategy.record import TICKS_PER_SECOND, Record


class Score(Record):
    """A's score. `predicted` is what the matrices expect of the exchanges played.

    `ci95` is the half-width of the 95% interval for the difference between the two.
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


def summarise(fighters: tuple[Fighter, Fighter], bouts: Iterable[PlayedBout]) -> Statistics:
    """Takes one bout at a time, so a series of any length fits in memory. It must not be empty."""
    winners: Counter[int | None] = Counter()
    hits: Counter[tuple[int, int]] = Counter()
    presses: Counter[tuple[int, ...]] = Counter()
    knockouts = idle_ticks = 0
    score = predicted = squared_surprise = 0.0
    for bout in bouts:
        winners[bout.result.winner] += 1
        knockouts += bout.result.by == "knockout"
        idle_ticks = max(idle_ticks, bout.longest_idle_ticks)
        presses.update(press[1:] for press in bout.presses)
        for exchange in bout.exchanges:
            expected = exchange.predicted
            hits[exchange.hits] += 1
            score += exchange.score
            predicted += expected
            squared_surprise += (exchange.score - expected) ** 2
    count, trades = hits.total(), sum(times for both, times in hits.items() if all(both))
    landed = [sum(both[side] * times for both, times in hits.items()) for side in (0, 1)]
    # Each surprise has mean zero whatever came before, so their variances add.
    ci95 = Z_95 * math.sqrt(squared_surprise) / count
    return Statistics(
        bouts=winners.total(),
        wins=(winners[0], winners[1]),
        draws=winners[None],
        knockouts=knockouts,
        exchanges=count,
        trades=trades,
        longest_idle_s=idle_ticks / TICKS_PER_SECOND,
        score_per_exchange=Score(mean=score / count, ci95=ci95, predicted=predicted / count),
        fighters=(
            _totals(fighters, 0, presses, landed[0]),
            _totals(fighters, 1, presses, landed[1]),
        ),
    )


def _totals(
    fighters: tuple[Fighter, Fighter], side: int, presses: Counter[tuple[int, ...]], landed: int
) -> FighterTotals:
    fighter, own_moves, other_moves = fighters[side], fighters[side].moves, fighters[1 - side].moves
    started: Counter[str] = Counter()
    bites = 0
    for (presser, move, cause), count in presses.items():
        if presser == side:
            started[own_moves[move].name] += count
            if cause != NO_MOVE and isinstance(other_moves[cause], Feint):
                bites += count
    return FighterTotals(
        name=fighter.name,
        thrown={a.name: started[a.name] for a in fighter.attacks if started[a.name]},
        landed=landed,
        feints=sum(started[feint.name] for feint in fighter.feints),
        defences=sum(started[defence.name] for defence in fighter.defences),
        bites=bites,
    )
