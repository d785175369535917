"""Feints that have been cut, and the files that hold them."""

from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from feintlab.animation.clip import Clip
from feintlab.animation.formats.naming import respelt
from feintlab.clips.library import Library, Rig
from feintlab.engines.clip_export import ClipExport, Item, glb_names
from feintlab.engines.clip_names import free_names
from feintlab.engines.options import ExportOptions
from feintlab.engines.scripts import IMPORT_LIST, SCRIPTS, script_files
from feintlab.errors import as_input_error
from feintlab.feint.body_feints import BodyFeint, is_evasion
from feintlab.feint.chains import Chain
from feintlab.feint.cuts import measures
from feintlab.feint.cuts.merit import depth, flaws
from feintlab.feint.cuts.palindrome import stage_frames
from feintlab.feint.cuts.result import FeintClip
from feintlab.feints.cutting import Cutting, Written
from feintlab.feints.guards import Guard
from feintlab.feints.rebuilds.leftovers import Leftovers
from feintlab.fighters.sheet import with_relative_paths
from feintlab.files.earlier_files import write_feint_files
from feintlab.files.feint_records import (
    MANIFEST,
    BodyFeintRecord,
    ChainRecord,
    Comparison,
    Extras,
    FeintRecord,
    FollowRecord,
    Form,
    Manifest,
)
from feintlab.files.output import json_bytes, may_stay

if TYPE_CHECKING:
    from feintlab.engines.npc import Npc

REPORT = "report.html"
_ENDING = "_feints.glb"


@dataclass(frozen=True, eq=False)
class FeintSet:
    """Each character gets one GLB, which holds its own animations and the new ones.

    A run on part of a folder has `leftovers`, if only an empty list. It leaves a clip's own file as
    the user has edited it, unless it has something new for that file.
    """

    cuttings: tuple[Cutting, ...]
    follows: tuple[FollowRecord, ...]
    library: Library
    export: ExportOptions = field(default_factory=ExportOptions)
    comparisons: tuple[Comparison, ...] = ()
    leftovers: Leftovers | None = None
    npc: "Npc | None" = None

    @cached_property
    def manifest(self) -> Manifest:
        """What feints.json holds."""
        old = self._kept.manifest
        return Manifest(
            feints=(
                *(self._feint_record(c, f) for c in self.cuttings for f in c.feints),
                *old.feints,
            ),
            refused=tuple(refusal for c in self.cuttings for refusal in c.refusals),
            body_feints=tuple(
                self._body_record(c, f) for c in self.cuttings for f in c.body_feints
            ),
            chains=(
                *(self._chain_record(each) for c in self.cuttings for each in c.chains),
                *old.chains,
            ),
            clips=(*self._clip_export.records.values(), *old.clips),
            follows=self.follows,
            character_check=self.comparisons,
            errors=self.library.errors,
            arms=self.library.arms.document,
            export=asdict(self.export),
            extras={c.attack.clip.name: c.extras for c in self.cuttings if c.extras != Extras()},
        )

    def to_dict(self) -> dict[str, Any]:
        return self.manifest.model_dump(mode="json")

    def files(self, folder: Path) -> dict[Path, bytes]:
        """What `save` would write."""
        pages = cache(partial(self._pages, folder))
        files, clips = self._clip_export.files(folder, meanwhile=pages), list(self.manifest.clips)
        assets, beside = self.npc.unreal_folder if self.npc else None, "npc.json"
        if self.npc and self.npc.may_replace(folder):
            files |= self.npc.files(folder)
            clips, beside = [*clips, *self.npc.clip_export.records.values()], ""
        return files | script_files(folder, self.export, clips, assets, beside) | pages()

    def save(self, folder: Path | str, *, force: bool = False) -> list[Path]:
        """Write the clips, feints.json, report.html and what the engine needs, and list them.

        Clips that only an earlier run wrote there are moved to the subfolder `earlier`.
        """
        folder = Path(folder)
        # An NPC's files that share the folder still need their script.
        sidecars = () if (folder / "npc.json").exists() else (IMPORT_LIST, *SCRIPTS.values())
        files = self.files(folder)
        own = files.keys() & {folder / c.own_file for c in self.manifest.clips if c.own_file}
        left = [p for p in own if self.leftovers and not force and may_stay(p, files[p])]
        for path in self._kept.files:
            if (place := folder / path.name) not in files:
                with as_input_error(path):
                    files[place] = path.read_bytes()
                left += [place] * (place.resolve() == path.resolve())
        write_feint_files(folder, files, force, self.library.paths, sidecars, left)
        return list(files)

    def _pages(self, folder: Path) -> dict[Path, bytes]:
        arms = with_relative_paths(self.manifest.arms, folder / MANIFEST)
        return {
            folder / REPORT: self._report(),
            folder / MANIFEST: json_bytes(self.to_dict() | {"arms": arms}),
        }

    def _report(self) -> bytes:
        """The page that shows each feint over its attack."""
        from feintlab.reports.drawings import CHART_SIZE, body_drawing, drawing, stage_drawing
        from feintlab.reports.page import page

        return page(
            "feints.html",
            made=self,
            drawing=drawing,
            stages=stage_drawing,
            chart_size=CHART_SIZE,
            limits=measures,
            flaws=self._flaws,
            body_drawing=body_drawing,
            is_evasion=is_evasion,
            follows={(record.after, record.first, record.then): record for record in self.follows},
            attacks=list(dict.fromkeys(record.first for record in self.follows)),
        )

    @cached_property
    def _flaws(self) -> dict[FeintClip, tuple[str, ...]]:
        return {feint: flaws(c.attack, feint) for c in self.cuttings for feint in c.feints}

    @cached_property
    def _written(self) -> dict[Clip, Written]:
        found = (each for c in self.cuttings for each in c.items(self.export))
        return {item.clip: (item, forms) for item, forms in found}

    @cached_property
    def _items(self) -> list[Item]:
        return [each for item, forms in self._written.values() for each in (item, *forms.values())]

    def _form_names(self, clip: Clip) -> dict[Form, str]:
        return {form: self._names[item.clip] for form, item in self._written[clip][1].items()}

    @cached_property
    def _names(self) -> dict[Clip, str]:
        """What each new clip is called in the files."""
        rigs = dict.fromkeys(item.rig for item in self._items)
        own = (clip.name for rig in rigs for clip in rig.character.clips)
        clips = [item.clip for item in self._items]
        wanted, for_engine = [clip.name for clip in clips], bool(self.export.engine)
        return dict(zip(clips, free_names(wanted, own, for_engine=for_engine), strict=True))

    @cached_property
    def _guard_clips(self) -> dict[Rig, dict[Guard, Clip]]:
        """For each GLB, the guards that its feints end in, under names that are free there."""
        found: dict[Rig, dict[Guard, Clip]] = {cutting.rig: {} for cutting in self.cuttings}
        for cutting in self.cuttings:
            guard, clips = cutting.guard, found[cutting.rig]
            if guard and guard not in clips and (cutting.recoveries or cutting.body_feints):
                own = cutting.rig.character.clips
                taken = [*self._names.values(), *(c.name for c in (*own, *clips.values()))]
                (name,) = free_names([guard.clip.name], taken, for_engine=False)
                given = next((clip for clip in own if clip.name == guard.own_name), None)
                clips[guard] = given or replace(guard.clip, name=name)
        return found

    @cached_property
    def _kept(self) -> Leftovers:
        given = self.leftovers or Leftovers(Path(), Manifest(feints=(), refused=()))
        return given.but(set(self._names.values()))

    @cached_property
    def _clip_export(self) -> ClipExport:
        rigs = {}
        for rig, glb in glb_names(self._items, _ENDING).items():
            others = (*self._guard_clips[rig].values(), *self._kept.clips_in(glb, rig))
            clips = tuple(dict.fromkeys((*rig.character.clips, *others)))
            rigs[rig] = replace(rig, character=replace(rig.character, clips=clips))
        items = [
            replace(item, rig=rigs[item.rig], clip=replace(item.clip, name=self._names[item.clip]))
            for item in self._items
        ]
        return ClipExport(items, self.export, _ENDING, own_clips=True)

    def _feint_record(self, cutting: Cutting, feint: FeintClip) -> FeintRecord:
        attack, fps, window = cutting.attack, feint.clip.fps, cutting.cancel_window
        written = self._clip_export.records[self._names[feint.clip]]
        times_s = {marker.name: marker.time_s for marker in written.markers}
        guard = cutting.guard if feint.method == "recover" else None
        rank, forms = cutting.feints.index(feint) + 1, self._form_names(feint.clip)
        return FeintRecord(
            file=written.file,
            own_file=written.own_file,
            clip=written.name,
            source=attack.clip.name,
            source_clip=self._names[cutting.source_clip],
            source_start_s=round(cutting.start_s, 6),
            source_contact_s=round(attack.strike.contact / fps, 6),
            source_cancel_s=window and _seconds(window, fps),
            joint=respelt(attack.body.skeleton.names[attack.lead], self.export.prefix),
            limb=attack.strike.limb,
            fps=fps,
            method=feint.method,
            pattern=feint.style.pattern,
            cut_frame=feint.cut,
            reveal_s=times_s["reveal"],
            turn_s=times_s["turn"],
            cancel_s=times_s["cancel"],
            recovered_s=times_s["recovered"],
            duration_s=written.duration_s,
            measures=_figures(feint.measures),
            guard_clip=self._guard_clips[cutting.rig][guard].name if guard else None,
            return_speed=feint.style.return_speed,
            hold_s=round(feint.style.hold.frames(fps, stage_frames(attack, feint.method)) / fps, 6),
            rank=rank,
            best=rank == 1,
            depth=round(depth(attack, feint), 2),
            flaws=self._flaws[feint],
            forms=forms,
            return_window_s=_seconds(cutting.return_window(feint), fps)
            if "return" in forms
            else None,
        )

    def _body_record(self, cutting: Cutting, feint: BodyFeint) -> BodyFeintRecord:
        written, guard = self._clip_export.records[self._names[feint.clip]], cutting.guard
        return BodyFeintRecord(
            file=written.file,
            own_file=written.own_file,
            clip=written.name,
            source=cutting.attack.clip.name,
            kind=feint.kind,
            guard_clip=self._guard_clips[cutting.rig][guard].name if guard else None,
            fps=written.fps,
            turn_s=round(feint.turn / written.fps, 6),
            duration_s=written.duration_s,
            measures=_figures(feint.measures),
            forms=self._form_names(feint.clip),
        )

    def _chain_record(self, chain: Chain) -> ChainRecord:
        written = self._clip_export.records[self._names[chain.clip]]
        return ChainRecord(
            file=written.file,
            clip=written.name,
            parts=chain.parts,
            starts_s=tuple(round(start / chain.clip.fps, 6) for start in chain.starts),
            fps=chain.clip.fps,
            duration_s=written.duration_s,
            measures={"jolt": round(chain.jolt, 4), "slide": round(chain.slide, 4)},
        )


def _figures(found: measures.Measures) -> dict[str, float]:
    return {name: round(value, 4) for name, value in asdict(found).items() if value is not None}


def _seconds(window: tuple[int, int], fps: float) -> tuple[float, float]:
    return round(window[0] / fps, 6), round(window[1] / fps, 6)
