"""Each engine's script, and the list of clips that it reads.

The scripts are copied as they are. Users' names reach them only as JSON, so they stay text.
"""

import json
from collections.abc import Sequence
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

from feintlab.engines.clip_names import identifier
from feintlab.engines.options import ExportOptions
from feintlab.files.feint_records import ClipRecord
from feintlab.files.output import json_bytes

IMPORT_LIST = "feintlab-import.json"
SCRIPTS = {
    "unreal": "import_into_unreal.py",
    "unity": "FeintlabClips.cs",
    "godot": "feintlab_markers.gd",
    "blender": "import_into_blender.py",
}


def sidecar(folder: Path, name: str) -> dict[Path, bytes]:
    return {folder / name: (package_files(__package__) / "sidecars" / name).read_bytes()}


def unreal_folder(*names: str) -> str:
    """Where a fighter's assets go in a project, by its own name and its character's."""
    return "/Game/Feintlab/" + "_".join(dict.fromkeys(map(identifier, names)))


def script_files(
    folder: Path,
    options: ExportOptions,
    clips: Sequence[ClipRecord],
    assets: str | None = None,
    beside: str = "",
) -> dict[Path, bytes]:
    """`assets` is the `unreal_folder`. Clips that make no fighter get one named after their GLB.

    `beside` is the feints.json or npc.json that this run leaves alone. Its clips stay in the list.
    """
    if options.engine is None:
        return {}
    names = {clip.name for clip in clips}
    kept = [
        clip
        for name, clip in (_still_listed(folder, beside) if beside else {}).items()
        if name not in names and (clip.get("own_file") or options.engine != "unreal")
    ]
    listed = {
        "format": "feintlab-import",
        "version": 1,
        "root_motion": options.root_motion,
        "clips": [clip.model_dump(mode="json") for clip in clips] + kept,
    }
    if options.engine == "unreal":
        glbs = [Path(clip.file).stem for clip in clips]
        listed["unreal_folder"] = assets or unreal_folder(*glbs[:1] or ["clips"])
    return sidecar(folder, SCRIPTS[options.engine]) | {folder / IMPORT_LIST: json_bytes(listed)}


def _still_listed(folder: Path, beside: str) -> dict[str, dict[str, Any]]:
    """The import list's clips that `beside` also has, by name, each with its own `root_motion`."""
    try:
        listed, other = (json.loads((folder / name).read_bytes()) for name in (IMPORT_LIST, beside))
        current = {clip["name"]: clip for clip in other["clips"]}
        return {
            clip["name"]: {"root_motion": listed["root_motion"]} | clip
            for clip in listed["clips"]
            if clip["name"] in current and current[clip["name"]].items() <= clip.items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}  # One is missing, or is not as feintlab wrote it.
