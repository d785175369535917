"""The game without its window: keys go in, and ticks are played by hand."""

import numpy as np
import pytest

from feintlab import load_pupil
from feintlab.animation.arrays import length
from feintlab.live.sparring import Gym
from feintlab.strategy.fight.moves import LEVELS
from feintlab.viewer.live.bindings import default_controls
from feintlab.viewer.live.game import LiveGame
from feintlab.viewer.overlay.stamps import Lettering
from feintlab.viewing.casting import performer
from tests.strategy.bouts.mettle import METTLE

TICK_S = 1.00001 / 60
PARTS = dict(zip(LEVELS, (["head"], ["torso"], ["left_thigh", "left_shin"]), strict=True))


@pytest.fixture(scope="module")
def boxer(tmp_path_factory):
    return performer(Gym(tmp_path_factory.mktemp("gym") / "p.json", None, 0).mettle)


@pytest.fixture
def game(boxer, tmp_path):
    game = LiveGame(Gym(tmp_path / "pupil.json", None, 0), (boxer, boxer))
    game.press("Enter")
    until(game, lambda: game.screen == "fighting")
    return game


def until(game, condition):
    for _ in range(1000):
        if condition():
            return
        game.advance(TICK_S)
    pytest.fail("it never happened")


def wait(game, ticks):
    tick = game.match.bout.tick + ticks
    until(game, lambda: game.match.bout.tick >= tick)


def words(game):
    stamps = game.shot((1280, 720)).overlay.stamps
    return {stamp.text for stamp in stamps if isinstance(stamp, Lettering)}


def joints(game, side):
    return game.scene.stage.world_matrices()[side][:, :3, 3]


def test_every_move_has_its_key_on_screen(game):
    assert [(control.cap(False), control.name) for control in default_controls(METTLE)] == [
        *zip("ASJKL", ("dodge", "parry", "high", "low", "thrust"), strict=True),
        ("Space", "feint"),
    ]
    assert {*"ASJKL", "Space", "Shift", "Esc", "dodge", "parry", "high", "low"} <= words(game)


def test_a_press_starts_its_move_on_the_next_tick(game):
    game.press("S")
    game.advance(TICK_S)
    assert [(press.tick, press.move) for press in game.match.bout.recorder.inputs] == [(0, "parry")]


@pytest.mark.parametrize("key", "JKL")
def test_a_blow_reaches_the_part_that_it_hits_and_nothing_jumps(game, key):
    game.press(key)
    path = [joints(game, 0)]
    while not game.match.bout.recorder.contacts:
        game.advance(TICK_S)
        path.append(joints(game, 0))
    (contact,), (own, other) = game.match.bout.recorder.contacts, game.scene.stage.puppets
    tip = own.repertoire.rig.limb(own.repertoire.blow(contact.move).limb).tip
    skin = other.repertoire.rig.surface.patch(*PARTS[contact.level]).at(other.posed().matrices()[0])
    assert length(tip.at(own.posed().matrices()[0])[:, None] - skin).min() < 0.04
    assert length(np.diff(path, axis=0)).max() * 60 < 15  # m/s; a real kick reaches about 10


def test_a_feint_looks_like_its_attack_until_it_is_pulled_back(boxer, tmp_path):
    poses = []
    for pulls_back in (False, True):
        game = LiveGame(Gym(tmp_path / "pupil.json", None, 0), (boxer, boxer))
        game.press("Enter")
        until(game, lambda game=game: game.screen == "fighting")
        game.press("K")
        wait(game, 5)
        if pulls_back:
            game.press("Space")
        for ticks in (10, 25):
            wait(game, ticks)
            poses.append(joints(game, 0))
    assert length(poses[0] - poses[2]).max() < 0.01
    assert length(poses[1] - poses[3]).max() > 0.4
    assert "FEINT" in words(game)


def test_retreating_for_ever_stays_in_the_ring(game):
    for _ in range(200):
        game.press("A")
        wait(game, 8)
    assert max(np.abs(joints(game, side)[:, [0, 2]]).max() for side in (0, 1)) < 2.9


def test_shift_gives_an_order_in_place_of_the_move(game):
    game.press("K", shift=True)
    wait(game, 5)
    assert "“LOW!”" in words(game)
    wait(game, 120)
    assert [(press.side, press.move) for press in game.match.bout.recorder.inputs] == [(1, "low")]


def test_a_pause_holds_the_fight_and_leaving_keeps_what_was_learned(game, tmp_path):
    game.press("J")
    wait(game, 50)
    game.press("Esc")
    game.press("K")
    game.advance(0.1)
    assert (game.screen, game.match.bout.tick) == ("paused", 50)
    game.press("Esc")
    saved = load_pupil(tmp_path / "pupil.json")
    assert (game.screen, saved.fights, saved.experience.high) == ("closed", 1, 2)
    game.close()
    assert load_pupil(tmp_path / "pupil.json") == saved


def test_the_screen_between_fights_shows_what_was_learned(game, tmp_path):
    while game.screen == "fighting":
        game.press("J")
        wait(game, 35)
    assert load_pupil(tmp_path / "pupil.json").levels["high"] == 1  # before any screen is shown
    until(game, lambda: game.screen == "result")
    for _ in range(20):
        game.advance(0.1)
    assert {"YOU WIN", "HIGH", "REACTION", "LEVEL UP", "+10 xp"} <= words(game)
    game.press("Enter")
    assert (game.screen, game.match.bout.fighters[1].health) == ("get ready", 60)
