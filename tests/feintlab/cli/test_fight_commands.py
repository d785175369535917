"""`solve` and `bout` as users run them. A short lookahead keeps the fights small."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from feintlab import strategy
from feintlab.errors import InputError
from feintlab.fights.bouts import bout, load_replay
from feintlab.solutions.solving import solve, solve_matrix

SMALL = ("--lookahead", "120")


def test_solve_a_matrix(cli, tmp_path):
    table = tmp_path / "pennies.csv"
    table.write_text(",heads,tails\n[b]old,2,-1\nshy,-1,1\nworse,-5,-5\n")
    found = cli.json("solve", "--matrix", table)
    assert (found["value"], found["exploitability"]) == pytest.approx((0.2, 0))
    assert found["row"] == pytest.approx({"[b]old": 0.4, "shy": 0.6, "worse": 0})
    assert found["column"] == pytest.approx({"heads": 0.4, "tails": 0.6})
    assert "[b]old" in cli("solve", "--matrix", table).out
    assert "whole game" in cli.error("solve", "boxer", "--matrix", table)


def test_a_fights_written_matrix_solves_to_the_same_value(cli, tmp_path):
    found = cli.json("solve", "--feints", "a", *SMALL, "-o", tmp_path)
    stored = json.loads((tmp_path / "strategy.json").read_text())
    assert stored == {"format": "feintlab-strategy", "version": 1} | found
    again = solve_matrix(tmp_path / "reward-matrix.csv")
    assert again.value == pytest.approx(found["value"])
    assert {name: p for name, p in again.row.items() if p} == pytest.approx(found["row"])
    with pytest.raises(InputError, match="also an input"):
        again.save(tmp_path, force=True)


def test_a_strategy_that_both_sides_share_is_shown_once(cli):
    assert re.findall(r"(?m)^.* plays", cli("solve", *SMALL).out) == ["Each side plays"]
    shown = cli("solve", *SMALL, "--feints", "a").out
    assert re.findall(r"(?m)^.* plays", shown) == ["A plays", "B plays"]


def test_bout_prints_its_totals_and_writes_a_replay(cli, tmp_path):
    path = tmp_path / "replay.json"
    options = ("bout", *SMALL, "--npc", "minimax,random", "--count", 4, "--seed", 3, "-o", path)
    totals = cli.json(*options, "--workers", 1)
    assert totals["bouts"] == sum(totals["wins"]) + totals["draws"] == 4
    assert totals["exchanges"] > totals["trades"] + totals["longest_idle_s"]
    assert totals["score_per_exchange"].keys() == {"mean", "ci95", "predicted"}
    assert all({"name", "thrown", "landed", "feints"} <= side.keys() for side in totals["fighters"])
    same = bout(lookahead=120, npc=("minimax", "random"), count=4, seed=3, workers=2)
    assert (same.to_dict(), same.replay) == (totals, load_replay(path))

    path.write_text("mine")
    assert "--force" in cli.error(*options)
    assert path.read_text() == "mine"
    assert "score per exchange" in cli(*options, "--force").out


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bout(npc="minimax,clever"), "no policy is named 'clever'"),
        (lambda: bout(npc="random,random,random"), "not 3"),
        (lambda: bout(count=0), "count"),
        (lambda: bout(seed=-1), "seed"),
        (lambda: solve(feints="all"), "feints"),
        (lambda: solve(lookahead=0), "lookahead"),
        (lambda: solve(lookahead=5000), r"a lookahead of \d+ fits"),
        (lambda: solve_matrix([[1, 2], [3]]), "the matrix"),
    ],
)
def test_bad_arguments_are_input_errors(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "feintlab-replay", "version": 99}', "version 99 is newer"),
        ('{"format": "feintlab-replay", "version": 1}', "fighters: missing"),
        ('{"format": "feintlab-strategy", "version": 1}', "not a replay"),
        ('{"format": "feintlab-rep', "not valid JSON"),
        ("[]", "expected a JSON object"),
    ],
)
def test_a_file_that_is_no_replay_is_refused(tmp_path, text, cause):
    (tmp_path / "bout.json").write_text(text)
    with pytest.raises(InputError, match=rf"bout\.json: {cause}"):
        load_replay(tmp_path / "bout.json")


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder the Linux way")
@pytest.mark.parametrize("has_user_cache", [True, False])
def test_kernels_run_from_an_install_that_cannot_be_written_to(tmp_path, has_user_cache):
    """A file stands where each cache folder would go, which stops even an administrator."""
    copy = tmp_path / "feintlab" / "strategy"
    shutil.copytree(Path(strategy.__file__).parent, copy, ignore=lambda *_: ["__pycache__"])
    (copy.parent / "__init__.py").touch()
    (copy / "fight" / "__pycache__").touch()
    if not has_user_cache:
        (tmp_path / "cache").touch()
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
    script = (
        "from feintlab.strategy.fight.state import SIDE, np; sides = np.zeros(2, SIDE);"
        "from feintlab.strategy.fight.step import _chip_damage as chip;"
        "sides['health'] = 9; chip(sides[0], 2.0); print(sides['health'])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment | {"XDG_CACHE_HOME": str(tmp_path / "cache")},
        text=True,
    )
    assert printed.strip() == "[7. 9.]"
    assert any(tmp_path.rglob("*.nbi")) == has_user_cache
