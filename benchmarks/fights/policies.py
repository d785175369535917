"""Each built-in policy against `minimax`."""

from collections.abc import Iterator

import feintlab
from benchmarks.table import row, table
from feintlab.strategy.plans.policies.personality import PERSONALITIES
from feintlab.strategy.ratings.intervals import Z_95

BOUTS = 2000


def results() -> Iterator[str]:
    solution, rows = feintlab.solve("boxer"), []
    for policy in ("minimax", "random", "easy", "normal", "hard", *PERSONALITIES):
        totals = feintlab.play_bouts(solution, npc=(policy, "minimax"), count=BOUTS).statistics
        own, share = totals.fighters[0], (totals.wins[0] + totals.draws / 2) / BOUTS
        rates = (count / totals.exchanges for count in (own.feints, own.defences))
        rows.append(row(f"`{policy}`", "{:.2f}", f"{share:.0%}", *rates))
    error = Z_95 * 0.5 / BOUTS**0.5
    yield f"The boxer against `minimax`, in {BOUTS:,} bouts. Wins are good to ±{error:.0%}."
    yield table(["Policy", "Wins", "Feints an exchange", "Defences an exchange"], *rows)
