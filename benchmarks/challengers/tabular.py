"""A tabular actor-critic that learns at tick level, from nothing or from the NPC's own odds.

Its state is the key of its own view, read on every tick that it may act on, and it gets the
environment's rewards. It knows nothing of the graph.
"""

import numba
import numpy as np

from feintlab.env import BatchEnv
from feintlab.strategy.reactive.keys import view_key
from feintlab.strategy.reactive.table import OddsTable

ROWS = 1 << 20
DISCOUNT, ACTOR_RATE, CRITIC_RATE = 0.99, 0.03, 0.05


class TabularLearner:
    """It acts `offset_ticks` after each beat."""

    def __init__(self, env: BatchEnv, start: OddsTable | None, offset_ticks: int = 0) -> None:
        self._env, self._offset_ticks = env, offset_ticks
        self._keys, self._values = np.full(ROWS, -1), np.zeros(ROWS)
        self._logits = np.zeros((ROWS, len(env.action_names())), np.float32)
        if start:
            rows = np.repeat([_row(self._keys, key) for key in start.keys], np.diff(start.starts))
            self._logits[rows] = np.log(0.003)
            self._logits[rows, start.inputs + 1] = np.log(start.odds + 0.003)
        self._last = np.full((env.count, 2), -1)  # each bout's last row and action
        self._last_odds = np.zeros((env.count, self._logits.shape[1]))
        self._rewards = np.zeros(env.count)

    def train(self, ticks: int) -> None:
        masks = self._env.reset()[1]
        rounds = ticks // self._env.count
        for done in range(rounds):
            step = self._env.step(self._choose(masks, 1 - done / rounds))
            self._rewards += step.rewards
            self._last[step.done], masks = -1, step.masks

    def choose(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return self._choose(masks, 0.0)

    def _choose(self, masks: np.ndarray, zeal: float) -> np.ndarray:
        batch, actions = self._env.batch, np.zeros(self._env.count, int)
        sight = batch.views[0], batch.moves, batch.rules.beat_ticks, self._offset_ticks, masks
        memory = self._keys, self._values, self._logits, self._last, self._last_odds, self._rewards
        _act(*sight, *memory, zeal, self._env.rng.random(len(actions)), actions)
        return actions


@numba.njit
def _row(keys, key):
    row = (key * 0x2545F4914F6CDD1D >> 30) % len(keys)
    while keys[row] not in (-1, key):
        row = (row + 1) % len(keys)
    keys[row] = key
    return row


@numba.njit
def _act(
    views, moves, beat_ticks, offset_ticks, masks,
    keys, values, logits, last, odds, rewards, zeal, rolls, actions,
):  # fmt: skip
    for bout in range(len(views)):
        if views[bout].tick % beat_ticks != offset_ticks:
            continue
        row = _row(keys, view_key(views[bout], moves[0], moves[1], beat_ticks))
        before, action = last[bout]
        if before >= 0:
            surprise = rewards[bout] + DISCOUNT * values[row] - values[before]
            values[before] += CRITIC_RATE * zeal * surprise
            logits[before, action] += ACTOR_RATE * zeal * surprise
            for other in range(logits.shape[1]):
                logits[before, other] -= ACTOR_RATE * zeal * surprise * odds[bout, other]
        total = 0.0
        for other in range(logits.shape[1]):
            odds[bout, other] = np.exp(logits[row, other]) if masks[bout, other] else 0.0
            total += odds[bout, other]
        left, action = rolls[bout], 0
        for other in range(logits.shape[1]):
            odds[bout, other] /= total
            if left >= 0 and masks[bout, other]:
                left, action = left - odds[bout, other], other
        last[bout, 0], last[bout, 1], rewards[bout], actions[bout] = row, action, 0.0, action
