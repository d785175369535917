"""How the strike finder does on each pack when its weights are fitted to the other packs alone."""

from collections.abc import Iterator

from benchmarks.finder.course import CHOICE, left_out, lessons_of
from benchmarks.finder.games.converting import games
from benchmarks.finder.labelled import shared_clips, survey
from benchmarks.finder.made import COMBINED, our_own
from benchmarks.finder.scores import calibration, scores
from benchmarks.table import row, table, tally


def results() -> Iterator[str]:
    real = [*survey(), *shared_clips(), *games()]
    lessons = lessons_of([*real, *our_own()])
    judges = left_out(lessons, CHOICE)
    yield (
        f"Those clips and four games', in {len(judges)} packs, each judged by weights fitted "
        "without it. The measures and words were chosen with all in view, so expect less."
    )
    yield scores({"Left out": real}, judges)
    right = tally(clip.is_found_rightly(judges[clip.pack]) for clip in real if clip.limbs)
    false = tally(not clip.is_found_rightly(judges[clip.pack]) for clip in real if not clip.limbs)
    combined = [each.labelled for each in lessons if each.labelled.variation == COMBINED]
    both = (clip.is_found_rightly(judges[clip.pack]) for clip in combined if clip.pack in judges)
    yield table(
        ["Left out", "Count"],
        row("Attacks right", "{:.0%}", right, least=0.9),
        row("False attacks", "{:.0%}", false, most=0.03),
        row("Two attacks blended into one nameless clip: both found", "{}", tally(both)),
    )
    yield calibration(real, judges)
