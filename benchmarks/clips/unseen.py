"""How the strike finder does on each pack when its weights are fitted to the other packs alone."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.finder.course import CHOICE, left_out, lessons_of
from benchmarks.finder.games.converting import games
from benchmarks.finder.labelled import shared_clips, survey
from benchmarks.finder.made import COMBINED, our_own
from benchmarks.finder.scores import calibration, scores
from benchmarks.table import MISSED


def results() -> Iterator[str]:
    real = [*survey(), *shared_clips(), *games()]
    lessons = lessons_of([*real, *our_own()])
    judges = left_out(lessons, CHOICE)
    yield (
        f"Those clips and four games', in {len(judges)} packs, each judged by weights fitted "
        "without it. The measures and words were chosen with all in view, so expect less."
    )
    yield scores({"Left out": real}, judges)
    verdicts = [(bool(clip.limbs), clip.is_found_rightly(judges[clip.pack])) for clip in real]
    of_attacks, of_others = ([ok for is_one, ok in verdicts if is_one == k] for k in (True, False))
    if mean(of_attacks) < 0.9 or mean(of_others) < 0.97:
        yield f"Nine attacks in ten should be right, and at most 3% of the others false: {MISSED}."
    combined = [each.labelled for each in lessons if each.labelled.variation == COMBINED]
    both = [clip.is_found_rightly(judges[clip.pack]) for clip in combined if clip.pack in judges]
    yield (
        f"Of two attacks blended quickly, unnamed, both are found in {sum(both)} of {len(both)}. "
        + calibration(real, judges)
    )
