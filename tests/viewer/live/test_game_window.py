"""`play` and `spar` in the real window, on an X server of the test's own, by key presses."""

import json
import signal
from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest

from feintlab import load_pupil, load_replay
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.viewer.colours import CORNERS, to_bytes
from feintlab.viewer.overlay.scoreboard import BAR_BOTTOM
from feintlab.viewer.window import SMALLEST_SIZE
from tests.strategy.stepping import Fight
from tests.viewer.desk import ROOT, running

SIZE = (520, 360)  # Half a pixel a layout unit.


def health_bars_px(screen):
    row = screen[BAR_BOTTOM // 2 - 3].astype(int)
    return np.array([(np.abs(row - to_bytes(c)).max(axis=1) <= 1).sum() for c in CORNERS])


@contextmanager
def seated(folder, arguments, size=SIZE, program="feintlab"):
    command = f"-m {program} {arguments} --json --seed 1 --size {size[0]}x{size[1]}"
    with running(command.split(), size, folder) as seat:
        seat.until_titled("welcome")
        yield seat


def healths_from_inputs(replay):
    """By the bare step, with none of the code that made the replay."""
    fight = Fight(replay.fighters, replay.rules)
    names = [[move.name for move in fighter.moves] for fighter in replay.fighters]
    pressed = {(p.tick, p.side): names[p.side].index(p.move) for p in replay.inputs}
    for tick in range(replay.total_ticks):
        fight.step(pressed.get((tick, 0), NO_MOVE), pressed.get((tick, 1), NO_MOVE))
    return fight.sides["health"].tolist()


def test_a_round_played_by_keys_is_reproduced_by_its_replay(needs_gl, tmp_path):
    (tmp_path / "short.toml").write_text('based_on = "plans"\nrounds = 1\nround_ticks = 480\n')
    with seated(tmp_path, "play --npc easy --rules short.toml") as seat:
        full_px = health_bars_px(seat.sees(lambda screen: health_bars_px(screen).all()))
        seat.do("key Return")
        seat.until_titled("ending|result", pressing="j space k k k a")
        seat.until_titled("result")
        shown = 100 * health_bars_px(seat.screen()) / full_px
        seat.do("key v")
        seat.until_titled("replay")
        seat.do("key Escape")
        seat.until_titled("result")
        (fight,) = json.loads(seat.leave())["fights"]
    replay = load_replay(tmp_path / fight["replay"])
    own = {press.move for press in replay.inputs if press.side == 0}
    assert own and all(move.startswith(("jab", "cross", "block_high")) for move in own)
    healths = healths_from_inputs(replay)
    assert healths == fight["healths"] != [100, 100]
    assert shown == pytest.approx(healths, abs=1)
    assert fight["finished"] and len(fight["habits"]) >= 4


def test_a_fight_in_the_ring_with_held_keys_and_a_gamepad(needs_gl, tmp_path, monkeypatch):
    monkeypatch.setenv("FEINTLAB_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "keys.toml").write_text('[keys]\nguard_low = "Z"')
    (tmp_path / "short.toml").write_text("rounds = 1\nround_ticks = 480\n")
    arguments = "play --npc easy --rules short.toml", SMALLEST_SIZE
    with seated(tmp_path, *arguments, "tests.viewer.live.with_gamepad") as seat:

        def pad(*lines):
            seat.process.stdin.write("".join(f"{line}\n" for line in lines).encode())
            seat.process.stdin.flush()

        def fight_again():
            seat.until_titled("result")
            pad("start 1", "start 0")
            seat.until_titled("fighting")

        seat.do("key Return")
        seat.until_titled("guided")
        seat.do("keydown z key Return")
        seat.until_titled("result")
        seat.do("keyup z")
        pad("leftx 32767")
        fight_again()
        pad("x 1", "x 0")
        seat.until_titled("result")
        pad("leftx 0", "y 1", "y 0")
        seat.until_titled("replay")
        pad("b 1", "b 0")
        fight_again()
        pad("lefttrigger 30000", "unplug")
        seat.until_titled("paused")
        seat.do("key Return")
        seat.until_titled("result")
        fights = json.loads(seat.leave())["fights"]
    guarding, walking, unplugged = (
        Counter(p.move for p in load_replay(tmp_path / fight["replay"]).inputs if p.side == 0)
        for fight in fights
    )
    assert set(guarding) == {"block_low"} and guarding.total() > 10
    assert walking["step_in"] > 3 and set(walking) <= {"step_in", "jab", "cross"}
    assert unplugged.total() <= 1
    assert len(fights[0]["coach"]) >= 1 and (tmp_path / "guided").exists()


def test_a_pupil_keeps_a_lesson_when_the_game_is_killed(needs_gl, tmp_path):
    with seated(tmp_path, "spar", SMALLEST_SIZE) as seat:
        seat.do("key Return")
        seat.until_titled("fighting")
        seat.until_titled("ending|result", pressing="shift+a j")
        seat.process.kill()
    pupil = load_pupil(tmp_path / "pupil.json")
    assert (pupil.fights, pupil.experience.low, pupil.experience.thrust) == (1, 0, 0)
    assert pupil.experience.high > 0 and pupil.experience.reaction > 0


def test_a_fight_in_hand_is_saved_on_ctrl_c(needs_gl, tmp_path):
    with seated(tmp_path, "play --rules plans -o fight.json", SMALLEST_SIZE) as seat:
        seat.do("key Return")
        seat.until_titled("fighting")
        first = seat.screen()
        seat.sees(lambda screen: not np.array_equal(screen, first))
        seat.process.send_signal(signal.SIGINT)
        assert seat.process.wait() == 130
    assert load_replay(tmp_path / "fight.json").total_ticks > 0
