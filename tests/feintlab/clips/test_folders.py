"""A project's folders: what counts as a clip, and whose character carries it."""

import logging
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

import feintlab
from feintlab.animation import formats
from feintlab.assets import BOXER_GLB
from feintlab.clips import library
from feintlab.clips.library import load_library, read_library
from feintlab.errors import InputError
from feintlab.files.output import LEDGER
from tests import rigs
from tests.animation.formats.samples import SECOND, fbx_6


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("feintlab"), "propagate", True)
    caplog.set_level(logging.INFO, "feintlab")


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else formats.glb_bytes(content))


def skinned():
    return replace(rigs.boxer(), meshes=formats.read(BOXER_GLB).meshes)


def names(*paths):
    return [entry.name for entry in read_library(paths).entries]


@pytest.mark.parametrize(
    ("clip", "character", "given"),
    [
        ("Assets/Animations/jab.glb", "Assets/Models/Y Bot.glb", "Assets/Animations"),
        ("Assets/Animations/jab.glb", "Assets/Models/Y Bot.glb", "Assets"),
        ("Assets/Fight/A/B/C/jab.glb", "Assets/Art/Hero/hero.glb", "Assets/Fight/A/B/C/jab.glb"),
        ("pack/anims/melee/jab.glb", "pack/Characters/hero/hero.glb", "pack/anims"),
        ("pack/Motions/jab.glb", "pack/hero.glb", "pack/Motions"),
    ],
)
def test_the_character_is_found_and_named(clip, character, given, caplog):
    put(clip, rigs.boxer("jab"))
    put(character, skinned())
    assert load_library([given]).host.path == Path(character)
    assert f"carried by {Path(character)}" in caplog.text


def test_of_two_characters_the_one_with_the_clips_proportions_is_taken(caplog):
    put("Assets/Animations/jab.glb", rigs.boxer("jab"))
    put("Assets/Models/b.glb", skinned())
    put("Assets/Models/a.glb", replace(rigs.scaled(rigs.boxer(), 1.1), meshes=skinned().meshes))
    assert load_library(["Assets/Animations"]).host.path.name == "b.glb"
    assert "best fit of 2" in caplog.text


def test_another_skeleton_or_an_unrelated_folder_gives_no_character():
    put("downloads/mine/jab.glb", rigs.boxer("jab"))
    put("downloads/other/hero.glb", skinned())
    put("Assets/Animations/jab.glb", rigs.boxer("jab"))
    put("Assets/Models/orc.glb", rigs.numbered(skinned()))
    assert load_library(["downloads/mine"]).host is None
    assert load_library(["Assets/Animations"]).host is None


def test_vrma_is_listed_and_unitys_caches_are_not():
    put("game/Assets/jab.VRMA", rigs.boxer("jab"))
    put("game/Library/PackageCache/cross.glb", rigs.boxer("cross"))
    put("game/ProjectSettings/a.asset", b"")
    assert names("game") == ["jab"]


def test_our_own_output_is_not_read_back_even_without_its_ledger(cli):
    put("clips/jab.glb", rigs.boxer("jab"))
    feintlab.make_feints("clips", lengths=1, method="windup").save("clips/feints")
    cli("npc", "clips", "-o", "clips/npc", "--npc", "minimax")
    cli("bout", "boxer", "boxer", "-o", "replay.json")
    feintlab.bake("replay.json", "clips/fight.glb", end_s=0.5)
    assert len(list(Path("clips").rglob("*.glb"))) == 4
    assert names("clips") == ["jab"]
    for ledger in Path("clips").rglob(LEDGER):
        ledger.unlink()
    assert names("clips") == ["jab"]
    assert load_library(["clips"]).host is None
    assert names("clips/fight.glb") == ["bout"]


def test_a_converted_clip_is_the_users_own():
    put("jab.glb", rigs.boxer("jab"))
    put("clips/cross.glb", rigs.boxer("cross"))
    feintlab.convert("jab.glb", "clips/jab.glb")
    assert names("clips") == ["cross", "jab"]


def test_two_clips_with_one_name_say_so(caplog):
    put("clips/a/jab.glb", rigs.boxer("jab"))
    put("clips/b/jab.glb", rigs.boxer("jab"))
    with pytest.raises(InputError, match=r"2 clips are named 'Jab'; say 'a_jab' for .* or 'b_jab'"):
        feintlab.make_feints("clips", clip="Jab")
    assert "'jab' is now 'a_jab'" in caplog.text


def test_a_note_on_a_whole_pack_is_given_once(caplog):
    for name in "abc":
        put(f"pack/{name}.fbx", fbx_6([(0, 0.0, "L"), (SECOND, 1.0, "L")]))
    read_library(["pack"])
    assert caplog.text.count("FBX 6") == 1
    assert "a.fbx and 2 more: it is FBX 6" in caplog.text


def test_files_read_in_a_worker_give_the_same_feints(clips, monkeypatch):
    def written(folder):
        jab = clips / "mixamo" / "with-skin" / "Lead Jab.fbx"
        feintlab.make_feints(jab, lengths=1, method="windup").save(folder)
        return {file.name: file.read_bytes() for file in Path(folder).glob("*.fbx")}

    def in_a_worker(function, tasks, label):
        return pickle.loads(pickle.dumps(list(map(function, tasks))))

    here = written("here")
    monkeypatch.setattr(library, "share_tasks", in_a_worker)
    assert here and written("away") == here


def test_a_fighter_says_which_idle_it_took(caplog):
    put("Assets/Animations/moves.glb", rigs.boxer("jab", "cross", "guard_idle"))
    feintlab.load_fighter("Assets/Animations")
    assert "Animations's idle is 'guard_idle'" in caplog.text
