"""Finding the user's character for clips that came without a mesh."""

import logging
import mmap
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from feintlab.animation.arrays import length
from feintlab.animation.formats.naming import moves
from feintlab.animation.humanoid.names import side_and_stem
from feintlab.clips import folders
from feintlab.clips.rigs import Rig, read_rig
from feintlab.errors import InputError
from feintlab.files.output import is_own_output

_MOST_READ = 6
_MOST_SEARCHED = 300
_SAME_SKELETON = 0.8  # of the body's joint names
_LEVELS_UP = 3
_CLIP_FOLDER = re.compile(r"anim|motion|mocap|clips", re.IGNORECASE)
_MODEL_FOLDER = re.compile(r"model|character|mesh|avatar|rigs?\b", re.IGNORECASE)
_SKIN_MARKS = (b"Cluster", b'"skins"')  # in an FBX, and in a glTF

log = logging.getLogger(__name__)


def find_host(rigs: Sequence[Rig], bare: Rig, joints: Mapping[str, str] | None) -> Rig | None:
    """A skinned humanoid beside `bare`, or else one with its skeleton elsewhere in the project."""
    known = {rig.path.resolve() for rig in rigs}
    folder = bare.path.parent.resolve()

    def skinned(own: Iterable[Rig], files: Iterable[Path]) -> list[Rig]:
        others = _read((file for file in files if file.resolve() not in known), bare, joints)
        return [rig for rig in chain(own, others) if rig.body and rig.character.has_skin]

    beside = (rig for rig in rigs if rig.path.parent.resolve() == folder)
    found = skinned(beside, _files_in(bare.path.parent))
    if not found:
        found = [rig for rig in skinned(rigs, ()) if _has_skeleton_of(bare, rig)]
    if not found:
        files = _project_files(folder)
        if not bare.path.is_absolute():  # The path is shown, and stored in what is written.
            files = (Path(os.path.relpath(file)) for file in files)
        found = [rig for rig in skinned((), files) if _has_skeleton_of(bare, rig)]
    if not found:
        return None
    host = max(found, key=lambda rig: _likeness(bare, rig))
    others = f", the best fit of {len(found)}; choose another with --character" * (len(found) > 1)
    log.info("clips without a mesh are carried by %s%s", host.path, others)
    return host


def searched_files(folder: Path) -> Iterator[Path]:
    """All that `find_host` may look at for a clip in this folder."""
    return chain(_files_in(folder), _project_files(folder.resolve()))


def _project_files(folder: Path) -> Iterator[Path]:
    """Nearest first. Outside an engine's project, only folders named for models are searched."""
    above = (folder, *folder.parents)
    project = next((place for place in above if _is_project(place)), None)
    for place in above[:_LEVELS_UP]:
        if place == project:
            break
        if _CLIP_FOLDER.search(place.name) or project:
            with suppress(OSError):
                yield from _files_in(place.parent)
                for sibling in sorted(place.parent.iterdir()):
                    if _MODEL_FOLDER.search(sibling.name):
                        yield from folders.files_below(sibling)
    if project:
        files = islice(folders.files_below(project), folders.MAX_FILES)
        yield from sorted(
            files, key=lambda file: not _MODEL_FOLDER.search(str(file.relative_to(project)))
        )


def _is_project(folder: Path) -> bool:
    """The top of a Unity, Unreal or Godot project's own files."""
    with suppress(OSError):
        return folder.name in ("Assets", "Content") or (folder / "project.godot").exists()
    return False


def _files_in(folder: Path) -> list[Path]:
    """The largest first, as a mesh takes room."""
    with suppress(OSError):
        files = [f for f in folder.iterdir() if folders.is_animation_file(f.name) and f.is_file()]
        return sorted(files, key=lambda file: (-file.stat().st_size, file))
    return []


def _read(files: Iterable[Path], bare: Rig, joints: Mapping[str, str] | None) -> Iterator[Rig]:
    """The likeliest few. The user did not ask for these files, so their faults go unreported."""
    hips = side_and_stem(bare.character.skeleton.names[bare.humanoid().roles["hips"]])[1]
    mark = re.compile(re.escape(hips.encode()), re.IGNORECASE)
    searched = dict.fromkeys(islice(files, _MOST_SEARCHED))
    made = folders.made_by_feintlab(searched)
    signs = {file: _signs(file, mark) for file in searched if file not in made}
    likely = sorted((file for file in signs if signs[file]), key=lambda file: -signs[file])
    for file in islice((file for file in likely if not is_own_output(file)), _MOST_READ):
        with suppress(InputError):
            rig = read_rig(file, joints)
            if not folders.is_baked_bout(rig.character):
                yield rig


def _signs(file: Path, joint: re.Pattern[bytes]) -> int:
    """Without parsing it: 0 if it has no skin, 1 if it may, and 2 if it also names this joint."""
    with suppress(OSError, ValueError):
        if file.is_file():
            with (
                file.open("rb") as opened,
                mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                if any(data.find(mark) >= 0 for mark in _SKIN_MARKS):
                    return 1 + bool(joint.search(data))
    return 0


def _has_skeleton_of(bare: Rig, rig: Rig) -> bool:
    names, own = bare.character.skeleton.names, _bone_lengths(rig)
    shared = [side_and_stem(names[node]) in own for node in bare.humanoid().roles.values()]
    return sum(shared) >= _SAME_SKELETON * len(shared)


def _likeness(bare: Rig, rig: Rig) -> tuple[int, float, bool]:
    """Joint names in common; then proportions, as clips are made for one character; then whether
    the file is the character itself, and not a clip that came with a skin."""
    ours, theirs = _bone_lengths(bare), _bone_lengths(rig)
    shared = sorted(ours.keys() & theirs.keys(), key=str)
    misfit_m = round(sum(abs(ours[name] - theirs[name]) for name in shared), 2)
    return len(shared), -misfit_m, not any(map(moves, rig.character.clips))


def _bone_lengths(rig: Rig) -> dict[tuple[str | None, str], float]:
    skeleton = rig.character.skeleton
    lengths = length(skeleton.rest.translation).tolist()
    return dict(zip(map(side_and_stem, skeleton.names), lengths, strict=True))
