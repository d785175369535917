import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image
from typer.testing import CliRunner

from feintlab.assets.paths import BOXER_GLB
from feintlab.cli.view import view as view_command
from feintlab.errors import InputError
from feintlab.feints.making import make_feints
from feintlab.viewer.show import Look
from feintlab.viewing import bout_pictures, view
from feintlab.viewing.casting import performers
from feintlab.viewing.clips import clip_shows
from tests.viewer.scripted import scripted_replay

with_gl = pytest.mark.usefixtures("needs_gl")
SMALL = (128, 72)

WITHOUT_GL = """
import ctypes
load = ctypes.cdll.LoadLibrary
def without_gl(name):
    if "GL" in name:
        raise OSError(f"{name}: cannot open shared object file")
    return load(name)
ctypes.cdll.LoadLibrary = without_gl
"""


@pytest.fixture
def replay_file(tmp_path):
    path = tmp_path / "bout.json"
    path.write_text(json.dumps(scripted_replay().to_dict()))
    return path


def run(program):
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, cwd=root, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@with_gl
def test_the_command_records_one_frame(replay_file, tmp_path):
    app, output = typer.Typer(), tmp_path / "hit.PNG"
    app.command()(view_command)
    arguments = [str(replay_file), "-o", str(output), "--at", "1.8", "--size", "320X180"]
    assert "at 1.80 s" in CliRunner().invoke(app, arguments).stdout
    assert Image.open(output).size == (320, 180)
    refused = CliRunner().invoke(app, [*arguments[:-1], "big"]).exception
    assert isinstance(refused, InputError) and "WIDTHxHEIGHT" in str(refused)


@with_gl
def test_a_filmstrip_has_a_frame_for_each_event(replay_file, tmp_path):
    view(replay_file, tmp_path / "strip.png", size=SMALL)
    assert Image.open(tmp_path / "strip.png").size == (6 + 3 * (128 + 6), 6 + 2 * (72 + 36))


@with_gl
def test_a_gif_lasts_as_long_as_was_asked_and_moves(replay_file, tmp_path):
    view(replay_file, tmp_path / "a.gif", start_s=1, end_s=1.6, size=SMALL)
    gif, frames, milliseconds = Image.open(tmp_path / "a.gif"), [], 0
    for index in range(gif.n_frames):
        gif.seek(index)
        frames.append(np.asarray(gif.convert("RGB")))
        milliseconds += gif.info["duration"]
    assert milliseconds == 600
    assert 0.01 < (frames[0] != frames[-1]).mean() < 0.5


@with_gl
def test_an_mp4_is_read_back_by_ffmpeg(replay_file, tmp_path):
    imageio_ffmpeg = pytest.importorskip("imageio_ffmpeg")
    view(replay_file, tmp_path / "a.mp4", end_s=0.5, size=(129, 73))
    header, *frames = imageio_ffmpeg.read_frames(str(tmp_path / "a.mp4"))
    assert (header["size"], header["fps"], len(frames)) == ((130, 74), 30, 15)


def test_an_mp4_without_the_extra_says_what_to_install(replay_file, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InputError, match="pip install"):
        view(replay_file, tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.avi", {}, "must end in .png, .gif or .mp4"),
        ("a.gif", {"at_s": 1}, "needs a .png"),
        ("a.png", {"at_s": 11}, "past the end"),
        ("a.png", {"at_s": float("nan")}, "expected seconds"),
        ("a.gif", {"start_s": -1}, "expected seconds"),
        ("a.gif", {"start_s": 3, "end_s": 2}, "not after 3"),
        ("a.gif", {"size": (0, 100)}, "64 to 4096"),
        ("a.gif", {"size": (4000, 4000)}, "too much for a GIF"),
        ("a.png", {"size": (4000, 4000)}, "at most 1920"),
        ("a.png", {"clip": "jab"}, "not a bout"),
    ],
)
def test_bad_options_are_refused_and_write_nothing(replay_file, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        view(replay_file, tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == [replay_file]


@pytest.mark.parametrize("name", ["bout.json", "clip.glb", "notes.txt"])
@pytest.mark.parametrize("content", [None, "", '{"version": 1, "form'])
def test_a_bad_source_is_named(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=name):
        view(tmp_path / name, tmp_path / "a.png")


def test_the_users_own_picture_is_not_replaced(replay_file, tmp_path):
    (tmp_path / "mine.png").write_text("mine")
    with pytest.raises(InputError, match="--force"):
        view(replay_file, tmp_path / "mine.png")
    assert (tmp_path / "mine.png").read_text() == "mine"


def test_with_no_display_the_message_offers_a_recording(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "remote")
    with pytest.raises(InputError, match=r"^[^\n]*no display.* -o [^\n]*$"):
        view()


def test_importing_and_asking_for_a_display_touch_no_gl():
    program = "import sys, feintlab.viewing as v; v.has_display(); print('pyglet' in sys.modules)"
    assert run(program).strip() == "False"


@with_gl
def test_pictures_for_a_report():
    pictures = bout_pictures(scripted_replay(), performers(scripted_replay()))
    assert pictures.advice is None
    assert Image.open(io.BytesIO(pictures.gif)).n_frames > 50
    assert len(pictures.gif) < 3_000_000


@pytest.mark.skipif(sys.platform != "linux", reason="GL is always there on this system")
def test_without_gl_there_is_still_a_filmstrip_and_one_line_of_advice(tmp_path):
    program = f"""
from feintlab.errors import InputError
from feintlab.viewing.casting import performers
from feintlab.viewing import bout_pictures, view
from tests.viewer.scripted import scripted_replay
pictures = bout_pictures(scripted_replay(), performers(scripted_replay()))
assert pictures.gif is None
open({str(tmp_path / "strip.png")!r}, "wb").write(pictures.filmstrip)
print(pictures.advice)
try:
    view(scripted_replay(), {str(tmp_path / "a.gif")!r})
except InputError as error:
    print(error)
"""
    lines = run(WITHOUT_GL + program).splitlines()
    assert len(lines) == 2 and all("apt install libgl1" in line for line in lines)
    red, green, blue = np.asarray(Image.open(tmp_path / "strip.png")).astype(int).reshape(-1, 3).T
    assert ((red > green + 25) & (green > blue + 15) & (blue > 60)).mean() > 0.01, "skin"


def test_an_attack_shows_its_stages_and_the_trail_of_its_limb():
    (jab,) = clip_shows(BOXER_GLB, "JAB", None)
    assert [band.label for band in jab.bands] == ["stretch out", "damage", "retract"]
    contact_s = jab.bands[1].start_s
    assert (contact_s, "contact, left hand") in jab.moments(0, jab.duration_s, 6)
    shot = jab.shot(contact_s, (1280, 720), Look(frozenset({"trail"}), footer=40))
    hand = jab.subject.skeleton.names.index("mixamorig:LeftHand")
    tip = np.reshape(shot.overlay.quads[-1][:8], (4, 2)).mean(axis=0)
    assert len(shot.overlay.quads) > 10
    assert tip == pytest.approx(
        shot.camera.project(shot.actors[0].world[hand, :3, 3], 1280, 720)[:2]
    )


def test_a_misspelt_clip_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'uppercut'"):
        clip_shows(BOXER_GLB, "upercut", None)


def test_a_feint_is_shown_over_its_attack(tmp_path):
    make_feints(BOXER_GLB, clip="jab").save(tmp_path)
    records = json.loads((tmp_path / "feints.json").read_text())["feints"]
    shows = clip_shows(tmp_path, None, None)[: len(records)]
    assert [show.title for show in shows] == [record["clip"] for record in records]
    show, record = next(pair for pair in zip(shows, records, strict=True) if pair[1]["best"])
    for time_s, together in ((record["reveal_s"], True), (record["source_contact_s"], False)):
        feint, ghost = show.shot(time_s, SMALL, Look()).actors
        assert ghost.alpha < 1 == feint.alpha
        assert np.allclose(feint.world, ghost.world, atol=0.005) == together
    assert clip_shows(tmp_path / record["file"], record["clip"], None)[0].ghost is not None


@with_gl
@pytest.mark.parametrize("name", ["Fox.gltf", "InterpolationTest.glb", "SimpleSparseAccessor.gltf"])
def test_what_is_no_humanoid_still_shows(clips, tmp_path, name):
    view(next(clips.glob(f"gltf-format/**/{name}")), tmp_path / "a.png", at_s=0, size=(320, 180))
    red, _, blue = np.asarray(Image.open(tmp_path / "a.png"))[40:].reshape(-1, 3).T
    assert (red > blue).mean() > 0.01, "the studio is blue, and the key light warm"
