"""A quick guess at which choices a dense game's solution uses, by predictive regret matching+.

A double oracle needs many large subgames where a solution mixes hundreds of choices, unless it
starts from nearly the right ones. The guess changes only the speed of a solve.
"""

import numpy as np

ROUNDS = 400
SPARE = 1.2  # How many choices to name for each one that the guess plays.


def likely_choices(game: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows and columns, ascending."""
    views = game, -game.T
    mixes = [np.full(count, 1 / count) for count in game.shape]
    regrets, totals = ([np.zeros(count) for count in game.shape] for _ in range(2))
    for number in range(ROUNDS):
        for side in (0, 1):
            earned = views[side] @ mixes[1 - side]
            gains = earned - mixes[side] @ earned
            regrets[side] = np.maximum(regrets[side] + gains, 0)
            totals[side] += number**2 * earned
            weights = np.maximum(regrets[side] + gains, 0)
            if weights.any():
                mixes[side] = weights / weights.sum()
    rows, columns = (
        np.sort(np.argsort(-total, kind="stable")[: round(SPARE * np.count_nonzero(mix))])
        for total, mix in zip(totals, mixes, strict=True)
    )
    return rows, columns
