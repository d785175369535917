import json
import os
import subprocess
import sys

import pytest
from PIL import Image

import feintlab


def test_the_demo_finishes_without_a_display_or_gl(tmp_path):
    (tmp_path / "hide" / "pyglet").mkdir(parents=True)
    (tmp_path / "hide" / "pyglet" / "__init__.py").write_text(
        "raise ImportError('Library \"GL\" not found.')"
    )
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | {
        "PYTHONPATH": str(tmp_path / "hide")
    }
    command = [sys.executable, "-m", "feintlab", "demo"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert sum("install" in line.lower() for line in done.stderr.splitlines()) == 1

    out = tmp_path / "feintlab-demo"
    assert len(Image.open(out / "bout.png").getcolors(10**7)) > 1000
    assert json.loads((out / "strategy.json").read_text("utf-8"))["exploitability"] < 1e-6
    assert feintlab.load_replay(out / "replay.json").contacts
    assert all(
        (out / feint["file"]).exists()
        for feint in json.loads((out / "feints.json").read_text("utf-8"))["feints"]
    )
    assert feintlab.load_replay(out / "ring-replay.json").shifts
    assert "NPCs that react" in (out / "report.html").read_text("utf-8")
    assert "damage an exchange" in (out / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "source", ["mixamo/boxing", "open/kaykit", "open/mesh2motion", "open/quaternius-ual"]
)
def test_the_demo_on_real_clips(clips, tmp_path, source):
    result = feintlab.demo(clips / source, tmp_path)
    assert result.report.exists()
    assert result.worth.seen > result.worth.unseen
    assert all(fighter.landed for fighter in result.bouts.statistics.fighters)
