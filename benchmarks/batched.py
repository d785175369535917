"""Ticks a second of batched stepping on one core, with every observation and mask worked out."""

import time

import numpy as np

from feintlab.env import BatchEnv

TARGET_TICKS_PER_S = 1_000_000
STEPS = 2000


def ticks_per_s(npc: str | None, count: int) -> float:
    """The learners press a random move on a tenth of the ticks. Only `step` is timed."""
    env = BatchEnv(count=count, npc=npc, seed=0)
    rng, shape = np.random.default_rng(0), env.reset()[1].shape
    env.step(np.zeros(shape[:-1], int))
    spent_s = 0.0
    for _ in range(STEPS):
        actions = rng.integers(shape[-1], size=shape[:-1]) * (rng.random(shape[:-1]) < 0.1)
        started = time.process_time()
        env.step(actions)
        spent_s += time.process_time() - started
    return STEPS * count / spent_s


def main() -> None:
    for npc in (None, "minimax", "reactive"):
        for count in (64, 1024):
            rate = ticks_per_s(npc, count)
            verdict = "meets" if rate >= TARGET_TICKS_PER_S else "is under"
            print(
                f"{count:5} bouts, {f'against {npc}' if npc else 'two learners':16}"
                f"{rate / 1e6:5.2f} million ticks a second of CPU, which {verdict} the target"
            )


if __name__ == "__main__":
    main()
