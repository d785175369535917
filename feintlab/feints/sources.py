"""The attacks that feints are cut from: those found in clips, or those of a fighter file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from feintlab.assets import BOXER_GLB
from feintlab.clips.arms import AS_FOUND, Arms
from feintlab.clips.library import Entry, Library, Rig, clip_named, clip_path, holding, load_library
from feintlab.errors import InputError, as_input_error
from feintlab.feint.strikes.attack import AttackClip, carried_to, cut_attack, resampled
from feintlab.fighters.roster import boxer_library, strike_of
from feintlab.files.names import named

if TYPE_CHECKING:  # Fighters are slow to import, and clips alone need none.
    from feintlab.fighters.loading import LoadedFighter


@dataclass(frozen=True, eq=False)
class Source:
    """`entry` is the clip, holding only this attack's strike."""

    name: str
    entry: Entry

    def attack(self, rig: Rig | None = None, fps: float | None = None) -> AttackClip:
        """On its own rig and at its own rate, unless others are given."""
        entry = self.entry
        attack = cut_attack(entry.rig.humanoid(), entry.clip, entry.strikes[0], self.name)
        attack = carried_to((rig or entry.rig).humanoid(), attack)
        return resampled(attack, fps) if fps else attack


@dataclass(frozen=True, eq=False)
class Footage:
    """What a user's paths hold, read once for every step that needs it.

    `given` is the fighter, where the path names one and not merely its clips.
    """

    paths: Sequence[Path | str]
    character: Path | str | None
    library: Library
    sources: list[Source]
    given: "LoadedFighter | None" = None

    @cached_property
    def fighter(self) -> "LoadedFighter":
        from feintlab.fighters.loading import fighter_from

        return self.given or fighter_from(self.library, self.paths, self.character)


def load_footage(
    paths: Sequence[Path | str], character: Path | str | None, arms: Arms = AS_FOUND
) -> Footage:
    """From clip files and folders, or from one fighter file."""
    if len(paths) == 1 and Path(paths[0]).suffix.lower() == ".toml":
        from feintlab.fighters.loading import load_fighter

        fighter = load_fighter(
            paths[0], character=character, weapon=arms.weapon, shield=arms.shield
        )
        return footage_of(fighter, paths[0], character)
    is_boxer = [clip_path(path) for path in paths] == [BOXER_GLB]
    library = boxer_library() if is_boxer else load_library(paths, character=character)
    library = holding(library, arms)
    sources = [
        Source(attack.clip.name, replace(entry, strikes=(strike,)))
        for entry in library.entries
        for attack, strike in zip(entry.attacks(), entry.strikes, strict=True)
    ]
    return Footage(paths, character, library, sources)


def select(library: Library, sources: list[Source], name: str | None) -> list[Source]:
    """The attacks of the clip, or the one attack, with this name. Raises if there are none."""
    entries = library.entries
    if name is not None:
        library.check_unshared(name)
        name = clip_named(name, [entry.name for entry in entries], (s.name for s in sources))
        sources = [source for source in sources if name in (source.name, source.entry.name)]
        entries = tuple(entry for entry in entries if entry.name == name)
    if sources:
        return sources
    if all(rig.problem for rig in library.rigs):
        raise InputError(str(library.rigs[0].problem))
    if not entries:
        raise InputError("there is no animation, only a character; give it as --character")
    what = (
        f"{entries[0].name!r}, which looks like {_A_KIND[entries[0].kind]}"
        if len(entries) == 1
        else f"any of {len(entries)} clips"
    )
    raise InputError(
        f"no strike found in {what}; a feint is cut from a punch, kick or swing. "
        "If there is one, give its limb and contact_s in a fighter file"
    )


_A_KIND = {
    "defence": "a defence",
    "reaction": "a reaction",
    "transition": "a transition",
    "other": "no fighting move",
    "attack": "an attack",
}


def footage_of(fighter: "LoadedFighter", file: Path | str, character: Path | str | None) -> Footage:
    """The attacks as the fighter's file has them."""
    with as_input_error(file, InputError):
        library, sources = fighter.roster.library, []
        entries = {entry.name: entry for entry in library.entries}
        for name, table in fighter.sheet.attacks.items():
            if table.use and table.clip:
                entry = entries[named(table.clip, entries, "clip")]
                strike = strike_of(name, table, entry)
                sources.append(Source(name, replace(entry, strikes=(strike,))))
    return Footage([file], character, library, sources, fighter)
