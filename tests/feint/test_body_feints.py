import numpy as np
import pytest

import feintlab
from feintlab.animation import formats
from feintlab.animation.arrays import length
from feintlab.animation.limb import FEET, HANDS
from feintlab.animation.motion.feet import ball_of_foot
from feintlab.feint.body_feints import body_feint
from feintlab.fighters.game_clips import feint_in_game_time, in_game_time
from tests import rigs
from tests.feint.attacks import attack


@pytest.mark.parametrize(
    ("name", "kind", "role", "axis", "sign"),
    [
        ("cross", "shoulder", "right_upper_arm", 2, 1),
        ("lead_hook", "head", "head", 0, 1),
        ("body_shot", "level", "head", 1, -1),
        ("jab", "step", "left_toe", 2, 1),
    ],
)
def test_the_body_feints_while_the_fists_stay_home(name, kind, role, axis, sign):
    source = attack(name)
    body, feint = source.body, body_feint(source, kind)
    at = body.stage_positions(feint.clip.poses)
    moved = at - at[0]
    assert sign * moved[feint.turn, body.roles[role], axis] > 0.1
    assert feint.clip.duration_s <= 0.55 and np.abs(moved[-1]).max() < 1e-6
    for hand in HANDS:
        shoulder, _, fist = body.chain(hand)
        assert np.ptp(length(at[:, fist] - at[:, shoulder])) < 0.005
    lead, rear = (moved[:, ball_of_foot(body, foot)] for foot in FEET)
    assert np.abs(rear).max() < 0.005
    assert lead[:, 1].max() > 0.03 if kind == "step" else np.abs(lead).max() < 0.005


def test_a_jab_has_no_change_of_level_to_show():
    assert body_feint(attack("jab"), "level") is None


def test_ducks_slips_and_steps_give_body_feints_without_any_attack(tmp_path):
    source = tmp_path / "hero.glb"
    source.write_bytes(formats.glb_bytes(rigs.boxer("duck", "slip", "step_in", "guard_idle")))
    made = feintlab.make_feints(source, body=True, layer="upper")
    made.save(tmp_path / "out")
    found = {record.source: record for record in made.manifest.body_feints}
    assert {name: f.kind for name, f in found.items()} == {
        "duck": "level",
        "slip": "head",
        "step_in": "step",
    }
    assert [name for name, record in found.items() if record.forms] == ["slip"]
    written = {clip.name for clip in formats.read(tmp_path / "out" / found["duck"].file).clips}
    assert {"duck_level", "slip_head_upper", found["duck"].guard_clip} <= written
    assert "duck_level" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_the_boxers_earliest_jab_feint_shows_in_a_bout_and_keeps_its_numbers():
    fighter = feintlab.load_fighter("boxer").moves
    move = min((f for f in fighter.feints if f.attack == "jab"), key=lambda f: f.reveal_tick)
    jab = in_game_time(attack("jab"), next(a for a in fighter.attacks if a.name == "jab"))
    motion = jab.motion_of(feint_in_game_time(jab, move).poses)
    shared = slice(move.reveal_tick + 1)
    assert len(motion) == move.total_ticks + 1 and np.allclose(motion[shared], jab.motion[shared])
    fist, real = motion[:, jab.striker], jab.motion[:, jab.striker]
    assert np.ptp(fist[:, 2]) > 0.1 and np.ptp(fist[:, 0]) <= np.ptp(real[:, 0]) + 0.01
    assert np.allclose(motion[-1], motion[0], atol=0.005)
