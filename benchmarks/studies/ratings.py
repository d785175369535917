"""How well each rating model recovers made-up players whose strengths are known."""

from collections.abc import Iterator

import numpy as np

from benchmarks.table import Figure, row, span, table
from feintlab.strategy.ratings.comparison import fit_models
from feintlab.strategy.ratings.results import Results
from feintlab.strategy.ratings.triple import win_probability

LEAGUES, PLAYERS, GAMES = 20, 24, 60_000


def played(players, pairs, drawn=False):
    winners, losers = np.array(pairs).T
    return Results(players, winners, losers, np.full(len(winners), drawn), np.ones_like(winners))


def hidden_players(seed, players=PLAYERS, games=GAMES, skills=3, sd=2.0):
    """Each game is played out: a skill is drawn, and then a Bradley-Terry contest in it."""
    chance = np.random.default_rng(seed)
    strengths = np.exp(chance.normal(0, sd, (players, skills)))
    a = chance.integers(players, size=games)
    b = (a + chance.integers(1, players, games)) % players
    skill = chance.integers(skills, size=games)
    won = chance.random(games) * (strengths[a, skill] + strengths[b, skill]) < strengths[a, skill]
    return strengths, played(players, np.where(won, [a, b], [b, a]).T)


def rms_error(log_strengths, strengths):
    errors = win_probability(np.exp(log_strengths)) - win_probability(strengths)
    return np.sqrt(np.mean(errors[~np.eye(len(errors), dtype=bool)] ** 2))


def results() -> Iterator[str]:
    errors = {}
    for seed in range(LEAGUES):
        strengths, games = hidden_players(seed)
        for model, fit in fit_models(games, 0).items():
            errors.setdefault(model, []).append(rms_error(fit, strengths))
    figures = {model: Figure(max(found), span("{:.3f}", found)) for model, found in errors.items()}
    targets = {"triple": 0.025}
    yield f"{LEAGUES} made-up leagues: {GAMES:,} games among {PLAYERS} players with three skills."
    yield table(
        ["Model", "RMS error of win probabilities"],
        *(row(f"`{name}`", "{}", worst, most=targets.get(name)) for name, worst in figures.items()),
    )
