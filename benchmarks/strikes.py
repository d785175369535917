"""How many strikes are found rightly in the real clips beside the checkout, in ../shared.

An attack is right if its strikes have the labelled limb and count. The labels are model-labelled.
In `clips`, they say only whether there is a punch, kick, elbow or weapon swing; a throw is none.
"""

import csv
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.clips.library import Entry, read_library
from feintlab.feint.strikes.kinds import sort_clip
from feintlab.feint.strikes.track import Track
from feintlab.fighters.roster import boxer_library

ATTACK = re.compile(
    r"Attack|Jab|Cross$|Punching|Punch$|punch$|Hook|Kick$|Upper$|^002_05$|^Boxing_Toes$"
)
Label = tuple[str, int | None]  # how the limb's name ends, and the count or None for any


def labelled(shared: Path) -> Iterator[tuple[str, Entry, Label]]:
    with (shared / "packs/survey.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    draw = random.Random(13)
    aside = draw.sample([row for row in rows if row["limb"] != "none"], 11)
    aside += draw.sample([row for row in rows if row["limb"] == "none"], 9)
    for row in rows:
        (entry,) = read_library([shared / "packs" / row["file"]]).entries
        group = "survey, set aside" if row in aside else "survey, the rest"
        yield group, entry, (row["limb"], int(row["strikes"]))
    for entry in read_library([shared / "clips"]).entries:
        if entry.rig.body:
            yield "clips", entry, ("", None if ATTACK.search(entry.clip.name) else 0)


def variations(entry: Entry) -> Iterator[tuple[str, Track]]:
    body, clip, boxer = entry.rig.humanoid(), entry.clip, boxer_library().rigs[0].humanoid()
    yield "as it is", Track(body, clip)
    yield "mirrored", Track(body, mirrored(body, clip))
    yield "retargeted", Track(boxer, retargeted(clip, body, boxer))
    for speed in 0.7, 1.4:
        yield (
            f"{speed} x speed",
            Track(body, replace(clip, fps=clip.fps * speed).resampled(clip.fps)),
        )


def is_right(track: Track, label: Label, is_mirrored: bool) -> bool:
    limbs = [s.limb.opposite if is_mirrored else s.limb for s in sort_clip(track).strikes]
    ending, count = label
    counted = bool(limbs) if count is None else len(limbs) == count
    return counted and all(limb.endswith(ending) for limb in limbs)


def main(shared: Path) -> None:
    tallies: dict[tuple[str, str, str], Counter[tuple[bool, bool]]] = {}
    for group, entry, label in labelled(shared):
        for variation, track in variations(entry):
            nameless = replace(track, clip=replace(track.clip, name="take"))
            for names, each in ("named", track), ("names hidden", nameless):
                right = is_right(each, label, variation == "mirrored")
                tallies.setdefault((group, names, variation), Counter())[label[1] != 0, right] += 1
    for key, tally in sorted(tallies.items()):
        attacks, others = (tally[kind, True] + tally[kind, False] for kind in (True, False))
        right, false = tally[True, True], tally[False, False]
        print(f"{'; '.join(key):48} {right} of {attacks} right, {false} of {others} false")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared")
