"""A user's clips, or the feints cut from them, made ready for inspection."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from feintlab.animation.clip import Clip
from feintlab.animation.formats import SUFFIXES
from feintlab.clips.arms import AS_FOUND, Arms
from feintlab.clips.library import (
    Entry,
    Rig,
    clip_path,
    holding,
    load_library,
    load_rig,
    read_library,
)
from feintlab.errors import InputError, as_input_error
from feintlab.feint.strikes.attack import Strike
from feintlab.files.documents import checked
from feintlab.files.feint_records import MANIFEST, FeintRecord, read_manifest
from feintlab.files.names import named
from feintlab.viewer.colours import GREEN, PINK, STEEL, VIOLET
from feintlab.viewer.inspection import ClipShow
from feintlab.viewer.scene.subject import Subject, subject_of, unknown_subject
from feintlab.viewer.show import Band, CaptionedMoment

Listed = tuple[ClipShow, list[str]]  # A show, and the names that choose it.


def holds_clips(path: Path) -> bool:
    """Whatever does not is taken for a replay."""
    if path.is_file() and path.suffix.lower() not in (*SUFFIXES, ".json", ".toml"):
        raise InputError(
            f"{path}: expected a replay (.json), a fighter file (.toml) or clips "
            f"({', '.join(SUFFIXES)})"
        )
    return path.is_dir() or path.name == MANIFEST or path.suffix.lower() != ".json"


def clip_shows(
    path: Path, name: str | None, character: Path | None, arms: Arms = AS_FOUND
) -> list[ClipShow]:
    """Attacks come first. `name` keeps one clip, or all the feints of one attack."""
    path = clip_path(path)
    listed = list(_feint_shows(path, arms)) or list(_library_shows(path, character, arms))
    if name is not None:
        with as_input_error(path, InputError):
            name = named(name, [alias for _, aliases in listed for alias in aliases], "clip")
    return [show for show, aliases in listed if name is None or name in aliases]


def strike_bands(strike: Strike, fps: float) -> list[Band]:
    retracts = min(max(strike.release, strike.contact + 1), strike.end)
    return [
        Band(strike.start / fps, strike.contact / fps, GREEN, "stretch out"),
        Band(strike.contact / fps, retracts / fps, PINK, "damage"),
        Band(retracts / fps, strike.end / fps, STEEL, "retract"),
    ]


def feint_bands(reveal_s: float, cancel_s: float, duration_s: float) -> list[Band]:
    return [
        Band(0.0, reveal_s, GREEN, "as the attack"),
        Band(reveal_s, cancel_s, VIOLET, "revealed"),
        Band(cancel_s, duration_s, STEEL, "can cancel"),
    ]


def _library_shows(path: Path, character: Path | None, arms: Arms) -> Iterator[Listed]:
    if path.suffix.lower() == ".toml":
        from feintlab.fighters.corrections import corrected_library  # It loads the fight model.

        library = corrected_library(path, character, arms)
    else:
        library = load_library([path], character=character, arms=arms)
    subject = cache(rig_subject)
    for entry in sorted(library.entries, key=lambda entry: not entry.strikes):
        yield _entry_show(entry, subject(entry.rig)), [entry.name]
    if not library.entries:
        yield from ((_rest_show(rig), [rig.path.stem]) for rig in library.rigs)


def _feint_shows(path: Path, arms: Arms) -> Iterator[Listed]:
    """Nothing unless a manifest lists `path`. The files' other clips, such as chains, come last."""
    folder = path if path.is_dir() else path.parent
    if not (path.exists() and (folder / MANIFEST).is_file()):
        return
    whole = path.is_dir() or path.name == MANIFEST
    manifest = read_manifest(folder)
    records = [record for record in manifest.feints if whole or folder / record.file == path]
    if manifest.arms:
        arms = _recorded_arms(manifest.arms, folder / MANIFEST, arms)
    others: list[Listed] = []
    for file in dict.fromkeys(record.file for record in records):
        rig = (
            holding(read_library([folder / file]), arms).rigs[0]
            if arms
            else load_rig(folder / file)
        )
        own = [record for record in records if record.file == file]
        subject = rig_subject(rig)
        for record in own:
            yield (
                _feint_show(record, rig, subject),
                [record.clip, record.source, record.source_clip],
            )
        shown = {name for record in own for name in (record.clip, record.source_clip)}
        for clip in rig.character.clips:
            if clip.name not in shown:
                others.append((ClipShow(clip.name, _timing(clip), subject, clip), [clip.name]))
    yield from others


def _recorded_arms(recorded: dict[str, object], file: Path, given: Arms) -> Arms:
    """What the feints were cut with, but for what is `given` now."""
    from feintlab.fighters.sheet import Sheet, with_absolute_paths  # It loads the fight model.

    document = with_absolute_paths(recorded, file) | given.keys | {"name": file.name}
    return checked(Sheet, document, file).arms.at_hand()


def rig_subject(rig: Rig) -> Subject:
    if rig.body is None:
        return unknown_subject(rig.character.skeleton, rig.character.meshes)
    return subject_of(rig.body, rig.character.meshes)


def _rest_show(rig: Rig) -> ClipShow:
    still = Clip("rest", 30.0, rig.character.skeleton.rest[None])
    return ClipShow(rig.path.stem, "no animation: the rest pose", rig_subject(rig), still)


def _entry_show(entry: Entry, subject: Subject) -> ClipShow:
    fps = entry.clip.fps
    bands, moments = [], []
    for strike in entry.strikes:
        bands += strike_bands(strike, fps)
        moments.append(CaptionedMoment(strike.contact / fps, f"contact, {strike.limb.label}"))
    kind = entry.kind if entry.rig.body else "not a humanoid"
    doubts = [f"doubtful: {strike.doubt}" for strike in entry.strikes if strike.doubt]
    note = " · ".join([kind, _timing(entry.clip), *doubts[:1]])
    nodes = sorted({strike.node for strike in entry.strikes})
    return ClipShow(entry.name, note, subject, entry.clip, bands, moments, nodes)


def _feint_show(record: FeintRecord, rig: Rig, subject: Subject) -> ClipShow:
    clips, joints = {clip.name: clip for clip in rig.character.clips}, subject.skeleton.names
    for name in (record.clip, record.source_clip):
        if name not in clips:
            raise InputError(f"{rig.path}: has no clip {name!r}, which {MANIFEST} lists")
    bands = feint_bands(record.reveal_s, record.cancel_s, record.duration_s)
    bands.append(Band(record.source_contact_s, record.source_contact_s, PINK))
    moments = [
        CaptionedMoment(record.reveal_s, "reveal"),
        CaptionedMoment(record.turn_s, "furthest out"),
        CaptionedMoment(record.cancel_s, "cancel"),
        CaptionedMoment(record.source_contact_s, "the attack would land"),
    ]
    note = f"{record.method} feint, over a ghost of {record.source}"
    nodes = [joints.index(record.joint)] if record.joint in joints else []
    nodes = [n for n, weapon in subject.weapons.items() if weapon.hand == record.limb] or nodes
    feint, ghost = clips[record.clip], clips[record.source_clip]
    return ClipShow(record.clip, note, subject, feint, bands, moments, nodes, ghost)


def _timing(clip: Clip) -> str:
    return f"{clip.duration_s:.2f} s at {clip.fps:.4g} fps"
