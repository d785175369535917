"""A fighter's clips, whichever rigs they came on, on one body and in one stance."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from feintlab.animation.body import Body
from feintlab.animation.clip import Clip
from feintlab.animation.limb import HANDS
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.root_motion import placed
from feintlab.animation.pose import Pose
from feintlab.assets import BOXER_GLB
from feintlab.clips.folders import passed_over
from feintlab.clips.library import Entry, Library, Rig, holding, load_library, read_library
from feintlab.errors import InputError
from feintlab.feint.chains import lead_foot
from feintlab.feint.recovery.guard import own_guard
from feintlab.feint.strikes.attack import (
    AttackClip,
    Strike,
    carried_to,
    cut_attack,
    other_handed,
)
from feintlab.feint.strikes.likeness import stance_gap
from feintlab.feint.strikes.stages import described
from feintlab.feint.strikes.track import Track
from feintlab.fighters.armed_guard import from_own_guard
from feintlab.fighters.sheet import BORROWED, AttackTable, DefenceTable, Sheet, Stance
from feintlab.files.names import named


@cache
def boxer_library() -> Library:
    return load_library([BOXER_GLB])


def library_of(sheet: Sheet) -> Library:
    """A sheet without clips is shown by the boxer."""
    if not sheet.has_own_clips:
        return holding(boxer_library(), sheet.arms)
    character = Path(sheet.character) if sheet.character else None
    library = load_library(
        [Path(str(sheet.source))], character=character, joints=sheet.joints, arms=sheet.arms
    )
    known = {name for rig in library.rigs for name in rig.character.skeleton.names}
    for role, name in sheet.joints.items():
        if name not in known:
            raise InputError(f"joints.{role}: no joint of {sheet.source} is named {name!r}")
    return with_named_clips(library, sheet)


def with_named_clips(library: Library, sheet: Sheet) -> Library:
    """A folder's own output, such as a baked bout, is no clip of the user's unless it is named."""
    tables: list[AttackTable | DefenceTable] = [*sheet.attacks.values(), *sheet.defences.values()]
    names = [*(table.clip for table in tables if table.use), *dict(sheet.poses).values()]
    lacking = {name for name in names if name and not name.startswith(BORROWED)}
    lacking -= {entry.name for entry in library.entries}
    if lacking and sheet.has_own_clips:
        with suppress(InputError):  # Whatever needs the clip will say that it is gone.
            files = passed_over(Path(str(sheet.source)), set(library.paths))
            entries = [e for e in read_library(files, sheet.joints).entries if e.name in lacking]
            rigs = dict.fromkeys((*library.rigs, *(entry.rig for entry in entries)))
            return replace(library, rigs=tuple(rigs), entries=(*library.entries, *entries))
    return library


class Roster:
    """Clips that lead with the other foot are mirrored, unless the fighter holds a weapon."""

    def __init__(self, library: Library, stance: Stance | None) -> None:
        self.library = library
        self.stance = self.natural_stance if stance is None or self._is_armed else stance

    @cached_property
    def host(self) -> Rig:
        """The rig of the attacks, a skinned one if there is a choice."""
        entries = sorted(self.library.entries, key=lambda entry: entry.kind != "attack")
        rigs = [entry.rig for entry in entries if entry.rig.body] or self.library.rigs
        return next((rig for rig in rigs if rig.character.has_skin), rigs[0])

    @property
    def body(self) -> Body:
        return self.host.humanoid()

    @cached_property
    def natural_stance(self) -> Stance:
        leads = Counter(
            lead_foot(entry.rig.humanoid(), entry.clip.poses[strike.start], strike.heading_rad)
            for entry in self.library.entries
            for strike in entry.strikes
        )
        return "southpaw" if leads["right"] > leads["left"] else "orthodox"

    def entry(self, reference: str) -> Entry:
        """The clip that a sheet names, on its own rig."""
        own = {entry.name: entry for entry in self.library.entries}
        if reference not in own and reference.startswith(BORROWED):
            own = {BORROWED + entry.name: entry for entry in boxer_library().entries}
        self.library.check_unshared(reference)
        return own[named(reference, own, "clip")]

    def needs_mirror(self, entry: Entry, strike: Strike | None = None) -> bool:
        borrowed = entry not in self.library.entries
        frame = strike.start if strike else -1 if entry.purpose == "get_up" else 0
        heading = strike.heading_rad if strike else 0.0
        lead = lead_foot(entry.rig.humanoid(), entry.clip.poses[frame], heading)
        if lead is None or (self._is_armed and not borrowed):
            return self.stance != ("orthodox" if borrowed else self.natural_stance)
        return self.stance != ("orthodox" if lead == "left" else "southpaw")

    def clip(self, entry: Entry) -> Clip:
        clip = entry.clip_on(self.host)
        borrowed = entry not in self.library.entries
        clip = self._with_own_fists(clip) if borrowed else clip
        clip = mirrored(self.body, clip) if self.needs_mirror(entry) else clip
        if borrowed and self._is_armed and entry.purpose != "victory":
            return from_own_guard(self.body, clip, entry.purpose, self._armed_guard)
        return clip

    def attack(self, name: str, table: AttackTable) -> AttackClip:
        """`table` must name its clip, limb and stage times."""
        entry = self.entry(str(table.clip))
        strike = strike_of(name, table, entry)
        attack = carried_to(self.body, cut_attack(entry.rig.humanoid(), entry.clip, strike, name))
        return other_handed(attack) if self.needs_mirror(entry, strike) else attack

    @cached_property
    def _fighting_pose(self) -> Pose:
        """The start of the quickest strike, or the rest pose if there is none."""
        attacks = [attack for entry in self.library.entries for attack in entry.attacks()]
        quickest = min(attacks, key=lambda a: a.strike.contact / a.clip.fps, default=None)
        return (
            carried_to(self.body, quickest).clip.poses[0] if quickest else self.body.skeleton.rest
        )

    @cached_property
    def _armed_guard(self) -> Pose:
        """The stance that most of its attacks start from, facing their opponent along +Z."""
        attacks = [
            carried_to(self.body, a) for entry in self.library.entries for a in entry.attacks()
        ]
        if not attacks:
            return self.body.skeleton.rest
        usual = min(attacks, key=lambda attack: stance_gap(self.body, attack.clip, attacks))
        return placed(self.body, own_guard(usual), np.zeros(3), -usual.strike.heading_rad)

    def _with_own_fists(self, clip: Clip) -> Clip:
        """The boxer has gloves and no fingers, so its clips would leave a fighter's hands open."""
        poses = clip.poses.copy()
        for hand in HANDS:
            fingers = self.body.skeleton.subtree(self.body.node(hand))[1:]
            poses.rotation[:, fingers] = self._fighting_pose.rotation[fingers]
        return replace(clip, poses=poses)

    @property
    def _is_armed(self) -> bool:
        return bool(self.host.body and self.host.body.props)


def strike_of(name: str, table: AttackTable, entry: Entry) -> Strike:
    """The strike that a table describes, on the entry's own rig."""
    if table.limb is None or table.contact_s is None:
        raise InputError(
            f"attacks.{name}: no strike was found in {entry.name!r}; give limb and contact_s"
        )
    clip, body = entry.clip, entry.rig.humanoid()
    times = (table.start_s or 0, table.contact_s, max(table.release_s or 0, table.contact_s))
    start, contact, release = (round(seconds * clip.fps) for seconds in times)
    end = len(clip) - 1 if table.end_s is None else round(table.end_s * clip.fps)
    if not start < contact <= release <= end < len(clip) or end == contact:
        raise InputError(
            f"attacks.{name}: start_s, contact_s, release_s and end_s must be in that order, "
            f"within the {clip.duration_s:.3f} s of {entry.name!r}"
        )
    track = Track(body, clip.trimmed(start, end))
    strike = described(track, table.limb, 0, contact - start, release - start, end - start)
    return replace(strike, start=start, contact=contact, release=release, end=end)
