"""Side B of every bout in a batch."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.bouts.runner import Agent
from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.step import Fight
from feintlab.strategy.npc import follower
from feintlab.strategy.npc.plan_follower import take_up_plan
from feintlab.strategy.plans.controller import THREAT, THREATS_KEPT
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.policies.policy import Policy


class Opponents(Protocol):
    def play_tick(self, inputs: np.ndarray, chance: np.random.Generator) -> None:
        """Fill in B's column of `inputs`, advance the batch, and take in what happened."""


class PlanOpponents:
    """They act as a `PlanNpc` does. Only the choice of a plan runs in Python."""

    def __init__(self, batch: Batch, matchup: Matchup, policy: Policy) -> None:
        self._batch, self._matchup, self._policy = batch, matchup, policy
        count = len(batch.clocks)
        self._npcs = np.zeros(count, follower.FOLLOWER)
        self._threats = np.zeros((count, THREATS_KEPT), THREAT)
        self._plans = np.repeat(matchup.plan_tables[1][:1], count, axis=0)
        self._waiting = np.zeros(count, np.int64)

    def play_tick(self, inputs: np.ndarray, chance: np.random.Generator) -> None:
        batch, margin_ticks = self._batch, self._matchup.rules.defence_margin_ticks
        count = _find_waiting(self._npcs, batch.clocks, margin_ticks, self._waiting)
        for bout in self._waiting[:count].tolist():
            clock, seat = batch.clocks[bout], (self._matchup, 1, self._policy)
            last_bell_tick = clock["round_start_tick"] + _ticks_left(batch, bout)
            self._plans[bout] = take_up_plan(
                self._npcs[bout], *seat, batch.sides[bout], int(last_bell_tick), chance
            )
        state = self._npcs, self._threats, self._plans, batch.moves, batch.sides, batch.clocks
        _act(*state, inputs)
        batch.advance(inputs)
        _observe(*state, self._matchup.lead_ticks)


class AgentOpponents:
    """Any live agent, made afresh for each bout. They run in Python, one after another."""

    def __init__(self, batch: Batch, new_agent: Callable[[np.random.Generator], Agent]) -> None:
        self._batch, self._new_agent = batch, new_agent
        self._agents: dict[int, Agent] = {}
        self._fight = Fight(batch.fighters, batch.rules)

    def play_tick(self, inputs: np.ndarray, chance: np.random.Generator) -> None:
        clocks = self._batch.clocks
        playing = np.flatnonzero(clocks["is_over"] == 0).tolist()
        ticks = clocks["tick"].tolist()
        for bout in playing:
            if ticks[bout] == 0:
                self._agents[bout] = self._new_agent(chance)
            if ticks[bout] == clocks["round_start_tick"][bout]:
                self._agents[bout].begin_round(ticks[bout], _ticks_left(self._batch, bout))
        fighting = [bout for bout in playing if ticks[bout] < clocks["bell_tick"][bout]]
        for bout in fighting:
            inputs[bout, 1] = self._agents[bout].act(self._shown(bout, ticks[bout]))
        self._batch.advance(inputs)
        for bout in fighting:
            self._agents[bout].observe(self._shown(bout, ticks[bout] + 1))

    def _shown(self, bout: int, tick: int) -> Fight:
        self._fight.sides, self._fight.tick = self._batch.sides[bout], tick
        return self._fight


def _ticks_left(batch: Batch, bout: int) -> int:
    """From the start of the round to the last bell."""
    return int(batch.clocks["rounds_left"][bout]) * batch.rules.round_ticks


@kernel
def _find_waiting(
    npcs: np.ndarray, clocks: np.ndarray, margin_ticks: int, waiting: np.ndarray
) -> int:
    """Start the rounds that are due, list the bouts whose NPC wants a plan, and count them."""
    count = 0
    for bout in range(len(clocks)):
        clock, npc = clocks[bout], npcs[bout]
        if clock.tick == clock.round_start_tick:
            follower.begin_round(npc, margin_ticks, clock.tick)
        if npc.wants_plan and clock.tick < clock.bell_tick and not clock.is_over:
            waiting[count] = bout
            count += 1
    return count


@kernel
def _act(
    npcs: np.ndarray,
    threats: np.ndarray,
    plans: np.ndarray,
    moves: np.ndarray,
    sides: np.ndarray,
    clocks: np.ndarray,
    inputs: np.ndarray,
) -> None:
    for bout in range(len(clocks)):
        own, tick = sides[bout, 1], clocks[bout].tick
        inputs[bout, 1] = follower.act(npcs[bout], threats[bout], plans[bout], moves[1], own, tick)


@kernel
def _observe(
    npcs: np.ndarray,
    threats: np.ndarray,
    plans: np.ndarray,
    moves: np.ndarray,
    sides: np.ndarray,
    clocks: np.ndarray,
    lead_ticks: int,
) -> None:
    for bout in range(len(clocks)):
        own, other, tick = sides[bout, 1], sides[bout, 0], clocks[bout].tick - 1
        follower.observe(
            npcs[bout], threats[bout], plans[bout], moves[0], own, other, lead_ticks, tick
        )
