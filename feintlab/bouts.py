"""Bouts between two NPCs, and their replay files."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feintlab.errors import InputError, blaming
from feintlab.output import json_bytes, write_files
from feintlab.solving import Solution, solve
from feintlab.user_files import checked, read_json
from strategy.errors import FightError
from strategy.fight.bout import play_bout
from strategy.fight.matchup import Feinters
from strategy.fight.recording import replay_of
from strategy.fight.replay import REPLAY_VERSION, Replay
from strategy.fight.rules import Rules
from strategy.fight.statistics import Statistics, summarise
from strategy.npc.policies import check_policies, policy_odds

if TYPE_CHECKING:
    from feintlab.fighters import LoadedFighter

MAX_BOUTS = 1_000_000


@dataclass(frozen=True, eq=False)
class BoutSeries:
    """Totals over all the bouts, and the replay of the first.

    The replay's `cast["fighters"]` holds the origin of each side's clips.
    """

    statistics: Statistics
    replay: Replay
    solution: Solution
    npc: tuple[str, ...]
    seed: int

    def to_dict(self) -> dict[str, Any]:
        settings = {"npc": list(self.npc), "seed": self.seed}
        return self.statistics.model_dump(mode="json") | settings

    def save_replay(self, path: str | Path, *, force: bool = False) -> None:
        write_files({Path(path): json_bytes(self.replay.to_dict())}, force, self.solution.inputs)


def bout(
    a: "str | Path | LoadedFighter" = "boxer",
    b: "str | Path | LoadedFighter | None" = None,
    *,
    feints: Feinters = "both",
    npc: str | Sequence[str] = "minimax",
    count: int = 1,
    seed: int = 0,
    lookahead: int | None = None,
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
    invisible_feints: bool = False,
    workers: int | None = None,
) -> BoutSeries:
    """`solve` the fight, then `play_bouts`."""
    _checked_series(npc, count, seed)
    solution = solve(
        a,
        b,
        feints=feints,
        lookahead=lookahead,
        rules=rules,
        character=character,
        invisible_feints=invisible_feints,
        workers=workers,
    )
    return play_bouts(solution, npc=npc, count=count, seed=seed)


def play_bouts(
    solution: Solution, *, npc: str | Sequence[str] = "minimax", count: int = 1, seed: int = 0
) -> BoutSeries:
    """Play `count` bouts of a solved fight.

    `npc` is `minimax` or `random` for both sides, or one for each: a pair, or `"minimax,random"`.
    """
    policies = _checked_series(npc, count, seed)
    matchup, odds = solution.solved.matchup, policy_odds(solution.solved, policies)
    first = play_bout(matchup, odds, seed)
    others = (play_bout(matchup, odds, seed, number) for number in range(1, count))
    statistics = summarise(matchup.fighters, chain([first], others))
    cast = {"fighters": [fighter.origin for fighter in solution.fighters]}
    replay = replay_of(first).model_copy(update={"cast": cast})
    return BoutSeries(statistics, replay, solution, policies, seed)


def load_replay(path: str | Path) -> Replay:
    document = read_json(Path(path), REPLAY_VERSION)
    if document.get("format") != Replay.model_fields["format"].default:
        raise InputError(f"{path}: not a replay; `feintlab bout -o FILE.json` writes one")
    return checked(Replay, document, path)


def _checked_series(npc: str | Sequence[str], count: int, seed: int) -> tuple[str, ...]:
    """The policy of each side."""
    if not 1 <= count <= MAX_BOUTS:
        raise InputError(f"count: expected 1 to {MAX_BOUTS:,} bouts, not {count}")
    if seed < 0:
        raise InputError(f"seed: expected a whole number from 0, not {seed}")
    names = tuple(
        name.strip().lower() for name in (npc.split(",") if isinstance(npc, str) else npc)
    )
    policies = names * 2 if len(names) == 1 else names
    with blaming("npc", FightError):
        check_policies(policies)
    return policies
