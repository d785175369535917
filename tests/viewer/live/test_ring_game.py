"""The game under the ring's rules, without its window."""

from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.rulers import staging as measures
from feintlab.animation.arrays import length
from feintlab.fights.npcs import LoadedNpc, load_npc
from feintlab.live.arcade import ReplayWriter
from feintlab.live.playing import Challenge
from feintlab.strategy.bouts.agent import Script
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.npc.contender import every_tick
from feintlab.viewer.live.game import LiveGame
from feintlab.viewer.live.rehearsal import rehearse
from feintlab.viewer.live.stage import LiveStage
from feintlab.viewer.overlay.stamps import Lettering
from feintlab.viewer.staging import half_width_m
from tests.viewer.live.test_game import TICK_S, joints, until, wait, words
from tests.viewer.staging.scripts import Scrapper

STILL = LoadedNpc("still", every_tick(lambda: Script({})))


@pytest.fixture
def new_game(ring_fight, ring_cast, tmp_path):
    def new(npc=STILL, is_novice=False):
        host = Challenge(ring_fight, npc, ReplayWriter(tmp_path / "f.json", False, ()), 0)
        game = LiveGame(host, ring_cast, is_novice=is_novice)
        game.press("Enter")
        until(game, lambda: game.screen in ("fighting", "guided"))
        return game

    return new


@pytest.fixture
def game(new_game):
    return new_game()


def tap(game, key, ticks=0):
    game.press(key)
    game.lift(key)
    wait(game, ticks)


def hold(game, key, ticks):
    game.press(key)
    wait(game, ticks)
    game.lift(key)


def given(game):
    return [press.move for press in game.match.bout.recorder.inputs if press.side == 0]


def test_a_tap_is_one_step_and_a_held_key_walks(game):
    tap(game, "D", 40)
    assert given(game) == ["step_in"]
    hold(game, "A", 40)
    wait(game, 40)
    assert given(game)[1:] == ["step_out"] * 3
    hips = [
        joints(game, side)[game.scene.stage.puppets[0].repertoire.rig.body.roles["hips"]]
        for side in (0, 1)
    ]
    places_m = game.match.bout.replay(0).positions_m()[game.match.bout.tick]
    assert [at[0] for at in hips] == pytest.approx(places_m, abs=0.05)


def test_the_latest_held_key_counts_and_letting_go_goes_back_to_the_other(game):
    game.press("W")
    wait(game, 30)
    hold(game, "Pad LT", 30)
    wait(game, 30)
    game.lose_focus()
    game.press("Enter")
    wait(game, 30)
    spans = game.match.bout.recorder.moves
    assert [span.move for span in spans] == ["block_high", "block_low", "block_high"]
    assert spans[-1].end_tick < 100
    assert game.scene.stage.puppets[0].held is None


def test_a_button_takes_the_attack_that_reaches_and_repeats_make_a_string(game):
    assert "body shot" not in words(game)
    hold(game, "D", 70)
    wait(game, 20)
    assert "body shot" in words(game)
    tap(game, "J", 20)
    tap(game, "J", 30)
    assert given(game)[-2:] == ["jab", "cross"]


def test_one_button_feints_alone_or_pulls_a_blow_back_and_too_late_does_nothing(game):
    tap(game, "Space", 60)
    tap(game, "8", 10)
    tap(game, "Space", 60)
    tap(game, "J", 21)
    tap(game, "Space", 60)
    spans = game.match.bout.recorder.moves
    assert [span.kind for span in spans] == ["feint", "feint", "attack"]
    assert spans[1].move.startswith("roundhouse_kick")


def test_behind_a_guard_the_throw_is_its_break(game):
    game.press("W")
    wait(game, 20)
    tap(game, "I", 15)
    assert "break" in given(game) and "shove" not in given(game)


def test_a_press_shows_before_its_beat(new_game):
    poses = []
    for presses in (False, True):
        game = new_game()
        wait(game, 1)
        if presses:
            tap(game, "W")
        wait(game, 5)
        assert not given(game)
        poses.append(joints(game, 0))
    assert length(poses[0] - poses[1]).max() > 0.05


@pytest.mark.parametrize(("steps", "lands"), [(2, False), (3, True)])
def test_a_jab_touches_the_head_only_if_it_lands(game, steps, lands):
    for _ in range(steps):
        tap(game, "D", 30)
    tap(game, "J")
    recorder = game.match.bout.recorder
    until(game, lambda: recorder.contacts or recorder.misses)
    own, other = game.scene.stage.puppets
    tip = own.repertoire.rig.limb(own.repertoire.blow("jab").limb).tip.at(own.posed().matrices()[0])
    skin = other.repertoire.rig.surface.patch(*["head"] * lands).at(other.posed().matrices()[0])
    assert bool(recorder.contacts) == lands == (length(tip[:, None] - skin).min() < 0.04)


def test_gloves_stay_out_of_faces_at_close_range(game):
    hold(game, "D", 90)
    frames = []
    for key in "LKJL":
        tap(game, key)
        for _ in range(45):
            game.advance(TICK_S)
            frames.append(game.scene.stage.world_matrices())
        hold(game, "D", 40)
    skins = [measures.skin_of(puppet.repertoire.performer) for puppet in game.scene.stage.puppets]
    depths_m = [depth for _, depth in measures.glove_errors(skins, np.swapaxes(frames, 0, 1))]
    assert 0 < max(depths_m) < measures.LIMITS["glove_in_face_m"]


def test_blows_land_on_an_opponent_who_moves(ring_fight, ring_cast):
    fighters = ring_fight.booking.fighters
    rngs = np.random.default_rng(0).spawn(2)
    bout = LiveBout(fighters, ring_fight.rules, [Scrapper(), Scrapper()], rngs)
    stage, worlds = LiveStage(bout, ring_cast, rehearse(fighters, ring_cast)), {}
    while bout.tick < 2000 and not bout.result:
        known = len(bout.recorder.contacts)
        bout.advance()
        stage.advance()
        if len(bout.recorder.contacts) > known:
            worlds[bout.tick - 1] = stage.world_matrices()
    met = [contact for contact in bout.recorder.contacts if contact.outcome != "evaded"]
    shown = SimpleNamespace(replay=SimpleNamespace(contacts=met), performers=ring_cast)
    sides = [{tick: both[side] for tick, both in worlds.items()} for side in (0, 1)]
    skins = list(map(measures.skin_of, ring_cast))
    errors_m = np.array([error for _, error in measures.contact_errors(shown, skins, sides)])
    assert len(errors_m) >= 10 and (errors_m < 0.05).mean() > 0.8


def test_the_guided_round_can_be_done_as_it_says_and_leads_to_the_fight(new_game, tmp_path):
    game, done = new_game(is_novice=True), []
    while game.guide:
        task = game.guide.task
        assert task.words.format(task.control.keys[0]) in words(game) or "Good!" in words(game)
        done.append(task.control.name)
        if task.control.place == "right":
            hold(game, "D", 50)
        game.press(task.control.keys[0])
        for _ in range(250 if task.control.is_held else 110):
            game.advance(TICK_S)
        game.lift(task.control.keys[0])
        assert len(done) < 20
    assert set(done) == {
        "forward",
        "quick",
        "guard_high",
        "guard_low",
        "low",
        "heavy",
        "throw",
        "feint",
    }
    assert not game.is_novice and game.match.bout.fighters[0].health == 100
    assert not list(tmp_path.glob("*.json"))


def test_a_whole_fight_stays_in_the_ring_and_ends_with_the_coach(new_game):
    game, rng = new_game(load_npc("reactive-hard")), np.random.default_rng(0)
    path = []
    while game.screen != "result":
        if game.screen == "fighting" and rng.random() < 0.03:
            tap(game, rng.choice([*"AAAJKL"]))
        game.advance(2 * TICK_S)
        path.append([joints(game, side) for side in (0, 1)])
    assert np.abs(np.array(path)[..., ::2]).max() < half_width_m(game.match.bout.rules)
    assert length(np.diff(path, axis=0)).max() * 30 < 17  # m/s; a kick's toe is the quickest
    assert sum("damage" in line for line in words(game)) >= 3
    game.press("2")
    game.watching.advance(0.2)
    stamps = game.watching.shot().overlay.stamps
    shown = [stamp.text for stamp in stamps if isinstance(stamp, Lettering)]
    assert any(text.startswith("Better here") for text in shown)
    assert any(text.endswith("%") for text in shown)
