"""How a solved game goes when both sides play optimally: its length, and how it ends.

`exact_course` carries the probability of every state forwards, turn by turn. `simulate` plays games
one choice at a time from the game as written, and shares only the strategies with it.
"""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.games.game import State
from feintlab.strategy.games.induction import PLACE, SolvedGame


@dataclass(frozen=True, eq=False)
class Course:
    """`knockouts[n]` is the chance of a knockout on turn n + 1."""

    knockouts: np.ndarray
    time_outs: float

    @property
    def mean_turns(self) -> float:
        turns = np.arange(1, len(self.knockouts) + 1)
        return float(self.knockouts @ turns + self.time_outs * turns[-1])

    def turns_to_end(self, share: float) -> int:
        """The turn by which this share of games is over."""
        ended = int(np.searchsorted(self.knockouts.cumsum(), share)) + 1
        return min(ended, len(self.knockouts))


@dataclass(frozen=True, eq=False)
class PlayedGames:
    """One entry a game. `won` is the first attacker's result, with a tie as a half."""

    turns: np.ndarray
    timed_out: np.ndarray
    won: np.ndarray


def exact_course(solved: SolvedGame, start: State) -> Course:
    reached = np.zeros(solved.chances.shape[1:])
    reached[solved.place(start)] = 1.0
    knockouts = []
    for turns in range(start.turns, 0, -1):
        reached = _one_turn_on(solved, turns, reached)
        knockouts.append(reached[:, 0].sum() + reached[:, 1:, 0].sum())
        reached[:, 0] = reached[:, :, 0] = 0.0
    return Course(np.array(knockouts), float(reached.sum()))


def simulate(solved: SolvedGame, start: State, count: int, seed: int) -> PlayedGames:
    chance, names = np.random.default_rng(seed), list(solved.game.subgames)
    healths = np.tile([start.attacker_health, start.defender_health], (count, 1))
    subgames = np.full(count, names.index(start.subgame))
    attackers, turns_played = np.zeros((2, count), int)
    for turns in range(start.turns, 0, -1):
        live = np.flatnonzero(healths.min(axis=1) > 0)
        turns_played[live] += 1
        seats = attackers[live], 1 - attackers[live]
        places = _places(subgames[live], *(healths[live, s] // solved.health_step for s in seats))
        rows, columns = (_draw(mixes, chance) for mixes in solved.strategies(turns, places))
        for number, name in enumerate(names):
            here = places["subgame"] == number
            for i, j, outcome in solved.game.outcomes(name):
                games = live[here & (rows == i) & (columns == j)]
                healths[games, attackers[games]] -= outcome.takes
                healths[games, 1 - attackers[games]] -= outcome.deals
                attackers[games] ^= outcome.swap
                subgames[games] = names.index(outcome.next)
    first, second = healths.clip(0).T
    return PlayedGames(turns_played, healths.min(axis=1) > 0, (1 + np.sign(first - second)) / 2)


def _one_turn_on(solved: SolvedGame, turns: int, reached: np.ndarray) -> np.ndarray:
    where = subgames, attackers, defenders = reached.nonzero()
    rows, columns = solved.strategies(turns, _places(*where))
    rows *= reached[where][:, None]
    later = np.zeros_like(reached)
    for i, j in np.ndindex(solved.tables.cells.shape[1:]):
        cells = solved.tables.cells[subgames, i, j]
        healths = np.array([attackers - cells["takes"], defenders - cells["deals"]]).clip(0)
        healths = np.where(cells["swap"], healths[::-1], healths)
        np.add.at(later, (cells["next"], *healths), rows[:, i] * columns[:, j])
    return later


def _places(subgames: np.ndarray, attackers: np.ndarray, defenders: np.ndarray) -> np.ndarray:
    places = np.empty(len(subgames), PLACE)
    places["subgame"], places["attacker"], places["defender"] = subgames, attackers, defenders
    return places


def _draw(mixes: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    totals = mixes.cumsum(axis=1)
    return (totals <= chance.random((len(mixes), 1)) * totals[:, -1:]).sum(axis=1)
