"""What the finder is taught: which measures, and the lessons that are made of labelled clips."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.finder.fitting import Lesson, MeasureChoice, fit, fit_first
from benchmarks.finder.labelled import AS_IT_IS, MIRRORED, Labelled
from benchmarks.finder.made import OUR_OWN, combinations, cut_short
from feintlab.feint.strikes.judging.contest import Judge
from feintlab.feint.strikes.name_clues import Claim, name_clues

CHOICE = MeasureChoice(
    arm=(
        *("burst", "climax", "arrival", "calm", "lead", "wielding", "reach", "span"),
        *("elbow", "cocked", "aim", "twist", "drive", "advance", "uprightness", "footing"),
        *("stance", "straight_punch", "blocked_out", "leaping_blow"),
    ),
    leg=(
        *("speed", "share_of_work", "travel", "extension", "height", "rise", "aim", "twist"),
        *("counterpoise", "uprightness", "sweep", "flying_kick"),
    ),
    further=("interval", "overshadowed", "from_a_guard", "same_reach", "no_step"),
)
# Our own attacks stand for kinds of which the packs have few: blocked out, stiff, knees and sweeps.
_OWN_SHARE = 4.0
_CLEAR = -2.0  # log odds of a strike whose time is sure enough to make other clips from it


def lessons_of(clips: Sequence[Labelled]) -> list[Lesson]:
    """Throws are left out, as no motion tells them from blows. A mirror image teaches nothing."""
    originals = [
        clip
        for clip in clips
        if clip.limbs or name_clues(clip.track.clip.name).claim is not Claim.MISSILE
    ]
    lessons = [
        Lesson(each, _OWN_SHARE if clip.pack == OUR_OWN and clip.limbs else 1)
        for clip in originals
        for each in clip.variations()
        if each.variation != MIRRORED
    ]
    attacks = list(_timed(lessons, fit_first(lessons, CHOICE)))
    lessons += [Lesson(cut_short(each), 0.5) for each in attacks if each.pack != OUR_OWN]
    others = [clip for clip in originals if not clip.limbs]
    return lessons + [Lesson(each) for each in combinations(attacks, others)]


def _timed(lessons: Sequence[Lesson], judge: Judge) -> Iterator[Labelled]:
    """The attacks of one strike, each labelled with its likeliest thrust."""
    for lesson in lessons:
        clip = lesson.labelled
        if clip.variation == AS_IT_IS and len(clip.limbs) == 1 and not clip.or_more:
            log_odds = np.where(lesson.fits[:, 0], lesson.log_odds(judge), -np.inf)
            if log_odds.max(initial=-np.inf) > _CLEAR:
                attempt = lesson.attempts[log_odds.argmax()]
                contact_s = attempt.contact / clip.track.clip.fps
                yield replace(clip, limbs=(attempt.limb,), contacts_s=(contact_s,))


def left_out(lessons: Sequence[Lesson], choice: MeasureChoice) -> dict[str, Judge]:
    """For each pack, a fit to the others."""
    packs = {each.labelled.pack for each in lessons} - {OUR_OWN}
    return {
        pack: fit([each for each in lessons if each.labelled.pack != pack], choice)
        for pack in packs
    }
