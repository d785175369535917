"""The reactive NPC through the front door: the shipped solution, the cache, and where it plays."""

import json

import numpy as np
import pytest

import feintlab
from benchmarks.challengers.scripts import feint_and_jab, script_share
from feintlab.assets.paths import SOLUTIONS
from feintlab.env import BatchEnv
from feintlab.solutions import booking, reactive_cache, solving
from feintlab.strategy.reactive import solver
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.verdicts import is_stalemate

TINY = '[attacks."<poke>"]\nstartup_ticks = 14\n[defences.guard]\nstyle = "block_high"\n'
CLOSE = "[distance]\nwidth_m = 0.85\nstart_gap_m = 0.85\nfurthest_m = 0.85\n"


@pytest.fixture(scope="module")
def boxer():
    return booking.book(base="ring")


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(solver, "TARGET_SHARE", 10)
    (tmp_path / "tiny.toml").write_text(TINY)
    (tmp_path / "close.toml").write_text(CLOSE)


@pytest.fixture
def no_solving(monkeypatch):
    monkeypatch.setattr(solver, "solve_reactive", None)
    monkeypatch.setattr(solving, "match", None)


def test_the_shipped_solution_is_for_the_boxer_as_he_now_fights(boxer):
    shipped = [path.name for path in SOLUTIONS.glob("*.npz")]
    advice = "the fight has changed: run `python -m feintlab.solutions`"
    assert shipped == [reactive_cache.entry_path(*boxer.explored).name], advice


def test_the_shipped_npc_is_certified_and_makes_a_fight(boxer, no_solving):
    solved = boxer.reactive
    own, gains = solved.even_play[0], [solved.best_response(level) for level in LEVELS]
    assert own.dealt >= 30 and not is_stalemate(solved)
    assert gains == sorted(gains) and gains[0] <= 0.15 * own.dealt
    assert 0.1 <= own.feint_share <= 0.4 and 0.25 <= own.landed_share <= 0.55
    assert own.trade_share < 0.15 and 0.1 < own.in_range_share < 0.9
    assert sum(share >= 0.03 for share in own.attack_shares.values()) >= 5
    assert solved.lone_feints[0] > 0


def test_it_plays_without_any_solving_and_brings_the_ring(boxer, no_solving):
    series = feintlab.bout(boxer.fighters[0], npc="reactive,reactive-easy", count=2)
    assert series.replay.rules.distance and series.replay.shifts
    assert series.statistics.wins == (2, 0)
    env = BatchEnv(boxer.fighters[0], npc="reactive", count=20, seed=0)
    assert script_share(env, feint_and_jab, 3) < 0.3


def test_the_seed_fixes_its_play(boxer):
    def rewards(seed):
        env = BatchEnv(boxer.fighters[0], npc="reactive", count=8, seed=seed, ticks_per_step=100)
        return [env.step(np.zeros(8, int)).rewards.tolist() for _ in range(10)]

    assert rewards(1) == rewards(1) != rewards(2)


def test_solve_reports_and_caches_by_the_game_alone(tiny, cli, tmp_path, monkeypatch):
    first = cli.json("solve", "tiny.toml", "--rules", "close.toml", "--reactive", "-o", "out")
    assert json.loads((tmp_path / "out/reactive.json").read_text())["reactive"] == first["reactive"]
    assert "&lt;poke&gt;" in (tmp_path / "out/reactive.html").read_text()
    monkeypatch.setattr(solver, "solve_reactive", None)
    (tmp_path / "tiny.toml").write_text("health = 50\n" + TINY.replace("<poke>", "prod"))
    printed = cli("solve", "tiny.toml", "--rules", "close.toml", "--reactive").out
    assert f"{first['reactive']['best_response_per_minute']:.1f} a minute" in printed
    assert "prod" in printed
    (tmp_path / "tiny.toml").write_text(TINY.replace("14", "14\ndamage = 9"))
    assert booking.book("tiny.toml", rules="close.toml", base="ring").stored_reactive is None


def test_it_enters_a_tournament_against_a_follower_of_plans(tiny):
    options = {"rules": "close.toml", "count": 1, "workers": 1, "lookahead": 60}
    table = feintlab.tournament("tiny.toml", npc="reactive,random", **options)
    assert table.bouts == 2


def test_rules_without_a_beat_are_refused_with_advice(tiny, cli, tmp_path):
    (tmp_path / "free.toml").write_text("wait_for_beat = false")
    assert "no bound" in cli.error("solve", "tiny.toml", "--rules", "free.toml", "--reactive")
    assert "--rules ring" in cli.error("solve", "tiny.toml", "--rules", "paper", "--reactive")
    assert "for plans" in cli.error("solve", "--reactive", "--lookahead", 60)
