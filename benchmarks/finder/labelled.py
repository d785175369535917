"""Clips with the strikes that they hold. All labels are model-labelled."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from benchmarks.outside import outside
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.assets.paths import BOXER_GLB
from feintlab.clips.folders import clip_files
from feintlab.clips.rigs import Rig, read_rig
from feintlab.feint.strikes.judging.contest import FITTED, Judge
from feintlab.feint.strikes.kinds import sort_clip
from feintlab.feint.strikes.track import Track

AS_IT_IS, MIRRORED = "As they are", "Mirrored"
ANY_NUMBER = "some"

# shared/clips has no survey. Its attacks go by these names, and are one blow each unless listed.
_ATTACK = re.compile(r"Attack|Jab|Cross$|Punching|Punch$|Hook|Kick$|Upper$")
_IN_CLIPS = {
    "Jab Cross": ("left_hand,right_hand", "2", ""),
    "Illegal Elbow Punch": ("elbow", "1", ""),
    "punch": ("hand", ANY_NUMBER, ""),
    "2H_Melee_Attack_Spin": ("hand", ANY_NUMBER, ""),
    "2H_Melee_Attack_Spinning": ("hand", ANY_NUMBER, ""),
    "Dualwield_Melee_Attack_Chop": ("hand", ANY_NUMBER, ""),
    "002_05": ("right_hand", "9", "1.4,2.8,4.4,5.8,7.2,8.6,10.1,11.6,13.1"),
    "Boxing_Toes": ("hand", "10", "3.53,5.18,5.49,5.8,6.53,7.3,9.28,9.99,12.54,14.24"),
}
# When the blow lands, where the same limb also flails at another time.
_IN_THE_SURVEY = {"Drop Kick": (1.37,), "Slash3": (1.35,)}


@dataclass(frozen=True, eq=False)
class Labelled:
    """`limbs` has how each strike's limb ends, in order: `hand` is either hand. With `or_more`,
    further strikes by such a limb are no fault. `contacts_s` is empty where they are not known.
    """

    pack: str
    track: Track
    limbs: tuple[str, ...]
    contacts_s: tuple[float, ...] = ()
    or_more: bool = False
    variation: str = AS_IT_IS

    @property
    def nameless(self) -> "Labelled":
        return replace(self, track=Track(self.track.body, replace(self.track.clip, name="take")))

    def is_found_rightly(self, judge: Judge = FITTED) -> bool:
        found = [strike.limb for strike in sort_clip(self.track, judge).strikes]
        if self.variation == MIRRORED:
            found = [limb.opposite for limb in found]
        if self.or_more:
            return bool(found) and all(limb.endswith(self.limbs) for limb in found)
        return len(found) == len(self.limbs) and all(map(str.endswith, found, self.limbs))

    def variations(self) -> Iterator["Labelled"]:
        body, clip = self.track.body, self.track.clip
        yield self
        yield replace(self, track=Track(body, mirrored(body, clip)), variation=MIRRORED)
        on_boxer = Track(boxer().humanoid(), retargeted(clip, body, boxer().humanoid()))
        yield replace(self, track=on_boxer, variation="On the boxer")
        for speed in 0.7, 1.4:
            yield replace(
                self,
                track=Track(body, replace(clip, fps=clip.fps * speed).resampled(clip.fps)),
                contacts_s=tuple(time / speed for time in self.contacts_s),
                variation=f"Speed {speed}",
            )


@cache
def boxer() -> Rig:
    return read_rig(BOXER_GLB)


def listed(table: Path, folder: Path) -> Iterator[Labelled]:
    """From a table with the columns `file`, `limb` and `strikes`, and perhaps `clip` and
    `contact_s`. Limbs and times of several strikes have commas between them. A clip's pack is the
    first folder of its file.
    """
    rig_of = cache(read_rig)
    for row in rows_of(table):
        rig = rig_of(folder / row["file"])
        (clip,) = (c for c in rig.character.clips if row.get("clip") in (None, "", c.name))
        pack, track = Path(row["file"]).parts[0], Track(rig.humanoid(), clip)
        yield _labelled(pack, track, row["limb"], row["strikes"], row.get("contact_s") or "")


def survey() -> Iterator[Labelled]:
    for each in listed(outside("packs/survey.tsv"), outside("packs")):
        yield replace(each, contacts_s=_IN_THE_SURVEY.get(each.track.clip.name, ()))


def shared_clips() -> Iterator[Labelled]:
    folder = outside("clips")
    limbs = {(row["file"], row["clip"]): row["limb"] for row in rows_of(folder / "strikes.tsv")}
    for rig in map(read_rig, clip_files([folder])):
        file = rig.path.relative_to(folder)
        pack = file.parts[1] if file.parts[0] == "open" else file.parts[0]
        for clip in rig.character.clips if rig.body else ():
            keys = ((file.as_posix(), name) for name in (clip.name, "mixamo.com"))
            limb = next((limbs[key] for key in keys if key in limbs), "hand")
            label = _IN_CLIPS.get(clip.name, (limb, "1" if _ATTACK.search(clip.name) else "0", ""))
            yield _labelled(pack, Track(rig.humanoid(), clip), *label)


def _labelled(pack: str, track: Track, limb: str, strikes: str, contacts_s: str) -> Labelled:
    times = tuple(float(time) for time in contacts_s.split(",") if time)
    count = max(len(times), 1) if strikes == ANY_NUMBER else int(strikes)
    limbs = limb.split(",") if "," in limb else [limb] * count
    return Labelled(pack, track, tuple(limbs), times, strikes == ANY_NUMBER)


def rows_of(table: Path) -> Sequence[dict[str, str]]:
    with table.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))
