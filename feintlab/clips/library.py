"""A user's clip files, read and sorted."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from feintlab.animation import formats
from feintlab.animation.body import Body
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.naming import is_generic
from feintlab.animation.humanoid import NotHumanoidError, find_body
from feintlab.animation.humanoid.names import side_and_stem
from feintlab.animation.motion.retarget import retargeted
from feintlab.assets.paths import BOXER_GLB
from feintlab.errors import InputError, as_input_error
from feintlab.feint.strikes.attack import AttackClip, Strike, cut_attack
from feintlab.feint.strikes.kinds import Kind, Sorting, sort_clip
from feintlab.feint.strikes.track import Track
from feintlab.files.earlier_files import EARLIER, listed_clip_files
from feintlab.files.names import named
from feintlab.files.output import is_own_output

MAX_FILES = 5000
_NEIGHBOURS_TRIED = 6

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Rig:
    """One file. Where it holds no humanoid, `body` is None and `problem` says what it is."""

    path: Path
    character: Character
    body: Body | None
    problem: str | None = None

    def humanoid(self) -> Body:
        if self.body is None:
            raise InputError(f"{self.path}: {self.problem}")
        return self.body


@dataclass(frozen=True, eq=False)
class Entry:
    """A clip on `rig`, read from `path`. `name` is unique in its library."""

    name: str
    path: Path
    rig: Rig
    clip: Clip
    kind: Kind
    purpose: str | None
    strikes: tuple[Strike, ...]

    def attacks(self) -> list[AttackClip]:
        """One for each strike, numbered if there are several."""
        several = len(self.strikes) > 1
        return [
            cut_attack(
                self.rig.humanoid(), self.clip, strike, f"{self.name}_{n}" if several else self.name
            )
            for n, strike in enumerate(self.strikes, start=1)
        ]

    def on(self, rig: Rig) -> "Entry":
        """The same clip and strikes on another rig."""
        if rig is self.rig:
            return self
        source, target = self.rig.humanoid(), rig.humanoid()
        strikes = tuple(replace(strike, node=target.node(strike.limb)) for strike in self.strikes)
        return replace(self, rig=rig, clip=retargeted(self.clip, source, target), strikes=strikes)


@dataclass(frozen=True, eq=False)
class Library:
    """`errors` has a message for each file that could not be read. `host` is the skinned character
    that carries the clips which came without a mesh, if there is one.
    """

    rigs: tuple[Rig, ...]
    entries: tuple[Entry, ...]
    errors: tuple[str, ...]
    host: Rig | None = None

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(rig.path for rig in (*self.rigs, self.host) if rig)


def clip_path(given: Path | str) -> Path:
    """`boxer` is the bundled one, unless the user has a file or folder of that name."""
    return BOXER_GLB if str(given) == "boxer" and not Path(given).exists() else Path(given)


def clip_named(wanted: str, clips: Sequence[str], also: Iterable[str] = ()) -> str:
    """As `named`. A lone clip also answers to the take name that other tools show for it."""
    if len(clips) == 1 and is_generic(wanted):
        return clips[0]
    return named(wanted, [*clips, *also], "clip")


def load_rig(path: Path, joints: Mapping[str, str] | None = None) -> Rig:
    """`joints` maps body parts to joint names; those not in this file are passed over."""
    with as_input_error(path, AnimationError):
        character = formats.read(path)
        names = character.skeleton.names
        own = {role: name for role, name in (joints or {}).items() if name in names}
        try:
            return Rig(path, character, find_body(character, own))
        except NotHumanoidError as error:
            return Rig(path, character, None, str(error))


def read_library(paths: Iterable[Path | str], joints: Mapping[str, str] | None = None) -> Library:
    """Every clip on its own rig. A bad file in a folder is reported and the rest go on."""
    rigs, errors = [], []
    files = dict(_clip_files(map(clip_path, paths)))
    for path, in_folder in files.items():
        try:
            rigs.append(load_rig(path, joints))
        except InputError as error:
            if not in_folder and len(files) == 1:
                raise
            errors.append(str(error))
    if not rigs:
        raise InputError("\n".join(errors))
    for message in errors:
        log.warning("skipped %s", message)
    clips = [(rig, clip) for rig in rigs for clip in rig.character.clips]
    entries = []
    for name, (rig, clip) in zip(_unique_names(clips), clips, strict=True):
        sorting = sort_clip(Track(rig.body, clip)) if rig.body else Sorting("other")
        entries.append(
            Entry(name, rig.path, rig, clip, sorting.kind, sorting.purpose, sorting.strikes)
        )
    return Library(tuple(rigs), tuple(entries), tuple(errors))


def load_library(
    paths: Iterable[Path | str],
    *,
    character: Path | str | None = None,
    joints: Mapping[str, str] | None = None,
) -> Library:
    """As `read_library`, with the clips that have no mesh carried onto a skinned character.

    That is `character` if given, else a skinned file among the clips or beside them.
    """
    library = read_library(paths, joints)
    bare = [rig for rig in library.rigs if rig.body and not rig.character.has_skin]
    if character is not None:
        file = Path(character)
        read = (rig for rig in library.rigs if rig.path.resolve() == file.resolve())
        host: Rig | None = next(read, None) or load_rig(file, joints)
    else:
        host = _skinned_neighbour(library, bare[0]) if bare else None
        if host:
            log.info("clips without a mesh are carried by %s", host.path)
    if host is None:
        return library
    host.humanoid()
    entries = tuple(entry.on(host) if entry.rig in bare else entry for entry in library.entries)
    return replace(library, entries=entries, host=host)


def _clip_files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether it was found in a folder."""
    seen = set()
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        files = _folder_files(path) if path.is_dir() else [path]
        for file in files:
            if file.resolve() not in seen:
                seen.add(file.resolve())
                yield file, path.is_dir()


def _folder_files(folder: Path) -> list[Path]:
    """Clips in and below a folder. Feints written there count only if they are all there is."""
    files = []
    with as_input_error(folder):
        for path in folder.rglob("*"):
            hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
            if path.suffix.lower() in formats.SUFFIXES and not hidden and not path.is_dir():
                files.append(path)
            if len(files) > MAX_FILES:
                raise InputError(
                    f"{folder}: more than {MAX_FILES} clip files; choose a smaller folder"
                )
        if not files:
            raise InputError(f"{folder}: no .glb, .gltf, .fbx or .bvh file in this folder")
        listed = {clip for place in {f.parent for f in files} for clip in listed_clip_files(place)}
        made = {f for f in files if (f in listed or f.parent.name == EARLIER) and is_own_output(f)}
        return sorted(set(files) - made or [f for f in files if f in listed] or files)


def _unique_names(clips: list[tuple[Rig, Clip]]) -> list[str]:
    """A clip's own name, or where that is shared, with as much of its path as tells it apart."""
    names = [clip.name for _, clip in clips]
    for depth in range(3):
        shared = Counter(name.casefold() for name in names)
        for index, (rig, clip) in enumerate(clips):
            if shared[names[index].casefold()] > 1:
                stem = rig.path.stem if rig.path.stem != clip.name else rig.path.parent.name
                label = (stem, f"{rig.path.parent.name}_{rig.path.name}", str(index + 1))[depth]
                names[index] = f"{label}_{clip.name}"
    return names


def _skinned_neighbour(library: Library, bare: Rig) -> Rig | None:
    """The skinned humanoid in the same folder whose joint names are most like `bare`'s."""
    folder = bare.path.parent
    rigs = [rig for rig in library.rigs if rig.path.parent == folder]
    read = {rig.path.name for rig in rigs}
    with as_input_error(folder):
        others = [
            path
            for path in folder.iterdir()
            if path.suffix.lower() in (".fbx", ".glb", ".gltf")
            and path.name not in read
            and path.is_file()
        ]
        others.sort(key=lambda path: (-path.stat().st_size, path))
    for path in others[:_NEIGHBOURS_TRIED]:
        try:
            rigs += [] if is_own_output(path) else [load_rig(path)]
        except InputError:
            continue  # the user did not ask for this file

    def spelling(rig: Rig) -> set[tuple[str | None, str]]:
        return set(map(side_and_stem, rig.character.skeleton.names))

    skinned = [rig for rig in rigs if rig.body and rig.character.has_skin]
    return max(skinned, key=lambda rig: len(spelling(rig) & spelling(bare)), default=None)
