"""Noticing that the files which a fighter was worked out from have changed."""

import hashlib
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import unquote_to_bytes

from feintlab.animation.formats import SUFFIXES
from feintlab.clips.library import Library
from feintlab.fighters.roster import Roster
from feintlab.fighters.sheet import BORROWED, AttackTable, Document, Sheet, is_table
from feintlab.fighters.working_out.choose import found_attacks, strike_meant

_DIGEST_LETTERS = 12
# Where no digests were kept, a contact that is this near to the written one is the same strike.
_SAME_CONTACT_S = 0.1
_ONE_COPY_S = 10  # Files this close in age were copied or checked out together.


def digests_of(sheet: Sheet, inputs: Iterable[Path]) -> dict[str, str]:
    """A digest of each input that is the user's source or in it, by its path from that folder."""
    if not (sheet.has_own_clips or is_table(sheet.source)):
        return {}
    source = Path(str(sheet.source))
    folder = source if source.is_dir() else source.parent
    files = (file.parent.resolve() / file.name for file in inputs)
    own = (f for f in files if f.is_relative_to(source) and f.suffix.lower() != ".toml")
    return {f.relative_to(folder).as_posix(): _digest(f) for f in own if f.is_file()}


def files_of(sheet: Sheet, digests: Document) -> list[Path]:
    """Those of the recorded files that are still there."""
    return [path for path in _recorded(sheet, digests) if path.is_file()]


def changed_files(sheet: Sheet, digests: Document) -> list[Path]:
    """Files that differ or are gone. A source that is gone altogether has changed nothing."""
    if sheet.source is None or not Path(sheet.source).exists():
        return []
    recorded = _recorded(sheet, digests)
    return [path for path, old in recorded.items() if not path.is_file() or _digest(path) != old]


def newer_files(sheet: Sheet, file: Path) -> set[Path]:
    """For a fighter file without digests: the clips that were saved well after it."""
    source = Path(str(sheet.source))
    if not (sheet.has_own_clips and source.exists()):
        return set()
    after_s = file.stat().st_mtime + _ONE_COPY_S
    files = source.rglob("*") if source.is_dir() else [source]
    clips = (path for path in files if path.suffix.lower() in SUFFIXES and path.is_file())
    return {path for path in clips if path.stat().st_mtime > after_s}


def moved_strikes(
    sheet: Sheet,
    clips: Library,
    digests: Document,
    repointed: Collection[str] = (),
    newer: Collection[Path] = (),
) -> dict[str, Document]:
    """For each attack whose clip is not the one that it was measured in, the strike there now.

    That is empty if none is found. Attacks that are `repointed` are known to have another clip.
    Without digests, a clip is another if its file is `newer` and its strike is plainly different.
    """
    roster = Roster(clips, sheet.stance)
    found = found_attacks(roster)
    known = {entry.name.casefold(): entry for entry in clips.entries}
    new_files = {r.path for r in clips.rigs if digests and _digest(r.path) not in digests.values()}
    moved = {}
    for name, table in sheet.attacks.items():
        if not (table.use and table.clip) or table.clip.startswith(BORROWED):
            continue
        if (entry := known.get(table.clip.casefold())) is None:
            continue  # Whatever needs the clip will say that it is gone.
        strikes = [stages for stages in found.values() if stages["clip"] == entry.name]
        nearest = min(
            strikes, key=lambda s: abs(s["contact_s"] - (table.contact_s or 0)), default={}
        )
        is_new = entry.path in new_files or (entry.path in newer and _is_another(nearest, table))
        if is_new and sheet.has_own_clips:
            moved[name] = found[name] if found.get(name) in strikes else nearest
        elif name in repointed:
            meant = strike_meant(entry.name, table, found)
            moved[name] = meant if meant in strikes else nearest
    return moved


def _is_another(strike: Document, table: AttackTable) -> bool:
    if not strike or table.contact_s is None:
        return False
    gap_s = abs(strike["contact_s"] - table.contact_s)
    return bool(strike["limb"] != table.limb or gap_s > _SAME_CONTACT_S)


def _recorded(sheet: Sheet, digests: Document) -> dict[Path, object]:
    source = Path(str(sheet.source))
    if source.is_file() and digests:  # It may have been renamed, or swapped for another.
        return {source: digests.get(source.name, next(iter(digests.values())))}
    return {source / name: digest for name, digest in digests.items()}


def _digest(path: Path) -> str:
    """A .gltf keeps its keys in .bin files beside it."""
    buffers = []
    if path.suffix.lower() == ".gltf":
        text = unquote_to_bytes(path.read_bytes())
        beside = sorted(path.parent.glob("*.bin"))
        buffers = [b for b in beside if os.fsencode(b.name) in text]
    digest = hashlib.sha256()
    for part in (path, *buffers):
        with part.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:_DIGEST_LETTERS]
