"""Replays that move with their project, and runs that share a folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import feintlab
from feintlab.animation.formats import glb_bytes
from feintlab.fights import bouts
from feintlab.files import documents
from feintlab.files.earlier_files import write_feint_files
from feintlab.files.locks import LOCK
from feintlab.files.output import LEDGER, json_bytes, write_files
from tests import rigs

BRAWLER = Path(__file__).parents[3] / "examples" / "brawler.csv"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "game" / "clips").mkdir(parents=True)
    (tmp_path / "game" / "clips" / "jab.glb").write_bytes(glb_bytes(rigs.boxer("jab")))
    shutil.copy(BRAWLER, tmp_path / "game")
    return tmp_path / "game"


def twice_at_once(*arguments):
    command = [sys.executable, "-m", "feintlab", *map(str, arguments), "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    printed = [run.communicate()[0] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    return [json.loads(each) for each in printed]


def test_a_replay_names_no_folder_and_moves_with_its_project(project, tmp_path):
    series = feintlab.bout(project / "clips", project / "brawler.csv", lookahead=110)
    series.save_replay(project / "out" / "bout.json")
    cast = json.loads((project / "out" / "bout.json").read_bytes())["cast"]["fighters"]
    assert [origin["source"] for origin in cast] == ["../clips", "brawler.csv"]
    moved = shutil.move(project, tmp_path / "elsewhere")
    feintlab.bake(moved / "out" / "bout.json", moved / "bout.glb", end_s=0.1)
    shutil.rmtree(moved / "clips")
    with pytest.raises(feintlab.InputError, match=r"the clips of clips are not at .*elsewhere"):
        feintlab.bake(moved / "out" / "bout.json", moved / "bout.glb", end_s=0.1)


def test_a_replay_outside_the_home_folder_does_not_name_its_user(project, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(project))
    series = feintlab.bout(project / "clips", lookahead=110)
    series.save_replay(tmp_path / "bout.json")
    assert '"source": "~/clips"' in (tmp_path / "bout.json").read_text("utf-8")
    assert feintlab.load_replay(tmp_path / "bout.json") == series.replay


def test_a_replay_that_is_written_can_be_read(tmp_path, monkeypatch):
    series = feintlab.bout(BRAWLER, lookahead=110)
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 1000)
    series.save_replay(tmp_path / "bout.json")
    assert feintlab.load_replay(tmp_path / "bout.json") == series.replay
    monkeypatch.setattr(bouts, "MAX_RESULT_BYTES", 1000)
    with pytest.raises(feintlab.InputError, match="fewer or shorter rounds"):
        series.save_replay(tmp_path / "long.json")


def test_two_runs_on_one_pupil_keep_every_fight_and_replay(tmp_path):
    pupil, lesson = tmp_path / "ana.json", tmp_path / "lesson.json"
    twice_at_once("spar", pupil, "--teacher", "high", "--fights", 6, "-o", lesson)
    assert feintlab.load_pupil(pupil).fights == len(list(tmp_path.glob("lesson*.json"))) == 12


def test_two_runs_on_one_tournament_agree(tmp_path):
    options = "--npc", "minimax,random", "--count", 60, "--workers", 1, "--lookahead", 110
    first, second = twice_at_once("tournament", BRAWLER, *options, "-o", tmp_path / "cup")
    assert first == second


@pytest.mark.parametrize("renames", range(1, 5))
def test_the_next_run_clears_up_after_a_kill_during_the_renames(tmp_path, monkeypatch, renames):
    def run(*names):
        listed = json_bytes({"clips": [{"file": name, "own_file": None} for name in names]})
        files = {tmp_path / name: b"clip" for name in names} | {tmp_path / "feints.json": listed}
        write_feint_files(tmp_path, files, False, ())

    def dying(draft, path, rename=Path.replace):
        rename(draft, path)
        done.append(path)
        if len(done) == renames:
            raise SystemExit

    run("old.glb")
    write_files({tmp_path / "converted.glb": b"clip"}, False)
    done = []
    with monkeypatch.context() as killed, pytest.raises(SystemExit):
        killed.setattr(Path, "replace", dying)
        run("cut.glb")
    run("new.glb")
    left = {path.name for path in tmp_path.iterdir()} - {LEDGER, LOCK}
    assert left == {"new.glb", "converted.glb", "feints.json", "earlier"}
    assert (tmp_path / "earlier" / "old.glb").exists()
