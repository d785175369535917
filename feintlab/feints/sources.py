"""The attacks that feints are cut from: those found in clips, or those of a fighter file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from feintlab.clips.library import Entry, Library, Rig, clip_named, load_library
from feintlab.errors import InputError, blaming
from feintlab.feint.strikes.attack import Attack, carried_to, cut_attack
from feintlab.fighters.loading import load_fighter
from feintlab.fighters.roster import boxer_library, library_of, strike_of
from feintlab.fighters.sheet import BOXER
from feintlab.files.names import named


@dataclass(frozen=True, eq=False)
class Source:
    """`entry` is the clip, holding only this attack's strike."""

    name: str
    entry: Entry

    def attack(self, rig: Rig | None = None, fps: float | None = None) -> Attack:
        """On its own rig and at its own rate, unless others are given."""
        entry = self.entry
        attack = cut_attack(entry.rig.humanoid(), entry.clip, entry.strikes[0], self.name)
        attack = carried_to((rig or entry.rig).humanoid(), attack)
        if fps is None or fps == attack.clip.fps:
            return attack
        clip, ratio = attack.clip.resampled(fps), fps / attack.clip.fps
        contact, release = (
            round(f * ratio) for f in (attack.strike.contact, attack.strike.release)
        )
        return Attack(
            attack.body,
            clip,
            replace(attack.strike, contact=contact, release=release, end=len(clip) - 1),
        )


def load_sources(
    paths: Sequence[Path | str], character: Path | str | None
) -> tuple[Library, list[Source]]:
    if len(paths) == 1 and Path(paths[0]).suffix.lower() == ".toml":
        return _corrected_sources(Path(paths[0]), character)
    library = (
        boxer_library() if list(paths) == [BOXER] else load_library(paths, character=character)
    )
    return library, [
        Source(attack.clip.name, replace(entry, strikes=(strike,)))
        for entry in library.entries
        for attack, strike in zip(entry.attacks(), entry.strikes, strict=True)
    ]


def select(library: Library, sources: list[Source], name: str | None) -> list[Source]:
    """The attacks of the clip, or the one attack, with this name. Raises if there are none."""
    entries = library.entries
    if name is not None:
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


def _corrected_sources(path: Path, character: Path | str | None) -> tuple[Library, list[Source]]:
    sheet = load_fighter(path, character=character).sheet
    sources = []
    with blaming(path, InputError):
        library = library_of(sheet)
        entries = {entry.name: entry for entry in library.entries}
        for name, table in sheet.attacks.items():
            if table.clip:
                entry = entries[named(table.clip, entries, "clip")]
                sources.append(
                    Source(name, replace(entry, strikes=(strike_of(name, table, entry),)))
                )
    return library, sources
