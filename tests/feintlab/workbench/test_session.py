"""Edits, as the window asks for them, and the recipe that they leave."""

import random
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.animation.limb import Limb
from feintlab.viewer.workbench.blind_test import TRIALS, BlindTest
from feintlab.viewer.workbench.editor import Selection
from feintlab.workbench.editing import open_session
from feintlab.workbench.worth import Question, worth

RECIPE = Path("out/feints.toml")
BY_HAND = """\
# Ask Ada before changing these.
[attacks.JAB]  # the lead hand

[[attacks.JAB.feints]]
# Sells best from the side.
cut = "80%"  # not later
keep = false  # too like the next

[[attacks.JAB.feints]]
method = "windup"
cut = "18f"
"""


def opened(text=None, place=None, **options):
    if text:
        RECIPE.parent.mkdir()
        RECIPE.write_text(text)
    session = open_session(("clips",), Path("out"), **options)
    session.select(place or Selection("jab", 0))
    return session


def tune(session, **changes):
    session.tune(session.sheet().tuning._replace(**changes))
    session.commit()


def assert_written_as_shown(session):
    session.commit()
    shown = {}
    for row in session.rows():
        for number, feint in enumerate(row.feints):
            session.select(Selection(row.name, number))
            if feint.kept and not feint.refused:
                shown[feint.name] = feint.best, session.sheet().show.clip.poses
    made = feintlab.make_feints("clips", folder="out")
    feints = [feint for cutting in made.cuttings for feint in cutting.feints]
    assert {record.clip for record in made.manifest.feints} == set(shown)
    for record, feint in zip(made.manifest.feints, feints, strict=True):
        best, poses = shown[record.clip]
        assert record.best == best
        assert np.array_equal(feint.clip.poses.rotation, poses.rotation)
        assert np.array_equal(feint.clip.poses.translation, poses.translation)


def test_looking_saves_nothing(project):
    assert_written_as_shown(opened())
    assert not RECIPE.parent.exists()


@pytest.mark.parametrize(
    "export", [None, feintlab.ExportOptions("godot", fps=24, root_motion="in-place")]
)
def test_any_run_of_edits_is_written_as_shown_and_can_be_undone(project, export):
    session, rng = opened(export=export), random.Random(3)
    start = session.draft.recipe
    edits = [
        lambda: tune(session, cut=rng.randint(1, session.sheet().stage)),
        lambda: tune(session, method=rng.choice(session.methods)),
        lambda: tune(session, pattern=rng.choice(session.patterns)),
        lambda: tune(session, hold=rng.randint(0, 6), return_speed=rng.choice([0.7, 1.3])),
        lambda: tune(session, length=len(session.sheet().show.clip) + 3),
        lambda: session.keep(rng.random() < 0.3),
        lambda: session.rename(rng.choice(['a "b" ## ü', "twitch", "jab"])),
        session.make_best,
        session.duplicate,
    ]
    for edit in rng.sample(edits * 3, 3 * len(edits)):
        row = rng.choice(session.rows()[:2])
        session.select(Selection(row.name, rng.randrange(len(row.feints))))
        edit()
    assert_written_as_shown(session)
    last = RECIPE.read_text()
    assert last.count("\n\n[[") == last.count("[[")
    while session.can_undo():
        session.undo()
    assert session.draft.recipe == start
    while session.can_redo():
        session.redo()
    assert RECIPE.read_text() == last


def test_the_weapon_is_kept_in_the_recipe(project):
    session = opened(weapon="sword")
    assert feintlab.make_feints("clips", folder="out").manifest.arms["weapon"] == "sword"
    assert_written_as_shown(session)


def test_a_cut_that_breaks_a_limit_is_not_made(project):
    session = opened()
    before = session.sheet().tuning
    tune(session, cut=session.sheet().stage)
    assert "Not changed" in session.problem
    assert session.sheet().tuning == before


def test_only_what_was_edited_changes_in_the_text(project):
    session = opened(BY_HAND, Selection("jab", 1))
    tune(session, hold=3)
    assert RECIPE.read_text() == 'source = "../clips"\n' + BY_HAND + 'hold = "50ms"\n'
    session.select(Selection("jab", 0))
    session.keep(True)
    tune(session, cut=19)
    session.select(Selection("jab"))
    session.restage(session.sheet().stages._replace(end=45))
    session.commit()
    assert session.problem is None
    for line in BY_HAND.splitlines():
        assert line.partition("#")[2] in RECIPE.read_text()
    assert_written_as_shown(session)


@pytest.mark.parametrize(
    "text",
    [
        'attacks.jab.feints = [{ cut = "80%" }]\n',
        '[attacks]\njab = { feints = [{ cut = "80%" }] }\ncross = { use = true }\n',
        '[attacks.jab]\nfeints = [\n  { length = "0.8s" },  # slow\n]\n',
        "[[attacks.jab.feints]]\ncut = 0.8\n[attacks.cross]\n[attacks.jab]\nuse = true\n",
    ],
)
def test_any_spelling_of_toml_can_be_edited(project, text):
    session = opened(text)
    for place in Selection("jab", 0), Selection("cross", 0):
        session.select(place)
        session.duplicate()
        tune(session, hold=2)
        assert session.problem is None
    assert_written_as_shown(session)


def test_strikes_are_corrected_added_and_dropped(project):
    session = opened(place=Selection("jab", 0))
    session.keep(True)
    pose = session.sheet().show.clip.poses[session.sheet().tuning.cut]
    session.select(Selection("jab"))
    session.restage(session.sheet().stages._replace(start=4))
    session.select(Selection("jab", 0))
    cut_at = session.sheet().show.clip.poses[session.sheet().tuning.cut]
    assert np.allclose(cut_at.rotation, pose.rotation)

    session.select(Selection("cross"))
    found = session.sheet().stages
    session.keep(False)
    session.add_strike(found.contact)
    assert session.place == Selection("cross_2")
    assert session.sheet().stages.limb == Limb.RIGHT_HAND
    assert_written_as_shown(session)
    made = feintlab.make_feints("clips", folder="out").manifest
    assert {feint.source for feint in made.feints} == {"jab", "cross_2"}

    session.select(Selection("jab"))
    session.reset_strike()
    assert session.sheet().stages.start == 0


@pytest.mark.parametrize("path", ["clips", "hero.toml"])
def test_a_corrected_strike_reaches_the_fight(project, cli, path):
    cli("fighter", "clips", "-o", "hero.toml")
    session = open_session((path,), Path("out"))
    session.select(Selection("jab"))
    found = session.sheet().stages
    session.restage(found._replace(contact=found.contact - 2))
    session.select(Selection("cross"))
    session.keep(False)
    session.commit()
    for _ in range(2):  # Bringing the fighter file up to date must not lose the corrections.
        cli("fighter", "out/feints.toml", "-o", "full.toml")
    cli("fighter", "clips", "-o", "full.toml")
    for file in "out/feints.toml", "full.toml":
        fighter, fps = feintlab.load_fighter(file), session.sheet().show.clip.fps
        assert [attack.name for attack in fighter.moves.attacks] == ["jab"]
        assert round(fighter.sheet.attacks["jab"].contact_s * fps) == found.contact - 2


def test_a_recipe_that_names_no_clips_is_no_fighter(project, cli):
    Path("feints.toml").write_text("version = 1")
    assert 'add source = "' in cli.error("solve", "feints.toml")


def test_a_text_editors_changes_are_taken_up_and_never_overwritten(project, monkeypatch):
    monkeypatch.setattr("feintlab.workbench.session._RELOAD_EVERY_S", 0)
    session = opened(BY_HAND, Selection("jab", 1))
    RECIPE.write_text(edited := BY_HAND.replace("18f", "17f"))
    tune(session, hold=3)
    assert "changed elsewhere" in session.problem
    assert (RECIPE.read_text(), session.sheet().tuning.cut) == (edited, 17)

    for broken in (BY_HAND + "cut = ", BY_HAND + "[attacks.cross]\ncontact_s = 50\n"):
        RECIPE.write_text(broken)
        session.tend()
        tune(session, hold=3)
        assert "feints.toml" in session.problem
        assert RECIPE.read_text() == broken
    RECIPE.write_text(BY_HAND)
    session.tend()
    assert session.sheet().tuning.cut == 18


def test_a_feint_that_is_revealed_before_it_can_be_seen_fools_nobody(project):
    session = opened()
    blanks = tuple(map(session.draft.blank, ("jab", "cross")))

    def worth_at(cut):
        tune(session, cut=cut)
        return worth(Question(blanks[0].feint(session.draft.tables("jab")[0]), blanks, True))

    assert not any(worth_at(1).bitten)
    deep = worth_at(22)
    assert deep.bitten[0] and not deep.bitten[-1]  # The slowest could not have blocked the jab.
    for marks in (*deep.beats_guard.values(), *deep.beats_counter.values()):
        assert all(bit for bit, lands in zip(deep.bitten, marks, strict=True) if lands)


@pytest.mark.parametrize(
    ("press_s", "on_feints", "bites", "blocks"),
    [(0.2, True, 5, 5), (0.2, False, 0, 5), (0.6, True, 5, 0), (9, True, 0, 0)],
)
def test_the_blind_test_counts_bites_and_blocks(project, press_s, on_feints, bites, blocks):
    test = BlindTest(opened().sheet(), random.Random(0))
    test.defend()
    assert test.verdict() == ("TOO EARLY", False)
    while not test.over:
        test.advance(0.05)
        if test.time_s >= press_s and (on_feints or test.show is test.sheet.attack):
            test.defend()
    half = TRIALS // 2
    assert test.results()[:2] == [
        f"You bit on {bites} of {half} feints",
        f"You blocked {blocks} of {half} attacks",
    ]


def test_edit_needs_a_display(project, cli, monkeypatch):
    monkeypatch.setattr("feintlab.workbench.editing.has_display", lambda: False)
    assert "write the recipe by hand" in cli.error("edit", "clips", "-o", "out")
