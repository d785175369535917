"""The three models, fitted side by side and scored on games that they have not seen."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from feintlab.strategy.ratings.bradley_terry import fit_bradley_terry
from feintlab.strategy.ratings.elo import fit_elo
from feintlab.strategy.ratings.intervals import Z_95
from feintlab.strategy.ratings.results import Results
from feintlab.strategy.ratings.triple import fit_triple, win_probability

Model = Literal["elo", "bradley-terry", "triple"]
MODELS: tuple[Model, ...] = get_args(Model)
FOLDS = 5
FEWEST_GAMES = 20
_SUREST = 1e-12


@dataclass(frozen=True)
class HeldOut:
    """Means over the games. `log_loss` is in nats, and a coin flip scores 0.693.

    `gain` is how much lower that is than Bradley-Terry's, and `gain_ci95` the half-width of its
    interval. `accuracy` is the share of games that the favourite won.
    """

    log_loss: float
    gain: float
    gain_ci95: float
    accuracy: float

    @property
    def is_clearly_better(self) -> bool:
        return self.gain > self.gain_ci95 + 1e-6

    @property
    def is_clearly_worse(self) -> bool:
        return -self.gain > self.gain_ci95 + 1e-6


def fit_models(results: Results, seed: int) -> dict[Model, np.ndarray]:
    """Log strengths by player and skill."""
    with threadpool_limits(1):  # On such small products, threads only wait for each other.
        single = fit_bradley_terry(results)
        triple = fit_triple(results, single, seed)
    elo = fit_elo(results.in_turn(seed))
    return {"elo": elo[:, None], "bradley-terry": single[:, None], "triple": triple}


def compare(results: Results, seed: int) -> dict[Model, HeldOut]:
    """Every game is predicted once, by fits to the other folds. Empty if the games are too few."""
    if len(results) < FEWEST_GAMES:
        return {}
    # A row's games are dealt round the folds, from one that is picked at random.
    first = np.random.default_rng(seed).permutation(len(results.counts)) % FOLDS
    each, over = np.divmod(results.counts, FOLDS)
    rows, counts = [], []
    chances: dict[Model, list[np.ndarray]] = {model: [] for model in MODELS}
    for fold in range(FOLDS):
        held = each + ((fold - first) % FOLDS < over)
        rest = replace(results, counts=results.counts - held)
        rows.append(np.flatnonzero(held))
        counts.append(held[rows[-1]])
        pairs = results.winners[rows[-1]], results.losers[rows[-1]]
        for model, logs in fit_models(rest.only(rest.counts > 0), seed).items():
            chances[model].append(win_probability(np.exp(logs))[pairs])
    predicted = {m: np.concatenate(p).clip(_SUREST, 1 - _SUREST) for m, p in chances.items()}
    scores, weights = results.scores[np.concatenate(rows)], np.concatenate(counts)
    losses = {m: -scores * np.log(p) - (1 - scores) * np.log1p(-p) for m, p in predicted.items()}
    gains = {model: losses["bradley-terry"] - loss for model, loss in losses.items()}

    def mean(values: np.ndarray) -> float:
        return float(np.average(values, weights=weights))

    return {
        model: HeldOut(
            log_loss=mean(losses[model]),
            gain=mean(gain),
            gain_ci95=Z_95 * math.sqrt(mean((gain - mean(gain)) ** 2) / (len(results) - 1)),
            accuracy=0.5 + mean(np.sign(predicted[model] - 0.5) * (scores - 0.5)),
        )
        for model, gain in gains.items()
    }


def best_model(held_out: dict[Model, HeldOut]) -> Model:
    """Bradley-Terry, unless another predicts clearly better."""
    better = [model for model, score in held_out.items() if score.is_clearly_better]
    return min(better, key=lambda model: held_out[model].log_loss, default="bradley-terry")
