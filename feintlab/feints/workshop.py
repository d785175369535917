"""Between a user's files and the cutting: each attack as it will be written, and its guard."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from feintlab.clips.library import Library, Rig
from feintlab.engines.carrier import Carrier, with_root_motion
from feintlab.engines.options import ExportOptions
from feintlab.feint.body_feints import BODY_KINDS, KIND_OF_PURPOSE, BodyKind, as_attack
from feintlab.feint.cuts.batch import Order
from feintlab.feints.chaining import MAX_TABLE_ATTACKS, follow_table, follow_ups
from feintlab.feints.cutting import Cutting
from feintlab.feints.guards import Guard, Guards
from feintlab.feints.jobs import Cuts, Job
from feintlab.feints.requests import Wish
from feintlab.feints.sources import Footage, Source
from feintlab.files.feint_records import FollowRecord

log = logging.getLogger(__name__)


class Evasion(Source):
    """A duck, a slip or a step, which gives a body feint and no other."""


def evasions(library: Library, attacks: Sequence[Source]) -> list[Source]:
    struck = {attack.entry.name for attack in attacks}
    return [
        Evasion(e.name, replace(e, strikes=(as_attack(e.rig.humanoid(), e.clip),)))
        for e in library.entries
        if e.purpose in KIND_OF_PURPOSE and len(e.clip) > 2 and e.name not in struck
    ]


class Workshop:
    """Root motion and frame rate are settled before cutting, so feints are measured as written.

    Some attacks, by name, have `own_guards` in place of `guard`, and a `best` feint to chain.
    """

    def __init__(
        self,
        footage: Footage,
        export: ExportOptions,
        guard: str | None = None,
        own_guards: Mapping[str, str | None] | None = None,
        best: Mapping[str, Order] | None = None,
    ) -> None:
        self._footage, self._export, self._best = footage, export, best or {}
        named = {
            word: Guards(footage.library, word) for word in (own_guards or {}).values() if word
        }
        self._guards = Guards(footage.library, guard)
        self._own_guards = {name: named[word] for name, word in (own_guards or {}).items() if word}
        self._carriers: dict[Rig, Carrier] = {}
        self._carried_guards: dict[Guard, Guard] = {}

    def jobs(self, wishes: Sequence[Wish]) -> list[Job]:
        self._guards.find(w.source for w in wishes if w.source.name not in self._own_guards)
        return list(map(self.job, wishes))

    def job(self, wish: Wish) -> Job:
        source, orders, then = wish.source, list(map(self.fitted, wish.orders)), wish.extras.then
        kinds: Sequence[BodyKind] = ()
        if wish.extras.body:
            kinds = BODY_KINDS if source.entry.strikes[0].limb.is_arm else ("step",)
        if isinstance(source, Evasion):
            orders, then, kinds = [], (), (KIND_OF_PURPOSE[source.entry.purpose],)
        carried, guard = self._carried(source), self._carried_guard(source)
        attack = carried.attack(fps=self._export.rate)
        sources = list(map(self._carried, self._footage.sources)) if then else []
        parts = follow_ups(then, sources, carried.entry.rig, attack, self._best)
        idle = guard.clip.poses[0] if guard else None
        return Job(attack, idle, orders, parts, kinds, wish.by_merit)

    def fitted(self, order: Order) -> Order:
        in_place = self._export.root_motion == "in-place"
        return replace(order, style=replace(order.style, in_place=in_place))

    def rig(self, source: Source) -> Rig:
        """The one that its feints are written on."""
        return self._carrier(source).rig

    def guard(self, source: Source) -> Guard | None:
        """On the source's own rig."""
        return self._own_guards.get(source.name, self._guards).of(source)

    def cutting(self, wish: Wish, job: Job, cuts: Cuts) -> Cutting:
        source = wish.source
        rig, fps, mode = self.rig(source), job.attack.clip.fps, self._export.root_motion
        followed = {part.clip.name for part in job.then}
        struck = (self._carried(s) for s in self._footage.sources if s.name in followed)
        return Cutting(
            rig,
            job.attack,
            self._carried_guard(source),
            source.entry.strikes[0].start / source.entry.clip.fps,
            cuts.feints,
            cuts.body_feints,
            cuts.cancel_window,
            tuple(replace(c, clip=with_root_motion(rig, c.clip, mode)) for c in cuts.chains),
            (*wish.refusals, *cuts.refusals),
            {each.name: each.attack(rig, fps).strike for each in struck},
            wish.extras,
        )

    @cached_property
    def follows(self) -> tuple[FollowRecord, ...]:
        sources = self._footage.sources[:MAX_TABLE_ATTACKS]
        return follow_table(sources, list(map(self.guard, sources)))

    def _carrier(self, source: Source) -> Carrier:
        rig = source.entry.rig
        if rig not in self._carriers:
            self._carriers[rig] = Carrier(rig, self._export.root_motion)
        return self._carriers[rig]

    def _carried(self, source: Source) -> Source:
        return replace(source, entry=self._carrier(source).entry(source.entry))

    def _carried_guard(self, source: Source) -> Guard | None:
        guard = self.guard(source)
        if guard and guard not in self._carried_guards:
            if all(guard.name != other.name for other in self._carried_guards):
                log.info("feints recover to the first pose of %s", guard.name)
            clip = self._carrier(source).clip(guard.clip)
            self._carried_guards[guard] = replace(guard, clip=clip)
        return guard and self._carried_guards[guard]
