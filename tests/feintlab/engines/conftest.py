import json
import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def _reader(command, folder, env=None):
    def read(jobs):
        (folder / "jobs.json").write_text(json.dumps(jobs, default=str), "utf-8")
        arguments = [*command, folder / "jobs.json", folder / "out.json"]
        done = subprocess.run(arguments, capture_output=True, errors="replace", env=env)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return json.loads((folder / "out.json").read_text("utf-8"))

    return read


@pytest.fixture(scope="session")
def blender(tmp_path_factory):
    """From jobs to what one run of Blender makes of them. See joints_in_blender.py."""
    if not (program := shutil.which("blender")):
        pytest.skip("needs Blender")
    options = ["--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    command = [program, *options, HERE / "joints_in_blender.py", "--"]
    # Debian's Blender borrows the first Python of its version on the PATH, which may lack NumPy.
    env = os.environ | {"PATH": os.pathsep.join([str(Path(program).parent), os.environ["PATH"]])}
    return _reader(command, tmp_path_factory.mktemp("blender"), env)


@pytest.fixture(scope="session")
def three_js(tmp_path_factory):
    command = [shutil.which("node"), HERE / "joints_in_three.cjs"]
    if command[0] is None or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs Node.js and `npm install three`")
    return _reader(command, tmp_path_factory.mktemp("three"))


@pytest.fixture
def failing_feints(shared, monkeypatch):
    """From a folder to the feints that the independent measuring tool fails, with its reasons."""
    monkeypatch.syspath_prepend(shared / "tools")
    tool = runpy.run_path(str(shared / "tools" / "check_feints.py"))

    def failing(folder):
        found = {r["clip"]: tool["failures"](f) for r, f in tool["measure_folder"](folder)}
        assert found
        return {clip: faults for clip, faults in found.items() if faults}

    return failing
