"""Totals over live bouts. They have no plans, so each tick with a contact counts as an exchange."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from feintlab.strategy.bouts.events import find_fakes
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.statistics import FighterTotals, Score, Statistics
from feintlab.strategy.ratings.intervals import Z_95
from feintlab.strategy.record import TICKS_PER_SECOND


def summarise_replays(replays: Iterable[Replay]) -> Statistics:
    """Takes one at a time. There must be at least one, and all of the same fighters."""
    winners: Counter[int | None] = Counter()
    scores: Counter[float] = Counter()
    thrown: tuple[Counter[str], ...] = Counter(), Counter()
    counts: tuple[Counter[str], ...] = Counter(), Counter()
    knockouts = trades = idle_ticks = 0
    for replay in replays:
        winners[replay.result.winner] += 1
        knockouts += replay.result.by == "knockout"
        for _, together in groupby(replay.contacts, lambda contact: contact.tick):
            damages = [contact.damage * (-1) ** contact.attacker for contact in together]
            scores[sum(damages)] += 1
            trades += len(damages) == 2
        for side in (0, 1):
            own = [span for span in replay.moves if span.side == side]
            thrown[side].update(
                s.move for s in own if s.kind == "attack" and s.ending != "cancelled"
            )
            counts[side].update(
                landed=sum((c.attacker, c.outcome) == (side, "hit") for c in replay.contacts),
                feints=len(list(find_fakes(replay.fighters[side], side, own))),
                defences=sum(span.kind == "defence" for span in own),
                bites=sum(bite.side == side for bite in replay.bites),
            )
            idle_ticks = max(idle_ticks, *_idle_ticks(replay, side))
    a, b = (
        FighterTotals(name=fighter.name, thrown=dict(thrown[side]), **counts[side])
        for side, fighter in enumerate(replay.fighters)
    )
    return Statistics(
        bouts=winners.total(),
        wins=(winners[0], winners[1]),
        draws=winners[None],
        knockouts=knockouts,
        exchanges=scores.total(),
        trades=trades,
        longest_idle_s=idle_ticks / TICKS_PER_SECOND,
        score_per_exchange=_mean_score(scores),
        fighters=(a, b),
    )


def _mean_score(scores: Counter[float]) -> Score:
    count = max(scores.total(), 1)
    mean = sum(score * times for score, times in scores.items()) / count
    squares = sum((score - mean) ** 2 * times for score, times in scores.items())
    return Score(mean=mean, ci95=Z_95 * math.sqrt(squares) / count, predicted=None)


def _idle_ticks(replay: Replay, side: int) -> Iterator[int]:
    spans = [
        *(span for span in replay.moves if span.side == side),
        *(stun for stun in replay.stuns if stun.side == side or stun.kind == "down"),
    ]
    busy = sorted((span.start_tick, span.end_tick) for span in spans)
    for fought in replay.rounds:
        free_tick = fought.start_tick
        for start, end in (pair for pair in busy if fought.start_tick <= pair[0] < fought.end_tick):
            yield start - free_tick
            free_tick = max(free_tick, end)
        yield fought.end_tick - free_tick
