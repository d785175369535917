"""A user's clips, or the feints cut from them, made ready for inspection."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from animation.clip import Clip
from animation.formats import SUFFIXES
from feintlab.errors import InputError, blaming
from feintlab.feint_records import MANIFEST, FeintRecord, read_feints
from feintlab.library import Entry, Rig, load_library, load_rig
from feintlab.names import named
from viewer.colours import GREEN, PINK, STEEL, VIOLET
from viewer.inspection import ClipShow, Subject, unknown_subject
from viewer.scene.costume import dressed
from viewer.show import Band, Moment


def holds_clips(path: Path) -> bool:
    """Whatever does not is taken for a replay."""
    if path.is_file() and path.suffix.lower() not in (*SUFFIXES, ".json"):
        raise InputError(f"{path}: expected a replay (.json) or clips ({', '.join(SUFFIXES)})")
    return path.is_dir() or path.name == MANIFEST or path.suffix.lower() != ".json"


def clip_shows(path: Path, name: str | None, character: Path | None) -> list[ClipShow]:
    """Attacks come first. `name` keeps one clip, or all the feints of one attack."""
    folder = path if path.is_dir() else path.parent
    if path.exists() and (folder / MANIFEST).is_file():
        whole = path.is_dir() or path.name == MANIFEST
        records = [r for r in read_feints(folder) if whole or folder / r.file == path]
        if records:
            names = [(record.clip, record.source, record.source_clip) for record in records]
            return list(_feint_shows(folder, [records[i] for i in _chosen(names, name, path)]))
        path = folder if whole else path
    library = load_library([path], character=character)
    subject = cache(_subject)
    entries = sorted(library.entries, key=lambda entry: not entry.strikes)
    shows = [_entry_show(entry, subject(entry.rig)) for entry in entries]
    shows = shows or [_rest_show(rig) for rig in library.rigs]
    return [shows[i] for i in _chosen([(show.title,) for show in shows], name, path)]


def _chosen(names: Sequence[Sequence[str]], wanted: str | None, path: Path) -> list[int]:
    if wanted is not None:
        with blaming(path, InputError):
            wanted = named(wanted, [name for aliases in names for name in aliases], "clip")
    return [index for index, aliases in enumerate(names) if wanted is None or wanted in aliases]


def _subject(rig: Rig) -> Subject:
    if rig.body is None:
        return unknown_subject(rig.character.skeleton, rig.character.meshes)
    return Subject(rig.body.skeleton, dressed(rig.body, rig.character.meshes), rig.body.to_stage)


def _rest_show(rig: Rig) -> ClipShow:
    still = Clip("rest", 30.0, rig.character.skeleton.rest[None])
    return ClipShow(rig.path.stem, "no animation: the rest pose", _subject(rig), still)


def _entry_show(entry: Entry, subject: Subject) -> ClipShow:
    fps = entry.clip.fps
    bands, moments = [], []
    for strike in entry.strikes:
        retracts = min(max(strike.release, strike.contact + 1), strike.end)
        bands += [
            Band(strike.start / fps, strike.contact / fps, GREEN, "stretch out"),
            Band(strike.contact / fps, retracts / fps, PINK, "damage"),
            Band(retracts / fps, strike.end / fps, STEEL, "retract"),
        ]
        moments.append(Moment(strike.contact / fps, f"contact, {strike.limb.replace('_', ' ')}"))
    kind = entry.kind if entry.rig.body else "not a humanoid"
    note = f"{kind} · {entry.clip.duration_s:.2f} s at {fps:g} fps"
    nodes = sorted({strike.node for strike in entry.strikes})
    return ClipShow(entry.name, note, subject, entry.clip, bands, moments, nodes)


def _feint_shows(folder: Path, records: Sequence[FeintRecord]) -> Iterator[ClipShow]:
    rig_of, subject = cache(load_rig), cache(_subject)
    for record in records:
        rig = rig_of(folder / record.file)
        clips, joints = (
            {clip.name: clip for clip in rig.character.clips},
            rig.character.skeleton.names,
        )
        for name in (record.clip, record.source_clip):
            if name not in clips:
                raise InputError(f"{rig.path}: has no clip {name!r}, which {MANIFEST} lists")
        bands = [
            Band(0.0, record.reveal_s, GREEN, "as the attack"),
            Band(record.reveal_s, record.cancel_s, VIOLET, "revealed"),
            Band(record.cancel_s, record.duration_s, STEEL, "can cancel"),
            Band(record.source_contact_s, record.source_contact_s, PINK),
        ]
        moments = [
            Moment(record.reveal_s, "reveal"),
            Moment(record.turn_s, "furthest out"),
            Moment(record.cancel_s, "cancel"),
            Moment(record.source_contact_s, "the attack would land"),
        ]
        note = f"{record.method} feint, over a ghost of {record.source_clip}"
        nodes = [joints.index(record.joint)] if record.joint in joints else []
        feint, ghost = clips[record.clip], clips[record.source_clip]
        yield ClipShow(record.clip, note, subject(rig), feint, bands, moments, nodes, ghost)
