"""Train an agent against the minimax NPC with numpy alone, and measure what it takes from it.

    python examples/train_agent.py [--fighter F] [--npc P] [--feints b] [--reaction-ticks N]

The agent is a table of action values, learned by Q-learning from one free moment to the next. It
knows nothing of plans: on every third tick it may start any move, or wait.
"""

import argparse

import numpy as np
from scipy.stats import binomtest

from feintlab.env import BatchEnv

TICKS_PER_STEP = 3
DISCOUNT = 0.985  # a step; the agent looks about three seconds ahead
BINS = 16


class Agent:
    def __init__(self, env: BatchEnv) -> None:
        names = env.feature_names()
        self.column = {name: at for at, name in enumerate(names)}
        self.seeing = slice(-len(env.action_names()) + 1, None)
        self.shape = (len(env.action_names()) + 5, BINS)
        self.values = np.zeros((np.prod(self.shape), len(env.action_names())))
        self.visits = np.zeros_like(self.values)

    def states(self, observations: np.ndarray) -> np.ndarray:
        """The move in view and its age; with none in view, the last contact and its age."""
        flags, at = observations[:, self.seeing], self.column
        contact = observations[:, at["landed"] : at["defended"] + 1] @ [1, 2, 3, 4]
        is_fresh = observations[:, at["since_contact_s"]] < 0.2
        sees_move = flags.any(axis=1) & ~is_fresh
        unseen = np.where(observations[:, at["seen_down"]] > 0, 5, contact.clip(0, 4))
        what = np.where(sees_move, flags.argmax(axis=1) + 6, unseen).astype(int)
        age_s = observations[:, at["seen_age_s"]], observations[:, at["since_contact_s"]] / 2
        when = (np.where(sees_move, *age_s) * 60 / TICKS_PER_STEP + 0.01).astype(int)
        return np.ravel_multi_index((what, when), self.shape, mode="clip")

    def allowed_values(self, states: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return np.where(masks, self.values[states], -np.inf)

    def learn(self, states: np.ndarray, actions: np.ndarray, targets: np.ndarray) -> None:
        cells, size = states * self.values.shape[1] + actions, self.values.size
        counts = np.bincount(cells, minlength=size).reshape(self.values.shape)
        errors = np.bincount(cells, targets - self.values[states, actions], size)
        self.visits += counts
        self.values += errors.reshape(counts.shape) / np.maximum(1 + self.visits**0.7, counts)


def train(env: BatchEnv, steps: int, chance: np.random.Generator) -> Agent:
    agent = Agent(env)
    observations, masks = env.reset()
    last_states, last_actions = np.zeros((2, env.count), int)
    earned, weights = np.zeros(env.count), np.ones(env.count)
    for step in range(steps):
        states, is_free = agent.states(observations), masks[:, 1:].any(axis=1)
        values = agent.allowed_values(states, masks)
        targets = earned + weights * values.max(axis=1)
        agent.learn(last_states[is_free], last_actions[is_free], targets[is_free])

        explores = chance.random(env.count) < 0.3 * (1 - step / steps) ** 2 + 0.005
        values[explores] = chance.random(values[explores].shape) * masks[explores]
        actions = values.argmax(axis=1)
        last_states[is_free], last_actions[is_free] = states[is_free], actions[is_free]
        earned[is_free], weights[is_free] = 0, 1

        observations, masks, rewards, *_ = env.step(actions)
        earned += weights * rewards
        weights *= DISCOUNT
    return agent


def report(label: str, agent: Agent | None, env: BatchEnv, seed: int) -> None:
    """Only each row's first bout counts, or short bouts would be counted more often."""
    chance = np.random.default_rng(seed)
    observations, masks = env.reset(seed)
    scores, outcomes, playing = np.zeros(env.count), np.zeros(env.count), np.ones(env.count, bool)
    while playing.any():
        values = (
            agent.allowed_values(agent.states(observations), masks)
            if agent
            else chance.random(masks.shape) * masks
        )
        observations, masks, rewards, done, ends = env.step(values.argmax(axis=1))
        scores += playing * rewards
        outcomes += playing * ends
        playing &= ~done
    won = binomtest(int((outcomes > 0).sum()), env.count)
    low, high = won.proportion_ci(method="wilson")
    spread = 1.96 * scores.std(ddof=1) / np.sqrt(env.count)
    print(
        f"{label}: wins {won.statistic:.1%} (95%: {low:.1%} to {high:.1%}) of {env.count} bouts; "
        f"damage dealt less taken {scores.mean():+.1f} +/- {spread:.1f} a bout"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fighter", default="boxer")
    parser.add_argument("--npc", default="minimax")
    parser.add_argument("--feints", default="both", help="b forbids the agent to feint")
    parser.add_argument("--reaction-ticks", type=int)
    parser.add_argument("--steps", type=int, default=8000)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    env = BatchEnv(
        asked.fighter,
        count=1000,
        npc=asked.npc,
        feints=asked.feints,
        reaction_ticks=asked.reaction_ticks,
        ticks_per_step=TICKS_PER_STEP,
        seed=asked.seed,
    )
    agent = train(env, asked.steps, np.random.default_rng([asked.seed, 1]))
    report("Random moves", None, env, asked.seed + 1)
    report("Trained agent", agent, env, asked.seed + 1)


if __name__ == "__main__":
    main()
