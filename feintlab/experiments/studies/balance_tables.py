"""The tables of `study balance`. A cell that takes a solve of its own holds a job to be run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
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
from feintlab.strategy.plans.matchup import match

TESTED_ATTACKS, TESTED_FEINTS = 6, 4
TIMED_LENGTHS, VALUED_LENGTHS = 60, 8
STEPS = {"startup": 1, "recovery": 2, "on_hit": 2, "on_block": 2}
DAMAGE_STEP = 0.1


@dataclass(frozen=True, eq=False)
class Baseline:
    """All that a job needs to know of a fighter's game against itself."""

    fighter: Fighter
    rules: Rules
    hints: Supports

    def loss_without(self, lost: set[int]) -> float | None:
        return moves.loss_without(match(self.fighter, self.fighter, self.rules), lost, self.hints)

    def value_of(self, changed: Fighter) -> float:
        hints = self.hints if same_moves(changed, self.fighter) else None
        return outlook(fair_match(changed, self.fighter, self.rules), hints).value


class Survey:
    """A fighter solved against itself."""

    def __init__(self, fighter: Fighter, rules: Rules) -> None:
        self.fighter, self.rules = fighter, rules
        self.seen: Outlook = outlook(match(fighter, fighter, rules))
        self.baseline = Baseline(fighter, rules, self.seen.supports)
        self.mix = moves.most_varied_mix(self.seen)
        starts = moves.starts_per_exchange(self.seen, self.mix).round(9).tolist()
        self.use = {move.name: 100 * n for move, n in zip(fighter.moves, starts, strict=True)}

    @cached_property
    def most_used_attacks(self) -> list[Attack]:
        """Of those never used, the nearest to being worth it come first."""

        def rank(attack: Attack) -> tuple[float, float]:
            points = self._shortfalls[attack.name].points
            return -self.use[attack.name], np.inf if points is None else points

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
        for at, move in sorted(enumerate(self.fighter.moves), key=lambda m: -self.use[m[1].name]):
            short = self._shortfalls[move.name]
            yield {
                "move": move.name,
                "kind": kind_of(move),
                "per_100_exchanges": self.use[move.name],
                "loss_without": partial(
                    self.baseline.loss_without, moves.with_its_feints(self.fighter, at)
                ),
                "shortfall": short.points,
                "extra_damage_needed": short.extra_damage,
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
        for attack, feint in self._feinted[:TESTED_FEINTS]:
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
        """Each feinted attack with its most used feint, whose other lengths are tried."""
        attacks = {attack.name: attack for attack in self.fighter.attacks}
        first: dict[str, tuple[Attack, Feint]] = {}
        for feint in sorted(self.fighter.feints, key=lambda feint: -self.use[feint.name]):
            first.setdefault(feint.attack, (attacks[feint.attack], feint))
        return list(first.values())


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
