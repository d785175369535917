"""The benchmark's measures, on a few short bouts."""

import numpy as np
import pytest

from benchmarks.rulers import staging as measures
from feintlab.viewer.staging import stage
from tests.viewer.staging.scripts import scrap


def measured(replays, cast):
    bouts = [measures.measure(replay, cast) for replay in replays]
    names = {name for bout in bouts for name in bout}
    return {name: np.concatenate([bout.get(name, []) for bout in bouts]) for name in names}


@pytest.fixture(scope="module", params=["boxer", "ring", "mixamo"])
def found(request, bouts_of):
    if request.param == "boxer":
        return measured(*request.getfixturevalue("sparring"))
    if request.param == "ring":
        fighters, rules, cast = request.getfixturevalue("in_the_ring")
        return measured([scrap(fighters, rules, seed, 1500) for seed in range(2)], cast)
    return measured(*bouts_of(request.getfixturevalue("clips") / "mixamo" / "boxing", range(2)))


def test_hits_reach_their_target(found):
    assert len(found["hit_error_m"]) >= 10
    assert np.quantile(found["hit_error_m"], 0.95) < 0.05


def test_blocks_meet_the_guard(found):
    assert np.median(found["blocked_error_m"]) < 0.05


def test_planted_feet_stay_put(found):
    assert len(found["slide_m"]) > 100
    assert found["slide_m"].max() < 0.02
    assert found["sink_m"].max() < 0.01
    assert found["airborne_share"].max() < 0.1


def test_fighters_stay_apart_and_in_the_ring(found):
    assert found["torso_depth_m"].max() < 0
    assert found["beyond_ropes_m"].max() < 0


def test_joins_are_no_harsher_than_the_clips(found):
    assert found["join_jolt"].max() < 1.5


def test_gloves_stay_out_of_faces(found):
    assert found["glove_in_face_m"].max() < 0.03


def test_no_knee_or_elbow_bends_backwards(found):
    assert found["backward_bend_deg"].max() < 2


def test_the_measures_notice_bad_staging(sparring):
    (replay, *_), cast = sparring
    bout = stage(replay, cast)
    ticks = np.arange(replay.total_ticks + 1)
    worlds, skins = measures.played(bout), list(map(measures.skin_of, cast))
    spoilt = worlds[0].copy()
    spoilt[..., 0, 3] += 0.002 * ticks[:, None]
    spoilt[..., 1, 3] -= 0.02
    spoilt[round(bout.join_ticks(0)[3]) :, :, 2, 3] += 0.2

    at, roles = worlds[0][0, :, :3, 3], cast[0].body.roles
    on_the_glove = worlds[0][:1].copy()
    on_the_glove[..., :3, 3] += at[roles["left_hand"]] - at[roles["head"]]

    worst = {}
    for name, value in [
        *measures.contact_errors(bout, skins, [spoilt, worlds[1]]),
        *measures.foot_errors(skins[0], spoilt, ticks >= 0),
        *measures.motion_errors(bout, 0, spoilt),
        *measures.torso_depths(skins, [worlds[0][:9], worlds[0][9:18]]),
        *measures.glove_errors(skins, [worlds[0][:1], on_the_glove]),
    ]:
        worst[name] = max(value, worst.get(name, value))
    for name in (
        "hit_error_m",
        "slide_m",
        "sink_m",
        "join_jolt",
        "torso_depth_m",
        "glove_in_face_m",
    ):
        assert worst[name] > measures.LIMITS[name], name
