"""The Gymnasium environment."""

from pathlib import Path
from typing import Any

import numpy as np

from feintlab.env.episode import Episode, gymnasium
from feintlab.errors import InputError
from feintlab.fighters.loading import LoadedFighter
from feintlab.fights.npcs import PolicySpec


class GymEnv(gymnasium.Env):
    """A bout as side A, against any `npc`. The options are those of `BatchEnv`.

    Each info has the `action_mask`, and the last has the `outcome`.
    """

    def __init__(
        self,
        a: str | Path | LoadedFighter = "boxer",
        b: str | Path | LoadedFighter | None = None,
        *,
        npc: PolicySpec = "minimax",
        **options: Any,
    ) -> None:
        if npc is None:
            raise InputError("npc: give one, or use ParallelEnv to play both sides")
        self._episode = Episode(a, b, npc=npc, **options)
        self.action_names = self._episode.env.action_names()
        self.feature_names = self._episode.env.feature_names()
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))
        self.observation_space = self._episode.feature_space()
        self.np_random = self._episode.env.rng

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.env.rng = self.np_random
        observation, mask = self._episode.reset(None)
        return observation, {"action_mask": mask}

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        step = self._episode.step(action)
        info = {"action_mask": step.masks} | ({"outcome": int(step.outcomes)} if step.done else {})
        return step.observations, float(step.rewards), bool(step.done), False, info

    def action_masks(self) -> np.ndarray:
        """The current mask, under the name that sb3-contrib's MaskablePPO calls."""
        return self._episode.env.observe()[1][0] > 0

    def save_replay(self, path: str | Path, *, force: bool = False) -> None:
        """Write the latest bout for `feintlab view`."""
        self._episode.save_replay(path, force)
