"""How the program ends when something outside it goes wrong."""

import os
import subprocess
import sys

import pytest

PRINT_AND_EXIT = """
import feintlab.cli, feintlab.cli.app
feintlab.cli.app.app = lambda **_: print("buffered")
feintlab.cli.main()
"""


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-c", PRINT_AND_EXIT]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert done.returncode and b"Traceback" not in done.stderr and b"ignored" not in done.stderr


@pytest.mark.parametrize(
    ("fault", "status", "message"),
    [
        (KeyboardInterrupt(), 130, ""),
        (MemoryError(), 2, "error: out of memory"),
        (OSError(28, "No space left on device"), 2, "No space left on device"),
    ],
)
def test_a_fault_of_the_machine_is_no_traceback(cli, monkeypatch, fault, status, message):
    def fail(*_):
        raise fault

    monkeypatch.setattr("feintlab.solutions.solving.solve_matrix", fail)
    assert message in cli("solve", "--matrix", "m.csv", status=status).err


def test_control_characters_in_names_never_reach_the_terminal(cli, tmp_path):
    name = "a\x1b]0;title\x07\x9b2J"
    (tmp_path / "games.csv").write_text(f"winner,loser,{name}\n{name},b,\n", "utf-8")
    (tmp_path / "matrix.csv").write_text(f",x,y\n{name},1,0\nb,0,1\n", "utf-8")
    for printed in (
        cli("rate", tmp_path / "games.csv"),
        cli("solve", "--matrix", tmp_path / "matrix.csv"),
        cli("rate", tmp_path / name, status=2),
    ):
        text = printed.out + printed.err
        assert r"a\x1b]0;title\x07\x9b2J" in text
        assert text.replace("\n", "").isprintable()
