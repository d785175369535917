"""The PettingZoo parallel environment."""

from pathlib import Path
from typing import Any

import numpy as np

from feintlab.env.episode import Episode, gymnasium, pettingzoo
from feintlab.errors import InputError
from feintlab.fighters.loading import LoadedFighter

ByAgent = dict[str, Any]


class ParallelEnv(pettingzoo.ParallelEnv):
    """A bout between the agents `a` and `b`. The options are those of `BatchEnv`.

    An observation is a dict of `observation` and `action_mask`. The last info has the `outcome`.
    """

    metadata = {"name": "feintlab_v0", "render_modes": []}  # noqa: RUF012
    render_mode = None

    def __init__(
        self,
        a: str | Path | LoadedFighter = "boxer",
        b: str | Path | LoadedFighter | None = None,
        **options: Any,
    ) -> None:
        self._episode = Episode(a, b, npc=None, **options)
        self.possible_agents: list[str] = ["a", "b"]
        self.agents: list[str] = []
        env, spaces = self._episode.env, gymnasium.spaces
        self.action_names = {"a": env.action_names(0), "b": env.action_names(1)}
        self.feature_names = {"a": env.feature_names(0), "b": env.feature_names(1)}
        actions = len(env.action_names())
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._episode.feature_space(), action_mask=spaces.MultiBinary(actions)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        """The fight step has no chance in it, so the seed changes nothing."""
        self.agents = list(self.possible_agents)
        return self._observations(*self._episode.reset(seed)), {agent: {} for agent in self.agents}

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        agents = self.possible_agents
        if self.agents and set(actions) != set(agents):
            raise InputError(f"actions: expected one each for 'a' and 'b', not {list(actions)}")
        step = self._episode.step([actions[agent] for agent in self.agents])
        infos = [{"outcome": int(outcome)} if step.done else {} for outcome in step.outcomes]
        if step.done:
            self.agents = []
        return (
            self._observations(step.observations, step.masks),
            dict(zip(agents, step.rewards.tolist(), strict=True)),
            dict.fromkeys(agents, bool(step.done)),
            dict.fromkeys(agents, False),
            dict(zip(agents, infos, strict=True)),
        )

    def save_replay(self, path: str | Path, *, force: bool = False) -> None:
        """Write the latest bout for `feintlab view`."""
        self._episode.save_replay(path, force)

    def _observations(self, features: np.ndarray, masks: np.ndarray) -> ByAgent:
        return {
            agent: {"observation": features[side], "action_mask": masks[side]}
            for side, agent in enumerate(self.possible_agents)
        }
