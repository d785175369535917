"""Fit the strike finder's weights again, and rewrite feint/strikes/judging/weights.py.

It learns from ../shared, from four games, from the project's own clips and from each TABLE, which
is laid out as benchmarks/finder/games/survey.tsv. To try a measure, write it in
feint/strikes/judging/measures.py and list it in benchmarks/finder/course.py. Then --ablate says
what it earns.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from benchmarks.finder.course import CHOICE, left_out, lessons_of
from benchmarks.finder.fitting import Lesson, MeasureChoice, fit
from benchmarks.finder.games.converting import games
from benchmarks.finder.labelled import Labelled, listed, shared_clips, survey
from benchmarks.finder.made import our_own
from benchmarks.outside import ROOT
from feintlab.feint.strikes.judging.contest import Judge

WEIGHTS = ROOT / "feint" / "strikes" / "judging" / "weights.py"


def surprise(lessons: Sequence[Lesson], choice: MeasureChoice) -> float:
    judges = left_out(lessons, choice)
    tried = (each for each in lessons if each.labelled.pack in judges)
    return sum(each.surprise(judges[each.labelled.pack]) for each in tried)


def ablation(lessons: Sequence[Lesson]) -> Iterator[str]:
    whole = surprise(lessons, CHOICE)
    yield f"The log loss on packs left out is {whole:.0f}. Without each measure, it grows by:"
    for scale, names in asdict(CHOICE).items():
        for name in names:
            fewer = replace(CHOICE, **{scale: tuple(each for each in names if each != name)})
            yield f"{scale:8}{name:16}{surprise(lessons, fewer) - whole:6.1f}"


def source_of(judge: Judge, clips: Sequence[Labelled]) -> str:
    attacks = sum(bool(clip.limbs) for clip in clips)
    lines = [
        '"""Written by `python -m benchmarks.finder`: refit these, never edit them.',
        "",
        f"They rest on {attacks} attacks and {len(clips) - attacks} other clips, model-labelled.",
        "docs/animation/strikes.md says which.",
        '"""',
        "",
        "from feintlab.feint.strikes.judging.evidence import Scale, Weight",
        "",
    ]
    for name, scale in vars(judge).items():
        lines += [f"{name.upper()} = Scale(", f"    best={scale.best},", "    weights={"]
        lines += [f'        "{measure}": {weight},' for measure, weight in scale.weights.items()]
        lines += ["    },", ")"]
    return "\n".join([*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.finder", description=__doc__)
    parser.add_argument("tables", nargs="*", type=Path, metavar="TABLE")
    parser.add_argument("--ablate", action="store_true", help="only say what each measure earns")
    given = parser.parse_args()

    clips = [*survey(), *shared_clips(), *games(), *our_own()]
    clips += [clip for table in given.tables for clip in listed(table, table.parent)]
    if given.ablate:
        for line in ablation(lessons_of(clips)):
            print(line, flush=True)
    else:
        WEIGHTS.write_text(source_of(fit(lessons_of(clips), CHOICE), clips), "utf-8")


if __name__ == "__main__":
    main()
