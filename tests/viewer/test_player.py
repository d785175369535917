import pytest

from feintlab.viewer import controls
from feintlab.viewer.player import ShowPlayer


@pytest.fixture
def player(show):
    return ShowPlayer([show])


def tick(player):
    return pytest.approx(player.time_s * 60)


def test_stepping_from_between_ticks_lands_on_whole_ones(player):
    for key, expected in (("RIGHT", 31), ("LEFT", 30)):
        player.seek(30.4 / 60)
        player.press(key)
        assert tick(player) == expected
    player.press("RIGHT", shift=True)
    player.advance(0.1)
    assert tick(player) == 90


def test_every_tick_can_be_stepped_to(player):
    for expected in range(1, 601):
        player.press("RIGHT")
        assert tick(player) == expected


def test_slow_motion_goes_round_its_speeds(player):
    for ticks in (6, 3, 1.2, 12):
        player.press("S")
        player.seek(0)
        player.advance(0.2)
        assert tick(player) == ticks


def test_next_feint_goes_just_before_each_and_wraps(player):
    player.press("SPACE")
    for shift, expected in ((False, 48), (False, 288), (False, 48), (True, 288), (True, 48)):
        player.press("N", shift)
        assert tick(player) == expected


def test_a_bout_stops_at_its_end_and_space_starts_it_again(player):
    player.press("END")
    assert not player.playing
    player.press("SPACE")
    assert (player.playing, player.time_s) == (True, 0)


@pytest.mark.parametrize("scale", [1, 2])
def test_scrubbing_is_the_same_on_a_dense_screen(show, scale):
    player = ShowPlayer([show], (1280 * scale, 720 * scale))
    middle = (controls.TRACK_LEFT + 1280 - controls.TRACK_RIGHT_MARGIN) / 2
    player.click(middle * scale, 700 * scale)
    player.advance(0.1)
    assert tick(player) == 300
    player.drag(-50, -50, 0)
    assert (player.time_s, player.look.orbit.yaw_rad) == (0, 0)


def test_the_list_pages_and_takes_clicks(show):
    player = ShowPlayer([show] * 60)
    for _ in range(30):
        player.press("DOWN")
    player.click(20, controls.LIST_TOP + 5)
    assert player.index == 27
    player.scroll(20, controls.LIST_TOP + 5, 1)
    assert (player.index, player.look.orbit.zoom) == (26, 1)
