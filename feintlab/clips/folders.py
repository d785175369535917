"""Which files in a user's folders are their clips."""

import os
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from pathlib import Path

from feintlab.animation import formats
from feintlab.animation.character import Character
from feintlab.errors import InputError, as_input_error
from feintlab.files.earlier_files import EARLIER, listed_clip_files
from feintlab.files.output import is_own_output

MAX_FILES = 5000
CORNERS = ("red", "blue")  # the nodes that carry the fighters of a baked bout
_UNITY_CACHES = ("Library", "Temp", "Packages")


def clip_files(paths: Iterable[Path]) -> dict[Path, bool]:
    """Each file once, and whether it was found in a folder."""
    found: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        for file in _folder_files(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), (file, path.is_dir()))
    return dict(found.values())


def files_below(folder: Path) -> Iterator[Path]:
    """The animation files in a fixed order, without hidden ones and a Unity project's caches."""
    for place, folders, names in os.walk(folder):
        caches = _UNITY_CACHES if {"Assets", "ProjectSettings"} <= set(folders) else ()
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in caches)
        yield from (Path(place, name) for name in sorted(names) if is_animation_file(name))


def is_animation_file(name: str) -> bool:
    return name.lower().endswith(formats.SUFFIXES) and not name.startswith(".")


def made_by_feintlab(files: Iterable[Path]) -> set[Path]:
    """Those that `feint`, `npc` or `demo` wrote. What `convert` writes is the user's clip."""
    files = list(files)
    listed = {clip for place in {f.parent for f in files} for clip in listed_clip_files(place)}
    return {f for f in files if f in listed or (f.parent.name == EARLIER and is_own_output(f))}


def passed_over(folder: Path, read: Container[Path]) -> list[Path]:
    """The files of a folder that were not taken for the user's clips, but for retired ones."""
    files = islice(files_below(folder), MAX_FILES)
    return [file for file in files if file not in read and file.parent.name != EARLIER]


def is_baked_bout(character: Character) -> bool:
    """Told by what it holds, because it is one file that users rename and move about."""
    skeleton = character.skeleton
    corners = [node for node, name in enumerate(skeleton.names) if name in CORNERS]
    return len(corners) == len(CORNERS) and all(
        skeleton.parents[node] < 0 and skeleton.is_joint[skeleton.subtree(node)].any()
        for node in corners
    )


def _folder_files(folder: Path) -> list[Path]:
    """Clips in and below a folder. Feints written there count only if they are all there is."""
    with as_input_error(folder):
        os.scandir(folder).close()  # `os.walk` would pass over a folder that may not be read.
        files = list(islice(files_below(folder), MAX_FILES + 1))
        if len(files) > MAX_FILES:
            raise InputError(f"{folder}: more than {MAX_FILES} clip files; choose a smaller folder")
        if not files:
            raise InputError(f"{folder}: no .glb, .gltf, .vrma, .fbx or .bvh file in this folder")
        current = [file for file in files if file.parent.name != EARLIER]
        return sorted(set(files) - made_by_feintlab(files) or current or files)
