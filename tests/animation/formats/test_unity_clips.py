"""Takes that a Unity project cuts into clips."""

from dataclasses import replace

import numpy as np
import pytest

from feintlab.animation import formats
from feintlab.animation.kinematics import world_positions
from tests.animation.formats.samples import FbxFile

ITEM = """\
    - serializedVersion: 16
      name: {}
      takeName: Take 001
      firstFrame: {}
      lastFrame: {}
      mirror: {}
      transformMask:
      - path: root
        name: not the clip's
"""


def meta(*items):
    listed = "".join(ITEM.format(*item, 0) for item in items)
    return f"ModelImporter:\n  animations:\n    clipAnimations:\n{listed}    isReadable: 1\n"


@pytest.fixture
def with_meta(load, tmp_path):
    """A take from frame 10 to 50 at 24 fps, whose root is at x = its frame number in cm."""

    def read(text, fps=24):
        file = FbxFile(TimeMode=11, UnitScaleFactor=100.0).take("Take 001")
        frames = np.arange(10 * fps // 24, 50 * fps // 24 + 1) * 24 / fps
        file.key(file.model("root"), "Translation", frames / 24, X=frames / 100)
        (tmp_path / "moves.fbx.meta").write_bytes(text.encode())
        return load(file.bytes(), "moves.fbx")

    return read


def spans(character):
    ends = {c.name: world_positions(character.skeleton, c.poses[[0, -1]]) for c in character.clips}
    return {name: (100 * at[:, 0, 0]).round().tolist() for name, at in ends.items()}


@pytest.mark.parametrize("fps", [24, 48])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_frames_count_on_the_files_clock(newline, fps, with_meta):
    character = with_meta(meta(("Jab", 10, 20), ("Hook", 25.2, 999)).replace("\n", newline), fps)
    assert spans(character) == {"moves": [10, 50], "Jab": [10, 20], "Hook": [25, 50]}
    assert [clip.is_split for clip in character.clips] == [True, False, False]


def test_quoted_names_and_mirrored_copies(with_meta):
    items = (
        ("Left", 10, 20, 1),
        ("'It''s: 1'", 10, 20),
        (r'"\u653B\xE9"', 21, 30),
        ("moves", 31, 40),
    )
    assert list(spans(with_meta(meta(*items)))) == ["moves", "It's: 1", "攻é", "moves_2"]


@pytest.mark.parametrize(
    "text",
    [meta(("Jab", 12, 40)), meta(("A", 10, 50), ("B", 10, 50)), "    clipAnimations: []\n", ""],
)
def test_a_take_that_is_not_cut_up_stays_as_it_is(text, with_meta):
    character = with_meta(text)
    assert (spans(character), character.notes) == ({"moves": [10, 50]}, ())


@pytest.mark.parametrize(
    ("last", "names", "note"),
    [
        (("Late", 60, 70), ["moves", "Jab"], "'Late' outside the take"),
        (("Odd", "nan", 70), ["moves"], "cannot be read"),
        (("Odd", "x", 70), ["moves"], "cannot be read"),
    ],
)
def test_what_cannot_be_followed_gets_a_note(last, names, note, with_meta):
    character = with_meta(meta(("Jab", 10, 20), last))
    assert list(spans(character)) == names
    assert note in character.notes[0]
    assert len(set(character.notes)) == len(character.notes)


def test_the_parts_are_written_as_takes(with_meta, load):
    character = with_meta(meta(("Jab", 10, 20), ("Hook", 25, 50)))
    for each in character, replace(character, clips=character.clips[1:]):
        assert spans(load(formats.file_bytes(each, ".fbx"), "out.fbx")) == spans(each)
