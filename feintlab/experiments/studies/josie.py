"""The Tekken 7 subgames article, reproduced, and its open question answered."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any, TypeVar

import numpy as np

from feintlab.errors import InputError, check_seed
from feintlab.experiments.studies.study import Row, Study
from feintlab.reports.josie import josie_report
from feintlab.solutions.games import load_game
from feintlab.strategy.games.course import exact_course, simulate
from feintlab.strategy.games.game import Game, State
from feintlab.strategy.games.induction import PLACE, SolvedGame, solve_backwards
from feintlab.strategy.solve.minimax import minimax

SIMULATED_GAMES = 100_000
REORDERINGS = 4
GAMBLE = "step-in", "Step in 2"

# From lalaheadpats.com, in thousandths. Rows are the attacker's health, columns the defender's.
PUBLISHED_HEALTHS = (170, 120, 70, 20)
PUBLISHED_GAINS = {
    "minor-advantage": ((8, 8, 6, 2), (8, 10, 9, 5), (6, 9, 14, 13), (2, 5, 13, 22)),
    "switch": ((14, 14, 11, 5), (14, 16, 16, 11), (11, 16, 24, 28), (5, 11, 28, 46)),
    "step-in": ((26, 25, 19, 12), (25, 30, 29, 25), (19, 29, 38, 57), (12, 25, 57, 126)),
}

Value = TypeVar("Value")


def study_josie(
    *, games: int = SIMULATED_GAMES, seed: int = 0, workers: int | None = None
) -> Study:
    """`games` and `seed` bear only on the simulation that checks the exact length."""
    if not 2 <= games <= 10_000_000:
        raise InputError("games must be from 2 to 10,000,000")
    check_seed(seed)
    game = load_game()
    solved = solve_backwards(game, game.start, workers)
    length, endings = _length(solved, games, seed, workers)
    tables = {
        "gains": list(_gains(solved)),
        "health_sweep": list(_health_sweep(solved)),
        "time_sweep": list(_time_sweep(solved)),
        "gamble_sweep": list(_gamble_sweep(solved)),
        "endings": endings,
    }
    figures = {
        "states": solved.states,
        "values": {n: solved.chance(game.start._replace(subgame=n)) for n in game.subgames},
        "largest_difference": max(abs(row["gain"] - row["published"]) for row in tables["gains"]),
        "length": length,
    }
    return Study("josie", _summary(figures | tables), figures, tables, partial(josie_report, game))


def _summary(numbers: dict[str, Any]) -> str:
    exact, played = numbers["length"]["exact"], numbers["length"]["simulated"]
    least, most = numbers["length"]["other_equilibria"]["time_out_share"]
    return (
        f"Solved {numbers['states']:,} states. The {len(numbers['gains'])} published "
        f"gains are matched to within {numbers['largest_difference']:.4f}.\n"
        f"A game lasts {exact['mean_turns']:.2f} turns on average "
        f"(simulated: {played['mean_turns']:.2f} +/- {played['mean_turns_ci95']:.2f}).\n"
        f"{exact['time_out_share']:.2%} of games time out "
        f"(simulated: {played['time_out_share']:.2%} +/- {played['time_out_share_ci95']:.2%}; "
        f"{least:.2%} to {most:.2%} under other optimal strategies)."
    )


def _gains(solved: SolvedGame) -> Iterator[Row]:
    """A player's chance as the attacker, less its chance as the defender at the same healths."""
    turns = solved.game.turns
    for subgame, published in PUBLISHED_GAINS.items():
        for (i, own), (j, other) in product(enumerate(PUBLISHED_HEALTHS), repeat=2):
            state = State(subgame, own, other, turns)
            as_defender = 1 - solved.chance(State(subgame, other, own, turns))
            gain = solved.chance(state) - as_defender
            yield state._asdict() | {"gain": gain, "published": published[i][j] / 1000}


def _healths(solved: SolvedGame) -> range:
    return range(solved.health_step, solved.game.health + 1, solved.health_step)


def _health_sweep(solved: SolvedGame) -> Iterator[Row]:
    """One side's health falls while the other's stays full. One record for each choice."""
    game = solved.game
    pairs = [(health, game.health) for health in _healths(solved)]
    for subgame, healths in product(game.subgames, pairs + [pair[::-1] for pair in pairs[:-1]]):
        state = State(subgame, *healths, game.turns)
        found = minimax(solved.payoffs(state))
        known = state._asdict() | {"value": solved.chance(state)}
        mixes = {"attacker": found.row, "defender": found.column}
        for (side, mix), choices in zip(mixes.items(), game.choices(subgame), strict=True):
            for choice, probability in zip(choices, mix.tolist(), strict=True):
                yield known | {"side": side, "choice": choice, "probability": probability}


def _time_sweep(solved: SolvedGame) -> Iterator[Row]:
    game = solved.game
    for subgame, health in product(game.subgames, PUBLISHED_HEALTHS):
        for turns in range(1, game.turns + 1):
            state = State(subgame, health, game.health, turns)
            yield state._asdict() | {"value": solved.chance(state)}


def _gamble_sweep(solved: SolvedGame) -> Iterator[Row]:
    """How often the attacker risks its launcher against full health. None if it has lost anyway."""
    game, (subgame, choice) = solved.game, GAMBLE
    row = game.choices(subgame)[0].index(choice)
    for turns in range(1, game.turns + 1):
        states = [State(subgame, health, game.health, turns) for health in _healths(solved)]
        mixes = solved.strategies(turns, np.array([solved.place(s) for s in states], PLACE))[0]
        for state, mix in zip(states, mixes.tolist(), strict=True):
            probability = mix[row] if solved.chance(state) > 1e-12 else None
            yield state._asdict() | {"choice": choice, "probability": probability}


def _length(
    solved: SolvedGame, games: int, seed: int, workers: int | None
) -> tuple[dict[str, Any], list[Row]]:
    start = solved.game.start
    course, played = exact_course(solved, start), simulate(solved, start, games, seed)
    chance = np.random.default_rng(0)
    others = [
        exact_course(solve_backwards(_reordered(solved.game, chance), start, workers), start)
        for _ in range(REORDERINGS)
    ]
    means, shares = [c.mean_turns for c in others], [c.time_outs for c in others]
    simulated: dict[str, Any] = {"games": games, "seed": seed}
    samples = {"mean_turns": played.turns, "time_out_share": played.timed_out, "value": played.won}
    for name, sample in samples.items():
        simulated[name] = float(sample.mean())
        simulated[f"{name}_ci95"] = float(1.96 * sample.std(ddof=1) / np.sqrt(games))
    length = {
        "start": start._asdict(),
        "exact": {
            "mean_turns": course.mean_turns,
            "time_out_share": course.time_outs,
            "value": solved.chance(start),
            "median_turns": course.turns_to_end(0.5),
            "middle_90_percent_turns": [course.turns_to_end(0.05), course.turns_to_end(0.95)],
        },
        "simulated": simulated,
        "other_equilibria": {
            "count": REORDERINGS,
            "mean_turns": [min(means), max(means)],
            "time_out_share": [min(shares), max(shares)],
        },
    }
    counts = np.bincount(played.turns[~played.timed_out], minlength=start.turns + 1).tolist()
    endings = [
        {"turn": turn, "knockout_exact": exact, "knockout_simulated": counts[turn] / games}
        for turn, exact in enumerate(course.knockouts.tolist(), start=1)
    ]
    return length, endings


def _reordered(game: Game, chance: np.random.Generator) -> Game:
    """The same game with its choices in another order, which breaks ties another way."""

    def shuffled(table: dict[str, Value]) -> dict[str, Value]:
        return {name: table[name] for name in chance.permutation(list(table)).tolist()}

    subgames = {
        name: {row: shuffled(replies) for row, replies in shuffled(rows).items()}
        for name, rows in game.subgames.items()
    }
    return game.model_copy(update={"subgames": subgames})
