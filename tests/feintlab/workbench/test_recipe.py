"""`feint` with a recipe, and run again on a folder."""

import json
import os
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.animation.formats import glb_bytes, read
from feintlab.assets import BOXER_GLB
from feintlab.feints import making
from feintlab.feints.jobs import Job
from feintlab.feints.rebuilds.installation import PACKAGES
from feintlab.files.output import write_files
from feintlab.workbench.editing import open_session
from tests import rigs

FEINT = ("feint", "clips", "-o", "out")
TEASE = '[[attacks.jab.feints]]\nname = "tease"\nmethod = "recover"\ncut = "300ms"\n'


def write_recipe(text, folder="out"):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "feints.toml").write_text(text)


def contents(folder="out"):
    return {p.name: p.read_bytes() for p in Path(folder).glob("[!.]*") if p.is_file()}


def dates():
    return {path.name: path.stat().st_mtime_ns for path in Path("out").glob("[!.]*")}


def of(manifest, attack):
    return [feint for feint in manifest["feints"] if feint["source"] == attack]


def slow_down_the_jab():
    jab = rigs.boxer("jab")
    slower = replace(jab, clips=(replace(jab.clips[0], fps=50.0),))
    Path("clips/jab.glb").write_bytes(glb_bytes(slower))


@pytest.fixture
def cut(monkeypatch, tmp_path_factory):
    """The attacks that are cut from now on, with nothing in the cache."""
    monkeypatch.setenv("FEINTLAB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    names, cut_anew = [], Job.cut
    for worker in ("FORK", "FRESH_PROCESS"):
        monkeypatch.setattr(f"feintlab.sharing._WORK_FOR_A_{worker}_S", 1e9)
    monkeypatch.setattr(Job, "cut", lambda job: names.append(job.attack.clip.name) or cut_anew(job))
    return names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "version 2 is newer"),
        (TEASE + "hlod = 3", "attacks.jab.feints['tease'].hlod: unknown key; did you mean"),
        (TEASE.replace("300ms", "soon"), "attacks.jab.feints['tease'].cut: expected a time"),
        (TEASE.replace("300ms", "9999f"), "attacks.jab.feints: 166.65 s is past the limit"),
        ("[[attacks.jab.feints]]\nhold = 2", "attacks.jab.feints[1]: give a cut or a length"),
        (TEASE + TEASE, "name: 2 feints are named 'tease'"),
        ("[attacks.jab]\ncontact_s = 9", "attacks.jab: start_s, contact_s"),
        ("[attacks.slip]\nuse = true", "attacks.slip: no strike was found"),
        ("attacks.jab.use = false\nattacks.cross.use = false", "every attack has use = false"),
        ('guard = "nothing"', "guard: there is no clip named 'nothing'"),
    ],
)
def test_a_fault_names_the_file_and_the_key(project, cli, text, message):
    write_recipe(text)
    assert f"feints.toml: {message}" in cli.error(*FEINT)
    assert list(contents()) == ["feints.toml"]


def test_a_misspelt_attack_is_reported(project, cli):
    write_recipe(TEASE.replace("jab", "jabb"))
    assert "attacks.jabb: not among these clips; did you mean 'jab'" in cli(*FEINT).err


def test_a_changed_clip_is_cut_again_with_the_same_settings(project, cli, cut):
    write_recipe(TEASE)
    assert of(cli.json(*FEINT), "jab")[0]["cut_frame"] == 18
    slow_down_the_jab()
    (tease,) = of(cli.json(*FEINT), "jab")
    assert (tease["clip"], tease["cut_frame"], tease["fps"]) == ("tease", 15, 50)
    assert cut == ["cross", "jab", "jab"]


def test_a_rebuild_from_the_cache_gives_the_files_of_a_fresh_build(project, cli, cut):
    options = "--then", "cross", "--body", "--returns"
    cli(*FEINT, *options)
    cut.clear()
    cli("feint", "clips", "-o", "again", *options)
    assert not cut
    assert contents("again") == contents()

    for entry in Path(os.environ["FEINTLAB_CACHE_DIR"]).rglob("*.npz"):
        entry.write_bytes(entry.read_bytes()[:-40])
    cli(*FEINT, *options)
    assert cut
    assert contents("again") == contents()


def swap_the_jab_but_keep_its_date():
    status = Path("clips/jab.glb").stat()
    slow_down_the_jab()
    os.utime("clips/jab.glb", ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "change",
    [
        swap_the_jab_but_keep_its_date,
        lambda: Path("clips/cross.glb").unlink(),
        lambda: shutil.copy("clips/jab.glb", "clips/other.glb"),
        lambda: Path("clips/skin.png").write_bytes(b"a texture that was missing"),
        lambda: write_recipe(TEASE),
        lambda: Path("out/jab_feints.glb").unlink(),
    ],
)
def test_an_unchanged_folder_is_not_read_again_and_a_changed_one_is(
    project, cli, monkeypatch, change
):
    first, before = cli.json(*FEINT), dates()
    read, load = [], making.load_footage
    monkeypatch.setattr(making, "load_footage", lambda *given: read.append(1) or load(*given))
    assert cli.json(*FEINT) == first
    assert (read, dates()) == ([], before)
    change()
    cli(*FEINT)
    assert read


def test_a_skin_that_appears_in_the_project_is_noticed(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("clips", "models"):
        Path(folder).mkdir()
    Path("clips/jab.glb").write_bytes(glb_bytes(rigs.boxer("jab"), mesh=False))
    assert cli.json(*FEINT)["feints"][0]["file"] == "jab_feints.glb"
    shutil.copy(BOXER_GLB, "models/hero.glb")
    assert cli.json(*FEINT)["feints"][0]["file"] == "hero_feints.glb"


def test_a_run_on_one_clip_leaves_the_others_alone(project, cli):
    options = "--lengths", 2, "--then", "jab", "--returns", "--for", "godot", "--split"
    first = cli.json(*FEINT, *options)
    Path("out/cross_attack.glb").write_bytes(b"polished since")
    before = dates()
    second = cli.json(*FEINT, "--clip", "jab", "--length", "0.8s")
    assert [feint["duration_s"] for feint in of(second, "jab")] == [0.8]
    assert of(second, "cross") == of(first, "cross")
    crosses = {name: date for name, date in before.items() if name.startswith("cross")}
    assert len(crosses) > 10
    assert crosses.items() <= dates().items()
    assert all(name.startswith("jab") for name in contents("out/earlier"))


@pytest.mark.parametrize("in_one_file", [False, True])
def test_a_run_on_one_clip_keeps_what_the_first_release_wrote(project, cli, in_one_file):
    """That release recorded neither a feint's settings nor a run's options."""
    if in_one_file:
        shutil.rmtree("clips")
        Path("clips").mkdir()
        Path("clips/both.glb").write_bytes(glb_bytes(rigs.boxer("jab", "cross")))
    options = "--lengths", 1, "--hold", "3f", "--then", "jab", "--for", "godot", "--split"
    old = {k: v for k, v in cli.json(*FEINT, *options).items() if k not in ("export", "extras")}
    for feint in old["feints"]:
        del feint["depth"], feint["hold_s"]
    write_files({Path("out/feints.json"): json.dumps(old).encode()}, force=True)
    chain = next(chain for chain in old["chains"] if chain["clip"].startswith("cross"))

    def crosses():
        whole = next(c for c in read(Path("out", chain["file"])).clips if c.name == chain["clip"])
        return whole, {name: date for name, date in dates().items() if name.startswith("cross")}

    clip, before = crosses()
    for cut in "14f", "15f":
        new = cli.json(*FEINT, "--clip", "jab", "--cut", cut)
        assert [feint["cut_frame"] for feint in of(new, "jab")] == [int(cut[:2])]
        assert chain in new["chains"]
        assert crosses()[1] == before
        assert np.allclose(
            np.abs(crosses()[0].poses.rotation), np.abs(clip.poses.rotation), atol=1e-5
        )
    assert chain["clip"] in Path("out/feintlab-import.json").read_text()
    assert all(name.startswith("jab") for name in contents("out/earlier"))


def test_a_run_by_one_method_leaves_the_others_alone(project, cli):
    def names(manifest, windups):
        return {f["clip"] for f in manifest["feints"] if (f["method"] == "windup") == windups}

    first = cli.json(*FEINT, "--lengths", 2)
    second = cli.json(*FEINT, "--method", "windup", "--cut", "15f")
    assert names(second, False) == names(first, False)
    assert names(second, True) == {"jab_windup_15", "cross_windup_15"}
    assert of(second, "jab")[0]["clip"] == of(first, "jab")[0]["clip"]


def test_options_add_to_a_recipes_feints_and_override_its_settings(project, cli):
    write_recipe('fps = 30\nroot_motion = "in-place"\n' + TEASE)
    made = cli.json(*FEINT, "--clip", "jab", "--cut", "60%", "--root-motion", "keep")
    assert [feint["clip"] for feint in made["feints"]] == ["tease", "jab_recover_07"]
    assert (made["export"]["fps"], made["export"]["root_motion"]) == (30, "keep")


def test_a_chain_takes_the_recipes_best_feint(project):
    write_recipe(TEASE)
    made = feintlab.make_feints("clips", clip="cross", then=["feint:jab"], folder="out")
    assert {chain.parts[1] for chain in made.manifest.chains} == {"tease"}


def test_a_guard_file_is_stored_by_its_path_from_the_folder(project):
    Path("idle.glb").write_bytes(glb_bytes(rigs.boxer("guard_idle")))
    open_session(("clips",), Path("out"), guard=project / "idle.glb")
    assert 'guard = "../idle.glb"' in Path("out/feints.toml").read_text()
    made = feintlab.make_feints("clips", folder="out")
    assert made.manifest.feints[0].guard_clip == "guard_idle_guard"


def test_the_installation_covers_every_folder_that_is_installed():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    assert {p.__name__ for p in PACKAGES} == set(project["tool"]["setuptools"]["package-dir"])
