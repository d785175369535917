"""What one side does in a minute, from how often a long fight takes each edge."""

import numpy as np

from feintlab.strategy.fight.state import ATTACK, FEINT, HIT, NO_MOVE, STOPPED
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.worlds import MISSED, Worlds
from feintlab.strategy.record import Record

WAIT = "wait"


class AtGap(Record):
    """`choices` are shares of the beats on which it was free at that gap."""

    gap_m: float
    time_share: float
    choices: dict[str, float]
    feint_share: float  # the feints made there, for each attack begun there


class Conduct(Record):
    """Counts and damage are a minute's. An attack that is begun is feinted, cut short, or thrown.

    One that is thrown lands, is stopped or misses. A trade is a blow that lands as one is taken.
    `in_range_share` is the time within reach of its quickest attack.
    """

    dealt: float
    taken: float
    begun: dict[str, float]  # by attack
    feinted: dict[str, float]  # by attack
    landed: float
    stopped: float
    missed: float
    traded: float
    in_range_share: float
    cornered_share: float
    gaps: tuple[AtGap, ...]
    uses: dict[str, float]  # by move, counting each beat of a held guard

    @property
    def attacks(self) -> float:
        return sum(self.begun.values())

    @property
    def feint_share(self) -> float:
        return sum(self.feinted.values()) / (self.attacks or 1)

    @property
    def landed_share(self) -> float:
        return self.landed / (self.landed + self.stopped + self.missed or 1)

    @property
    def trade_share(self) -> float:
        return self.traded / (self.landed + self.stopped + self.missed or 1)

    @property
    def attack_shares(self) -> dict[str, float]:
        """Of the attacks that it begins and does not feint."""
        meant = {name: max(count - self.feinted[name], 0) for name, count in self.begun.items()}
        return {name: count / (sum(meant.values()) or 1) for name, count in meant.items()}


def conduct_of(game: BeatGame, found: Worlds, visits: np.ndarray, side: int) -> Conduct:
    taken = np.flatnonzero(visits)
    edges, rates = found.edges[taken], visits[taken] * (game.beats_per_minute / visits.sum())
    worlds = found.worlds[np.searchsorted(found.worlds["first_edge"], taken, side="right") - 1]
    names = [move.name for move in game.fighters[side].moves]
    moves, inputs = game.moves[side, : len(names)], edges["inputs"][:, side].astype(np.int64)
    outcome, answer = edges["outcomes"][:, side], edges["outcomes"][:, 1 - side]
    gaps_mm = worlds["places_mm"].sum(axis=1)
    uses = np.bincount(inputs - NO_MOVE, rates, len(names) + 1)[1:]
    kinds = np.where(inputs == NO_MOVE, -1, moves["kind"][inputs])
    attacks = np.flatnonzero(moves["kind"] == ATTACK)
    feinted = np.bincount(moves["feint_of"], uses * (moves["kind"] == FEINT), len(attacks))
    quickest = moves[attacks][moves["startup_ticks"][attacks].argmin()]

    def at_gap(gap_mm: int) -> AtGap:
        is_there = gaps_mm == gap_mm
        is_free = is_there & (worlds["is_free"][:, side] > 0)
        chosen = np.bincount(inputs[is_free] - NO_MOVE, rates[is_free], len(names) + 1)
        choices = zip([WAIT, *names], (chosen / (chosen.sum() or 1)).tolist(), strict=True)
        begun, pulled = (rates @ (is_there & (kinds == kind)) for kind in (ATTACK, FEINT))
        return AtGap(
            feint_share=min(pulled / (begun or 1), 1),
            gap_m=gap_mm / 1000,
            time_share=rates[is_there].sum() / rates.sum(),
            choices=dict(sorted((pair for pair in choices if pair[1]), key=lambda pair: -pair[1])),
        )

    ropes_mm = moves["arena"]["ropes_mm"][0]
    return Conduct(
        dealt=rates @ edges["damage_taken"][:, 1 - side],
        taken=rates @ edges["damage_taken"][:, side],
        begun={names[at]: uses[at] for at in attacks},
        feinted={names[at]: feinted[at] for at in attacks},
        landed=rates @ (outcome == HIT),
        stopped=rates @ (outcome == STOPPED),
        missed=rates @ (outcome == MISSED),
        traded=rates @ ((outcome == HIT) & (answer == HIT)),
        in_range_share=rates @ (gaps_mm <= quickest["reach_mm"]) / rates.sum(),
        cornered_share=rates @ (worlds["places_mm"][:, side] >= (ropes_mm or 1)) / rates.sum(),
        gaps=tuple(map(at_gap, np.unique(gaps_mm).tolist())),
        uses=dict(zip(names, uses.tolist(), strict=True)),
    )
