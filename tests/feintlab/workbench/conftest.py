from pathlib import Path

import pytest

from feintlab.animation.formats import glb_bytes
from tests import rigs


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, with `clips` in it."""
    monkeypatch.chdir(tmp_path)
    Path("clips").mkdir()
    for name in ("jab", "cross", "slip"):
        Path(f"clips/{name}.glb").write_bytes(glb_bytes(rigs.boxer(name)))
    return tmp_path
