"""Bouts that are played tick by tick, because a pupil or a person follows no plans."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np

from feintlab.errors import blaming
from feintlab.fights.npcs import Npc, load_npc
from feintlab.fights.pupil_file import METTLE, is_pupil_file
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.runner import Agent, LiveBout
from feintlab.strategy.bouts.statistics import Statistics
from feintlab.strategy.bouts.totals import summarise_replays
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.plan_follower import PlanNpc
from feintlab.strategy.npc.pupil.agent import Pupil, check_moves
from feintlab.strategy.plans.situations import SolvedMatchup

Spec = TypeVar("Spec")


@dataclass(frozen=True, eq=False)
class Corner:
    """One side of a live bout. `agent` makes a fresh one for each bout, from its chance."""

    fighter: Fighter
    agent: Callable[[np.random.Generator], Agent]


def seated(fighter: Spec, npc: Npc) -> tuple[Spec | str, Npc]:
    """A pupil's file, given as a fighter, stands for `mettle` with that pupil as its policy."""
    return (METTLE, load_npc(str(fighter))) if is_pupil_file(fighter) else (fighter, npc)


def corner(solved: SolvedMatchup, npc: Npc, side: int) -> Corner:
    matchup, progress = solved.matchup, npc.pupil
    if progress is None:
        policy = npc.policy(solved, side)
        return Corner(matchup.fighters[side], lambda chance: PlanNpc(matchup, side, policy, chance))
    with blaming(npc.name, FightError):
        check_moves(matchup.fighters[side])
    fighter = progress.embodied(matchup.fighters[side], Path(npc.name).stem)
    return Corner(fighter, lambda chance: Pupil(progress, fighter, matchup.rules, side, chance))


def live_bout(a: Corner, b: Corner, rules: Rules, seed: int, number: int) -> LiveBout:
    """Bout `number` of the series `seed`, played to its result."""
    first, second = np.random.default_rng([seed, number]).spawn(2)
    bout = LiveBout((a.fighter, b.fighter), rules, (a.agent(first), b.agent(second)))
    bout.play_out()
    return bout


def live_series(
    solved: SolvedMatchup, npcs: tuple[Npc, Npc], count: int, seed: int
) -> tuple[Statistics, Replay]:
    """The totals of `count` bouts, and the replay of the first."""
    a, b = corner(solved, npcs[0], 0), corner(solved, npcs[1], 1)
    replays = (live_bout(a, b, solved.matchup.rules, seed, n).replay(seed) for n in range(count))
    first = next(replays)
    return summarise_replays(chain([first], replays)), first
