"""How many strikes are found rightly in the real clips beside the checkout, in ../shared.

An attack is right if its strikes have the labelled limb and count. The labels are model-labelled.
In the other set, they say only whether there is a punch, kick, elbow or swing; a throw is none.
"""

import csv
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.outside import outside
from benchmarks.table import MISSED, row, table
from feintlab.animation.motion.mirror import mirrored
from feintlab.animation.motion.retarget import retargeted
from feintlab.clips.library import Entry, read_library
from feintlab.feint.strikes.kinds import sort_clip
from feintlab.feint.strikes.track import Track
from feintlab.fighters.roster import boxer_library

ATTACK = re.compile(
    r"Attack|Jab|Cross$|Punching|Punch$|punch$|Hook|Kick$|Upper$|^002_05$|^Boxing_Toes$"
)
SET_ASIDE, THE_REST = "Survey, set aside", "Survey, the rest"
Label = tuple[str, int | None]  # how the limb's name ends, and the count or None for any


def labelled() -> Iterator[tuple[str, Entry, Label]]:
    with outside("packs/survey.tsv").open() as file:
        lines = list(csv.DictReader(file, delimiter="\t"))
    draw = random.Random(13)
    aside = draw.sample([line for line in lines if line["limb"] != "none"], 11)
    aside += draw.sample([line for line in lines if line["limb"] == "none"], 9)
    for line in lines:
        (entry,) = read_library([outside("packs") / line["file"]]).entries
        group = SET_ASIDE if line in aside else THE_REST
        yield group, entry, (line["limb"], int(line["strikes"]))
    for entry in read_library([outside("clips")]).entries:
        if entry.rig.body:
            yield "Other set", entry, ("", None if ATTACK.search(entry.clip.name) else 0)


def variations(entry: Entry) -> Iterator[tuple[str, Track]]:
    body, clip, boxer = entry.rig.humanoid(), entry.clip, boxer_library().rigs[0].humanoid()
    yield "As they are", Track(body, clip)
    yield "Mirrored", Track(body, mirrored(body, clip))
    yield "On the boxer", Track(boxer, retargeted(clip, body, boxer))
    for speed in 0.7, 1.4:
        yield (
            f"Speed {speed}",
            Track(body, replace(clip, fps=clip.fps * speed).resampled(clip.fps)),
        )


def is_right(track: Track, label: Label, is_mirrored: bool) -> bool:
    limbs = [s.limb.opposite if is_mirrored else s.limb for s in sort_clip(track).strikes]
    ending, count = label
    counted = bool(limbs) if count is None else len(limbs) == count
    return counted and all(limb.endswith(ending) for limb in limbs)


def results() -> Iterator[str]:
    verdicts = defaultdict(lambda: defaultdict(list))
    for group, entry, label in labelled():
        for variation, track in variations(entry):
            nameless = replace(track, clip=replace(track.clip, name="take"))
            for names, each in ("named", track), ("names hidden", nameless):
                right = is_right(each, label, variation == "Mirrored")
                verdicts[f"{group}, {names}"][variation].append((label[1] != 0, right))
    rows = []
    for title, columns in sorted(verdicts.items()):
        counts = [Counter(column) for column in columns.values()]
        attacks, others = (counts[0][kind, True] + counts[0][kind, False] for kind in (True, False))
        cells = (f"{count[True, True]}, {count[False, False]}" for count in counts)
        rows.append(row(title, "{}", f"{attacks}, {others}", *cells))
    yield (
        "A cell is the attacks found rightly, then the other clips taken for attacks. The labels "
        "are model-labelled. The survey (ACCAD, Bandai Namco, Mixamo) needs the right limb and "
        "count, and the other set only that an attack is found."
    )
    yield table(["Clips", "Out of", *columns], *rows)
    survey = [verdicts[f"{group}, named"]["As they are"] for group in (SET_ASIDE, THE_REST)]
    wrong = Counter(is_attack for column in survey for is_attack, right in column if not right)
    if wrong[True] > 2 or wrong[False]:
        yield f"The survey should have at most two attacks wrong, and no false one: {MISSED}."
    yield "The finder has been tuned on all of these clips, so expect less on others."
