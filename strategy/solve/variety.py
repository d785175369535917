"""The choice among optimal strategies: that of most entropy, with equivalent choices merged.

An optimal strategy can use only the choices that tie for best against the opponent's. Two of those
are equivalent if they earn the same against every reply.
"""

import hashlib

import numpy as np
from scipy.optimize import linprog

from feintlab.strategy.solve.entropy import most_entropy
from feintlab.strategy.solve.player import Player
from feintlab.strategy.solve.subgame import HIGHS_OPTIONS, TOLERANCE, Earnings, tidy

MAX_TIED_CELLS = 40_000_000  # Tied choices times replies: the lines that must be held at once.
MAX_MIXED = 2000  # Distinct choices. The search for most entropy takes cubic time.
GUARANTEES_ADDED = 200


def most_varied(
    player: Player,
    mix: np.ndarray,
    faced: np.ndarray,
    earnings: Earnings,
    costs: np.ndarray | None = None,
) -> np.ndarray:
    """`mix` and `faced` are optimal, and `earnings` are the player's against `faced`.

    Equivalent choices count as one, and share its probability. If the most varied strategy cannot
    be made to pass its check, this is `mix`, so shared. With `costs`, a choice is used only if the
    cheapest optimal strategy uses one of the same cost.
    """
    tied = _tied(player, mix, earnings)
    if costs is not None:
        mix = cheapest(player, mix, faced, earnings, costs)
        tied = tied[np.isin(costs[tied], costs[mix > 0])]
    lines = player.lines(tied)
    seen: dict[bytes, int] = {}
    kinds = np.array([seen.setdefault(_digest(line), len(seen)) for line in lines])
    firsts, merged = np.unique(kinds, return_index=True)[1], np.bincount(kinds, mix[tied])
    mixed = _used_first(merged > 0, merged == 0, MAX_MIXED)
    spread = np.zeros_like(merged)
    spread[mixed] = _spread(np.array([lines[at] for at in firsts[mixed]]), merged[mixed], faced)
    varied, sizes = np.zeros_like(mix), np.bincount(kinds)
    varied[tied] = (spread / sizes)[kinds]
    if earnings.beat(varied).any() or player.conceded(varied).beat(faced).any():
        varied[tied] = (merged / sizes)[kinds]
    return varied


def cheapest(
    player: Player, mix: np.ndarray, faced: np.ndarray, earnings: Earnings, costs: np.ndarray
) -> np.ndarray:
    """The optimal strategy of least mean cost, or `mix` if none passes its check."""
    tied = _tied(player, mix, earnings)
    lines = np.unique(np.array(player.lines(tied)), axis=1)
    margins = (lines - (mix[tied] @ lines).min()) / (np.abs(lines).max() or 1.0)
    limits = {"A_ub": -margins.T, "b_ub": np.zeros(margins.shape[1])}
    found = linprog(
        costs[tied], **limits, A_eq=np.ones((1, len(tied))), b_eq=[1.0], options=HIGHS_OPTIONS
    )
    if not found.success:
        return mix
    least = np.zeros_like(mix)
    least[tied] = tidy(found.x)
    return mix if player.conceded(least).beat(faced).any() else least


def _tied(player: Player, mix: np.ndarray, earnings: Earnings) -> np.ndarray:
    gains, errors = earnings.gains(mix)
    return _used_first(mix > 0, (gains >= -errors) & (mix == 0), MAX_TIED_CELLS // player.replies)


def _used_first(used: np.ndarray, others: np.ndarray, most: int) -> np.ndarray:
    """The numbers of all the `used`, and of the first `others` that make up `most`."""
    room = max(most - np.count_nonzero(used), 0)
    return np.union1d(np.flatnonzero(used), np.flatnonzero(others)[:room])


def _digest(line: np.ndarray) -> bytes:
    return hashlib.sha256((line + 0.0).tobytes()).digest()


def _spread(lines: np.ndarray, weights: np.ndarray, faced: np.ndarray) -> np.ndarray:
    """The weights of most entropy that guarantee as much as `weights` do.

    Few of the replies limit the answer, so they are brought in as they are found to be broken.
    """
    replies = np.flatnonzero(faced)
    # Every optimal strategy earns the value against each reply in use. That may leave only one.
    ties = np.vstack([lines[:, replies].T, np.ones(len(lines))])
    if np.linalg.matrix_rank(ties, rtol=1e-7) == len(lines):
        return weights
    value = (weights @ lines).min()
    shortfalls, broken = value - weights @ lines, np.arange(lines.shape[1])
    while len(broken):
        worst = np.argsort(-shortfalls[broken], kind="stable")[:GUARANTEES_ADDED]
        replies = np.union1d(replies, broken[worst])
        found = most_entropy(lines[:, replies] - value)
        if found is None:
            return weights
        spread = tidy(found)
        shortfalls = value - spread @ lines
        short = np.setdiff1d(np.flatnonzero(shortfalls > 0), replies)
        broken = short[shortfalls[short] > TOLERANCE / 10 * (spread @ np.abs(lines[:, short]))]
    return spread
