import numpy as np
import pytest

from feintlab.animation import quaternion
from feintlab.animation.clip import Clip
from feintlab.animation.errors import AnimationError
from feintlab.animation.motion.montage import Montage, Notify, Section, Slot
from feintlab.animation.pose import Pose


def slider(values, fps=30):
    """One node whose x, and whose turn about Z in radians, are `values`."""
    along = np.asarray(values, float)[:, None, None]
    turns = quaternion.from_rotation_vector(along * (0, 0, 1))
    return Clip("slider", fps, Pose(along * (1, 0, 0), turns, np.ones((len(along), 1, 3))))


STILL = slider([0.0])
RAMP = slider(np.linspace(0, 2, 61))  # its value is its time
PUNCH = Montage(
    RAMP,
    (Section("windup", 0.5, 1.0), Section("hold", 0.5, 0.5), Section("snap", 2.0, 0.75)),
    (Notify("contact", "snap", 0.25),),
    blend_in_s=0.1,
    blend_out_s=0.2,
    root_motion=np.linspace(0, 2, 61)[:, None] * (0, 0, 3),
)


def values(slot, *times_s):
    return slot.poses(np.array(times_s, float)).translation[:, 0, 0]


def playing(montage=PUNCH, at_s=1.0, **options):
    slot = Slot(STILL)
    slot.play(montage, at_s, **options)
    return slot


def test_each_section_plays_at_its_own_rate_and_then_the_base_returns():
    found = values(playing(), 0.5, 1.5, 2.2, 2.4, 3.0, 3.5)
    assert found == pytest.approx([0, 0.25, 0.5, 0.5, 1.5, 0])


def test_the_play_rate_scales_poses_notifies_and_root_motion():
    slot = playing(rate=2)
    assert values(slot, 1.25, 2.0) == pytest.approx([0.25, 1.5])
    assert slot.notifies("contact") == pytest.approx([1.875])
    assert slot.root_velocities(np.array([1.25, 2.0]))[:, 2] == pytest.approx([3, 12])


def test_playing_from_a_section_skips_those_before_it():
    slot = playing(section="snap")
    assert values(slot, 1.5) == pytest.approx([1.5])
    assert slot.notifies("contact") == pytest.approx([1.25])


def test_an_interruption_cancels_later_notifies_and_the_blend_out():
    slot = playing()
    slot.play(PUNCH, 2.0)
    assert slot.notifies("contact") == pytest.approx([3.75])
    assert slot.joins_s == pytest.approx([1.0, 2.0, 4.25])


def test_stop_returns_to_the_base():
    slot = playing()
    slot.stop(1.5, blend_out_s=0.3)
    assert values(slot, 1.5, 1.8) == pytest.approx([0.25, 0])
    assert slot.notifies("contact") == []


def test_without_a_blend_out_the_last_pose_is_held():
    slot = playing(Montage(RAMP, (Section("all", 2.0, 1.0),), blend_out_s=None))
    assert values(slot, 100.0) == pytest.approx([2.0])


def test_the_base_loops():
    slot = Slot(slider(np.sin(np.linspace(0, 2 * np.pi, 31))))
    times_s = np.linspace(0, 5, 333)
    assert values(slot, *times_s) == pytest.approx(np.sin(2 * np.pi * times_s), abs=1e-3)


def test_overlapping_joins_keep_pose_and_velocity_continuous():
    slot = playing(at_s=0.1, section="snap")
    for at_s, section in ((0.6, "windup"), (0.63, "snap"), (0.7, "hold")):
        slot.play(PUNCH, at_s, section=section)
    step_s = 1e-4
    times_s = np.arange(0, 1, step_s)
    poses = slot.poses(times_s)
    turns = quaternion.to_rotation_vector(poses.rotation)[:, 0, 2]
    for track in (poses.translation[:, 0, 0], turns):
        assert np.abs(np.diff(track, 2)).max() / step_s < 0.2  # a cut would change speed by 2
    assert np.abs(np.diff(slot.root_velocities(times_s)[:, 2])).max() < 0.1


def test_a_join_starts_from_the_pose_that_shows_and_ends_the_join_before():
    far = Montage(slider([2.0, 2.0]), (Section("all", 0.03, 9.0),), blend_in_s=5.0)
    slot = playing(far)
    slot.stop(1.1, blend_out_s=0.3)
    assert np.abs(values(slot, *np.linspace(1, 3, 200))).max() < 0.01


def test_a_run_up_starts_from_rest_and_catches_up():
    whole = Montage(RAMP, (Section("all", 2.0, 2.0),), run_up_s=0.4)
    times_s = whole.clip_times_s(np.array([0, 0.001, 0.4, 1.0]))
    assert times_s == pytest.approx([0.2, 0.2, 0.4, 1.0], abs=1e-5)


def test_a_montage_can_be_continued_as_another_without_a_join():
    slot = playing()
    slot.continue_as(Montage(RAMP, PUNCH.sections[:2], blend_in_s=0.1), 1.05)
    assert values(slot, 1.02, 1.07, 2.2) == pytest.approx(values(playing(), 1.02, 1.07, 2.2))
    assert slot.joins_s == pytest.approx([1.0, 2.5])


def test_a_pose_depends_on_its_time_alone():
    slot = playing()
    slot.play(PUNCH, 2.9)
    times_s = np.linspace(0, 6, 120)
    assert [values(slot, t)[0] for t in times_s] == pytest.approx(values(slot, *times_s))


def test_playing_more_leaves_the_past_as_it_was():
    slot, times_s = playing(), np.linspace(0, 2.9, 60)
    before = values(slot, *times_s)
    slot.play(PUNCH, 2.9)
    assert values(slot, *times_s) == pytest.approx(before)


def test_the_sign_of_a_key_changes_nothing():
    flipped = RAMP.poses.copy()
    flipped.rotation[::2] *= -1
    turns = [
        quaternion.to_matrix(
            playing(Montage(clip, PUNCH.sections)).poses(np.linspace(0, 4, 99)).rotation
        )
        for clip in (RAMP, Clip("flipped", 30, flipped))
    ]
    assert turns[0] == pytest.approx(turns[1])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Montage(RAMP, ()), "needs sections"),
        (lambda: Montage(RAMP, PUNCH.sections, blend_in_s=0), "blends"),
        (lambda: Montage(RAMP, PUNCH.sections, (Notify("x", "snpa"),)), "no section 'snpa'"),
        (lambda: playing(rate=0), "play rate"),
        (lambda: playing().play(PUNCH, 0.5), "order of time"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(AnimationError, match=message):
        mistake()


def test_a_clip_that_starts_at_full_speed_has_that_speed_from_its_first_frame():
    slot = playing(Montage(RAMP, (Section("all", 2.0, 2.0),), blend_in_s=1e-6))
    assert values(slot, 1.005, 1.01, 1.02) == pytest.approx([0.005, 0.01, 0.02])
