"""The tables of `study balance`. A cell that takes a solve of its own holds a job to be run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import groupby

import numpy as np

from feintlab.experiments.studies.balance_changes import Dial, dial, kind_of
from feintlab.experiments.studies.study import Row
from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.balance import feints, moves
from feintlab.strategy.plans.balance.moves import Shortfall
from feintlab.strategy.plans.balance.outlook import (
    Outlook,
    Supports,
    fair_match,
    outlook,
    same_moves,
)
from feintlab.strategy.plans.leads import PlanGame
from feintlab.strategy.plans.matchup import Matchup, match

TESTED_ATTACKS, TESTED_FEINTS = 6, 4
TIMED_LENGTHS, VALUED_LENGTHS = 60, 8
STEPS = {"startup": 1, "recovery": 2, "on_hit": 2, "on_block": 2}
DAMAGE_STEP = 0.1
LEADS = {"per_100_ahead": 4, "per_100_behind": -4}  # Use is also counted at these, between turns.


@lru_cache(maxsize=1)
def _mirror_match(fighter: Fighter, rules: Rules) -> Matchup:
    return match(fighter, fighter, rules)


@dataclass(frozen=True, eq=False)
class Baseline:
    """All that a job needs to know of a fighter's game against itself."""

    fighter: Fighter
    rules: Rules
    hints: Supports

    def loss_without(self, lost: set[int]) -> float | None:
        return moves.loss_without(_mirror_match(self.fighter, self.rules), lost, self.hints)

    def value_of(self, changed: Fighter) -> float:
        hints = self.hints if same_moves(changed, self.fighter) else None
        return outlook(fair_match(changed, self.fighter, self.rules), hints).value


class Survey:
    """A fighter solved against itself."""

    def __init__(self, fighter: Fighter, rules: Rules) -> None:
        self.fighter, self.rules = fighter, rules
        self.seen: Outlook = outlook(match(fighter, fighter, rules))
        self.baseline = Baseline(fighter, rules, self.seen.supports)
        self.mix, self.use = self._played(self.seen.first)
        self.use_with_lead = {
            key: self._played(self.seen.following[lead_ticks])[1]
            for key, lead_ticks in (LEADS if rules.turns else {}).items()
        }

    def _played(self, game: PlanGame) -> tuple[np.ndarray, dict[str, float]]:
        """The fighter's strategy, and its starts of each move in 100 such exchanges."""
        mixes = moves.most_varied_mixes(self.seen.matchup, game)
        starts = moves.starts_per_exchange(self.seen.matchup, game, mixes).round(9).tolist()
        return mixes[0], {m.name: 100 * n for m, n in zip(self.fighter.moves, starts, strict=True)}

    def _all_use(self, move: str) -> float:
        return sum(use[move] for use in (self.use, *self.use_with_lead.values()))

    @cached_property
    def most_used_attacks(self) -> list[Attack]:
        """Of those never used, the nearest to being worth it come first."""

        def rank(attack: Attack) -> tuple[float, float, str]:
            points = self._shortfalls[attack.name].points
            return -self._all_use(attack.name), np.inf if points is None else points, attack.name

        return sorted(self.fighter.attacks, key=rank)

    @cached_property
    def _shortfalls(self) -> dict[str, Shortfall]:
        return {
            move.name: Shortfall(None, None)
            if self.use[move.name]
            else moves.shortfall(self.seen, self.mix, at)
            for at, move in enumerate(self.fighter.moves)
        }

    def value_of_feinting(self) -> object:
        first = len(self.fighter.attacks)
        return partial(
            self.baseline.loss_without, set(range(first, first + len(self.fighter.feints)))
        )

    def moves(self) -> Iterator[Row]:
        for at, move in sorted(
            enumerate(self.fighter.moves), key=lambda m: -self._all_use(m[1].name)
        ):
            short = self._shortfalls[move.name]
            yield {
                "move": move.name,
                "kind": kind_of(move),
                "per_100_exchanges": self.use[move.name],
                **{key: use[move.name] for key, use in self.use_with_lead.items()},
                "is_used": self._all_use(move.name) > 0,
                "loss_without": partial(
                    self.baseline.loss_without, moves.with_its_feints(self.fighter, at)
                ),
                "shortfall": short.points,
                "extra_damage_needed": short.extra_damage,
                "outclassed_by": moves.outclassed_by(move, self.fighter)
                if isinstance(move, Attack)
                else None,
            }

    def strategy(self) -> Iterator[Row]:
        for at in np.argsort(-self.mix, kind="stable")[: np.count_nonzero(self.mix)]:
            yield {"plan": self.seen.matchup.plans[0][at].name, "probability": float(self.mix[at])}

    def advantage(self) -> Iterator[Row]:
        for (lead, game), worth in zip(self.seen.following.items(), self.seen.worth, strict=True):
            if lead > 0:
                plan = self.seen.matchup.plans[0][game.mixes[0].argmax()].name
                yield {"lead_ticks": lead, "worth": round(float(worth), 9), "main_plan": plan}

    def sensitivity(self) -> Iterator[Row]:
        for attack in self.most_used_attacks[:TESTED_ATTACKS]:
            for key, step in {"damage": DAMAGE_STEP * attack.damage, **STEPS}.items():
                found = dial(self.fighter, self.rules, attack.name, key)
                less, more = (found.possible(self.fighter, found.value + s) for s in (-step, step))
                yield {
                    "move": attack.name,
                    "key": key,
                    "now": found.value,
                    "step": round(step, 9),
                    "value_if_less": less and partial(self.baseline.value_of, less),
                    "value_if_more": more and partial(self.baseline.value_of, more),
                }

    def sweep(self, found: Dial, changed: dict[float, Fighter]) -> Iterator[Row]:
        for setting, fighter in changed.items():
            which = {"move": found.move, "key": found.key, "now": found.value, "setting": setting}
            yield which | {"value": partial(self.baseline.value_of, fighter)}

    def feint_values(self) -> Iterator[Row]:
        for attack, feint in self._feinted:
            for tick in feints.reveal_ticks(attack, VALUED_LENGTHS):
                job = partial(
                    feints.value_alone, self.fighter, feints.revealed_on(feint, tick), self.rules
                )
                yield {"attack": attack.name, "reveal_tick": tick, "value": job}

    def feint_openings(self) -> Iterator[Row]:
        for attack, feint in self._feinted:
            for tick in feints.reveal_ticks(attack, TIMED_LENGTHS):
                found = feints.openings(self.fighter, feints.revealed_on(feint, tick), self.rules)
                for follow_up, opening in found.items():
                    which = {"attack": attack.name, "follow_up": follow_up, "reveal_tick": tick}
                    yield which | opening._asdict()

    @cached_property
    def _feinted(self) -> list[tuple[Attack, Feint]]:
        """The most feinted attacks, with the most used feint, whose other lengths are tried."""
        attacks = {attack.name: attack for attack in self.fighter.attacks}
        first: dict[str, tuple[Attack, Feint]] = {}
        for feint in sorted(self.fighter.feints, key=lambda feint: -self.use[feint.name]):
            first.setdefault(feint.attack, (attacks[feint.attack], feint))
        return list(first.values())[:TESTED_FEINTS]


def feint_ranges(openings: Sequence[Row]) -> Iterator[Row]:
    """For each feinted attack and follow-up, the reveal ticks that work at every reaction time."""
    pairs: dict[tuple[str, str], list[Row]] = {}
    for row in openings:
        pairs.setdefault((row["attack"], row["follow_up"]), []).append(row)
    for (attack, follow_up), rows in pairs.items():
        ranges = {key: _runs(rows, key) for key in ("beats_counter", "beats_guard")}
        yield {"attack": attack, "follow_up": follow_up, **ranges}


def _runs(rows: Sequence[Row], key: str) -> str:
    runs = (list(run) for works, run in groupby(rows, lambda row: row[key] == 1) if works)
    ends = (dict.fromkeys((run[0]["reveal_tick"], run[-1]["reveal_tick"])) for run in runs)
    return ", ".join(" to ".join(map(str, pair)) for pair in ends)
