import shutil
from pathlib import Path

import pytest
import tomlkit

import feintlab
from feintlab.viewing.clips import clip_shows

ODD_CLIPS = Path(__file__).parents[2] / "odd_clips"


@pytest.fixture
def folder(tmp_path):
    """A clear kick, and an uppercut that is doubtful without its name."""
    clips = tmp_path / "clips"
    clips.mkdir()
    shutil.copy(ODD_CLIPS / "kick_and_arm_swing.glb", clips / "a kick.glb")
    shutil.copy(ODD_CLIPS / "uppercut.glb", clips / "b & c.glb")
    return clips


def test_doubtful_strikes_come_first_with_a_picture(cli, folder, tmp_path):
    page = tmp_path / "strikes.html"
    table = cli("inspect", folder, "-o", page).out.partition("Seconds")[2]
    assert table.index("b & c") < table.index("doubtful") < table.index("a kick")
    text = page.read_text()
    assert text.index("b &amp; c") < text.index("doubtful") < text.index("a kick")
    assert text.count("<b>contact</b>") == 2
    cli("feint", folder, "-o", tmp_path / "feints")
    (report,) = (path.read_text() for path in (tmp_path / "feints").glob("*.html"))
    assert report.index("doubtful") < report.index("<svg") < report.index('id="attack-1"')


def test_the_page_replaces_no_file_of_the_users(cli, folder, tmp_path):
    page = tmp_path / "mine.html"
    page.write_text("mine")
    assert "mine.html" in cli.error("inspect", folder, "-o", page)
    assert page.read_text() == "mine"
    assert ".html page" in cli.error("inspect", folder, "-o", tmp_path / "strikes.png")


def test_a_correction_shows_in_inspect_and_view(cli, folder, tmp_path):
    file = tmp_path / "hero.toml"
    cli("fighter", folder, "-o", file)

    def strikes():
        return {c.name: c.strikes for f in feintlab.inspect(file).files for c in f.clips}

    assert strikes()["b & c"][0].doubt
    document = tomlkit.parse(file.read_text())
    tables = {table["clip"]: table for table in document["attacks"].values()}
    tables["b & c"].update(limb="left_elbow", contact_s=0.3)
    tables["a kick"]["use"] = False
    file.write_text(tomlkit.dumps(document))
    (strike,) = strikes()["b & c"]
    assert (strike.limb, strike.contact_s, strike.doubt) == ("left_elbow", 0.3, None)
    assert strikes()["a kick"] == ()
    (show,) = clip_shows(file, "b & c", None)
    assert [moment.time_s for moment in show.key_moments] == [0.3]
    assert "inspected alone" in cli.error("inspect", file, folder)
