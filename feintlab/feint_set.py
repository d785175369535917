"""Feints that have been cut, and the files that hold them."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from animation.clip import Clip
from animation.errors import AnimationError
from animation.formats import glb_bytes
from feint.attack import Attack
from feint.chains import Chain
from feint.result import Feint
from feintlab.errors import blaming
from feintlab.feint_records import (
    MANIFEST,
    ChainRecord,
    FeintRecord,
    FollowRecord,
    Manifest,
    RefusalRecord,
)
from feintlab.library import Library, Rig
from feintlab.names import file_name
from feintlab.output import json_bytes, write_files

REPORT = "report.html"


@dataclass(frozen=True, eq=False)
class Cutting:
    """All that came of one attack."""

    rig: Rig
    attack: Attack
    feints: tuple[Feint, ...]
    chains: tuple[Chain, ...]
    refusals: tuple[RefusalRecord, ...]

    @property
    def source_clip(self) -> Clip:
        return replace(self.attack.clip, name=f"{self.attack.clip.name}_attack")

    @property
    def clips(self) -> list[Clip]:
        return [
            self.source_clip,
            *(made.clip for made in self.feints),
            *(made.clip for made in self.chains),
        ]


@dataclass(frozen=True, eq=False)
class FeintSet:
    """Each character gets one GLB, which holds its own animations and the new ones."""

    cuttings: tuple[Cutting, ...]
    follows: tuple[FollowRecord, ...]
    library: Library

    @cached_property
    def manifest(self) -> Manifest:
        """What feints.json holds."""
        return Manifest(
            feints=tuple(self._feint_record(c, feint) for c in self.cuttings for feint in c.feints),
            refused=tuple(refusal for c in self.cuttings for refusal in c.refusals),
            chains=tuple(self._chain_record(c, chain) for c in self.cuttings for chain in c.chains),
            follows=self.follows,
            errors=self.library.errors,
        )

    def to_dict(self) -> dict[str, Any]:
        return self.manifest.model_dump(mode="json")

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        from feintlab.reports.feints import feint_report

        files = {folder / name: self._glb(rig) for rig, name in self._file_names.items()}
        return files | {
            folder / REPORT: feint_report(self),
            folder / MANIFEST: json_bytes(self.to_dict()),
        }

    def save(self, folder: Path | str, *, force: bool = False) -> None:
        """Write the GLB files, feints.json and report.html."""
        write_files(self.files(Path(folder)), force, self.library.paths)

    @cached_property
    def _file_names(self) -> dict[Rig, str]:
        names: dict[Rig, str] = {}
        for cutting in self.cuttings:
            if cutting.feints and cutting.rig not in names:
                names[cutting.rig] = file_name(cutting.rig.path.stem, "_feints.glb", names.values())
        return names

    def _glb(self, rig: Rig) -> bytes:
        new = {
            clip.name: clip for c in self.cuttings if c.rig is rig and c.feints for clip in c.clips
        }
        own = [clip for clip in rig.character.clips if clip.name not in new]
        with blaming(rig.path, AnimationError):
            return glb_bytes(replace(rig.character, clips=(*own, *new.values())))

    def _feint_record(self, cutting: Cutting, feint: Feint) -> FeintRecord:
        attack, fps = cutting.attack, feint.clip.fps
        return FeintRecord(
            file=self._file_names[cutting.rig],
            clip=feint.clip.name,
            source=attack.clip.name,
            source_clip=cutting.source_clip.name,
            source_contact_s=round(attack.strike.contact / fps, 6),
            joint=attack.body.skeleton.names[attack.strike.node],
            limb=attack.strike.limb,
            fps=fps,
            method=feint.method,
            pattern=feint.pattern,
            cut_frame=feint.cut,
            reveal_s=round(feint.reveal / fps, 6),
            turn_s=round(feint.turn / fps, 6),
            cancel_s=round(feint.cancel / fps, 6),
            duration_s=round(feint.clip.duration_s, 6),
            measures={name: round(value, 4) for name, value in asdict(feint.measures).items()},
        )

    def _chain_record(self, cutting: Cutting, chain: Chain) -> ChainRecord:
        return ChainRecord(
            file=self._file_names[cutting.rig],
            clip=chain.clip.name,
            parts=chain.parts,
            starts_s=tuple(round(start / chain.clip.fps, 6) for start in chain.starts),
            fps=chain.clip.fps,
            duration_s=round(chain.clip.duration_s, 6),
            measures={"jolt": round(chain.jolt, 4), "slide": round(chain.slide, 4)},
        )
