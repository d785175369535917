"""A user's clip files are read once, however many steps need them."""

from collections import Counter

import pytest

import feintlab
from feintlab.animation import formats
from feintlab.viewing import pictures
from tests import rigs


@pytest.fixture
def reads(tmp_path, monkeypatch):
    """How often each of two clip files in the current folder's `clips` has been read."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clips").mkdir()
    for name, moves in ("a.glb", ("jab", "slip")), ("b.glb", ("cross",)):
        (tmp_path / "clips" / name).write_bytes(formats.glb_bytes(rigs.boxer(*moves)))
    counts, read = Counter(), formats.read
    monkeypatch.setattr(formats, "read", lambda path: counts.update([path.name]) or read(path))
    return lambda: [counts["a.glb"], counts["b.glb"]]


def test_by_the_demo(reads, monkeypatch):
    for name, value in {"FRAME_SIZE": (96, 64), "FILMSTRIP_FRAMES": 1, "GIF_S": 0.1}.items():
        monkeypatch.setattr(pictures, name, value)
    feintlab.demo("clips")
    assert reads() == [1, 1]


def test_by_feints_that_come_with_an_npc(reads):
    unreal = feintlab.ExportOptions(engine="unreal")
    made = feintlab.make_feints("clips/a.glb", "clips/b.glb", export=unreal)
    assert made.npc is not None
    assert reads() == [1, 1]
