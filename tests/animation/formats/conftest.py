import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from feintlab.animation import formats


@pytest.fixture
def load(tmp_path):
    """Reads bytes as a file of the given name."""

    def read(data, name="sample.glb"):
        (tmp_path / name).write_bytes(data)
        return formats.read(tmp_path / name)

    return read


@pytest.fixture(scope="session")
def three():
    """From a file, clip name and times to the world positions that three.js gives."""
    command = [shutil.which("node"), Path(__file__).with_name("pose_in_three.cjs")]
    if command[0] is None or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs Node.js and `npm install three`")

    def posed(path, clip, times):
        arguments = [path, clip, json.dumps(list(times))]
        done = subprocess.run([*command, *arguments], capture_output=True, check=True)
        frames = json.loads(done.stdout)
        return {key: np.array([frame[key] for frame in frames]) for key in ("nodes", "vertices")}

    return posed
