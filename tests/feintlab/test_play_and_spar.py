"""`spar` and `play` without a window, the pupil's file, and a pupil in `bout`."""

import json
import os
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest

from feintlab import InputError, load_pupil, load_replay, spar
from feintlab.fighters.loading import load_fighter
from feintlab.fights.pupil_file import save_pupil
from feintlab.live import playing
from feintlab.live.arcade import ReplayWriter
from feintlab.live.sparring import Gym
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.person import for_a_person
from feintlab.strategy.npc.pupil.progress import STATS, Progress
from feintlab.strategy.reactive import solver
from feintlab.strategy.reactive.sparring import Sparring
from tests.strategy.bouts.mettle import fought
from tests.strategy.fighters import made_fighter


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", ["play", "spar"])
def test_with_no_display_there_is_one_line_that_says_what_to_do(cli, monkeypatch, command):
    monkeypatch.setattr("feintlab.live.arcade.has_display", lambda: False)
    (line,) = cli.error(command).splitlines()
    assert "no display" in line and "`feintlab " in line
    assert not list(Path().iterdir())


@pytest.fixture
def opened(monkeypatch):
    """The bouts that `play` would have shown in a window."""
    bouts = []
    monkeypatch.setattr("feintlab.live.arcade.has_display", lambda: True)
    monkeypatch.setattr(playing, "open_game", lambda host, *_: bouts.append(host.begin().bout))
    return bouts


@pytest.fixture
def jabber(tmp_path, monkeypatch):
    """A fighter file that nobody has solved, and whose solve is over in a few rounds."""
    monkeypatch.setenv("FEINTLAB_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(solver, "solve_reactive", partial(solver.solve_reactive, max_rounds=20))
    others = [a.name for a in load_fighter().moves.attacks if a.name != "jab"]
    unused = "".join(f"[attacks.{name}]\nuse = false\n" for name in others)
    Path("jabber.toml").write_text(f'version = 1\nsource = "boxer"\n{unused}')
    return "jabber.toml"


def test_a_first_fight_is_solved_once_and_says_so(cli, opened, jabber):
    first, second = (cli("play", jabber).err for _ in range(2))
    assert "only once" in first and "Solving the NPC" in first
    assert "only once" not in second and "Solving" not in second
    assert [bout.fighters[1].name for bout in opened] == ["jabber (normal)"] * 2
    assert all(bout.rules.distance for bout in opened)


def test_ctrl_c_in_a_first_solve_leaves_nothing_behind(opened, jabber, monkeypatch):
    monkeypatch.setattr(Sparring, "play_round", Mock(side_effect=[None, KeyboardInterrupt]))
    with pytest.raises(KeyboardInterrupt):
        playing.play(jabber)
    assert not opened and not list(Path().glob("*.json")) + list(Path().rglob("solutions/*"))


def test_a_fight_too_large_for_the_ring_falls_back_unless_the_ring_was_asked_for(
    cli, opened, jabber, monkeypatch
):
    monkeypatch.setattr("feintlab.strategy.reactive.worlds.MAX_EDGES", 100)
    warning = cli("play", jabber).err
    assert "too large" in warning and "under the rules `plans`" in warning
    assert "only once" not in warning
    (bout,) = opened
    assert bout.rules.distance is None and bout.fighters[1].name == "jabber (normal)"
    assert "too large" in cli.error("play", jabber, "--rules", "ring")
    assert "too large" in cli.error("play", jabber, "--npc", "reactive-hard")


def test_progress_carries_on_from_the_file_as_if_there_had_been_no_break(cli):
    course = ("--teacher", "Thrust", "--seed", 3, "--fights")
    whole = cli.json("spar", "whole.json", *course, 3)
    cli("spar", "parts.json", *course, 1)
    parts = cli.json("spar", "parts.json", *course, 2)
    assert (parts["fights"], parts["experience"]) == (3, whole["experience"])
    assert 0 < parts["levels_before"]["thrust"] < parts["levels"]["thrust"]


def test_a_crash_while_saving_leaves_the_last_fight_whole(monkeypatch):
    saved = spar(teacher="low", fights=1).after

    def crash(descriptor):
        os.ftruncate(descriptor, 20)
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", crash)
    with pytest.raises(KeyboardInterrupt):
        spar(teacher="low", fights=1)
    assert load_pupil("pupil.json") == saved


def test_two_windows_on_one_pupil_lose_no_lesson():
    first, second = (Gym(Path("pupil.json"), None, 0) for _ in range(2))
    first.run_course("high", 1)
    second.run_course("low", 1)
    pupil = load_pupil("pupil.json")
    assert pupil.fights == 2 and pupil.experience.high and pupil.experience.low


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "feintlab-pupil", "version": 2}', "version 2 is newer"),
        ('{"format": "feintlab-pupil", "experience": {"hihg": 3}}', "did you mean 'high'"),
        ('{"format": "feintlab-pupil", "experience": {"low": -1}}', "experience.low"),
        ('{"format": "feintlab-pupil", "exp', "not valid JSON"),
        ('{"name": "my package"}', "not a pupil"),
    ],
)
def test_a_file_that_is_no_pupil_is_refused_and_left_alone(cli, text, cause):
    Path("p.json").write_text(text)
    message = cli.error("spar", "p.json", "--teacher", "high")
    assert "p.json" in message and cause in message
    assert Path("p.json").read_text() == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("spar pupil.toml", "ends in .json"),
        ("spar --teacher thorugh", "did you mean 'thorough'"),
        ("spar --fights 3", "scripted teacher"),
        ("spar p.json -o p.json --force", "pupil's own file"),
        ("spar -o fight.gif", "a replay is a .json file"),
        ("play --npc hrad", "did you mean 'hard'"),
        ("bout missing.json", "missing.json"),
    ],
)
def test_bad_arguments_are_refused(cli, arguments, cause):
    assert cause in cli.error(*arguments.split())


def test_a_trained_pupil_enters_bouts_as_a_fighter_or_as_a_policy(cli):
    save_pupil(Progress.at_levels(dict.fromkeys(STATS, 10)), Path("ace.json"))
    save_pupil(Progress(), Path("new.json"))
    totals = cli.json("bout", "ace.json", "new.json", "--count", 3, "-o", "r.json")
    assert (totals["wins"], totals["fighters"][1]["thrown"]) == ([3, 0], {})
    assert totals["fighters"][0]["feints"] > 0
    assert [(f.name, f.health) for f in load_replay("r.json").fighters] == [
        ("ace", 140),
        ("new", 40),
    ]
    as_fighter = cli.json("bout", "mettle", "ace.json", "--npc", "easy")
    assert as_fighter == cli.json("bout", "mettle", "--npc", "easy,ace.json")
    assert "is also an input" in cli.error("bout", "ace.json", "-o", "ace.json", "--force")
    assert "only as `mettle`" in cli.error("bout", "paper", "--npc", "ace.json", "--lookahead", 90)


def test_mettle_solves_and_its_feints_are_worth_something(cli):
    assert cli.json("solve", "mettle", "--feints", "a")["value"] > 0.5
    assert cli.json("solve", "mettle", "--feints", "a", "--invisible-feints")["value"] < 1e-6
    assert len(cli.json("bout", "mettle", "--count", 20)["fighters"][0]["thrown"]) == 3


def test_no_fight_replaces_the_replay_of_another():
    replay = fought({}, {}, 10)
    Path("fight.json").write_text("mine")
    writer = ReplayWriter(Path("fight.json"), False, [], is_default=True)
    assert [writer.keep(replay).name for _ in range(2)] == ["fight-2.json", "fight-3.json"]
    with pytest.raises(InputError, match="did not write"):
        ReplayWriter(Path("fight.json"), False, [])
    writer = ReplayWriter(Path("fight.json"), True, [])
    assert [writer.keep(replay).name for _ in range(2)] == ["fight.json", "fight-2.json"]
    assert not Path("fight-3.json").exists()
    writer = ReplayWriter(Path("fight.json"), False, [])
    assert [writer.keep(replay).name for _ in range(2)] == ["fight-3.json", "fight-4.json"]
    assert json.loads(Path("fight.json").read_text())["format"] == "feintlab-replay"


def test_a_person_can_pull_any_attack_back_for_all_of_its_windup():
    rules, fighter = Rules(), made_fighter()
    late = fighter.feints[1].model_copy(update={"reveal_tick": 10, "cancel_tick": 16})
    for given in (fighter, fighter.model_copy(update={"feints": (late,)})):
        own, _ = for_a_person(given, rules)
        assert set(given.moves) <= set(own.moves)
        for attack in own.attacks:
            reveals = [feint.reveal_tick for feint in own.feints if feint.attack == attack.name]
            assert rules.windup_ticks(attack) - 1 <= max(reveals) < attack.startup_ticks


def test_a_replay_replaces_another_pupil_only_by_force(cli):
    save_pupil(Progress(fights=7), Path("rocky.json"))
    course = ("spar", "-o", "rocky.json", "--teacher", "high", "--fights", 1)
    for command in course, ("bout", "mettle", "-o", "rocky.json"):
        message = cli.error(*command)
        assert "rocky.json: " in message and "holds a pupil" in message
    assert load_pupil("rocky.json").fights == 7
    cli(*course, "--force")
    cli(*course)
    assert load_replay("rocky.json").fighters[0].name == "teacher"
