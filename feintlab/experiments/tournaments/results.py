"""A finished tournament: its table, and the files that hold it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

from feintlab.files.csv_files import csv_bytes
from feintlab.files.output import json_bytes, write_files
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.ratings.intervals import win_interval

SUMMARY_FILE, RESULTS_FILE, REPORT_FILE = "tournament.json", "results.csv", "report.html"
_OTHER_SEAT = str.maketrans("ab", "ba")


@dataclass(frozen=True)
class Tally:
    """`share` counts a draw as half a win, and `interval` is its 95% interval."""

    wins: int
    losses: int
    draws: int
    share: float
    interval: tuple[float, float]

    @classmethod
    def of(cls, letters: str) -> "Tally":
        """From the side of `a`."""
        wins, losses, draws = map(letters.count, "abd")
        points = wins + draws / 2
        return cls(wins, losses, draws, points / len(letters), win_interval(points, len(letters)))


@dataclass(frozen=True, eq=False)
class Tournament:
    """`outcomes[first, second]` has a letter for each of `count` bouts with `first` in seat A.

    It is `a` or `b` for the seat that won, or `d` for a draw.
    """

    entrants: tuple[str, ...]
    outcomes: Mapping[tuple[str, str], str]
    count: int
    seed: int
    rules: Rules
    inputs: tuple[Path, ...] = ()

    def head_to_head(self, entrant: str, opponent: str) -> Tally:
        """Over both seats."""
        return Tally.of(self._letters(entrant, opponent))

    @cached_property
    def standings(self) -> dict[str, Tally]:
        """Each entrant over all its bouts, the best first."""
        tallies = {
            name: Tally.of("".join(self._letters(name, o) for o in self.entrants if o != name))
            for name in self.entrants
        }
        return dict(sorted(tallies.items(), key=lambda entry: -entry[1].share))

    @property
    def seat_a(self) -> Tally:
        """Whoever sat in seat A, over all bouts: a check that the seats are fair."""
        return Tally.of("".join(self.outcomes.values()))

    @property
    def bouts(self) -> int:
        return self.count * len(self.outcomes)

    def games(self) -> Iterator[tuple[str, str, bool]]:
        """`(winner, loser, draw)` for `rate`: every pair's first bout, then every second one."""
        for number in range(self.count):
            for (a, b), letters in self.outcomes.items():
                yield (b, a, False) if letters[number] == "b" else (a, b, letters[number] == "d")

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "feintlab-tournament",
            "version": 1,
            "seed": self.seed,
            "count": self.count,
            "bouts": self.bouts,
            "standings": [{"name": name} | asdict(row) for name, row in self.standings.items()],
            "pairs": [
                {"names": list(pair)} | asdict(self.head_to_head(*pair))
                for pair in combinations(self.standings, 2)
            ],
            "seat_a": asdict(self.seat_a),
            "rules": self.rules.model_dump(mode="json"),
        }

    def save(self, folder: str | Path, *, force: bool = False) -> Path:
        """Write tournament.json, results.csv and report.html, and return the report's path."""
        from feintlab.reports.page import figure_url, page
        from feintlab.reports.tournament import shares_figure

        folder = Path(folder)
        plot = shares_figure({n: (t.share, *t.interval) for n, t in self.standings.items()})
        rows = [(winner, loser, int(draw)) for winner, loser, draw in self.games()]
        files = {
            folder / SUMMARY_FILE: json_bytes(self.to_dict()),
            folder / RESULTS_FILE: csv_bytes([("winner", "loser", "draw"), *rows]),
            folder / REPORT_FILE: page("tournament.html", tournament=self, plot=figure_url(plot)),
        }
        write_files(files, force, self.inputs)
        return folder / REPORT_FILE

    def _letters(self, entrant: str, opponent: str) -> str:
        swapped = self.outcomes[opponent, entrant].translate(_OTHER_SEAT)
        return self.outcomes[entrant, opponent] + swapped
