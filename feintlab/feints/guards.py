"""The guard that each attack's feints end in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from feintlab.animation.clip import Clip
from feintlab.animation.pose import Pose
from feintlab.clips.idles import nearest_idle
from feintlab.clips.library import Entry, Library, Rig, read_library
from feintlab.errors import InputError, as_input_error
from feintlab.feint.chains import lead_foot
from feintlab.feint.recovery.guard import is_at_rest, stance_gaps, stance_of, stood_for
from feintlab.feint.strikes.attack import AttackClip
from feintlab.feints.sources import Source
from feintlab.files.names import named
from feintlab.sharing import share_tasks


@dataclass(frozen=True, eq=False)
class Guard:
    """The first pose of the user's clip `name`. `clip` holds that pose on the attack's rig.

    `own_name` is what that rig's own file calls the clip, if it has it.
    """

    name: str
    own_name: str | None
    clip: Clip


@dataclass(frozen=True, eq=False)
class Guards:
    """`chosen` is the user's word: the name of a clip in the library, or a clip file."""

    library: Library
    chosen: str | None = None
    _made: dict[tuple[Entry, Rig], Guard] = field(default_factory=dict)
    _found: dict[Source, Entry | None] = field(default_factory=dict)
    _read: list[Entry] = field(default_factory=list)

    def of(self, source: Source) -> Guard | None:
        """None for the attack's own stance."""
        self.find([source])
        entry = self._found[source]
        return self._guard(entry, source.entry.rig) if entry else None

    def find(self, sources: Iterable[Source]) -> None:
        """Every attack is tried against every idle, so several at once share the cores."""
        new = [source for source in sources if source not in self._found]
        if not new:
            return
        if self.chosen is not None:
            self._found.update(dict.fromkeys(new, self._chosen_entry(self.chosen)))
            return
        idles = [entry for entry in self.library.entries if entry.purpose == "idle"]
        places = share_tasks(partial(_place_of_guard, idles), new, label="Finding guards")
        for source, place in zip(new, places, strict=True):
            self._found[source] = None if place is None else (*idles, source.entry)[place]

    def _guard(self, entry: Entry, rig: Rig) -> Guard:
        if (entry, rig) not in self._made:
            own = entry.clip.name if entry.path == rig.path else None
            clip = replace(_first_pose(entry, rig), name=f"{entry.name}_guard")
            self._made[entry, rig] = Guard(entry.name, own, clip)
        return self._made[entry, rig]

    def _chosen_entry(self, chosen: str) -> Entry:
        entries = {entry.name: entry for entry in self.library.entries}
        with as_input_error("--guard", InputError):
            if chosen in entries or not Path(chosen).is_file():
                return entries[named(chosen, entries, "clip")]
            if not self._read:
                self._read.extend(read_library([chosen]).entries)
            idles = [entry for entry in self._read if entry.purpose == "idle"] or self._read
            if len(idles) != 1:
                raise InputError(
                    f"{chosen} has {len(idles)} clips that could be the guard; "
                    "give the file among the paths, and name its clip"
                )
            return idles[0]


def _place_of_guard(idles: Sequence[Entry], source: Source) -> int | None:
    """Its place in `idles`, or -1 for the attack's own clip. A worker could give only a copy."""
    rig, attack = source.entry.rig, source.attack()
    pose_of = cache(lambda idle: _first_pose(idle, rig).poses[0])
    idle = nearest_idle(
        idles,
        lambda idle: float(stance_gaps(attack, pose_of(idle)).min()),
        lambda idle: not _leads_with_other_foot(attack, pose_of(idle)),
    )
    if idle:
        return idles.index(idle)
    whole = source.entry.clip  # A strike in the middle of a combination has no stance.
    if stance_of(attack) is None and is_at_rest(attack.body, whole.poses, whole.fps):
        return -1
    return None


def _first_pose(entry: Entry, rig: Rig) -> Clip:
    still = replace(entry.clip, poses=entry.clip.poses[0].repeated(2))
    return replace(entry, clip=still).clip_on(rig)


def _leads_with_other_foot(attack: AttackClip, idle: Pose) -> bool:
    nearer_end = attack.clip.poses[-int(stance_gaps(attack, idle).argmin())]
    poses, heading = (stood_for(attack, idle), nearer_end), attack.strike.heading_rad
    return {lead_foot(attack.body, pose, heading) for pose in poses} == {"left", "right"}
