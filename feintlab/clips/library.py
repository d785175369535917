"""A user's clip files, read and sorted."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from feintlab.animation.clip import Clip
from feintlab.animation.formats.naming import is_generic
from feintlab.animation.motion.retarget import retargeted
from feintlab.assets.paths import BOXER_GLB
from feintlab.clips.arms import AS_FOUND, Arms, armed, settled
from feintlab.clips.folders import clip_files, is_baked_bout
from feintlab.clips.hosts import find_host
from feintlab.clips.rigs import Rig, log_notes, read_rig
from feintlab.errors import InputError
from feintlab.feint.strikes.attack import AttackClip, Strike, cut_attack
from feintlab.feint.strikes.kinds import Kind, Sorting, sort_clip
from feintlab.feint.strikes.track import Track
from feintlab.files.names import named
from feintlab.sharing import share_tasks

_TWINS_SHOWN = 4

log = logging.getLogger(__name__)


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

    def with_strikes(self, strikes: Sequence[Strike]) -> "Entry":
        if not strikes:
            return replace(self, kind="other", strikes=()) if self.strikes else self
        in_order = tuple(sorted(strikes, key=lambda strike: strike.contact))
        return replace(self, kind="attack", purpose=None, strikes=in_order)

    def clip_on(self, rig: Rig) -> Clip:
        if rig is self.rig:
            return self.clip
        return retargeted(self.clip, self.rig.humanoid(), rig.humanoid())


@dataclass(frozen=True, eq=False)
class Library:
    """`errors` has a message for each file that could not be read. `host` is the skinned character
    that carries the clips which came without a mesh, if there is one. `arms` is what the user
    asked its rigs to hold.
    """

    rigs: tuple[Rig, ...]
    entries: tuple[Entry, ...]
    errors: tuple[str, ...]
    host: Rig | None = None
    arms: Arms = AS_FOUND

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*(rig.path for rig in (*self.rigs, self.host) if rig), *self.arms.files)

    def check_unshared(self, name: str) -> None:
        """Raise if several clips had this name, and so none has it now."""
        if all(entry.name.casefold() != name.casefold() for entry in self.entries):
            twins = [e for e in self.entries if e.clip.name.casefold() == name.casefold()]
            if len(twins) > 1:
                choices = " or ".join(f"{e.name!r} for {e.path}" for e in twins[:_TWINS_SHOWN])
                raise InputError(f"{len(twins)} clips are named {name!r}; say {choices}")


def clip_path(given: Path | str) -> Path:
    """`boxer` is the bundled one, unless the user has a file or folder of that name."""
    return BOXER_GLB if str(given) == "boxer" and not Path(given).exists() else Path(given)


def clip_named(wanted: str, clips: Sequence[str], also: Iterable[str] = ()) -> str:
    """As `named`. A lone clip also answers to the take name that other tools show for it."""
    if len(clips) == 1 and is_generic(wanted):
        return clips[0]
    return named(wanted, [*clips, *also], "clip")


def load_rig(path: Path, joints: Mapping[str, str] | None = None) -> Rig:
    """As `read_rig`, and the user hears the reader's notes."""
    rig = read_rig(path, joints)
    log_notes([rig])
    return rig


def read_library(paths: Iterable[Path | str], joints: Mapping[str, str] | None = None) -> Library:
    """Every clip on its own rig. A bad file in a folder is reported and the rest go on."""
    in_folder = clip_files(map(clip_path, paths))
    results = share_tasks(partial(_read_and_sort, joints), in_folder, label="Reading")
    errors = [result for result in results if isinstance(result, str)]
    read = dict(result for result in results if not isinstance(result, str))
    if not read:
        raise InputError("\n".join(errors))
    for message in errors:
        log.warning("skipped %s", message)
    rigs = [r for r in read if not (in_folder[r.path] and is_baked_bout(r.character))] or list(read)
    log_notes(rigs)
    clips = [(rig, clip) for rig in rigs for clip in rig.character.clips]
    sortings = (sorting for rig in rigs for sorting in read[rig])
    entries = tuple(
        Entry(name, rig.path, rig, clip, sorting.kind, sorting.purpose, sorting.strikes)
        for name, (rig, clip), sorting in zip(_unique_names(clips), clips, sortings, strict=True)
    )
    if renamed := [entry for entry in entries if entry.name != entry.clip.name]:
        log.warning(
            "%d clips have the same name as another, so they go by where they are: %r is now %r",
            len(renamed),
            renamed[0].clip.name,
            renamed[0].name,
        )
    return Library(tuple(rigs), entries, tuple(errors))


def load_library(
    paths: Iterable[Path | str],
    *,
    character: Path | str | None = None,
    joints: Mapping[str, str] | None = None,
    arms: Arms = AS_FOUND,
) -> Library:
    """As `read_library`, with the clips that have no mesh carried onto a skinned character.

    That is `character` if given, else the one that `find_host` finds.
    """
    library = read_library(paths, joints)
    bare = [rig for rig in library.rigs if rig.body and not rig.character.has_skin]
    if character is not None:
        file = Path(character)
        read = (rig for rig in library.rigs if rig.path.resolve() == file.resolve())
        host: Rig | None = next(read, None) or load_rig(file, joints)
    else:
        host = find_host(library.rigs, bare[0], joints) if bare else None
        log_notes([host] if host and host not in library.rigs else [])
    if host is not None:
        moved = _carried([entry for entry in library.entries if entry.rig in bare], host)
        entries = tuple(moved.get(entry, entry) for entry in library.entries)
        library = replace(library, entries=entries, host=host)
    return holding(library, arms)


def _carried(entries: list[Entry], host: Rig) -> dict[Entry, Entry]:
    """Each with the same clip and strikes on the host, whose own weapon may change those."""
    body, moved = host.humanoid(), {}
    clips = share_tasks(partial(Entry.clip_on, rig=host), entries, label="Retargeting")
    for entry, clip in zip(entries, clips, strict=True):
        strikes = tuple(replace(strike, node=body.node(strike.limb)) for strike in entry.strikes)
        carried = replace(entry, rig=host, clip=clip, strikes=strikes)
        moved[entry] = _sorted_again(carried) if body.props else carried
    return moved


def holding(library: Library, arms: Arms) -> Library:
    """With `arms` in the hands of every rig, and the strikes that they then make."""
    if not arms:
        return library
    host = library.host
    attacks = [attack for entry in library.entries for attack in entry.attacks()]
    humanoids = [rig for rig in dict.fromkeys((*library.rigs, host)) if rig and rig.body]
    arms = settled(arms, humanoids, attacks)
    rigs = armed(arms, humanoids, attacks)
    return Library(
        tuple(rigs.get(rig, rig) for rig in library.rigs),
        tuple(
            _sorted_again(replace(e, rig=rigs[e.rig])) if e.rig in rigs else e
            for e in library.entries
        ),
        library.errors,
        host and rigs[host],
        arms,
    )


def _sorted_again(entry: Entry) -> Entry:
    """A weapon changes where and when a blow lands."""
    found = sort_clip(Track(entry.rig.humanoid(), entry.clip))
    return replace(entry, kind=found.kind, purpose=found.purpose, strikes=found.strikes)


def _read_and_sort(joints: Mapping[str, str] | None, path: Path) -> tuple[Rig, list[Sorting]] | str:
    """The file with what each of its clips is, or why it cannot be read. May run in a worker."""
    try:
        rig = read_rig(path, joints)
    except InputError as error:
        return str(error)
    body, clips = rig.body, rig.character.clips
    return rig, [sort_clip(Track(body, clip)) if body else Sorting("other") for clip in clips]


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
