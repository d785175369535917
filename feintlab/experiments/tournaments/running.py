"""`tournament`: schedule the blocks, play those not yet played, and gather the results."""

import logging
from collections.abc import Sequence
from contextlib import closing, nullcontext
from itertools import permutations
from pathlib import Path

from feintlab.errors import InputError, check_seed
from feintlab.experiments.tournaments.blocks import Block, play_block, schedule
from feintlab.experiments.tournaments.entrants import Entrant, FighterSpec, enter
from feintlab.experiments.tournaments.progress import PROGRESS_FILE, SavedBlocks
from feintlab.experiments.tournaments.results import (
    REPORT_FILE,
    RESULTS_FILE,
    SUMMARY_FILE,
    Tournament,
)
from feintlab.fighters.rules_file import rules_inputs
from feintlab.fights.npcs import PolicySpec
from feintlab.files.documents import MAX_FILE_BYTES
from feintlab.files.locks import locked
from feintlab.files.output import check_replaceable
from feintlab.parallel import check_workers, finish_tasks
from feintlab.strategy.fight.rules import Rules

_RUN_LOCK = ".feintlab-tournament-lock"  # A second run waits, and then finds the bouts played.

log = logging.getLogger(__name__)


def tournament(
    fighters: FighterSpec | Sequence[FighterSpec] = (),
    *,
    npc: PolicySpec | Sequence[PolicySpec] | None = None,
    count: int = 100,
    seed: int = 0,
    output: str | Path | None = None,
    rules: Rules | str | Path | None = None,
    lookahead: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
) -> Tournament:
    """Each fighter enters with each policy, and each pair plays `count` bouts in each seat.

    By default a lone fighter enters as `minimax`, `hard`, `normal`, `easy` and `random`, and
    several enter as `minimax`. With an `output` folder, results are stored as they come, and the
    same call resumes. `workers`, or the Dask cluster at `scheduler`, does not change the result.
    """
    check_workers(workers, scheduler)
    check_seed(seed)
    if isinstance(npc, str):
        npc = npc.split(",")
    entrants, chosen = enter(
        [fighters] if isinstance(fighters, FighterSpec) else fighters,
        [npc] if callable(npc) else npc,
        rules,
        lookahead,
    )
    _check_count(count, entrants)
    read = [path for e in entrants for path in (*e.fighter.inputs, *e.policy.inputs)]
    inputs = tuple(dict.fromkeys([*read, *rules_inputs(rules)]))
    folder = None if output is None else Path(output)
    if folder:
        check_replaceable([folder / PROGRESS_FILE], force=True)
    with locked(folder, _RUN_LOCK) if folder else nullcontext():
        progress = SavedBlocks(folder, force)
        if folder:
            written = PROGRESS_FILE, SUMMARY_FILE, RESULTS_FILE, REPORT_FILE
            check_replaceable([folder / name for name in written], force, inputs)

        blocks = schedule(entrants, chosen, count, seed)
        _play(blocks, progress, workers, scheduler)
        names = tuple(entrant.name for entrant in entrants)
        letters: dict[tuple[str, str], list[str]] = {pair: [] for pair in permutations(names, 2)}
        for block in blocks:
            letters[block.a.name, block.b.name].append(progress.blocks[block.key])
        outcomes = {pair: "".join(parts) for pair, parts in letters.items()}
        finished = Tournament(names, outcomes, count, seed, chosen, inputs)
        if folder:
            finished.save(folder, force=force)
        # By the next run, a user's code may have weights or imports that no digest here covers.
        progress.forget(block.key for block in blocks if block.has_own_policy)
        progress.save()
    return finished


def _play(
    blocks: Sequence[Block], progress: SavedBlocks, workers: int | None, scheduler: str | None
) -> None:
    left = [b for b in blocks if len(progress.blocks.get(b.key, "")) != len(b.numbers)]
    total, to_play = (sum(len(block.numbers) for block in some) for some in (blocks, left))
    if to_play < total:
        log.info("Resuming: %d of %d bouts are already played", total - to_play, total)
    progress.save()  # A folder that cannot be written to fails before the work.
    label = f"Playing {to_play:,} bouts"
    results = finish_tasks(play_block, left, label=label, workers=workers, scheduler=scheduler)
    try:
        with closing(results):
            for index, letters in results:
                progress.add(left[index].key, letters)
    finally:
        progress.save()


def _check_count(count: int, entrants: Sequence[Entrant]) -> None:
    """The results file must stay small enough for `rate` to read."""
    row_bytes = 2 * max(len(e.name.encode(errors="replace").replace(b'"', b'""')) for e in entrants)
    most = (MAX_FILE_BYTES - 100) // ((row_bytes + 11) * len(entrants) * (len(entrants) - 1))
    if not 1 <= count <= most:
        raise InputError(f"count: expected 1 to {most:,} bouts for these entrants, not {count}")
