"""A fighter file that lists other strikes than are found in its clips today."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import tomlkit

import feintlab
from feintlab import write_fighter
from feintlab.animation.formats import glb_bytes
from feintlab.animation.limb import Limb
from feintlab.animation.pose import Pose
from feintlab.clips import library
from feintlab.fighters.working_out import choose
from tests import rigs

HERO = Path("hero.toml")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("clips").mkdir()


def put(name, *clips):
    """The boxer's clips, one after another."""
    character = rigs.boxer(*clips)
    parts = [clip.poses for clip in character.clips]
    keys = ("translation", "rotation", "scale")
    poses = Pose(**{key: np.concatenate([getattr(p, key) for p in parts]) for key in keys})
    clip = replace(character.clips[0], name=name, poses=poses)
    Path(f"clips/{name}.glb").write_bytes(glb_bytes(replace(character, clips=(clip,))))


def write_with_a_phantom(monkeypatch, *clips):
    """As if the wind-up of `combo` were a strike of its own, `combo_1`."""
    put("combo", *clips)
    found_attacks = choose.found_attacks
    times = {"start_s": 0.0, "contact_s": 0.067, "release_s": 0.067, "end_s": 0.133}

    def with_phantom(roster):
        tables = [
            {"clip": "combo", "limb": Limb("right_foot"), **times},
            *found_attacks(roster).values(),
        ]
        return {f"combo_{n}": table for n, table in enumerate(tables, start=1)}

    with monkeypatch.context() as earlier:
        earlier.setattr(choose, "found_attacks", with_phantom)
        return write_fighter("clips", HERO).sheet


def edit(group, name, **values):
    """None deletes a line."""
    document = tomlkit.parse(HERO.read_text())
    for key, value in values.items():
        if value is None:
            del document[group][name][key]
        else:
            document[group][name][key] = value
    HERO.write_text(tomlkit.dumps(document))


def strikes(sheet):
    return {name: (t.limb, t.contact_s) for name, t in sheet.attacks.items() if t.use}


@pytest.mark.parametrize("clips", [["jab"], ["jab", "cross"]])
def test_edits_stay_with_their_strikes(monkeypatch, clips):
    wanted = strikes(write_with_a_phantom(monkeypatch, *clips))
    del wanted["combo_1"]
    edit("attacks", "combo_1", use=False)
    edit("attacks", "combo_2", damage=33.0)
    for _ in range(3):
        sheet = write_fighter("clips", HERO).sheet
        assert strikes(sheet) == strikes(feintlab.load_fighter(HERO).sheet) == wanted
        assert sheet.attacks["combo_2"].damage == 33


def test_an_edited_feint_keeps_its_attack(monkeypatch):
    feints = write_with_a_phantom(monkeypatch, "jab").feints
    name = next(name for name, feint in feints.items() if feint.attack == "combo_2")
    edit("feints", name, cost=2.0)
    assert write_fighter("clips", HERO).moves.move(name).cost == 2


def test_without_edits_the_strikes_are_found_afresh(monkeypatch):
    write_with_a_phantom(monkeypatch, "jab")
    assert list(write_fighter("clips", HERO).sheet.attacks) == ["combo"]


@pytest.mark.parametrize("key", ["limb", "start_s", "contact_s", "end_s"])
def test_a_deleted_line_comes_from_the_same_strike(monkeypatch, key):
    before = write_with_a_phantom(monkeypatch, "jab", "cross")
    edit("attacks", "combo_2", **{key: None})
    assert feintlab.load_fighter(HERO).sheet.attacks == before.attacks


def test_our_own_output_is_read_where_the_file_names_it(monkeypatch):
    put("jab", "jab")
    feintlab.make_npc(feintlab.solve("clips", lookahead=60)).save("clips/npc")
    with monkeypatch.context() as earlier:
        files = dict.fromkeys(Path("clips").resolve().rglob("*.glb"), False)
        earlier.setattr(library, "clip_files", lambda paths: files)
        assert "npc_jab" in write_fighter("clips", HERO).sheet.attacks
    edit("attacks", "npc_jab", use=True, damage=7.0)
    feints = feintlab.make_feints(HERO, method="windup", lengths=1).manifest.feints
    assert "npc_jab" in {feint.source for feint in feints}
    assert "npc_jab" in strikes(write_fighter("clips", HERO).sheet)
