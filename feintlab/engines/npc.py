"""A solved NPC, ready for a game."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from feintlab.engines.clip_export import ClipExport
from feintlab.engines.move_clips import move_items
from feintlab.engines.npc_file import NPC_FILE, NpcFile, npc_file
from feintlab.engines.options import ExportOptions
from feintlab.engines.scripts import IMPORT_LIST, SCRIPTS, script_files, sidecar, unreal_folder
from feintlab.engines.unreal_tables import TABLE_FILES, table_files
from feintlab.files.earlier_files import write_feint_files
from feintlab.files.feint_records import MANIFEST
from feintlab.files.output import json_bytes
from feintlab.solutions.solving import Solution


@dataclass(frozen=True, eq=False)
class Npc:
    """`document` is what npc.json holds, and `clip_export` has the clips that it names."""

    document: NpcFile
    clip_export: ClipExport
    inputs: tuple[Path, ...]

    @property
    def unreal_folder(self) -> str:
        return unreal_folder(self.document.fighter.name, self.clip_export.items[0].rig.path.stem)

    def to_dict(self) -> dict[str, Any]:
        clips = [record.model_dump(mode="json") for record in self.clip_export.records.values()]
        return self.document.model_dump(mode="json") | {"clips": clips}

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        options = self.clip_export.options
        files = self.clip_export.files(folder) | sidecar(folder, "feintlab_npc.hpp")
        clips = list(self.clip_export.records.values())
        files |= script_files(folder, options, clips, self.unreal_folder)
        if options.engine == "unreal":
            files |= table_files(folder, self.document, self.unreal_folder)
        return files | {folder / NPC_FILE: json_bytes(self.to_dict())}

    def save(self, folder: Path | str, *, force: bool = False) -> None:
        """Write npc.json, the C++ header, the moves' clips and what the engine needs.

        What only an earlier NPC needed there is moved to the subfolder `earlier`.
        """
        folder = Path(folder)
        # Feints that share the folder still need their script.
        scripts = () if (folder / MANIFEST).exists() else (IMPORT_LIST, *SCRIPTS.values())
        write_feint_files(folder, self.files(folder), force, self.inputs, (*scripts, *TABLE_FILES))


def make_npc(
    solution: Solution, export: ExportOptions | None = None, *, taken: Iterable[str] = ()
) -> Npc:
    """Side A of a solved fight, with a clip for each of its moves. No clip gets a `taken` name."""
    options = export or ExportOptions()
    fighter = solution.fighters[0]
    items = move_items(fighter, options, taken)
    clips = {m.name: item.clip.name for m, item in zip(fighter.moves.moves, items, strict=False)}
    clip_export = ClipExport(items, options, "_moves.glb", own_clips=False)
    return Npc(npc_file(solution, clips), clip_export, solution.inputs)
