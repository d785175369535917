import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from feintlab.errors import InputError
from feintlab.files.locks import LOCK
from feintlab.files.names import file_name
from feintlab.files.output import LEDGER, check_replaceable, is_own_output, write_files

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and signals")


def contents(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.name not in (LEDGER, LOCK)}


def write_until_stopped(folder, number):
    """Another process writes `a` and `b`, and gets a signal as it is about to rename the first."""
    script = f"""
import os, pathlib, sys
from feintlab.files.output import write_files
rename = pathlib.Path.replace
pathlib.Path.replace = lambda *paths: (os.kill(os.getpid(), {int(number)}), rename(*paths))
write_files({{pathlib.Path(sys.argv[1], name): b"new" for name in "ab"}}, force=False)
"""
    return subprocess.run([sys.executable, "-c", script, folder], capture_output=True).returncode


@pytest.fixture
def written(tmp_path):
    write_files({tmp_path / "a": b"old", tmp_path / "b": b"old"}, force=False)
    return tmp_path


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_waits_for_the_whole_set(written, name):
    assert write_until_stopped(written, signal.Signals[name]) == -signal.Signals[name]
    assert contents(written) == {"a": b"new", "b": b"new"}


@posix
def test_a_hard_kill_keeps_the_old_files_and_the_next_run_clears_up(written):
    write_until_stopped(written, signal.SIGKILL)
    assert contents(written).items() > {("a", b"old"), ("b", b"old")}
    write_files({written / "c": b"1"}, force=False)
    assert contents(written) == {"a": b"old", "b": b"old", "c": b"1"}


def test_a_full_disk_changes_nothing(written, monkeypatch):
    room = [None]

    def sync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(InputError, match="No space"):
        write_files({written / "a": b"1", written / "new/folder/c": b"2"}, False, durable=True)
    assert contents(written) == {"a": b"old", "b": b"old"}
    assert is_own_output(written / "a")


def test_the_ledger_stays_short_and_true(written):
    (written / "b").write_bytes(b"edited")
    write_files({written / "ход 1%.glb": b"kept"}, force=False)
    for run in range(200):
        write_files({written / "a": b"%d" % run, written / f"{run}": b""}, force=False)
        (written / f"{run}").unlink()
    assert len((written / LEDGER).read_bytes().splitlines()) < 80
    assert [is_own_output(written / name) for name in ("a", "b", "ход 1%.glb")] == [1, 0, 1]


@posix
def test_a_link_is_followed_only_to_own_output(written):
    link = written / "link"
    link.symlink_to("a")
    write_files({link: b"through"}, force=False)
    assert link.is_symlink() and (written / "a").read_bytes() == b"through"
    (written / "a").write_bytes(b"my work")
    with pytest.raises(InputError, match="is a link"):
        write_files({link: b"new"}, force=False)
    write_files({link: b"new"}, force=True)
    assert contents(written) == {"a": b"my work", "b": b"old", "link": b"new"}


@posix
def test_a_replaced_file_keeps_its_mode_and_a_pipe_is_never_replaced(written):
    (written / "a").chmod(0o600)
    write_files({written / "a": b"new"}, force=False)
    assert (written / "a").stat().st_mode & 0o777 == 0o600
    os.mkfifo(written / "pipe")
    with pytest.raises(InputError, match="not a plain file"):
        write_files({written / "pipe": b""}, force=True)


def test_a_file_in_the_place_of_a_folder_is_refused_before_any_work(written):
    with pytest.raises(InputError, match="where a folder is needed"):
        check_replaceable([written / "a" / "deeper" / "report.html"], force=True)


@pytest.mark.parametrize("stem", ["con", "NUL", "Aux ", "COM1", "lpt9", "COM²", "", "  "])
def test_file_names_avoid_what_windows_reserves(stem):
    assert Path(file_name(stem, ".fbx", ())).stem == f"{stem.strip()}_"
