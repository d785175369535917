"""The strike finder's fit, on the project's own clips."""

import numpy as np
import pytest

from benchmarks.finder.__main__ import source_of
from benchmarks.finder.course import CHOICE, lessons_of
from benchmarks.finder.fitting import Lesson, fit
from benchmarks.finder.made import our_own
from feintlab.feint.strikes.judging.contest import FITTED, Judge
from feintlab.feint.strikes.judging.measures import MEASURES
from feintlab.feint.strikes.judging.rivalry import RIVALRY


@pytest.fixture(scope="module")
def clips():
    return list(our_own())


def test_the_shipped_weights_are_for_the_chosen_measures_and_no_measure_is_idle():
    assert {name: tuple(scale.weights) for name, scale in vars(FITTED).items()} == vars(CHOICE)
    assert {*CHOICE.arm, *CHOICE.leg} == set(MEASURES.functions)
    assert set(CHOICE.further) == set(RIVALRY.functions)


def test_our_attacks_and_their_drafts_are_found_by_motion_alone_in_every_variation(clips):
    varied = [each.nameless for clip in clips for each in clip.variations() if clip.limbs]
    assert [(e.limbs, e.variation) for e in varied if not e.is_found_rightly()] == []


def test_the_fit_weighs_a_thrust_as_the_finder_does(clips):
    for lesson in map(Lesson, clips):
        scales = [FITTED.arm if is_arm else FITTED.leg for is_arm in lesson.is_arm]
        found = map(MEASURES.evidence, lesson.attempts, scales)
        assert lesson.log_odds(FITTED) == pytest.approx([sum(each.values()) for each in found])


def test_a_fit_learns_its_lessons_and_is_written_as_it_is(clips):
    judge = fit(lessons_of(clips), CHOICE)
    assert np.mean([clip.nameless.is_found_rightly(judge) for clip in clips]) > 0.9
    written = {}
    exec(source_of(judge, clips), written)
    assert Judge(written["ARM"], written["LEG"], written["FURTHER"]) == judge
