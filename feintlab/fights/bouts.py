"""Bouts between two NPCs, and their replay files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feintlab.errors import InputError, check_seed
from feintlab.fighters.sheet import Document, is_table, with_absolute_paths, with_relative_paths
from feintlab.fights.npcs import LoadedNpc, PolicySpec, load_npcs, rules_brought, seated
from feintlab.files.documents import MAX_RESULT_BYTES, checked, read_json
from feintlab.files.output import json_bytes, write_files
from feintlab.solutions.booking import BookedFight, book
from feintlab.solutions.solving import Solution
from feintlab.strategy.bouts.replay import REPLAY_VERSION, Replay
from feintlab.strategy.bouts.statistics import Statistics, summarise
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.contender import bouts_between
from feintlab.strategy.plans.matchup import Feinters
from feintlab.strategy.reactive.levels import LEVELS

if TYPE_CHECKING:
    from feintlab.fighters.loading import LoadedFighter

MAX_BOUTS = 1_000_000


@dataclass(frozen=True, eq=False)
class BoutSeries:
    """Totals over all the bouts, and the replay of the first.

    The replay's `cast["fighters"]` holds the origin of each side's clips.
    """

    statistics: Statistics
    replay: Replay
    fight: BookedFight
    npcs: tuple[LoadedNpc, LoadedNpc]
    seed: int

    @property
    def solution(self) -> Solution:
        """The strategies over plans, which are solved now if neither side needed them."""
        return self.fight.solution

    def to_dict(self) -> dict[str, Any]:
        settings = {"npc": [npc.name for npc in self.npcs], "seed": self.seed}
        return self.statistics.model_dump(mode="json") | settings

    def save_replay(self, path: str | Path, *, force: bool = False) -> None:
        inputs = (*self.fight.inputs, *self.npcs[0].inputs, *self.npcs[1].inputs)
        write_files({Path(path): replay_bytes(self.replay, Path(path))}, force, inputs)


def bout(
    a: "str | Path | LoadedFighter" = "boxer",
    b: "str | Path | LoadedFighter | None" = None,
    *,
    feints: Feinters = "both",
    npc: PolicySpec | Sequence[PolicySpec] = "minimax",
    count: int = 1,
    seed: int = 0,
    lookahead: int | None = None,
    rules: Rules | str | Path | None = None,
    character: str | Path | None = None,
    moves: str | Sequence[str] | None = None,
    invisible_feints: bool = False,
    workers: int | None = None,
) -> BoutSeries:
    """Solve as much of the fight as its NPCs need, and play it as `play_bouts` does."""
    _check_series(count, seed)
    npcs = load_npcs(npc)
    (a, first), (b, second) = seated(a, npcs[0]), seated(a if b is None else b, npcs[1])
    npcs = first, second
    fight = book(
        a,
        b,
        feints=feints,
        lookahead=lookahead,
        rules=rules,
        base=rules_brought(*npcs),
        character=character,
        moves=moves,
        invisible_feints=invisible_feints,
        workers=workers,
    )
    return _series(fight, npcs, count, seed)


def play_bouts(
    solution: Solution,
    *,
    npc: PolicySpec | Sequence[PolicySpec] = "minimax",
    count: int = 1,
    seed: int = 0,
) -> BoutSeries:
    """Play `count` bouts of a solved fight.

    `npc` is one policy for both sides, or one for each: a pair, or `"minimax,random"`. A policy
    is a built-in name, a function that takes a `Turn`, or such a function as `"file.py:name"`.
    """
    _check_series(count, seed)
    return _series(BookedFight.of(solution), load_npcs(npc), count, seed)


def _series(
    fight: BookedFight, npcs: tuple[LoadedNpc, LoadedNpc], count: int, seed: int
) -> BoutSeries:
    a, b = (npc.contender(fight.booking, side) for side, npc in enumerate(npcs))
    bouts = map(partial(bouts_between(fight.booking, a, b), seed), range(count))
    first = next(bouts)
    statistics = summarise(
        (a.fighter, b.fighter), (each.account() for each in chain([first], bouts))
    )
    replay = with_cast(first.replay(seed), fight.fighters, [npc.name for npc in npcs])
    return BoutSeries(statistics, replay, fight, npcs, seed)


def with_cast(replay: Replay, sides: "Sequence[LoadedFighter]", npcs: Sequence[str] = ()) -> Replay:
    """Reactive `npcs` are named too, so that the viewer can show their odds."""
    cast: dict[str, Any] = {"fighters": [side.origin for side in sides]}
    if any(npc in LEVELS for npc in npcs):
        cast["npcs"] = [npc if npc in LEVELS else None for npc in npcs]
    if any(side.sheet.has_own_clips for side in sides):
        cast["digests"] = [side.digests for side in sides]
    return replay.model_copy(update={"cast": cast})


def replay_bytes(replay: Replay, path: Path) -> bytes:
    """The content of a file at `path`. The paths to the clips count from its folder."""
    content = json_bytes(_with_paths(replay.to_dict(), with_relative_paths, path))
    if len(content) > MAX_RESULT_BYTES:
        raise InputError(
            f"{path}: the replay would pass the limit of {MAX_RESULT_BYTES >> 20} MB; "
            "play fewer or shorter rounds"
        )
    return content


def load_replay(path: str | Path) -> Replay:
    document = read_json(Path(path), REPLAY_VERSION)
    if document.get("format") != Replay.model_fields["format"].default:
        raise InputError(f"{path}: not a replay; `feintlab bout -o FILE.json` writes one")
    return checked(Replay, _with_paths(document, with_absolute_paths, Path(path)), path)


def _with_paths(
    replay: Document, change: Callable[[Document, Path], Document], path: Path
) -> Document:
    cast = replay.get("cast")
    if not (isinstance(cast, dict) and isinstance(cast.get("fighters"), list)):
        return replay

    def changed(origin: Document) -> Document:
        """A table is stored by its name alone, which is no path."""
        table = {"source": origin["source"]} if is_table(origin.get("source")) else {}
        return change(origin, path) | table

    origins = [changed(each) if isinstance(each, dict) else each for each in cast["fighters"]]
    return replay | {"cast": cast | {"fighters": origins}}


def _check_series(count: int, seed: int) -> None:
    if not 1 <= count <= MAX_BOUTS:
        raise InputError(f"count: expected 1 to {MAX_BOUTS:,} bouts, not {count}")
    check_seed(seed)
