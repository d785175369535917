from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation.mesh import Material
from feintlab.strategy.bouts.events import find_events
from feintlab.viewer.bout.frame_data import dual_action, find_runs
from feintlab.viewer.bout.highlights import liveliest
from feintlab.viewer.bout.score import Scorer
from feintlab.viewer.bout.show import BoutShow
from feintlab.viewer.colours import BLUE
from feintlab.viewer.overlay.stamps import Lettering
from feintlab.viewer.show import Look, chosen_layers
from tests.viewer.scripted import scripted_replay

SIZE = (1280, 720)
EVERYTHING = Look(chosen_layers(meter=True, skeleton=False))


def events_of(replay):
    return find_events(replay.fighters, replay.moves, replay.contacts, replay.bites)


def words(show, tick, look=EVERYTHING):
    stamps = show.shot(tick / 60, SIZE, look).overlay.stamps
    return {stamp.text for stamp in stamps if isinstance(stamp, Lettering)}


def test_events_are_called_when_they_can_be_seen(scripted):
    assert [(event.tick, event.side, event.kind) for event in events_of(scripted)] == [
        (72, 0, "feint"),
        (80, 1, "bite"),
        (108, 0, "hit"),
        (230, 0, "block"),
        (312, 1, "feint"),
        (410, 0, "knockout"),
    ]


@pytest.mark.parametrize(
    ("word", "tick"), [("FEINT", 72), ("BITES", 80), ("BLOCK", 230), ("KNOCKOUT", 410)]
)
def test_a_mark_comes_on_its_tick_and_is_gone_within_a_second(show, word, tick):
    assert [word in words(show, at) for at in (tick - 1, tick, tick + 60)] == [False, True, False]


def test_counters_and_knockdowns_are_marked(scripted, boxers):
    first, *rest = scripted.contacts
    for flag, word in (("counter", "COUNTER"), ("knockdown", "KNOCKDOWN")):
        contacts = (first.model_copy(update={flag: True}), *rest)
        assert word in words(
            BoutShow(scripted.model_copy(update={"contacts": contacts}), boxers), 110
        )


def test_the_meter_splits_moves_into_their_phases(scripted):
    assert [run[:3] for run in find_runs(scripted, 0)][:7] == [
        (60, 78, "feint"),
        (78, 108, "startup"),
        (108, 111, "active"),
        (111, 135, "recovery"),
        (222, 225, "startup"),
        (225, 230, "guard"),
        (230, 232, "stun"),
    ]


def test_the_three_times_of_a_bite(scripted):
    dual = dual_action(scripted, scripted.bites[0], until_tick=109)
    assert (dual.b1_tick, dual.a2_tick) == (80 + 3 + 14, 108)
    assert (dual.b2_tick, dual.b2_thrown) == (80 + 26 + 30, False)
    replied = dual_action(scripted, scripted.bites[0], until_tick=300)
    assert (replied.b2_tick, replied.b2_thrown) == (230, True)


def test_the_three_times_and_the_plans_are_on_screen(show):
    assert {"B1", "A2", "B2", "25%", "<1%", "jab feint > jab"} <= words(show, 100)
    assert "B1" not in words(show, 79) | words(show, 210) | words(show, 100, Look())


def test_health_and_clock_follow_the_replay(scripted):
    scorer = Scorer(scripted)
    assert scorer.at(107.9).healths == (1, 1)
    assert (scorer.at(108).healths, scorer.at(108).recent_healths) == ((1, 0.5), (1, 1))
    assert scorer.at(200).recent_healths == (1, 0.5)
    assert scorer.at(120).seconds_left == scripted.rules.round_ticks / 60 - 2
    assert scorer.at(600).seconds_left == scorer.at(410).seconds_left


def test_the_end_names_the_winner(show):
    assert "RED WINS" in words(show, 600) - words(show, 410)


def test_hit_stop_holds_the_tick_of_a_hit_and_no_other(show):
    def lasts_s(tick):
        return show.pace.played_s((tick + 1) / 60) - show.pace.played_s(tick / 60)

    assert lasts_s(107) == pytest.approx(1 / 60)
    assert lasts_s(108) > lasts_s(230) > 2 / 60


def test_only_the_one_who_is_hit_flashes(show):
    flashes = [[a.flash > 0 for a in show.shot(t / 60, SIZE, Look()).actors] for t in (108, 230)]
    assert flashes == [[False, True], [False, False]]


@pytest.mark.parametrize("size", [(1280, 720), (500, 800)])
def test_the_camera_holds_both_fighters_and_never_jumps(show, boxers, size):
    roles, eyes = list(boxers[0].body.roles.values()), []
    for tick in range(0, 600, 3):
        shot = show.shot(tick / 60, size, Look())
        a, b = (shot.camera.project(x.world[roles, :3, 3], *size)[:, :2] for x in shot.actors)
        assert ((np.vstack([a, b]) > 0) & (np.vstack([a, b]) < size)).all(), tick
        assert a[:, 0].mean() < b[:, 0].mean()
        eyes.append(shot.camera.eye)
    assert np.linalg.norm(np.diff(eyes, axis=0), axis=1).max() < 0.05 * shot.camera.distance_m


def test_a_filmstrip_and_a_highlight_favour_the_feint_that_worked(scripted, show):
    captions = [moment.caption for moment in show.moments(0, 10, 3)]
    assert captions == ["Red feints: jab", "Blue bites: block high", "Red lands: jab"]
    assert 0 <= liveliest(events_of(scripted), 170, 600) < 60


def test_a_stretch_with_no_event_still_has_moments(show):
    assert [moment.time_s for moment in show.moments(8, 10, 3)] == [8, 9, 10]


def test_a_name_is_one_line_of_plain_text_that_fits(boxers):
    show = BoutShow(scripted_replay("<b>{color}" + "w" * 60), boxers)
    (name,) = (word for word in words(show, 200) if word.startswith("<B>{COLOR}W"))
    assert name.endswith("…")


def test_a_fighter_without_team_colours_stands_in_a_ring_of_its_corners(scripted, boxers):
    meshes = tuple(replace(mesh, material=Material("own")) for mesh in boxers[0].meshes)
    plain = replace(boxers[0], meshes=meshes)
    _, fighter, mark = BoutShow(scripted, (boxers[0], plain)).shot(1, SIZE, Look()).actors
    assert mark.costume.corner == BLUE
    hips = fighter.world[plain.body.roles["hips"], :3, 3]
    assert mark.world[0, :3, 3] == pytest.approx(hips * (1, 0, 1))
