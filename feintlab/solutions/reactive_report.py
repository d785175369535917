"""A fight's reactive NPC, solved: its certificate, and what it says of the fight."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from feintlab.fighters.loaded import LoadedFighter
from feintlab.files.output import json_bytes, write_files
from feintlab.reports.page import page
from feintlab.strategy.reactive.conduct import Conduct
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.solution import ReactiveSolution
from feintlab.strategy.reactive.verdicts import dead_moves, is_stalemate, stalemate_cures

REACTIVE_FILE, REPORT_FILE = "reactive.json", "reactive.html"
_HEADER = {"format": "feintlab-reactive", "version": 1}


@dataclass(frozen=True, eq=False)
class ReactiveReport:
    """Scores are damage dealt less damage taken, in a minute. `solved` has the NPCs themselves."""

    solved: ReactiveSolution
    fighters: tuple[LoadedFighter, LoadedFighter]
    inputs: tuple[Path, ...]

    @property
    def best_response_per_minute(self) -> float:
        """The most that any opponent scores against the NPC, beyond the game's value."""
        return self.solved.best_response()

    @property
    def damage_per_minute(self) -> float:
        """What the NPC deals in even play: the mean of the two sides'."""
        return sum(conduct.dealt for conduct in self.solved.even_play) / 2

    def to_dict(self) -> dict[str, Any]:
        solved, game = self.solved, self.solved.game
        levels = {
            name: {
                "reaction_ticks": level.mean_reaction_ticks(game.beat_ticks),
                "best_response_per_minute": max(
                    solved.best_response(name, side) for side in (0, 1)
                ),
            }
            for name, level in LEVELS.items()
        }
        sides = [
            {"name": fighter.name, "dead_moves": dead_moves(solved, side), **_described(conduct)}
            for side, (fighter, conduct) in enumerate(
                zip(game.fighters, solved.even_play, strict=True)
            )
        ]
        figures = {
            "best_response_per_minute": self.best_response_per_minute,
            "damage_per_minute": self.damage_per_minute,
            "value_per_minute": solved.value,
            "value_range": list(solved.value_range),
            "feint_worth": self._feint_worth(),
            "stalemate": is_stalemate(solved),
            "stalemate_cures": stalemate_cures(solved),
            "levels": levels,
            "sides": sides,
            "best_opponent": _described(solved.best_opponent),
            "states": len(solved.worlds.worlds),
            "views": len(solved.table().keys),
            "rounds": solved.rounds,
        }
        return {
            "reactive": figures,
            "fighters": [fighter.name for fighter in game.fighters],
            "symmetric": game.is_symmetric,
            "rules": game.rules.model_dump(mode="json"),
        }

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        document = self.to_dict()
        return {
            folder / REACTIVE_FILE: json_bytes(_HEADER | document),
            folder / REPORT_FILE: page("reactive.html", **document),
        }

    def save(self, folder: str | Path, *, force: bool = False) -> None:
        """Write the report, as reactive.json and reactive.html."""
        write_files(self.files(Path(folder)), force, self.inputs)

    def _feint_worth(self) -> dict[str, float] | None:
        """How much more A scores when it alone may feint, and the certain limits of that."""
        if not self.solved.lone_feints:
            return None
        least, most = self.solved.lone_feints
        low, high = (0.0, 0.0) if self.solved.game.is_symmetric else self.solved.value_range
        middle = (least + most) / 2 - self.solved.value
        return {"per_minute": middle, "at_least": least - high, "at_most": most - low}


def _described(conduct: Conduct) -> dict[str, Any]:
    shares = "feint_share", "landed_share", "trade_share", "attack_shares"
    return conduct.model_dump(mode="json") | {name: getattr(conduct, name) for name in shares}
