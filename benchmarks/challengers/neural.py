"""MaskablePPO from sb3-contrib, with its default network, on a `BatchEnv`."""

from collections.abc import Callable

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

from feintlab.env import BatchEnv

REWARD_SCALE = 0.2


class _AsVecEnv(VecEnv):
    def __init__(self, env: BatchEnv) -> None:
        self._env, self.render_mode = env, None
        features = spaces.Box(0, 10, (len(env.feature_names()),), np.float32)
        super().__init__(env.count, features, spaces.Discrete(len(env.action_names())))

    def reset(self):
        observations, self._masks = self._env.reset()
        return observations

    def step_async(self, actions):
        self._actions = actions

    def step_wait(self):
        observations, self._masks, rewards, done, _ = self._env.step(self._actions)
        return observations, REWARD_SCALE * rewards, done, [{} for _ in done]

    def env_method(self, method_name, *args, indices=None, **options):
        assert method_name == "action_masks"
        return self._masks > 0

    def get_attr(self, attr_name, indices=None):
        return [None] * self.num_envs

    def set_attr(self, attr_name, value, indices=None):
        raise NotImplementedError

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        pass


def trained_ppo(env: BatchEnv, steps: int) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    torch.set_num_threads(1)
    options = {"n_steps": 64, "batch_size": 2048, "n_epochs": 3, "gamma": 0.97, "gae_lambda": 0.85}
    model = MaskablePPO(
        "MlpPolicy", _AsVecEnv(env), lambda left: 3e-3 * left, ent_coef=0.003, seed=0, **options
    )
    model.learn(steps)
    return lambda observations, masks: model.predict(observations, action_masks=masks > 0)[0]
