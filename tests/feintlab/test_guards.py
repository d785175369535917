from dataclasses import replace

import numpy as np
import pytest

import feintlab
from feintlab.animation import formats
from feintlab.errors import InputError
from tests import rigs


def saved(path, *names):
    path.write_bytes(formats.glb_bytes(rigs.boxer(*names)))
    return path


def ending(made, folder):
    """The one feint's guard clip, and whether the written feint ends in its first pose."""
    made.save(folder)
    (record,) = made.manifest.feints
    clips = {clip.name: clip for clip in formats.read(folder / record.file).clips}
    guard = clips[record.guard_clip or record.source_clip].poses[0]
    alike = np.abs((clips[record.clip].poses[-1].rotation * guard.rotation).sum(axis=1))
    return record.guard_clip, bool(alike.min() > 1 - 1e-6)


@pytest.mark.parametrize(
    ("idles", "expected"),
    [
        (("guard_idle_southpaw", "guard_idle"), "guard_idle"),
        (("guard_idle_southpaw",), None),
        ((), None),
    ],
)
def test_the_idle_of_the_attacks_own_stance_is_found_unaided(tmp_path, idles, expected):
    made = feintlab.make_feints(saved(tmp_path / "hero.glb", "jab", *idles), cut="80%")
    assert ending(made, tmp_path / "out") == (expected, True)


def test_a_guard_from_another_file_is_written_beside_the_feint(tmp_path):
    character = rigs.boxer("block_high")
    block = character.clips[0]
    covered = replace(block.trimmed(len(block) // 2, len(block) - 1), name="shell")
    (tmp_path / "shell.glb").write_bytes(formats.glb_bytes(replace(character, clips=(covered,))))
    made = feintlab.make_feints(
        saved(tmp_path / "hero.glb", "jab"), cut="80%", guard=tmp_path / "shell.glb"
    )
    assert ending(made, tmp_path / "out") == ("shell_guard", True)
    feint = made.cuttings[0].feints[0].clip.poses
    assert not np.allclose(feint[-1].rotation, feint[0].rotation, atol=0.05)


def test_an_unknown_guard_is_named_with_the_clips_that_exist(tmp_path):
    with pytest.raises(InputError, match=r"--guard.*guard_idle"):
        feintlab.make_feints(saved(tmp_path / "hero.glb", "jab", "guard_idle"), guard="gard_idle")


def test_the_default_list_has_no_flaw_even_for_an_attack_that_is_cut_short(tmp_path):
    character = rigs.boxer("jab")
    short = replace(character, clips=(character.clips[0].trimmed(0, 38),))
    (tmp_path / "short.glb").write_bytes(formats.glb_bytes(short))
    made = feintlab.make_feints(tmp_path / "short.glb")
    attack_s = made.cuttings[0].attack.clip.duration_s
    assert made.manifest.feints
    assert all(not f.flaws and f.duration_s < attack_s for f in made.manifest.feints)
