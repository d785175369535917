"""Feints that the first release wrote, and that a run on part of their folder does not name.

That release cut differently and did not record its settings, so they cannot be made again. They
keep their own files and their records, and are copied into any GLB that is written anew.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from feintlab.animation.clip import Clip
from feintlab.animation.motion.retarget import retargeted
from feintlab.clips.rigs import Rig, read_rig
from feintlab.files.feint_records import Manifest


@dataclass(frozen=True)
class Leftovers:
    """`manifest` lists their feints, chains and clips, whose files are in `folder`."""

    folder: Path
    manifest: Manifest

    def but(self, rewritten: Container[str]) -> "Leftovers":
        """Without the clips of these names."""
        old = self.manifest
        records = {
            "feints": tuple(feint for feint in old.feints if feint.clip not in rewritten),
            "chains": tuple(chain for chain in old.chains if chain.clip not in rewritten),
            "clips": tuple(clip for clip in old.clips if clip.name not in rewritten),
        }
        return replace(self, manifest=old.model_copy(update=records))

    @property
    def files(self) -> set[Path]:
        names = {name for clip in self.manifest.clips for name in (clip.file, clip.own_file)}
        return {path for name in names if name and (path := self._path(name)).is_file()}

    def clips_in(self, glb: str, rig: Rig) -> Iterator[Clip]:
        """Those that this file holds, on the rig that it will now be written from."""
        names = {clip.name for clip in self.manifest.clips if clip.file == glb}
        if names and self._path(glb).is_file():
            old = read_rig(self._path(glb))
            for clip in (clip for clip in old.character.clips if clip.name in names):
                yield retargeted(clip, old.humanoid(), rig.humanoid())

    def _path(self, name: str) -> Path:
        return self.folder / Path(name).name
