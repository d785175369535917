"""What is in a user's files."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from feintlab.clips.library import Entry, Library, Rig, read_library
from feintlab.errors import InputError
from feintlab.feint.strikes.vocabulary import Kind
from feintlab.files.output import check_replaceable, write_files


@dataclass(frozen=True)
class StrikeInfo:
    """The limb stretches out until `contact_s`, does damage until `release_s`, then retracts.

    `confidence` runs from 0.5 to 1. Where it is low, `doubt` gives the main reason.
    """

    limb: str
    joint: str
    level: str
    start_s: float
    contact_s: float
    release_s: float
    end_s: float
    confidence: float
    doubt: str | None


@dataclass(frozen=True)
class ClipInfo:
    name: str
    duration_s: float
    fps: float
    kind: Kind
    purpose: str | None
    strikes: tuple[StrikeInfo, ...]


@dataclass(frozen=True)
class FileInfo:
    """`height` is in metres, or a glTF file's own units. `roles` names each part's joint."""

    path: str
    summary: str
    humanoid: bool
    joints: int
    skinned: bool
    height: float | None
    roles: dict[str, str]
    clips: tuple[ClipInfo, ...]


@dataclass(frozen=True)
class Inspection:
    """`errors` has a message for each file that could not be read."""

    files: tuple[FileInfo, ...]
    errors: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def inspect(
    *paths: Path | str, output: Path | str | None = None, force: bool = False
) -> Inspection:
    """The rig of each file, and each clip's kind and strikes: as found, or as one fighter file has
    them. `output` is an .html page that draws every strike, the least certain first.
    """
    if output is not None:
        if Path(output).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{output}: expected an .html page; `feintlab view -o` makes pictures")
        check_replaceable([Path(output)], force)
    library = _library([Path(path) for path in paths])
    if output is not None:
        write_files({Path(output): _page(library)}, force, library.paths)
    rigs = {rig.path: rig for rig in (*(entry.rig for entry in library.entries), *library.rigs)}
    entries: dict[Path, list[Entry]] = {rig.path: [] for rig in library.rigs}
    for entry in library.entries:
        entries.setdefault(entry.path, []).append(entry)
    files = tuple(_file_info(rigs[path], own) for path, own in entries.items())
    return Inspection(files, library.errors)


def _library(paths: list[Path]) -> Library:
    fighter_files = [path for path in paths if path.suffix.lower() == ".toml"]
    if not fighter_files:
        return read_library(paths)
    if len(paths) > 1:
        raise InputError(f"{fighter_files[0]}: a fighter file is inspected alone")
    from feintlab.fighters.corrections import corrected_library  # Clips alone need no fight model.

    return corrected_library(paths[0])


def _page(library: Library) -> bytes:
    from feintlab.reports.drawings import stage_drawing
    from feintlab.reports.page import page

    strikes = [
        (attack, strike.start / entry.clip.fps)
        for entry in library.entries
        for attack, strike in zip(entry.attacks(), entry.strikes, strict=True)
    ]
    strikes.sort(key=lambda pair: pair[0].strike.confidence)
    others = [entry.name for entry in library.entries if not entry.strikes]
    return page("strikes.html", strikes=strikes, stages=stage_drawing, others=others)


def _file_info(rig: Rig, entries: list[Entry]) -> FileInfo:
    character, body = rig.character, rig.body
    joints = int(character.skeleton.is_joint.sum())
    height = round(body.stature_m / body.stage_scale, 3) if body else None
    facts = [
        rig.problem or f"humanoid, {joints} joints, {height:g} tall",
        "skinned" if character.has_skin else "no skin",
        {0: "no animation", 1: "1 clip"}.get(len(entries), f"{len(entries)} clips"),
    ]
    roles = (
        {role: character.skeleton.names[node] for role, node in body.roles.items()} if body else {}
    )
    clips = tuple(map(_clip_info, entries))
    return FileInfo(
        str(rig.path),
        "; ".join(facts),
        bool(body),
        joints,
        character.has_skin,
        height,
        roles,
        clips,
    )


def _clip_info(entry: Entry) -> ClipInfo:
    fps = entry.clip.fps
    strikes = tuple(
        StrikeInfo(
            limb=strike.limb.value,
            joint=entry.rig.character.skeleton.names[strike.node],
            level=strike.level,
            start_s=round(strike.start / fps, 4),
            contact_s=round(strike.contact / fps, 4),
            release_s=round(strike.release / fps, 4),
            end_s=round(strike.end / fps, 4),
            confidence=strike.confidence,
            doubt=strike.doubt,
        )
        for strike in entry.strikes
    )
    return ClipInfo(
        entry.name, round(entry.clip.duration_s, 6), fps, entry.kind, entry.purpose, strikes
    )
