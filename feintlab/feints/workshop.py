"""Between a user's files and the cutting: each attack as it will be written, and its guard."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from feintlab.clips.library import Library, Rig
from feintlab.engines.carrier import Carrier, with_root_motion
from feintlab.engines.options import ExportOptions
from feintlab.feint.body_feints import BODY_KINDS, KIND_OF_PURPOSE, BodyKind, as_attack
from feintlab.feint.cuts.batch import Order
from feintlab.feint.recovery.guard import stood_for
from feintlab.feints.chaining import MAX_TABLE_ATTACKS, follow_table, follow_ups
from feintlab.feints.cutting import Cutting
from feintlab.feints.guards import Guard, Guards
from feintlab.feints.jobs import Cuts, Job
from feintlab.feints.sources import Footage, Source
from feintlab.files.feint_records import FollowRecord

log = logging.getLogger(__name__)


def evasions(library: Library) -> list[Source]:
    """The ducks, slips and steps that body feints can be made from."""
    return [
        Source(e.name, replace(e, strikes=(as_attack(e.rig.humanoid(), e.clip),)))
        for e in library.entries
        if e.purpose in KIND_OF_PURPOSE and len(e.clip) > 2
    ]


class Workshop:
    """Root motion and frame rate are settled before cutting, so feints are measured as written."""

    def __init__(self, footage: Footage, export: ExportOptions, guard: str | None = None) -> None:
        self._footage, self._export = footage, export
        self._guards = Guards(footage.library, guard)
        self._carriers: dict[Rig, Carrier] = {}
        self._carried_guards: dict[Guard, Guard] = {}

    def job(
        self,
        source: Source,
        orders: Sequence[Order],
        then: Sequence[str] = (),
        *,
        body: bool = False,
    ) -> Job:
        """`body` adds body feints, which are all that a duck, a slip or a step gives."""
        kinds: Sequence[BodyKind] = ()
        if body:
            kinds = BODY_KINDS if source.entry.strikes[0].limb.is_arm else ("step",)
        if source not in self._footage.sources:
            orders, then, kinds = (), (), (KIND_OF_PURPOSE[source.entry.purpose],)
        carried, guard = self._carried(source), self._guard(source)
        attack = carried.attack(fps=self._export.rate)
        if self._export.root_motion == "in-place":
            orders = [replace(o, style=replace(o.style, in_place=True)) for o in orders]
        sources = list(map(self._carried, self._footage.sources)) if then else []
        parts = follow_ups(then, sources, carried.entry.rig, attack)
        return Job(
            attack, stood_for(attack, guard.clip.poses[0]) if guard else None, orders, parts, kinds
        )

    def cutting(self, source: Source, job: Job, cuts: Cuts) -> Cutting:
        rig, fps, mode = self._carrier(source).rig, job.attack.clip.fps, self._export.root_motion
        followed = {part.clip.name for part in job.then}
        struck = (self._carried(s) for s in self._footage.sources if s.name in followed)
        return Cutting(
            rig,
            job.attack,
            self._guard(source),
            source.entry.strikes[0].start / source.entry.clip.fps,
            cuts.feints,
            cuts.body_feints,
            cuts.cancel_window,
            tuple(replace(c, clip=with_root_motion(rig, c.clip, mode)) for c in cuts.chains),
            cuts.refusals,
            {each.name: each.attack(rig, fps).strike for each in struck},
        )

    def follow_table(self) -> tuple[FollowRecord, ...]:
        sources = self._footage.sources[:MAX_TABLE_ATTACKS]
        return follow_table(sources, [self._guards.of(source) for source in sources])

    def _carrier(self, source: Source) -> Carrier:
        rig = source.entry.rig
        if rig not in self._carriers:
            self._carriers[rig] = Carrier(rig, self._export.root_motion)
        return self._carriers[rig]

    def _carried(self, source: Source) -> Source:
        return replace(source, entry=self._carrier(source).entry(source.entry))

    def _guard(self, source: Source) -> Guard | None:
        guard = self._guards.of(source)
        if guard and guard not in self._carried_guards:
            if all(guard.name != other.name for other in self._carried_guards):
                log.info("feints recover to the first pose of %s", guard.name)
            clip = self._carrier(source).clip(guard.clip)
            self._carried_guards[guard] = replace(guard, clip=clip)
        return guard and self._carried_guards[guard]
