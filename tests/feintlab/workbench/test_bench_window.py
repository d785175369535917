"""The workbench's real window, on an X server of the test's own."""

import json
import signal
import tomllib
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.animation.formats import read
from feintlab.viewer.workbench import bench, timeline
from feintlab.viewer.workbench.widgets import Box
from tests.viewer.desk import PATIENCE_S, running

WIDTH, HEIGHT = 1100, 640
TIMELINE = Box(0, HEIGHT - timeline.HEIGHT, WIDTH - bench.INSPECTOR_WIDTH, timeline.HEIGHT)

# The command itself, which also notes down what each frame shows.
WATCHED_EDIT = f"""
import json, os, sys
import numpy as np
from feintlab.cli import main
from feintlab.viewer.workbench.bench import Workbench
from feintlab.viewer.inspection import ClipShow

draw, lay_out = ClipShow.shot, Workbench.shot

def drawn(show, *rest):
    global clip
    clip = show.clip
    return draw(show, *rest)

def noted(window):
    shot, sheet = lay_out(window), window._editor.sheet()
    np.savez("shown " + sheet.row.name, rotation=clip.poses.rotation, at=clip.poses.translation)
    rows = [feint.name for row in window._editor.rows() for feint in row.feints if feint.kept]
    frames = round(sheet.show.duration_s * sheet.show.fps)
    with open("noting", "w") as file:
        json.dump(dict(name=sheet.row.name, kept=rows, frames=frames), file)
    os.replace("noting", "noted")
    return shot

ClipShow.shot, Workbench.shot = drawn, noted
sys.argv = "feintlab edit clips -o out --size {WIDTH}x{HEIGHT}".split()
main()
"""


def showing(desk, name):
    def noted():
        return json.loads(Path("noted").read_text()) if Path("noted").exists() else {}

    desk.sees(lambda _: noted().get("name") == name)
    return noted()


def drag(desk, frames, start, end, release=True):
    ruler, y = timeline.Ruler(TIMELINE, frames), TIMELINE.top + timeline.FIRST_TRACK_TOP + 10
    desk.do(f"mousemove {round(ruler.x(start)) - 2} {y} mousedown 1")
    desk.do(f"mousemove {round(ruler.x(end)) - 2} {y}" + " mouseup 1" * release)


def test_feint_writes_exactly_what_was_shown(needs_gl, project, cli):
    before = feintlab.make_feints("clips").manifest.feints
    first, second, *crosses = (feint for feint in before if feint.source == "cross")
    jab = next(feint for feint in before if feint.source == "jab")
    contact, cut = round(jab.source_contact_s * 60), first.cut_frame - 6

    with running(["-c", WATCHED_EDIT], (WIDTH, HEIGHT), project) as desk:
        drag(desk, showing(desk, first.clip)["frames"], first.cut_frame, cut)
        showing(desk, f"cross_recover_{cut:02d}")
        desk.do("key F2")
        desk.do("type Cross-tease")
        desk.do("key Return")
        showing(desk, "Cross-tease")
        desk.do("key Down x")
        for feint in crosses:
            showing(desk, feint.clip)
            desk.do("key Down")
        drag(desk, showing(desk, "jab")["frames"], contact, contact - 2)
        desk.sees(lambda _: "contact_s" in Path("out/feints.toml").read_text())
        Path("noted").unlink()
        desk.do("key space")
        kept = showing(desk, "jab")["kept"]
        for name in (name for name in kept if name.startswith("jab")):
            desk.do("key Down")
            showing(desk, name)
        assert b"feintlab feint clips -o out" in desk.leave()

    written = cli.json("feint", "clips", "-o", "out")["feints"]
    assert [feint["clip"] for feint in written] == kept
    assert second.clip not in kept
    assert (written[0]["clip"], written[0]["cut_frame"]) == ("Cross-tease", cut)
    assert written[-1]["source_contact_s"] == pytest.approx((contact - 2) / 60, abs=1e-5)
    for feint in written:
        clips = {clip.name: clip for clip in read(Path("out", feint["file"])).clips}
        shown, clip = np.load(f"shown {feint['clip']}.npz"), clips[feint["clip"]]
        poses = clip.at(np.arange(len(shown["at"])) / 60)
        assert clip.duration_s == pytest.approx((len(poses) - 1) / 60, abs=1e-5)
        assert np.abs(poses.translation - shown["at"]).max() < 1e-4
        assert np.abs((poses.rotation * shown["rotation"]).sum(axis=-1)).min() > 1 - 1e-6


@pytest.mark.parametrize(("ending", "released"), [(signal.SIGINT, False), (signal.SIGKILL, True)])
def test_no_edit_is_lost(needs_gl, project, ending, released):
    """Ctrl-C saves even the drag that it interrupts."""
    first = feintlab.make_feints("clips", clip="cross").manifest.feints[0]
    with running(["-c", WATCHED_EDIT], (WIDTH, HEIGHT), project) as desk:
        drag(desk, showing(desk, first.clip)["frames"], first.cut_frame, 18, released)
        showing(desk, "cross_recover_18")
        desk.sees(lambda _: Path("out/feints.toml").exists() == released)
        desk.process.send_signal(ending)
        desk.process.wait(PATIENCE_S)
    recipe = tomllib.loads(Path("out/feints.toml").read_text())
    assert recipe["attacks"]["cross"]["feints"][0]["cut"] == "300ms"
