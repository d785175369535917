import shutil
import tomllib

import pytest
import tomlkit

import feintlab
from feintlab.animation.formats import glb_bytes
from feintlab.fighters.merge import RECORD
from feintlab.viewing.casting import performer, performers
from tests import rigs


def download(folder, *names):
    for name in names:
        (folder / f"{name}.glb").write_bytes(glb_bytes(rigs.boxer(name)))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "game" / "clips").mkdir(parents=True)
    download(tmp_path / "game" / "clips", "jab", "cross", "slip")
    feintlab.write_fighter(tmp_path / "game" / "clips", tmp_path / "game" / "hero.toml")
    return tmp_path / "game" / "hero.toml"


def edit(file, change):
    document = tomlkit.parse(file.read_text("utf-8"))
    change(document)
    file.write_text(tomlkit.dumps(document), "utf-8")


def rerun(file):
    feintlab.write_fighter(file.parent / "clips", file)
    return tomllib.loads(file.read_text("utf-8"))


def test_the_file_gives_the_same_fighter_as_its_clips_and_a_rerun_changes_nothing(file):
    assert feintlab.load_fighter(file).moves == feintlab.load_fighter(file.parent / "clips").moves
    before = file.read_bytes()
    rerun(file)
    assert file.read_bytes() == before


def test_what_is_missing_is_borrowed_from_the_boxer(file):
    sheet = feintlab.load_fighter(file).sheet
    assert {name: table.clip for name, table in sheet.defences.items()} == {
        "block_high": "boxer:block_high", "block_low": "boxer:block_low", "slip": "slip",
    }  # fmt: skip
    assert sheet.poses.idle == "boxer:guard_idle"


def test_edits_win_and_survive_while_the_rest_is_worked_out_again(file):
    def change(document):
        document["name"] = "Hero"
        document["attacks"]["cross"]["damage"] = 42.0
        document["attacks"]["cross"]["damage"].comment("the finisher")

    edit(file, change)
    before = feintlab.load_fighter(file).moves
    assert before.move("cross").damage == 42
    (file.parent / "clips" / "jab.glb").unlink()
    download(file.parent / "clips", "lead_hook")
    for _ in range(2):
        document = rerun(file)
    assert (document["name"], document["attacks"]["cross"]["damage"]) == ("Hero", 42)
    assert "# the finisher" in file.read_text("utf-8")
    assert set(document["attacks"]) == {"cross", "lead_hook"}
    assert document["attacks"]["cross"]["startup_ticks"] < before.move("cross").startup_ticks


def test_feints_follow_an_edited_startup(file):
    edit(file, lambda document: document["attacks"]["jab"].update(startup_ticks=12, visible_tick=2))
    fighter = feintlab.load_fighter(file)
    assert all(
        0 < feint.reveal_tick < 12 for feint in fighter.moves.feints if feint.attack == "jab"
    )
    assert performer(fighter).strikes["jab"].contact_s == pytest.approx(12 / 60)


def test_a_deleted_attack_stays_out(file):
    edit(file, lambda document: document["attacks"].pop("jab"))
    for _ in range(2):
        moves = feintlab.load_fighter(file).moves
        assert [attack.name for attack in moves.attacks] == ["cross"]
        assert {feint.attack for feint in moves.feints} == {"cross"}
        rerun(file)


def test_an_edited_feint_outlives_the_clips_that_made_it_a_default(file):
    edit(file, lambda document: document["feints"]["cross feint 1"].update(cost=2.0))
    download(file.parent / "clips", "lead_hook")
    rerun(file)
    assert feintlab.load_fighter(file).moves.move("cross feint 1").cost == 2


def test_corrected_stages_are_what_feints_are_cut_from(file):
    edit(
        file,
        lambda document: document["attacks"]["cross"].update(
            start_s=0.1, contact_s=0.5, release_s=0.5
        ),
    )
    made = feintlab.make_feints(file, clip="cross", method="windup")
    assert made.manifest.feints[0].source_contact_s == pytest.approx(0.4)


def test_a_few_written_lines_are_a_fighter(file):
    short = file.with_name("short.toml")
    short.write_text(
        'source = "clips"\nstance = "southpaw"\n'
        '[attacks.butt]\nclip = "slip"\nlimb = "left_elbow"\ncontact_s = 0.2\ndamage = 9\n'
    )
    fighter = feintlab.load_fighter(short)
    assert (fighter.moves.name, fighter.moves.move("butt").damage) == ("short", 9)
    assert performer(fighter).strikes["jab"].limb == "right_hand"


def test_the_folder_can_be_moved(file, tmp_path):
    moved = shutil.move(file.parent, tmp_path / "elsewhere")
    fighter = feintlab.load_fighter(moved / "hero.toml")
    assert set(performer(fighter).strikes) >= {"jab", "cross"}


def test_the_clips_own_timing_can_be_kept(file):
    moves = feintlab.write_fighter(file.parent / "clips", file, keep_timing=True).moves
    strike = feintlab.inspect(file.parent / "clips" / "cross.glb").files[0].clips[0].strikes[0]
    assert moves.move("cross").startup_ticks == round(60 * strike.contact_s)
    assert rerun(file)["timing"] == "clip"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda d: d["attacks"]["jab"].update(damge=3),
            "attacks.jab.damge: unknown key; did you mean 'damage'",
        ),
        (lambda d: d["attacks"]["jab"].update(level="chin"), "attacks.jab.level"),
        (lambda d: d["feints"]["jab feint 1"].update(attack="jib"), "no attack named 'jib'"),
        (lambda d: d.update(version=99), "version 99 is newer"),
        (lambda d: d.update(attacks=3), "attacks"),
        (
            lambda d: (d.pop(RECORD), d["attacks"]["jab"].update(contact_s=9.0)),
            "attacks.jab: start_s",
        ),
    ],
)
def test_mistakes_name_the_file_and_key_and_lose_nothing(file, change, message):
    edit(file, change)
    before = file.read_bytes()
    for action in lambda: feintlab.load_fighter(file), lambda: rerun(file):
        with pytest.raises(feintlab.InputError, match=r"hero\.toml") as caught:
            action()
        assert message in str(caught.value)
    assert file.read_bytes() == before


def test_another_toml_file_is_not_replaced(file):
    other = file.with_name("pyproject.toml")
    other.write_text("[project]\nname = 'mine'\n")
    with pytest.raises(feintlab.InputError, match="not a fighter file"):
        feintlab.write_fighter(file.parent / "clips", other)


def test_borrowed_clips_keep_the_fighters_fists_closed(clips):
    fighter = feintlab.load_fighter(clips / "open/quaternius-ual")
    shown = performer(fighter)
    finger = shown.body.skeleton.names.index("DEF-f_index.02.L")
    fist = shown.strikes["Punch_Jab"].clip.poses.rotation[0, finger]
    assert fighter.sheet.poses.idle == "boxer:guard_idle"
    assert abs(shown.idle.poses.rotation[0, finger] @ fist) > 0.999
    assert abs(shown.body.skeleton.rest.rotation[finger] @ fist) < 0.95


def test_a_fighter_of_numbers_alone_has_only_its_own_attacks(tmp_path):
    file = tmp_path / "slugger.toml"
    file.write_text(
        "[attacks.poke]\nstartup_ticks = 32\ndamage = 3\n"
        "[attacks.sweep]\nstartup_ticks = 44\nlevel = 'legs'\n"
    )
    fighter = feintlab.load_fighter(file)
    assert [(a.name, a.startup_ticks) for a in fighter.moves.attacks] == [
        ("poke", 32),
        ("sweep", 44),
    ]
    assert fighter.moves.move("poke").damage == 3
    assert feintlab.solve(fighter, feints="a").value > 0
    assert performer(fighter).strikes["sweep"].limb == "right_foot"


@pytest.mark.parametrize("source", ["table.csv", "paper", "mettle", "boxer"])
def test_a_file_made_from_a_table_or_a_built_in_plays_as_its_source(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(
        "Move,Level,Damage,Startup,On block,On hit\njab,h,5,i22,+1,+8\nslam,m,25,i34,-12,+3\n"
    )
    feintlab.write_fighter(source, "mine.toml")
    own, made = (feintlab.solve(spec, feints="a") for spec in (source, "mine.toml"))
    assert made.fighters[0].moves == own.fighters[0].moves
    assert (made.rules, made.value) == (own.rules, own.value)


def test_the_boxer_stands_in_for_clips_that_are_gone(file, caplog):
    replay = feintlab.bout(file).replay
    shutil.rmtree(file.parent / "clips")
    assert set(performers(replay)[0].strikes) >= {"jab", "cross"}
    assert "the boxer stands in" in caplog.text


@pytest.mark.parametrize("feints_too", [False, True])
def test_a_renamed_attack_survives_every_rerun(file, feints_too):
    text = file.read_text("utf-8").replace("[attacks.jab]", "[attacks.poke]")
    if feints_too:
        text = text.replace('attack = "jab"', 'attack = "poke"')
    file.write_text(f"{text}\n# last words\n", "utf-8")
    assert rerun(file) == rerun(file)
    moves = feintlab.load_fighter(file).moves
    assert [attack.name for attack in moves.attacks] == ["cross", "poke"]
    assert sorted(feint.attack for feint in moves.feints) == ["cross", "cross", "poke", "poke"]
    assert file.read_text("utf-8").endswith("# last words\n")


def test_a_misspelt_pose_is_refused_and_the_file_is_kept(file):
    edit(file, lambda document: document["poses"].update(victory="slpi"))
    before = file.read_bytes()
    with pytest.raises(feintlab.InputError, match=r"poses\.victory: .*did you mean 'slip'"):
        rerun(file)
    assert file.read_bytes() == before


def test_a_workbook_is_refused_as_a_table(cli, tmp_path):
    (tmp_path / "moves.ods").write_bytes(b"PK\3\4")
    assert "CSV" in cli.error("frames", tmp_path / "moves.ods")


def test_turning_an_attack_off_does_not_bring_in_its_mirror_image(tmp_path):
    file = tmp_path / "boxer.toml"
    before = [attack.name for attack in feintlab.write_fighter("boxer", file).moves.attacks]
    edit(file, lambda document: document["attacks"]["cross"].update(use=False))
    short = tmp_path / "short.toml"
    short.write_text('source = "boxer"\n[attacks.cross]\nuse = false\n')
    loaded = [feintlab.load_fighter(file), feintlab.load_fighter(short)]
    for fighter in (*loaded, feintlab.write_fighter("boxer", file)):
        assert [a.name for a in fighter.moves.attacks] == [n for n in before if n != "cross"]
