"""New clips with their markers, and the files that carry them on the user's own characters."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from feintlab.animation import formats
from feintlab.animation.character import Character
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.formats.naming import with_prefix
from feintlab.clips.library import Rig
from feintlab.engines.options import ExportOptions
from feintlab.errors import as_input_error
from feintlab.files.feint_records import ClipKind, ClipRecord, Marker
from feintlab.files.names import file_name
from feintlab.sharing import OtherWork, nothing, share_tasks

MAX_MESH_COPIES_BYTES = 500 * 2**20

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Item:
    rig: Rig
    clip: Clip
    kind: ClipKind
    markers: tuple[Marker, ...] = ()
    mask: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class _Draft:
    """A file that is yet to be encoded. `source` is the user's own, which errors name."""

    source: Path
    character: Character
    suffix: str
    mesh: bool
    in_betweens: Sequence[Clip]

    def encoded(self) -> bytes:
        with as_input_error(self.source, AnimationError):
            return formats.file_bytes(
                self.character, self.suffix, mesh=self.mesh, in_betweens=set(self.in_betweens)
            )


@dataclass(frozen=True, eq=False)
class ClipExport:
    """Each character gets one GLB, whose name has `ending`, and most clips a file of their own.

    Clip names must differ from each other and, with `own_clips`, from the characters' own.
    """

    items: Sequence[Item]
    options: ExportOptions
    ending: str
    own_clips: bool

    @cached_property
    def records(self) -> dict[str, ClipRecord]:
        """By clip name."""
        taken, records = list(self._glb_names.values()), {}
        for item in self.items:
            clip, suffix, alone = item.clip, self._suffix(item.rig.character), None
            if suffix != ".glb" or self.options.split or self.options.engine == "unreal":
                taken.append(alone := file_name(clip.name, suffix, taken))
            records[clip.name] = ClipRecord(
                name=clip.name,
                kind=item.kind,
                file=self._glb_names[item.rig],
                own_file=alone,
                fps=clip.fps,
                duration_s=round(clip.duration_s, 7),
                markers=item.markers,
                mask=item.mask,
            )
        return records

    def files(self, folder: Path, meanwhile: OtherWork = nothing) -> dict[Path, bytes]:
        drafts = {}
        for rig, name in self._glb_names.items():
            clips = [item.clip for item in self.items if item.rig is rig]
            with as_input_error(rig.path, AnimationError):
                character = with_prefix(rig.character, self.options.prefix)
                whole = replace(character, clips=(*self._own(character), *clips))
                drafts[name] = self._draft(rig, whole, ".glb", self.options.mesh is not False)
                drafts.update(self._own_files(rig, character, clips))
        contents = share_tasks(
            _Draft.encoded, drafts.values(), label="Writing", meanwhile=meanwhile
        )
        return {folder / name: content for name, content in zip(drafts, contents, strict=True)}

    @cached_property
    def _glb_names(self) -> dict[Rig, str]:
        return glb_names(self.items, self.ending)

    def _draft(self, rig: Rig, character: Character, suffix: str, mesh: bool) -> _Draft:
        # Unreal samples only on frames, so in-betweens would do nothing for it.
        new = set() if self.options.engine == "unreal" else {item.clip for item in self.items}
        return _Draft(rig.path, character, suffix, mesh, [c for c in character.clips if c in new])

    def _suffix(self, character: Character) -> str:
        suffix = formats.own_suffix(character)
        return (
            ".glb" if (suffix, self.options.engine) == (".bvh", "unreal") else suffix
        )  # reads no BVH

    def _own(self, character: Character) -> Sequence[Clip]:
        """Unreal skips an animation that is not a whole number of frames long."""
        clips, rate = character.clips if self.own_clips else (), self.options.rate
        if self.options.engine == "unreal" and rate:
            return [clip.resampled(rate) for clip in clips]
        return clips

    def _own_files(self, rig: Rig, character: Character, clips: list[Clip]) -> dict[str, _Draft]:
        alone = {
            name: replace(character, clips=(clip,))
            for clip in clips
            if (name := self.records[clip.name].own_file)
        }
        mesh, suffix = self.options.mesh is not False, self._suffix(character)
        if alone and character.meshes and self.options.mesh is None:
            size = len(formats.file_bytes(next(iter(alone.values())), suffix))
            if size * len(self.items) > MAX_MESH_COPIES_BYTES:
                mesh = False
                log.warning(
                    "%s: each clip's own file is written without the mesh, with which it would "
                    "be %d MB; --mesh keeps it",
                    rig.path,
                    size // 2**20,
                )
        return {name: self._draft(rig, one, suffix, mesh) for name, one in alone.items()}


def glb_names(items: Sequence[Item], ending: str) -> dict[Rig, str]:
    names: dict[Rig, str] = {}
    for rig in dict.fromkeys(item.rig for item in items):
        names[rig] = file_name(rig.path.stem, ending, names.values())
    return names
