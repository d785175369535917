"""One bout at a time, with its replay: what the PettingZoo and Gymnasium environments share."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from feintlab.env.batched import BatchEnv, BatchStep
from feintlab.errors import InputError
from feintlab.fights.bouts import replay_bytes, with_cast
from feintlab.files.output import write_files
from feintlab.strategy.bouts.agent import Script
from feintlab.strategy.bouts.observation import LONGEST_M, LONGEST_S
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.state import NO_MOVE

try:
    import gymnasium
    import pettingzoo
except ImportError as error:
    raise ImportError("this needs the extra `rl`: pip install 'feintlab[rl]'") from error

__all__ = ["Episode", "gymnasium", "pettingzoo"]


class Episode:
    """A batch of one, which waits to be reset when its bout is done."""

    def __init__(self, a: Any, b: Any, **options: Any) -> None:
        self.env = BatchEnv(a, b, count=1, **options)
        self._inputs: tuple[dict[int, int], ...] = {}, {}  # each side's, by tick
        self._is_done = True

    def feature_space(self) -> gymnasium.spaces.Box:
        by_unit = {"_s": LONGEST_S, "_m": LONGEST_M}
        highs = [by_unit.get(name[-2:], 1) for name in self.env.feature_names()]
        return gymnasium.spaces.Box(0, np.array(highs, np.float32), dtype=np.float32)

    def reset(self, seed: int | None) -> tuple[np.ndarray, np.ndarray]:
        self._inputs, self._is_done = ({}, {}), False
        observations, masks = self.env.reset(seed)
        return observations[0], masks[0]

    def step(self, actions: ArrayLike) -> BatchStep:
        if self._is_done:
            raise InputError("no bout is in progress; call reset() first")
        batch = self.env.batch
        for number in range(self.env.ticks_per_step):
            tick = int(batch.clocks["tick"][0])
            self.env.play_tick(None if number else np.asarray(actions)[None])
            for inputs, taken in zip(self._inputs, batch.inputs[:, 0].tolist(), strict=True):
                if taken != NO_MOVE:
                    inputs[tick] = taken
        step = BatchStep(*(part[0] for part in (*self.env.observe(), *self.env.take_results())))
        self._is_done = bool(step.done)
        return step

    def replay(self) -> Replay:
        """The bout so far, stopped as if at the last bell if it is still going."""
        batch = self.env.batch
        bout = LiveBout(batch.fighters, batch.rules, [Script(inputs) for inputs in self._inputs])
        bout.play_until(batch.clocks["tick"][0])
        return with_cast(bout.replay(seed=0), self.env.fighters)

    def save_replay(self, path: str | Path, force: bool) -> None:
        write_files({Path(path): replay_bytes(self.replay(), Path(path))}, force, self.env.inputs)
