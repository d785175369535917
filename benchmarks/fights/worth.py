"""What a feint is worth under the default rules, and whether the bouts are lively."""

from collections.abc import Iterator

import feintlab
from benchmarks.outside import MIXAMO, outside
from benchmarks.table import Figure, row, table, tally
from feintlab.strategy.bouts.statistics import Statistics
from feintlab.strategy.fight.rules import Rules

BOUTS = 1000


def score(totals: Statistics) -> str:
    found = totals.score_per_exchange
    return f"{found.mean:.2f} ± {found.ci95:.2f} ({found.predicted:.2f})"


def attacks_used(totals: Statistics, fighter: feintlab.LoadedFighter) -> Figure:
    a, b = (side.thrown for side in totals.fighters)
    used = [bool(a.get(attack.name) or b.get(attack.name)) for attack in fighter.moves.attacks]
    return Figure(sum(used), tally(used).text)


def results() -> Iterator[str]:
    fighters = [feintlab.load_fighter(spec) for spec in ("boxer", outside(MIXAMO))]

    def solved(**options: object) -> list[feintlab.Solution]:
        return [feintlab.solve(fighter, **options) for fighter in fighters]

    lone, unseen = solved(feints="a"), solved(feints="a", invisible_feints=True)
    unpruned = solved(feints="a", rules=Rules(every_plan=True))
    ahead, even = (
        [feintlab.play_bouts(solution, count=BOUTS).statistics for solution in solutions]
        for solutions in (lone, solved())
    )
    yield f"Values are damage an exchange. The other rows are from {BOUTS:,} bouts."
    yield table(
        ["", "Boxer", "Mixamo"],
        row("Value when only A may feint", "{:.2f}", *(s.value for s in lone), least=0.25),
        row("The same with `--invisible-feints`", "{:z.2f}", *(s.value for s in unseen)),
        row("The same with `every_plan`", "{:z.2f}", *(s.value for s in unpruned)),
        row("A's score as played (predicted)", "{}", *map(score, ahead)),
        row(
            "When both may: feints", "{:.0%}", *(t.feint_share for t in even), least=0.1, most=0.35
        ),
        row("Attacks that land", "{:.0%}", *(t.landed_share for t in even), least=0.25, most=0.6),
        row("Exchanges that are trades", "{:.0%}", *(t.trade_share for t in even), most=0.2),
        row("Different attacks thrown", "{}", *map(attacks_used, even, fighters), least=4),
        row("Longest idle", "{:.1f} s", *(t.longest_idle_s for t in even), most=3),
    )
