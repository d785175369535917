"""What a fighter file says is what is played."""

import os
import shutil
import time
import tomllib
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

import feintlab
from feintlab.animation.formats import glb_bytes
from feintlab.fighters.merge import MOVE_GROUPS, RECORD
from feintlab.fighters.sheet import Sheet
from feintlab.fighters.working_out import derive
from feintlab.viewing.casting import performers
from tests import rigs

BRAWLER = Path(__file__).parents[3] / "examples" / "brawler.csv"
FAST = "[timing]\nfastest_startup_ticks = 15\nslowest_startup_ticks = 25\nfastest_damage = 9\n"
LATE = "[timing]\nvisible_share = 0.9\n"


def save_clip(path, clip):
    character = rigs.boxer(clip)
    clips = tuple(replace(each, name=path.stem) for each in character.clips)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(glb_bytes(replace(character, clips=clips)))


def written(folder, source, rules=""):
    (folder / "rules.toml").write_text(f"version = 1\n{rules}")
    chosen = feintlab.load_rules(folder / "rules.toml")
    feintlab.write_fighter(source, folder / "hero.toml", rules=chosen)
    return folder / "hero.toml"


def read(file):
    return tomllib.loads(file.read_text("utf-8"))


def played(file, document):
    edited = file.with_name("edited.toml")
    edited.write_text(tomlkit.dumps(document), "utf-8")
    return feintlab.load_fighter(edited)


@pytest.fixture(scope="module", params=["clips", "table", "paper"])
def file(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    if request.param == "clips":
        for name in ("jab", "cross"):
            save_clip(folder / "clips" / f"{name}.glb", name)
        return written(folder, folder / "clips", FAST)
    if request.param == "table":
        return written(folder, shutil.copy(BRAWLER, folder), "[timing]\nvisible_share = 0.1\n")
    return written(folder, "paper", FAST)


@pytest.fixture
def hero(tmp_path):
    for name in ("jab", "cross"):
        save_clip(tmp_path / "clips" / f"{name}.glb", name)
    return written(tmp_path, tmp_path / "clips")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(data=st.data())
def test_no_edit_changes_a_written_number(file, data):
    document = read(file)
    for _ in range(data.draw(st.integers(1, 4))):
        group = data.draw(st.sampled_from([g for g in MOVE_GROUPS if document.get(g)]))
        name = data.draw(st.sampled_from(sorted(document[group])))
        table = document[group][name]
        action = data.draw(st.sampled_from(["delete line", "change", "delete table", "no health"]))
        if action == "delete line":
            del table[data.draw(st.sampled_from(sorted(table)))]
        elif action == "change":
            numbers = [key for key in table if key.endswith("_ticks") and key != "bridge_ticks"]
            table[data.draw(st.sampled_from(numbers))] += data.draw(st.integers(1, 5))
        elif action == "no health":
            document.pop("health", None)
        elif len(document[group]) > 1:
            del document[group][name]

    fighter = played(file, document)
    sheet = fighter.sheet.model_dump(mode="json")
    for group in MOVE_GROUPS:
        tables = document.get(group, {})
        assert {name for name, table in sheet[group].items() if table["use"]} == set(tables)
        for name, table in tables.items():
            assert table.items() <= sheet[group][name].items()
    for move in (*fighter.moves.attacks, *fighter.moves.defences):
        table = document["attacks"].get(move.name) or document["defences"][move.name]
        numbers = move.model_dump(mode="json")
        assert all(numbers[key] == table[key] for key in table.keys() & numbers.keys())


def test_a_deleted_line_comes_back_as_it_was(file):
    whole, document = feintlab.load_fighter(file).sheet, read(file)
    for group in MOVE_GROUPS:
        name, table = next(iter(document[group].items()))
        for key in table:
            fewer = deepcopy(document)
            del fewer[group][name][key]
            assert played(file, fewer).sheet == whole, key
    for key in document.keys() & {"health", "poses", "stance"}:
        assert played(file, {k: v for k, v in document.items() if k != key}).sheet == whole


def test_the_rules_that_a_file_was_written_under_hold(tmp_path):
    file = written(tmp_path, "boxer", FAST)
    document = read(file)
    del document["attacks"]["cross"]["damage"], document[RECORD]["rules"]
    jab = played(file, document).moves.move("jab")
    assert (jab.damage, jab.startup_ticks) == (9.0, 15)
    assert feintlab.write_fighter("boxer", file).moves.move("jab") == jab


def test_a_table_is_not_worked_out_again(tmp_path, caplog):
    table = Path(shutil.copy(BRAWLER, tmp_path))
    file = written(tmp_path, table, LATE)
    moves = feintlab.load_fighter(file).moves
    assert (moves.attacks[0].visible_tick, moves.feints) == (21, ())
    assert "has changed" not in caplog.text
    table.write_text("Move,Startup,Damage\npoke,12,3\n")
    assert feintlab.load_fighter(file).moves == moves
    assert "brawler.csv has changed" in caplog.text
    table.unlink()
    assert feintlab.load_fighter(file).moves == moves


def test_a_renamed_attack_keeps_its_numbers_and_feints(file):
    before, document = feintlab.load_fighter(file).moves, read(file)
    old = before.feints[0].attack
    document["attacks"]["poke"] = document["attacks"].pop(old)
    del document["attacks"]["poke"]["damage"]
    after = played(file, document).moves
    assert after.move("poke") == before.move(old).model_copy(update={"name": "poke"})
    assert after.feints[0] == before.feints[0].model_copy(update={"attack": "poke"})


def test_a_key_that_is_newer_than_the_file_keeps_its_default(hero, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(derive, "_chain_rules", lambda *_: {})
        feintlab.write_fighter(hero.parent / "clips", hero, force=True)
    whole, document = feintlab.load_fighter(hero), read(hero)
    assert whole.clips is None
    del document["attacks"]["jab"]["damage"]
    monkeypatch.setattr(derive, "_chain_rules", lambda *_: {"cannot_lead_to": ["jab"]})
    assert played(hero, document).moves == whole.moves


@pytest.mark.parametrize("has_digests", [True, False])
def test_a_replaced_clip_is_measured_again(hero, caplog, has_digests):
    before, document = feintlab.load_fighter(hero).moves, read(hero)
    if not has_digests:
        del document[RECORD]["sources"]
    save_clip(hero.parent / "clips" / "jab.glb", "rear_hook")
    if not has_digests:
        assert played(hero, document).sheet.attacks["jab"].limb == "left_hand"
        os.utime(hero.parent / "clips" / "jab.glb", (time.time() + 60,) * 2)
    strike = feintlab.inspect(hero.parent / "clips" / "jab.glb").files[0].clips[0].strikes[0]
    fighter = played(hero, document)
    jab = fighter.sheet.attacks["jab"]
    assert (jab.limb, jab.contact_s) == ("right_hand", pytest.approx(strike.contact_s, abs=1e-3))
    assert fighter.moves == before
    assert "attacks.jab takes its limb and times" in caplog.text


def test_a_replay_notices_a_replaced_clip(hero):
    replay = feintlab.bout(hero, lookahead=110).replay
    save_clip(hero.parent / "clips" / "jab.glb", "rear_hook")
    assert performers(replay)[0].strikes["jab"].limb == "right_hand"


def test_a_correction_outlasts_a_new_export_of_its_clip(hero):
    document = read(hero)
    document["attacks"]["jab"]["contact_s"] = 0.3
    save_clip(hero.parent / "clips" / "jab.glb", "lead_hook")
    assert played(hero, document).sheet.attacks["jab"].contact_s == 0.3


def test_an_attack_that_is_given_another_clip_gets_its_times(hero):
    document = read(hero)
    document["attacks"]["jab"]["clip"] = "cross"
    jab, cross = map(played(hero, document).sheet.attacks.get, ("jab", "cross"))
    assert (jab.limb, jab.contact_s) == (cross.limb, cross.contact_s)


def test_no_feint_is_cut_from_an_attack_that_is_not_in_use(hero):
    hero.write_text('source = "clips"\n[attacks.jab]\nuse = false\n')
    feints = feintlab.make_feints(hero, method="windup", lengths=1).manifest.feints
    assert {feint.source for feint in feints} == {"cross"}


def test_a_users_table_replaces_the_strikes_found_in_its_clip(hero):
    hero.write_text('source = "clips"\n[attacks.poke]\nclip = "JAB"\ncontact_s = 0.4\n')
    for _ in range(3):
        assert {a.name for a in feintlab.load_fighter(hero).moves.attacks} == {"cross", "poke"}
        feintlab.write_fighter(hero.parent / "clips", hero)


def test_clips_without_a_strike_give_a_file_to_correct(tmp_path):
    save_clip(tmp_path / "clips" / "sway.glb", "slip")
    file = tmp_path / "hero.toml"
    assert feintlab.write_fighter(tmp_path / "clips", file) is None
    assert Sheet(**read(file)).source == "clips"
    head, table = file.read_text("utf-8").split("# [attacks")
    file.write_text(f"{head}[attacks" + table.replace("\n# ", "\n").replace("?", "0.2"), "utf-8")
    for _ in range(3):
        assert feintlab.load_fighter(file).sheet.attacks["sway"].contact_s == 0.2
        feintlab.write_fighter(tmp_path / "clips", file)


@pytest.mark.parametrize(("rule", "damage"), [("", 1e9), ("knockdown_damage = 12.0", 12)])
def test_a_table_keeps_a_knockdown_rule_that_the_user_set(tmp_path, rule, damage):
    (tmp_path / "rules.toml").write_text(f"lookahead_ticks = 60\n{rule}")
    assert feintlab.solve(BRAWLER, rules=tmp_path / "rules.toml").rules.knockdown_damage == damage
