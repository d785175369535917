"""A solved NPC, ready for a game."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from feintlab.engines.clip_export import ClipExport
from feintlab.engines.move_clips import move_items
from feintlab.engines.npc_file import MINIMAX, NPC_FILE, NpcFile, plan_npc_file, reactive_npc_file
from feintlab.engines.npc_policy import MAX_POLICY_BYTES, POLICY_FILE, fitted, policy_bytes
from feintlab.engines.npc_trace import TRACE_FILE, trace_bytes
from feintlab.engines.options import ExportOptions
from feintlab.engines.scripts import IMPORT_LIST, SCRIPTS, script_files, sidecar, unreal_folder
from feintlab.engines.unreal_tables import TABLE_FILES, table_files
from feintlab.errors import InputError, as_input_error
from feintlab.fighters.loading import is_from_clips
from feintlab.files.earlier_files import write_feint_files
from feintlab.files.feint_records import MANIFEST
from feintlab.files.output import json_bytes
from feintlab.solutions.booking import book
from feintlab.solutions.reactive_report import ReactiveReport
from feintlab.solutions.solving import Solution, solve
from feintlab.strategy.npc.reactive import ReactiveAgent
from feintlab.strategy.reactive.levels import LEVELS, RING, SOLVED
from feintlab.strategy.reactive.solution import ReactiveSolution
from feintlab.strategy.reactive.solver import certify
from feintlab.strategy.reactive.table import OddsTable
from feintlab.strategy.spelling import suggestion

SAMPLER = "feintlab_npc.hpp"
CONTROLLERS = {
    "unreal": "feintlab_controller.hpp",
    "unity": "FeintlabController.cs",
    "godot": "feintlab_controller.gd",
}
_PLAY_FILES = (SAMPLER, *CONTROLLERS.values(), POLICY_FILE, TRACE_FILE)

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Npc:
    """`document` is what npc.json holds, and `clip_export` has the clips that it names.

    Only a reactive NPC has `data`: its policy and its trace, by file name.
    """

    document: NpcFile
    clip_export: ClipExport
    inputs: tuple[Path, ...]
    data: Mapping[str, bytes]

    @property
    def unreal_folder(self) -> str:
        return unreal_folder(self.document.fighter.name, self.clip_export.items[0].rig.path.stem)

    @property
    def code(self) -> tuple[str, ...]:
        """The files that play it: the chosen engine's controller, or all three."""
        own = CONTROLLERS.get(self.clip_export.options.engine or "")
        return ((own,) if own else tuple(CONTROLLERS.values())) if self.data else (SAMPLER,)

    def to_dict(self) -> dict[str, Any]:
        clips = [record.model_dump(mode="json") for record in self.clip_export.records.values()]
        return self.document.model_dump(mode="json") | {"clips": clips}

    def may_replace(self, folder: Path) -> bool:
        """Whether to write it unasked, as `feint` does: not over a reactive NPC."""
        return not (folder / POLICY_FILE).exists()

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        options = self.clip_export.options
        files = self.clip_export.files(folder) | {folder / n: data for n, data in self.data.items()}
        for name in self.code:
            files |= sidecar(folder, name)
        clips = list(self.clip_export.records.values())
        files |= script_files(folder, options, clips, self.unreal_folder, beside=MANIFEST)
        if options.engine == "unreal":
            files |= table_files(folder, self.document, self.unreal_folder)
        return files | {folder / NPC_FILE: json_bytes(self.to_dict())}

    def save(self, folder: Path | str, *, force: bool = False) -> None:
        """Write npc.json, what plays it, the moves' clips and what the engine needs.

        What only an earlier NPC needed there is moved to the subfolder `earlier`.
        """
        folder = Path(folder)
        # Feints that share the folder still need their script.
        scripts = () if (folder / MANIFEST).exists() else (IMPORT_LIST, *SCRIPTS.values())
        sidecars = (*scripts, *TABLE_FILES, *_PLAY_FILES)
        write_feint_files(folder, self.files(folder), force, self.inputs, sidecars)


def exported_name(npc: str) -> str:
    """`minimax` or a reactive level, for which `easy`, `normal` and `hard` are short."""
    name, known = npc.strip().lower(), (*LEVELS, MINIMAX)
    if not (found := [each for each in known if each in (name, f"{SOLVED}-{name}")]):
        raise InputError(
            f"npc: {npc!r} cannot be exported{suggestion(npc, known) or '.'} "
            f"Choose from {', '.join(known)}"
        )
    return found[0]


def solve_for_export(
    a: str, b: str | None, *, npc: str | None, lookahead: int | None, **options: Any
) -> Solution | ReactiveReport:
    """What `make_npc` needs for `npc`. The options are those of `solve`.

    With none named, fighters made from clips react, unless a `lookahead` asks for plans.
    """
    reacts = is_from_clips(a) and is_from_clips(b or a) and lookahead is None
    if exported_name(npc or (SOLVED if reacts else MINIMAX)) == MINIMAX:
        return solve(a, b, lookahead=lookahead, **options)
    if lookahead is not None:
        raise InputError("--lookahead is for plans; the reactive NPC has none")
    fight = book(a, b, base=RING, **options)
    try:
        return fight.report()
    except InputError as error:
        raise InputError(f"{error}. Or export the NPC that follows plans: --npc minimax") from error


def make_npc(
    solution: Solution | ReactiveReport,
    export: ExportOptions | None = None,
    *,
    npc: str | None = None,
    taken: Iterable[str] = (),
) -> Npc:
    """Side A of a solved fight, with a clip for each of its moves. No clip gets a `taken` name.

    What `solve` returns gives the minimax NPC. What `solve_reactive` returns gives the reactive
    one, at the level `npc`.
    """
    has_plans = isinstance(solution, Solution)
    name = exported_name(npc or (MINIMAX if has_plans else SOLVED))
    if has_plans != (name == MINIMAX):
        needed = "solve_reactive" if has_plans else "solve"
        raise InputError(f"npc: {name} is made from what feintlab.{needed} returns")
    options, fighter = export or ExportOptions(), solution.fighters[0]
    items = move_items(fighter, options, taken)
    clips = {m.name: item.clip.name for m, item in zip(fighter.moves.moves, items, strict=False)}
    clip_export = ClipExport(items, options, "_moves.glb", own_clips=False)
    if isinstance(solution, Solution):
        return Npc(plan_npc_file(solution, clips), clip_export, solution.inputs, {})
    solved = solution.solved
    with as_input_error(fighter.moves.name, InputError):
        table, gain = _exported_table(solved, name)
    loosest = partial(ReactiveAgent, solved.table([*LEVELS][-1], 1))  # It tries every move.
    data = {
        POLICY_FILE: policy_bytes(solved.game, table),
        TRACE_FILE: trace_bytes(solved.game, table, loosest),
    }
    return Npc(reactive_npc_file(solved, name, gain, clips), clip_export, solution.inputs, data)


def _exported_table(solved: ReactiveSolution, level: str) -> tuple[OddsTable, float]:
    """Side A's odds as they fit in a policy, and the most that an opponent gains against them."""
    whole, gain = solved.table(level, 0), solved.best_response(level, 0)
    if (table := fitted(solved.game, whole, MAX_POLICY_BYTES)) is whole:
        return whole, gain
    rounded_gain = certify(solved, table, 0)
    log.info(
        "Rounded the odds to fit %g MB: the best opponent now gains %.1f a minute, not %.1f",
        *(MAX_POLICY_BYTES / 1e6, rounded_gain, gain),
    )
    return table, rounded_gain
