"""The cache of solutions, and what a solve says about large games and compiling."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest

from feintlab.errors import InputError
from feintlab.fighters.loading import load_fighter
from feintlab.fights.bouts import play_bouts
from feintlab.solutions import solution_cache, solving
from feintlab.solutions.solving import solve, solve_matrix
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans import situations


@pytest.fixture(scope="module")
def boxer():
    return load_fighter("boxer")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FEINTLAB_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "solutions"


@pytest.fixture
def solves(folder, monkeypatch):
    """The matchups that were really solved."""
    solved = []

    def counted(matchup, workers):
        solved.append(matchup)
        return situations.solve_matchup(matchup, workers)

    monkeypatch.setattr(solving, "solve_matchup", counted)
    return solved


def small(fighter, **options):
    return solve(fighter, **{"feints": "a", "lookahead": 120} | options)


def changed(fighter, **changes):
    return type(fighter)(**vars(fighter) | {"moves": fighter.moves.model_copy(update=changes)})


def test_a_second_solve_is_read_back_exactly_whatever_the_fighter_is_called(boxer, solves):
    first = small(boxer).to_dict()
    assert small(boxer).to_dict() == first
    assert small(changed(boxer, name="other")).to_dict() == first | {"fighters": ["other"] * 2}
    assert len(solves) == 1


def test_any_change_to_the_fight_or_the_solver_is_solved_afresh(boxer, solves, monkeypatch):
    first, *others = boxer.moves.attacks
    small(boxer)
    small(changed(boxer, attacks=(first.model_copy(update={"damage": 5.001}), *others)))
    small(changed(boxer, forbidden_chains=((boxer.moves.defences[0].name, first.name),)))
    small(boxer, feints="b")
    small(boxer, lookahead=121)
    small(boxer, invisible_feints=True)
    small(boxer, rules=Rules(reaction_weights=(1, 1, 1)))
    monkeypatch.setattr(solution_cache, "source_digest", lambda: "a later release")
    small(boxer)
    assert len(solves) == 8


def test_no_damaged_byte_changes_a_result(boxer, folder):
    expected = small(boxer).solved.equilibria
    (entry,) = folder.iterdir()
    whole = entry.read_bytes()
    for at in range(0, len(whole), 3):
        entry.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        for situation, found in (solution_cache.read_entry(entry) or {}).items():
            np.testing.assert_equal(vars(found), vars(expected[situation]))


class Trap:
    """Unpickling it makes a folder."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_damaged_misplaced_or_pickled_entry_is_rebuilt(boxer, folder, solves, tmp_path):
    small(boxer, feints="b")
    (other,) = folder.iterdir()
    expected = small(boxer).to_dict()
    (entry,) = set(folder.iterdir()) - {other}
    pickled = io.BytesIO()
    np.savez(pickled, name=np.array([Trap(tmp_path / "unpickled")]))
    for content in (b"", entry.read_bytes()[:-40], other.read_bytes(), pickled.getvalue()):
        entry.write_bytes(content)
        solves.clear()
        assert small(boxer).to_dict() == small(boxer).to_dict() == expected
        assert len(solves) == 1
    assert not (tmp_path / "unpickled").exists()


def test_a_cache_that_cannot_be_written_only_costs_time(boxer, folder, solves):
    folder.parent.touch()
    assert small(boxer).to_dict() == small(boxer).to_dict()
    assert len(solves) == 2


def test_the_oldest_entries_go_and_other_files_stay(boxer, folder, monkeypatch):
    monkeypatch.setattr("feintlab.files.cache.MAX_ENTRIES", 1)
    small(boxer)
    (folder / "mine.npz").touch()
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    newest = solution_cache.entry_path(small(boxer, feints="b").solved.matchup)
    assert set(folder.iterdir()) == {newest, folder / "mine.npz"}


def test_a_large_game_is_announced_saved_and_played(cli, boxer, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(situations, "MAX_MATRIX_CELLS", 100)
    monkeypatch.setattr(solving, "ANNOUNCED_PLANS", 10)
    printed = cli("solve", "--feints", "a", "--lookahead", 120, "-o", tmp_path)
    solution = small(boxer)
    assert "Solving {} x {} plans".format(*solution.shape) in printed.err
    assert "only the plans in play" in printed.err
    saved = solve_matrix(tmp_path / "reward-matrix.csv")
    assert set(saved.row_names) == solution.to_dict()["row"].keys()
    assert saved.value == pytest.approx(solution.value)
    with pytest.raises(InputError, match="past the limit"):
        solution.matrix  # noqa: B018
    for npc in ("minimax,random", "random"):
        score = play_bouts(solution, npc=npc, count=100).statistics.score_per_exchange
        assert score.mean == pytest.approx(score.predicted, abs=2 * score.ci95)


def test_only_a_run_that_compiles_says_so(tmp_path):
    script = (
        "import logging, feintlab; logging.basicConfig(level=logging.INFO);"
        "from feintlab.strategy.solve.small_game import _scatter;"
        "_scatter(1, 2); _scatter(1.0, 2.0)"
    )
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
            capture_output=True,
            text=True,
            check=True,
        ).stderr
        for _ in range(2)
    )
    assert (first.count("Compiling for this machine"), second) == (1, "")
