"""The policy `win`: how well it predicts, and what it gains."""

import math
from collections.abc import Iterator

import numpy as np

from benchmarks.table import Figure, row, table
from feintlab import solve
from feintlab.strategy.bouts.statistics import Z_95
from feintlab.strategy.plans.bout import Start, play_bout
from feintlab.strategy.plans.policies.built_in import policy_odds
from feintlab.strategy.plans.policies.pairing import Pairing
from feintlab.strategy.plans.policies.personality import PERSONALITIES
from feintlab.strategy.plans.policies.win.policy import win_model
from feintlab.strategy.plans.situations import SolvedMatchup
from feintlab.strategy.record import TICKS_PER_SECOND

BOUTS, EVEN_BOUTS = 5000, 1000
# A's and B's shares of health, and the seconds left.
LOPSIDED = (
    (0.40, 0.52, 6),
    (0.52, 0.40, 6),
    (0.33, 0.41, 10),
    (0.70, 0.50, 10),
    (0.30, 0.50, 20),
    (0.63, 0.47, 20),
)


def win_share(
    solved: SolvedMatchup, odds: Pairing, count: int, start: Start | None
) -> tuple[float, float]:
    """A's share of wins, a draw being half, and the half-width of its 95% interval."""
    winners = (play_bout(solved.matchup, odds, 0, n, start).result.winner for n in range(count))
    points = np.array([0.5 if winner is None else 1 - winner for winner in winners])
    return points.mean(), Z_95 * points.std(ddof=1) / math.sqrt(count)


def results() -> Iterator[str]:
    solved = solve("boxer").solved
    a, b = solved.matchup.fighters

    def share(own: str, other: str, count: int, start: Start | None = None) -> tuple[float, float]:
        return win_share(solved, policy_odds(solved, (own, other)), count, start)

    def margin(other: str, count: int, start: Start | None = None) -> tuple[float, float]:
        (by_win, ci_win), (by_minimax, ci_minimax) = (
            share(own, other, count, start) for own in ("win", "minimax")
        )
        return by_win - by_minimax, math.hypot(ci_win, ci_minimax)

    def shown(mean: float, ci95: float) -> Figure:
        """Its value is the least that the interval allows."""
        return Figure(mean - ci95, f"{mean:+.1%} ± {ci95:.1%}")

    starts = [
        Start((share_a * a.health, share_b * b.health), seconds * TICKS_PER_SECOND)
        for share_a, share_b, seconds in LOPSIDED
    ]
    errors = (share("win", "win", BOUTS, s)[0] - win_model(solved).chance(s) for s in starts)
    means, intervals = np.transpose([margin("minimax", BOUTS, start) for start in starts])
    late = shown(means.mean(), math.hypot(*intervals) / len(starts))
    yield (
        f"How many more bouts `win` takes than `minimax` in its place: from {len(starts)} late, "
        f"lopsided positions ({BOUTS:,} bouts each), and from an even start ({EVEN_BOUTS:,})."
    )
    yield table(
        ["Start and opponent", "Gain"],
        row("Late, `minimax`", "{:.0%}", late, least=0),
        *(
            row(f"Even, `{other}`", "{}", shown(*margin(other, EVEN_BOUTS)))
            for other in ("minimax", "random", *PERSONALITIES)
        ),
        row("Worst error of its late predictions", "{:.1%}", max(map(abs, errors)), most=0.03),
    )
