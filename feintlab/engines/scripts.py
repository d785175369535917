"""Each engine's script, and the list of clips that it reads.

The scripts are copied as they are. Users' names reach them only as JSON, so they stay text.
"""

from collections.abc import Sequence
from importlib.resources import files as package_files
from pathlib import Path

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
    folder: Path, options: ExportOptions, clips: Sequence[ClipRecord], assets: str | None = None
) -> dict[Path, bytes]:
    """`assets` is the `unreal_folder`. Clips that make no fighter get one named after their GLB."""
    if options.engine is None:
        return {}
    listed = {
        "format": "feintlab-import",
        "version": 1,
        "root_motion": options.root_motion,
        "clips": [clip.model_dump(mode="json") for clip in clips],
    }
    if options.engine == "unreal":
        glbs = [Path(clip.file).stem for clip in clips]
        listed["unreal_folder"] = assets or unreal_folder(*glbs[:1] or ["clips"])
    return sidecar(folder, SCRIPTS[options.engine]) | {folder / IMPORT_LIST: json_bytes(listed)}
