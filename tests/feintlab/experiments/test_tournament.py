import json
import signal
import subprocess
import sys
import time

import pytest

from feintlab import InputError, load_fighter, rate, tournament
from feintlab.experiments.tournaments import running
from feintlab.fights.pupil_file import save_pupil
from feintlab.strategy.npc.pupil.progress import STATS, Progress

QUICK = {"lookahead": 100, "count": 60}

# After `trap` is set, the next block to reach its 200th exchange springs it.
POLICY = """
import os, pathlib, time
turns = 0
def mine(turn):
    global turns
    turns += 1
    trap = pathlib.Path(__file__).with_name("trap")
    if turns == 200 and trap.exists():
        try:
            trap = trap.rename(trap.with_name("sprung"))
        except FileNotFoundError:
            return turn.minimax
        if trap.read_text() == "die":
            os._exit(1)
        time.sleep(600)
    return turn.minimax
"""


@pytest.fixture(scope="module")
def boxer():
    return load_fighter("boxer")


@pytest.fixture
def field(tmp_path):
    (tmp_path / "own.py").write_text(POLICY)
    return f"minimax,random,{tmp_path / 'own.py'}:mine"


@pytest.fixture
def played(monkeypatch):
    """The pair of each block that is played in this process."""
    pairs, play_block = [], running.play_block

    def counted(block):
        pairs.append({block.a.name, block.b.name})
        return play_block(block)

    monkeypatch.setattr(running, "play_block", counted)
    return pairs


@pytest.mark.parametrize("on_cluster", [False, True])
def test_one_seed_gives_one_result_anywhere_even_if_a_worker_is_lost(
    boxer, field, tmp_path, request, on_cluster
):
    where = {"workers": 2}
    if on_cluster:
        where = {"scheduler": request.getfixturevalue("cluster").scheduler_address}
    alone = tournament(boxer, npc=field, workers=1, **QUICK)
    assert tournament(boxer, npc=field, **where, **QUICK).outcomes == alone.outcomes
    (tmp_path / "trap").write_text("die")
    assert tournament(boxer, npc=field, **where, **QUICK).outcomes == alone.outcomes
    assert (tmp_path / "sprung").exists()


def test_the_seed_and_the_seats_each_change_the_bouts(boxer):
    first, second = (
        tournament(boxer, npc="minimax,minimax", seed=seed, workers=1, **QUICK) for seed in (0, 1)
    )
    assert first.entrants == ("minimax", "minimax (2)")
    assert len({*first.outcomes.values(), *second.outcomes.values()}) == 4
    low, high = first.standings["minimax"].interval
    assert low < 0.5 < high


def test_state_kept_in_a_callable_does_not_depend_on_the_workers(boxer):
    turns = []

    def tiring(turn):
        turns.append(turn.health)
        return turn.minimax if len(turns) < 700 else turn.plans[0]

    one, two = (tournament(boxer, npc=["minimax", tiring], workers=n, **QUICK) for n in (1, 2))
    assert one.outcomes == two.outcomes


@pytest.mark.parametrize("stop", ["kill", "interrupt"])
def test_a_stopped_tournament_resumes(boxer, field, tmp_path, played, stop):
    if stop == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    whole = tournament(boxer, npc=field, workers=1, **QUICK)
    blocks, out = len(played), tmp_path / "out"
    (tmp_path / "trap").write_text("hang")
    options = "--npc", field, "--lookahead", "100", "--count", "60", "--workers", "1", "-o", out
    with subprocess.Popen(
        [sys.executable, "-m", "feintlab", "tournament", *options], stderr=subprocess.PIPE
    ) as process:
        while not (tmp_path / "sprung").exists() and process.poll() is None:
            time.sleep(0.05)
        process.kill() if stop == "kill" else process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert not (out / "results.csv").exists()
    played.clear()
    assert tournament(boxer, npc=field, output=out, workers=1, **QUICK).outcomes == whole.outcomes
    assert 0 < len(played) < blocks


def test_only_what_is_new_or_may_have_changed_is_played_again(boxer, field, tmp_path, played):
    def pairs_played(npc, **changes):
        played.clear()
        tournament(boxer, npc=npc, output=tmp_path / "out", workers=1, **QUICK | changes)
        return played

    assert len(pairs_played("minimax,random")) == 4
    assert not pairs_played("random,minimax")
    assert len(pairs_played("minimax,random", count=70)) == 2
    assert len(pairs_played("minimax,random", lookahead=105)) == 4
    assert len(pairs_played("minimax,random", seed=1)) == 4
    for _ in range(2):
        assert len(pairs_played(field)) == 8
        assert all("own.py:mine" in pair for pair in played)


def test_the_command_writes_results_that_rate_reads(cli, tmp_path):
    options = "--npc", "normal,minimax", "--lookahead", 100, "--count", 60, "--workers", 1
    printed = cli("tournament", *options, "-o", tmp_path, "--json")
    found = json.loads(printed.out)
    assert "Playing 120 bouts" in printed.err
    assert found == json.loads((tmp_path / "tournament.json").read_text())
    best = found["standings"][0]
    assert best["name"] == "minimax"
    assert best["wins"] + best["losses"] + best["draws"] == found["bouts"] == 120
    assert 0.5 < best["interval"][0] < best["share"] < best["interval"][1]
    ratings = rate(tmp_path / "results.csv")
    assert ratings.players == ("minimax", "normal")
    assert ratings.win_probability[0, 1] == pytest.approx(best["share"])
    assert "minimax" in cli("tournament", *options, "-o", tmp_path).out


def test_names_stay_text(boxer, tmp_path):
    def own(turn):
        return turn.minimax

    own.__name__ = "=1+<b>$\\x$"
    tournament(boxer, npc=["random", own], count=5, lookahead=100, output=tmp_path, workers=1)
    assert "<b>" not in (tmp_path / "report.html").read_text("utf-8")
    assert "'=1+" in (tmp_path / "results.csv").read_text("utf-8")
    assert own.__name__ in rate(tmp_path / "results.csv").players


def test_each_fighter_enters_with_each_policy(boxer):
    finished = tournament(
        [boxer, "mettle"], npc="minimax,random", count=2, lookahead=100, workers=1
    )
    assert finished.entrants == ("boxer/minimax", "boxer/random", "mettle/minimax", "mettle/random")
    assert len(list(finished.games())) == 24


def test_pupils_enter(tmp_path):
    save_pupil(Progress(), tmp_path / "fresh.json")
    save_pupil(Progress.at_levels(dict.fromkeys(STATS, 10)), tmp_path / "trained.json")
    finished = tournament(list(tmp_path.glob("*.json")), npc="easy", count=2, workers=1)
    assert set(finished.entrants) == {"easy", "fresh", "trained"}
    assert finished.rules.combo_length == 3
    assert finished.head_to_head("trained", "fresh").wins == 4


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("progress.json", '{"version": 2}', "version 2 is newer"),
        ("progress.json", '{"blocks": {"a', "not valid JSON"),
        ("results.csv", "my own results", "did not write this file"),
    ],
)
def test_other_files_in_the_folder_are_kept_unless_forced(boxer, tmp_path, file, text, cause):
    options = {"npc": "random,random", "count": 1, "lookahead": 100, "workers": 1}
    (tmp_path / file).write_text(text)
    with pytest.raises(InputError, match=cause):
        tournament(boxer, output=tmp_path, **options)
    assert (tmp_path / file).read_text() == text
    assert tournament(boxer, output=tmp_path, force=True, **options).bouts == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"npc": "minimax"}, "2 to 100 entrants, not 1"),
        ({"npc": "minimax,randum"}, "did you mean 'random'"),
        ({"count": 10**9}, "count: expected 1 to"),
        ({"npc": ["random", lambda turn: 1 / 0], "lookahead": 100}, "against.*ZeroDivisionError"),
    ],
)
def test_bad_input(boxer, options, cause):
    with pytest.raises(InputError, match=cause):
        tournament(boxer, workers=1, **options)
