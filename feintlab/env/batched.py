"""Many bouts stepped at once, as arrays."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from feintlab.arguments import with_fitted_arguments
from feintlab.errors import InputError
from feintlab.fighters.loading import LoadedFighter
from feintlab.fights.npcs import PolicySpec, load_npc, seated
from feintlab.solutions.booking import book
from feintlab.strategy.bouts.agent import BatchAgent, Corner, NewBatchAgent
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.bouts.observation import feature_names, move_names, observe
from feintlab.strategy.fight.clock import DRAWN, winners
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NO_MOVE, forbid_feints
from feintlab.strategy.plans.matchup import Feinters

MAX_COUNT = 65_536
MAX_TICKS = 120  # of a reaction, and of a step


class BatchStep(NamedTuple):
    """`rewards` are damage dealt less taken. `outcomes` are 1 for a bout won and -1 for one lost.

    A bout that is `done` has already been restarted, and its observation is the new bout's first.
    """

    observations: np.ndarray
    masks: np.ndarray
    rewards: np.ndarray
    done: np.ndarray
    outcomes: np.ndarray


class BatchEnv:
    """`count` bouts of `a` against `b`, or against itself.

    With an `npc`, which plays B, arrays have a row for each bout. Without one the caller plays
    both sides, and they are by bout and side. Action 0 waits, as does any that its mask forbids.
    A step gives the actions on its first tick, and lasts `ticks_per_step`. The opponent is seen
    `reaction_ticks` late: by default, the likeliest reaction time of the rules.
    """

    @with_fitted_arguments
    def __init__(
        self,
        a: str | Path | LoadedFighter = "boxer",
        b: str | Path | LoadedFighter | None = None,
        *,
        count: int = 1024,
        npc: PolicySpec | None = None,
        feints: Feinters = "both",
        rules: Rules | str | Path | None = None,
        reaction_ticks: int | None = None,
        ticks_per_step: int = 1,
        seed: int | None = None,
    ) -> None:
        _check_range("count", count, MAX_COUNT)
        _check_range("ticks_per_step", ticks_per_step, MAX_TICKS)
        opponent = None
        if npc is not None:
            b, opponent = seated(a if b is None else b, load_npc(npc))
        base = opponent.own_rules if opponent else None
        fight = book(a, b, feints=feints, rules=rules, base=base)
        (first, second), rules = fight.fighters, fight.rules
        self.inputs = (*fight.inputs, *(opponent.inputs if opponent else ()))
        if reaction_ticks is None:
            reaction_ticks = rules.reaction_ticks[np.argmax(rules.reaction_weights)]
        _check_range("reaction_ticks", reaction_ticks, MAX_TICKS)
        self.count, self.ticks_per_step, self.fighters = count, ticks_per_step, (first, second)

        def learner(corner: Corner) -> BatchAgent:
            return BatchAgent(reaction_ticks)

        other = second.moves
        agent: NewBatchAgent = learner
        if opponent:
            other, agent, _ = opponent.contender(fight.booking, 1)
        self.batch = Batch((first.moves, other), rules, (learner, agent), count)
        for moves, side in zip(self.batch.moves, "ab", strict=True):
            if feints not in (side, "both"):
                forbid_feints(moves)
        self._played: Any = 0 if opponent else slice(None)
        self._inputs = self.batch.inputs.T[:, self._played]
        self.rng = np.random.default_rng(seed)

    def action_names(self, side: int = 0) -> tuple[str, ...]:
        return ("wait", *move_names(self.batch, side))

    def feature_names(self, side: int = 0) -> tuple[str, ...]:
        return feature_names(self.batch, side)

    def reset(self, seed: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Start every bout afresh, and return the observations and masks."""
        if seed is not None:
            self.rng = np.random.default_rng(seed)
        self.batch.restart(np.arange(self.count))
        return self.observe()

    def step(self, actions: ArrayLike) -> BatchStep:
        for tick in range(self.ticks_per_step):
            self.play_tick(None if tick else actions)
        rewards, done, outcomes = self.take_results()
        self.batch.restart(np.flatnonzero(done))
        return BatchStep(*self.observe(), rewards, done, outcomes)

    def observe(self) -> tuple[np.ndarray, np.ndarray]:
        features, masks = observe(self.batch, self._inputs.ndim)
        return features[:, self._played], masks[:, self._played]

    def play_tick(self, actions: ArrayLike | None) -> None:
        self._inputs[:] = NO_MOVE if actions is None else self._checked(actions) - 1
        self.batch.advance((self.rng, self.rng))

    def take_results(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rewards since the last call, the bouts that are done, and their outcomes."""
        clocks, signs = self.batch.clocks, np.array([1, -1])[self._played]
        rewards = np.multiply.outer(self.batch.scores, signs)
        self.batch.scores[:] = 0
        done, outcomes = clocks["is_over"].copy(), np.zeros(self.count, np.int8)
        if done.any():
            won = winners(self.batch.fighters, self.batch.sides[done])
            outcomes[done] = np.where(won == DRAWN, 0, 1 - 2 * won)
        return rewards, done, np.multiply.outer(outcomes, signs)

    def _checked(self, actions: ArrayLike) -> np.ndarray:
        given, shape = np.asarray(actions), self._inputs.shape
        if given.shape != shape or given.dtype.kind not in "iu":
            raise InputError(
                f"actions: expected whole numbers of shape {shape}, "
                f"not {given.dtype} of shape {given.shape}"
            )
        if given.min() < 0 or given.max() > self.batch.moves.shape[1]:
            wrong = given.min() if given.min() < 0 else given.max()
            raise InputError(f"actions: expected 0 to {self.batch.moves.shape[1]}, not {wrong}")
        return given.astype(np.int64)


def _check_range(name: str, value: int, most: int) -> None:
    if not (isinstance(value, int | np.integer) and 1 <= value <= most):
        raise InputError(f"{name}: expected a whole number from 1 to {most:,}, not {value!r}")
