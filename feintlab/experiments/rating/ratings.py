"""`rate`: three models fitted to the same games, compared, and read for cycles and pairings."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from feintlab.errors import InputError, as_input_error, check_seed
from feintlab.experiments.rating.games import numbered, pairs_as_games, read_games
from feintlab.files.names import named
from feintlab.files.output import json_bytes, write_files
from feintlab.strategy.errors import FightError
from feintlab.strategy.ratings import elo
from feintlab.strategy.ratings.bradley_terry import standard_errors
from feintlab.strategy.ratings.comparison import (
    MODELS,
    HeldOut,
    Model,
    best_model,
    compare,
    fit_models,
)
from feintlab.strategy.ratings.intervals import Z_95, win_interval
from feintlab.strategy.ratings.patterns import Cycle, Meeting, even_pairings, strongest_cycles
from feintlab.strategy.ratings.results import Results
from feintlab.strategy.ratings.triple import win_probability

RATINGS_FILE, PLOT_FILE, REPORT_FILE = "ratings.json", "cycles.png", "report.html"
MOST_CYCLES = 6
_NAMES_SHOWN = 8

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Standing:
    """`against_field` is the mean chance of beating each other player, under the chosen model.

    `elo` and `bradley_terry` are in Elo points, and `strengths` are the three-strength model's.
    """

    name: str
    wins: int
    losses: int
    draws: int
    group: int
    against_field: float
    elo: float
    bradley_terry: float
    bradley_terry_ci95: float
    strengths: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Ratings:
    """`players` are best first, which is also the order of `results` and of each table."""

    players: tuple[str, ...]
    model: Model
    held_out: Mapping[Model, HeldOut]
    log_strengths: Mapping[Model, np.ndarray]
    results: Results
    inputs: tuple[Path, ...] = ()

    @cached_property
    def win_probabilities(self) -> dict[Model, np.ndarray]:
        return {model: win_probability(np.exp(logs)) for model, logs in self.log_strengths.items()}

    @property
    def win_probability(self) -> np.ndarray:
        """The chance that the row beats the column, under `model`."""
        return self.win_probabilities[self.model]

    @cached_property
    def standings(self) -> list[Standing]:
        results, count = self.results, len(self.players)
        sides = results.winners, results.losers
        wins, losses = (np.bincount(side, results.counts * ~results.drawn, count) for side in sides)
        draws = results.games.sum(axis=1) - wins - losses
        single = self.log_strengths["bradley-terry"][:, 0]
        spreads = Z_95 * elo.POINTS_PER_LOG_STRENGTH * standard_errors(results, single)
        return [
            Standing(
                name=name,
                wins=int(wins[at]),
                losses=int(losses[at]),
                draws=int(draws[at]),
                group=int(results.groups[at]) + 1,
                against_field=float(self.win_probability[at].sum() - 0.5) / (count - 1),
                elo=float(elo.points(self.log_strengths["elo"][at, 0])),
                bradley_terry=float(elo.points(single[at])),
                bradley_terry_ci95=float(spreads[at]),
                strengths=tuple(np.exp(self.log_strengths["triple"][at]).tolist()),
            )
            for at, name in enumerate(self.players)
        ]

    @cached_property
    def cycles(self) -> list[Cycle]:
        """The strongest in the three-strength fit, whatever `model` is.

        Where that fit is clearly the worse on held-out games, only confirmed ones are kept.
        """
        chances, cycles = self.win_probabilities["triple"], []
        for a, b, c in strongest_cycles(chances, self.results.groups, MOST_CYCLES):
            meetings = tuple(self._meeting(chances, *pair) for pair in ((a, b), (b, c), (c, a)))
            is_confirmed = all(win_interval(m.wins, m.games)[0] > 0.5 for m in meetings)
            cycles.append(Cycle(tuple(m.players[0] for m in meetings), meetings, is_confirmed))
        is_overfitted = self.held_out and self.held_out["triple"].is_clearly_worse
        return [cycle for cycle in cycles if cycle.is_confirmed or not is_overfitted]

    @cached_property
    def even_pairings(self) -> list[Meeting]:
        """The most even first, and nobody twice."""
        pairs = even_pairings(self.win_probability, self.results.groups)
        return [self._meeting(self.win_probability, *pair) for pair in pairs]

    @property
    def notes(self) -> list[str]:
        """What the games leave open."""
        rows, notes = self.standings, []
        groups = [[r.name for r in rows if r.group == g] for g in sorted({r.group for r in rows})]
        if len(groups) > 1:
            notes.append(
                f"{len(groups)} groups never met: {_listed([f'({_listed(g)})' for g in groups])}. "
                "Odds between them are a guess that the groups are equally strong on average; "
                "games across the groups would settle it."
            )
        unbeaten = [row.name for row in rows if not row.losses + row.draws]
        winless = [row.name for row in rows if not row.wins + row.draws]
        for names, what, bound in ((unbeaten, "Unbeaten", "high"), (winless, "Winless", "low")):
            if names:
                notes.append(
                    f"{what}: {_listed(names)}. The games do not say how {bound} such a rating "
                    "is, so it is held finite by a pull towards the average."
                )
        if not notes and not self.results.is_mixed:
            notes.append(
                "One set of players never lost to the rest. The games do not say how wide that "
                "gap is, so it is held finite by a pull towards the average."
            )
        return notes

    @property
    def cycles_verdict(self) -> str:
        if not self.cycles:
            return "No cycle was found."
        if self.held_out and self.held_out["triple"].is_clearly_better:
            return "Three strengths predict held-out games clearly better than one."
        return (
            "Three strengths are not shown to predict held-out games better than one, "
            "so an unconfirmed cycle may be chance."
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "players": list(self.players),
            "win_probability": self.win_probability.tolist(),
            "model": self.model,
            "games": len(self.results),
            "standings": [asdict(standing) for standing in self.standings],
            "held_out": {model: asdict(score) for model, score in self.held_out.items()},
            "cycles": [asdict(cycle) for cycle in self.cycles],
            "even_pairings": [asdict(meeting) for meeting in self.even_pairings],
            "notes": self.notes,
        }

    def save(self, folder: str | Path, *, force: bool = False) -> Path:
        """Write ratings.json, cycles.png and report.html, and return the report's path."""
        from feintlab.reports.page import data_url, page
        from feintlab.reports.ratings import cycles_png

        groups = self.results.groups
        chances = np.where(groups[:, None] == groups, self.win_probability, np.nan)
        plot = cycles_png(self.players, chances, self.model, self.cycles, self.cycles_verdict)
        folder = Path(folder)
        header = {"format": "feintlab-ratings", "version": 1}
        files = {
            folder / RATINGS_FILE: json_bytes(header | self.to_dict()),
            folder / PLOT_FILE: plot,
            folder / REPORT_FILE: page("ratings.html", ratings=self, plot=data_url(plot, "png")),
        }
        write_files(files, force, self.inputs)
        return folder / REPORT_FILE

    def _meeting(self, chances: np.ndarray, a: int, b: int) -> Meeting:
        record = float(self.results.wins[a, b]), int(self.results.games[a, b])
        return Meeting((self.players[a], self.players[b]), float(chances[a, b]), *record)


def rate(
    results: str | Path | Iterable[Sequence[object]], *, model: str | None = None, seed: int = 0
) -> Ratings:
    """Rate the players of a CSV file, or of `(winner, loser)` or `(winner, loser, draw)` rows.

    `model` is `elo`, `bradley-terry` or `triple`. By default it is Bradley-Terry, unless another
    predicts held-out games clearly better. `seed` picks those games and the fit's starts.
    """
    check_seed(seed)
    asked = None if model is None else cast(Model, named(model, MODELS, "model"))
    if isinstance(results, str | Path):
        inputs: tuple[Path, ...] = (Path(results),)
        names, games = read_games(Path(results))
    else:
        with as_input_error("results", InputError):
            inputs, (names, games) = (), numbered(pairs_as_games(results))
    if games.looks_sorted:
        log.info("The games look sorted, not in the order played, so Elo takes them shuffled")
    with as_input_error(inputs[0] if inputs else "results", FightError):
        held_out, fits = compare(games, seed), fit_models(games, seed)
    chosen = asked or best_model(held_out)
    totals = win_probability(np.exp(fits[chosen])).sum(axis=1)
    order = np.argsort(-totals.round(4), kind="stable")
    rank = np.argsort(order)
    return Ratings(
        players=tuple(names[at] for at in order),
        model=chosen,
        held_out=held_out,
        log_strengths={name: logs[order] for name, logs in fits.items()},
        results=replace(games, winners=rank[games.winners], losers=rank[games.losers]),
        inputs=inputs,
    )


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
