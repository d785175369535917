"""What is in a user's files."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from feintlab.clips.library import Entry, Rig, read_library
from feintlab.feint.strikes.name_clues import Kind


@dataclass(frozen=True)
class StrikeInfo:
    """The limb stretches out until `contact_s`, does damage until `release_s`, then retracts."""

    limb: str
    joint: str
    level: str
    start_s: float
    contact_s: float
    release_s: float
    end_s: float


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


def inspect(*paths: Path | str) -> Inspection:
    """The rig of each file, and each clip's kind and strikes."""
    library = read_library(paths)
    entries: dict[Rig, list[Entry]] = {rig: [] for rig in library.rigs}
    for entry in library.entries:
        entries[entry.rig].append(entry)
    return Inspection(tuple(_file_info(*pair) for pair in entries.items()), library.errors)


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
            strike.limb.value,
            entry.rig.character.skeleton.names[strike.node],
            strike.level,
            *(
                round(frame / fps, 4)
                for frame in (strike.start, strike.contact, strike.release, strike.end)
            ),
        )
        for strike in entry.strikes
    )
    return ClipInfo(
        entry.name, round(entry.clip.duration_s, 6), fps, entry.kind, entry.purpose, strikes
    )
