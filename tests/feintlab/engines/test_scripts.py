"""The engines' scripts, as far as they can be run or read without their engines."""

import csv
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from gdtoolkit.parser import parser as gdscript

import feintlab
from feintlab.animation import formats
from feintlab.engines.clip_names import free_names
from feintlab.engines.scripts import IMPORT_LIST, SCRIPTS
from tests import rigs
from tests.feintlab.engines.unreal_from_stub import Unreal


def npc_for(engine, folder, name, *attacks):
    """Writes the NPC into `folder`, and returns its import list."""
    source = folder.with_name(f"{name}.glb")
    source.write_bytes(formats.glb_bytes(rigs.boxer(*attacks, "guard_idle")))
    solution = feintlab.solve(source)
    feintlab.make_npc(solution, feintlab.ExportOptions(engine, split=True)).save(folder)
    return json.loads((folder / IMPORT_LIST).read_text("utf-8"))


def moments(clip):
    """Each marker's time, and each window's end."""
    ends = {
        m["name"] + "_end": m["time_s"] + m["duration_s"]
        for m in clip["markers"]
        if m["duration_s"]
    }
    return {marker["name"]: marker["time_s"] for marker in clip["markers"]} | ends


class UnrealProject:
    """Its `montages` by path, each with the `tags` and `notifies` that it was given."""

    def __init__(self, monkeypatch):
        self.montages = {}
        self.unreal = Unreal(
            get_selected_assets=lambda _: [self.unreal.Skeleton()],
            get_path_name=lambda _: "/Game/Hero_Skeleton",
            get_objects=lambda _: [self.unreal.AnimSequence()],
            get_play_length=lambda _: 10.0,
            does_asset_exist=lambda _, path: path in self.montages,
            load_asset=lambda _, path: self.montages[path],
            get_metadata_tag=lambda _, asset, tag: asset.tags.get(tag, ""),
            set_metadata_tag=lambda _, asset, tag, value: asset.tags.update({tag: value}),
            create_asset=self._create,
            add_animation_notify_event=self._notify,
            add_animation_notify_state_event=self._notify,
        )
        monkeypatch.setitem(sys.modules, "unreal", self.unreal)

    def run_script(self, folder):
        runpy.run_path(str(folder / SCRIPTS["unreal"]))

    def _create(self, _, name, folder, kind, factory):
        montage = self.montages[f"{folder}/{name}"] = kind()
        montage.tags, montage.notifies = {}, []
        return montage

    def _notify(self, _, montage, track, start_s, *rest):
        notify = rest[-1]()
        montage.notifies.append((notify, start_s, *rest[:-1]))
        return notify


def test_the_stand_in_for_unreal_refuses_what_the_stub_lacks():
    unreal = Unreal()
    for mistake in (
        lambda: unreal.AnimMontageMaker,
        lambda: unreal.AnimMontage().get_length(),
        lambda: unreal.AssetImportTask().set_editor_property("file_name", "a"),
        lambda: unreal.AssetImportTask().set_editor_property("filename", Path("a")),
        lambda: unreal.EditorAssetLibrary.does_asset_exist(),
        lambda: unreal.AnimationLibrary.add_animation_notify_track(unreal.Skeleton(), "a"),
    ):
        with pytest.raises((AssertionError, AttributeError, TypeError)):
            mistake()


def test_unreal_gives_two_fighters_each_their_own_montages(tmp_path, monkeypatch):
    project, used = UnrealProject(monkeypatch), []
    for name, attack in ("ana", "jab"), ("bo", "cross"):
        listed = npc_for("unreal", tmp_path / name, name, attack)
        if name == "bo":  # An FBX takes other calls than a GLB.
            for clip in listed["clips"]:
                old = tmp_path / name / clip["own_file"]
                clip["own_file"] = old.rename(old.with_suffix(".fbx")).name
            (tmp_path / name / IMPORT_LIST).write_text(json.dumps(listed))
        before = set(project.montages)
        project.run_script(tmp_path / name)
        made = project.montages.keys() - before
        with (tmp_path / name / "DT_FeintlabMoves.csv").open(encoding="utf-8-sig") as table:
            used.append({row["Montage"].rpartition(".")[0] for row in csv.DictReader(table)})
        assert used[-1] <= made and len(made) == len(listed["clips"])
    assert used[0] and not used[0] & used[1]
    for clip in listed["clips"]:
        notifies = project.montages[f"/Game/Feintlab/bo/AM_{clip['name']}"].notifies
        times_s = {notify.notify_name: span[0] for notify, *span in notifies}
        times_s |= {n.notify_name + "_end": sum(span) for n, *span in notifies if span[1:]}
        assert times_s == pytest.approx(moments(clip), abs=0.003)


def test_unreal_names_the_montages_that_came_from_other_clips(tmp_path, monkeypatch):
    project, out = UnrealProject(monkeypatch), tmp_path / "out"
    (tmp_path / "hero.glb").write_bytes(formats.glb_bytes(rigs.boxer("jab")))
    export = feintlab.ExportOptions("unreal")
    feintlab.make_feints(tmp_path / "hero.glb", lengths=1, export=export).save(out)
    project.run_script(out)
    first = dict(project.montages)
    assert {path.rpartition("/")[0] for path in first} == {"/Game/Feintlab/hero"}
    project.run_script(out)
    shutil.copy(out / "jab_attack.glb", out / "npc_jab.glb")
    with pytest.raises(RuntimeError, match=r"other clips.*hero: AM_npc_jab\. Delete"):
        project.run_script(out)
    assert project.montages == first


def test_unity_gets_every_marker_and_loops_only_the_idle(tmp_path):
    if not (shutil.which("mcs") and shutil.which("mono")):
        pytest.skip("needs Mono's C# compiler")
    out, program = tmp_path / "out", tmp_path / "editor.exe"
    clips = npc_for("unity", out, "hero", "jab")["clips"]
    (out / f"{clips[0]['file']}.clips").write_text("\n".join(clip["name"] for clip in clips))
    sources = out / SCRIPTS["unity"], Path(__file__).with_name("UnityStandIn.cs")
    flags = "-define:UNITY_EDITOR", "-warnaserror", "-r:System.Runtime.Serialization"
    subprocess.run(["mcs", *flags, f"-out:{program}", *sources], check=True)
    command = ["mono", program, out / IMPORT_LIST]
    assert subprocess.check_output(command) == b""
    for clip in clips:
        name, loop, *events = (out / f"{clip['name']}.anim").read_text().splitlines()
        assert (name, loop) == (clip["name"], "loops" if name == "npc_idle" else "once")
        times_s = {marker: float(time_s) for marker, time_s in map(str.split, events)}
        assert times_s == pytest.approx(moments(clip), abs=1e-5)
    os.utime(out / "npc_idle.anim", (0, 0))
    (warning,) = subprocess.check_output(command, text=True).splitlines()
    assert "npc_idle.anim is older than its source" in warning


def test_godots_script_parses_and_reads_only_keys_of_the_list(tmp_path):
    listed = npc_for("godot", tmp_path / "out", "hero", "jab")
    script = (tmp_path / "out" / SCRIPTS["godot"]).read_text()
    functions = gdscript.parse(script).find_data("func_header")
    assert "_post_import" in [function.children[0] for function in functions]
    clip = listed["clips"][0]
    for owner, record in ("listed", listed), ("clip", clip), ("marker", clip["markers"][0]):
        assert set() < set(re.findall(rf'{owner}\["(\w+)"\]', script)) <= record.keys()


@pytest.mark.parametrize("ending", ["", " 1", "_2_3", "7", "_", ".001"])
@pytest.mark.parametrize("name", ["Block_Loop", "run-cycle", "a loop_mode", "x" * 70 + " LOOP"])
def test_godot_finds_no_hint_in_a_name(name, ending):
    """Its importer renames what ends in one of these, once digits and underscores are stripped."""
    for given in free_names([name + ending] * 2, [], for_engine=True):
        assert not given.lower().rstrip("0123456789_").endswith(("_loop", "_cycle", "_loop_mode"))
        assert given.isidentifier() and len(given) <= 63


@pytest.mark.parametrize(("fps", "scene"), [(29.97, None), (30, (60, 2.5))])
def test_blender_plays_a_feint_in_time_with_its_markers(fps, scene, blender, tmp_path):
    """At a rate that is not whole, and in an animated scene that has a rate of its own."""
    character = rigs.boxer("jab")
    character = replace(character, clips=(character.clips[0].resampled(fps),))
    (tmp_path / "hero.glb").write_bytes(formats.glb_bytes(character))
    export = feintlab.ExportOptions("blender", fps=fps)
    made = feintlab.make_feints(tmp_path / "hero.glb", method="windup", lengths=1, export=export)
    made.save(tmp_path / "out")
    script = tmp_path / "out" / SCRIPTS["blender"]
    (read,) = blender([{"file": "", "script": script, "times": [], "rate": scene}])
    feint = made.manifest.feints[0]
    assert read["fps"] == pytest.approx(24 if scene else fps)
    assert read["playing"] == {feint.clip: pytest.approx(feint.duration_s * read["fps"], abs=1e-3)}
    assert read["markers"][feint.clip]["turn"] == round(feint.turn_s * read["fps"])


def test_an_npc_written_again_leaves_nothing_of_deleted_moves_or_another_engine(tmp_path):
    out = tmp_path / "out"
    npc_for("unreal", out, "hero", "jab", "cross", "lead_hook")
    (out / "npc_lead_hook.glb").write_bytes(b"edited")
    npc_for("godot", out, "hero", "jab")
    npc_for("godot", tmp_path / "fresh", "hero", "jab")
    left = {path.name for path in out.iterdir()} - {p.name for p in (tmp_path / "fresh").iterdir()}
    assert left == {"earlier", "npc_lead_hook.glb"}
    moved = {path.name for path in (out / "earlier").iterdir()}
    assert {"npc_cross.glb", "DT_FeintlabMoves.csv", SCRIPTS["unreal"]} <= moved
