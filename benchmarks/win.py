"""The policy `win`: how long its tables take, how well they predict, and what it gains.

python benchmarks/win.py [FIGHTER] [BOUTS]
"""

import math
import sys
import time

import numpy as np

from feintlab import solve
from feintlab.strategy.bouts.statistics import Z_95
from feintlab.strategy.plans.bout import Start, play_bout
from feintlab.strategy.plans.policies.built_in import policy_odds
from feintlab.strategy.plans.policies.pairing import Pairing
from feintlab.strategy.plans.policies.personality import PERSONALITIES
from feintlab.strategy.plans.policies.win.policy import win_model
from feintlab.strategy.plans.situations import SolvedMatchup
from feintlab.strategy.record import TICKS_PER_SECOND

TABLE_TARGET_S = 60
PREDICTION_TARGET = 0.03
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


def lopsided_states(solved: SolvedMatchup, count: int) -> bool:
    pairs = [("win", "win"), ("win", "minimax"), ("minimax", "minimax")]
    pairings = [policy_odds(solved, pair) for pair in pairs]
    a, b = solved.matchup.fighters
    print("healths, time    predicted  win v win      win v minimax  minimax v minimax  margin")
    worst_error, margins, variances = 0.0, [], []
    for share_a, share_b, seconds in LOPSIDED:
        start = Start((share_a * a.health, share_b * b.health), seconds * TICKS_PER_SECOND)
        predicted = win_model(solved).chance(start)
        itself, against, in_its_place = (win_share(solved, p, count, start) for p in pairings)
        margin = against[0] - in_its_place[0], math.hypot(against[1], in_its_place[1])
        shares = "  ".join(f"{s:.3f} ± {ci:.3f}" for s, ci in (itself, against, in_its_place))
        print(
            f"{share_a:.0%} {share_b:.0%} {seconds:3} s    {predicted:.3f}      {shares}      "
            f"{margin[0]:+.3f} ± {margin[1]:.3f}"
        )
        worst_error = max(worst_error, abs(itself[0] - predicted))
        margins.append(margin[0])
        variances.append(margin[1] ** 2)
    mean, ci95 = np.mean(margins), math.sqrt(sum(variances)) / len(margins)
    print(f"Largest error {worst_error:.3f} (target {PREDICTION_TARGET})")
    print(f"Mean margin {mean:+.4f} ± {ci95:.4f} (target: above its interval)")
    return bool(worst_error <= PREDICTION_TARGET and mean > ci95)


def even_start(solved: SolvedMatchup, count: int) -> None:
    print("\nFrom an even start, against   win            minimax")
    for opponent in ("minimax", "random", *PERSONALITIES):
        shares = (
            win_share(solved, policy_odds(solved, (own, opponent)), count, None)
            for own in ("win", "minimax")
        )
        print(f"{opponent:30}" + "  ".join(f"{s:.3f} ± {ci:.3f}" for s, ci in shares))


def main(fighter: str = "boxer", count: int = 5000) -> int:
    solved = solve(fighter).solved
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    model = win_model(solved)
    wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
    states = sum(table.grid.chances[1:].size for table in (model.whole, model.late))
    print(f"{states:,} states in {wall_s:.1f} s, {cpu_s:.1f} s of CPU (target {TABLE_TARGET_S} s)")
    passed = lopsided_states(solved, count)
    even_start(solved, count // 5)
    return 0 if passed and min(wall_s, cpu_s) <= TABLE_TARGET_S else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2], *map(int, sys.argv[2:3])))
