"""Armed fighters, from the options to the feints, the fighter file and a staged bout."""

import json
import tomllib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import trimesh

from benchmarks.rulers import weapons as measures
from feintlab import load_fighter, make_feints
from feintlab.animation import formats
from feintlab.animation.arrays import length
from feintlab.animation.kinematics import world_matrices
from feintlab.animation.limb import Limb
from feintlab.animation.weapons.models import plain
from feintlab.animation.weapons.second_hand import free_hand
from feintlab.clips.arms import Arms
from feintlab.clips.library import load_library
from feintlab.feint.cuts.batch import Order, cut_feints
from feintlab.feints.sources import load_footage
from feintlab.fights.bouts import load_replay, replay_bytes, with_cast
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.person import Person
from feintlab.viewer.live.rehearsal import rehearse
from feintlab.viewer.live.stage import LiveStage
from feintlab.viewing.casting import performers, performers_of
from feintlab.viewing.clips import clip_shows
from tests import rigs
from tests.viewer.staging.scripts import scripted


@pytest.fixture
def axe_file(tmp_path):
    parts = [trimesh.Trimesh(part.positions, part.triangles) for part in plain("axe").parts]
    trimesh.util.concatenate(parts).export(tmp_path / "hatchet.obj")
    return tmp_path / "hatchet.obj"


@pytest.fixture
def cross(tmp_path):
    (tmp_path / "cross.glb").write_bytes(formats.glb_bytes(rigs.boxer("cross")))
    return tmp_path / "cross.glb"


def blade_m(fighter):
    body = fighter.roster.body
    weapon = next(prop for prop in body.props if prop.kind == "weapon")
    world = body.to_stage @ world_matrices(body.skeleton, body.skeleton.rest)
    return weapon.hand, length(weapon.at(world, weapon.tip) - weapon.at(world, weapon.grip))


def test_the_fighter_file_keeps_a_relative_path_and_adjusts_the_grip(cli, cross, axe_file):
    file = axe_file.with_name("hero.toml")
    cli("fighter", cross, "--weapon", axe_file, "--shield", "round", "-o", file)
    written = tomllib.loads(file.read_text())
    assert (written["weapon"], written["shield"]) == ("hatchet.obj", "round")
    _, usual_m = blade_m(load_fighter(file))
    file.write_text(file.read_text() + '\n[grip]\nhand = "left"\nshift_m = [0, 0.1, 0]\n')
    cli("fighter", cross, "-o", file)
    fighter = load_fighter(file)
    assert blade_m(fighter) == (Limb.LEFT_HAND, pytest.approx(usual_m + 0.1, abs=0.01))


@pytest.mark.parametrize("source", ["cross.glb", "moves.csv"])
def test_a_replay_has_the_weapon_by_a_relative_path(source, cross, axe_file):
    cross.with_name("moves.csv").write_text("Move,Startup,Damage\nchop,14,5\n")
    fighter, file = (
        load_fighter(cross.with_name(source), weapon=axe_file),
        cross.with_name("r.json"),
    )
    replay = with_cast(scripted((fighter.moves,) * 2, [], 10), (fighter, fighter))
    file.write_bytes(replay_bytes(replay, file))
    assert file.parent.name not in file.read_text()
    assert [prop.name for prop in performers(load_replay(file))[0].body.props] == ["hatchet"]


def test_the_shield_arm_is_no_second_attack(clips):
    file = clips / "mixamo" / "boxing" / "Jab Cross.fbx"
    bare, armed = (load_library([file], arms=a).entries[0] for a in (Arms(), Arms("axe", "round")))
    assert len(bare.strikes) == 2
    assert [strike.limb for strike in armed.strikes] == [Limb.RIGHT_HAND]


def test_feints_are_viewed_with_their_weapon_even_when_its_file_is_gone(cli, cross, axe_file):
    folder = cross.with_name("out")
    cli("feint", cross, "--weapon", axe_file, "-o", folder)
    assert json.loads((folder / "feints.json").read_text())["arms"] == {"weapon": "../hatchet.obj"}
    for name in "hatchet", "sword":
        (weapon,) = clip_shows(folder, None, None)[0].subject.weapons.values()
        assert weapon.name == name
        axe_file.unlink(missing_ok=True)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--weapon", "swrod", "expected sword, greatsword"),
        ("--shield", "sword", "expected round"),
        ("--weapon", "gone.glb", "gone.glb: No such file"),
    ],
)
def test_an_unknown_prop_is_refused(cli, cross, option, value, cause):
    assert cause in cli.error("feint", cross, option, value, "-o", cross.with_name("out"))


@pytest.fixture
def swords(shared):
    return shared / "packs" / "mixamo-sword-and-shield"


def test_a_sword_pack_strikes_with_its_blade_and_gets_its_shield(swords):
    bare, armed = (load_library([swords / "Slash3.fbx"], arms=a) for a in (Arms(), Arms("sword")))
    assert [prop.kind for prop in armed.rigs[0].body.props] == ["shield", "weapon"]
    (hand,), (blade,) = bare.entries[0].attacks(), armed.entries[0].attacks()
    assert blade.strike.limb == Limb.RIGHT_HAND
    ahead = (blade.motion[:, -1] - blade.motion[:, 0])[:, 2]
    assert ahead[blade.strike.contact] > 0.95 * ahead.max() > ahead[hand.strike.contact]


def test_a_baked_bout_has_its_weapons(cli, cross):
    fighter, file = load_fighter(cross, weapon="spear"), cross.with_name("r.json")
    replay = with_cast(scripted((fighter.moves,) * 2, [], 10), (fighter, fighter))
    file.write_bytes(replay_bytes(replay, file))
    cli("bake", file, "-o", cross.with_name("bout.glb"))
    names = [mesh.name for mesh in formats.read(cross.with_name("bout.glb")).meshes]
    assert sum("spear" in name for name in names) == 2 * len(plain("spear").parts)


def two_handed(file, folder):
    """The clip with the left hand moved onto the hilt, and the entry that it was made from."""
    (entry,) = load_library([file], arms=Arms("sword", "none")).entries
    hand, clip = free_hand(entry.rig.body), entry.clip.resampled(30)
    weapon = hand.weapon
    hilt = np.tile(weapon.butt + 0.5 * (weapon.butt - weapon.grip), (len(clip), 1))
    clip = replace(clip, poses=hand.put(clip.poses, hilt, hand.turns(clip.poses)))
    both = replace(entry.rig.character, clips=(clip,), document=None)
    (written := folder / f"{file.stem}.glb").write_bytes(formats.glb_bytes(both))
    return written, entry


def test_a_second_hand_stays_on_the_hilt_as_one_clip_blends_into_another(swords, tmp_path):
    for name in "Idle", "Slash3":
        two_handed(swords / f"{name}.fbx", tmp_path)
    fighter = load_fighter(tmp_path, weapon="greatsword")
    (attack,), cast = fighter.moves.attacks, performers_of(fighter, fighter)
    replay = scripted((fighter.moves,) * 2, [(10, 0, attack.name)], 120, knockdown_damage=999)
    world = measures.staging.played(measures.stage(replay, cast))[0]
    (weapon,) = cast[0].body.weapons
    assert weapon.hand == Limb.RIGHT_HAND  # The left wrist leads this slash.
    holds_m = measures.holds_m(cast[0].body, weapon, world)
    assert length(holds_m - holds_m[0]).max() < 0.02


def test_a_second_hand_stays_on_the_hilt_through_every_feint(swords, tmp_path):
    (file, entry), drifts_m = two_handed(swords / "Slash1.fbx", tmp_path), {}
    weapon = entry.rig.body.weapons[0]
    for name in "greatsword", "none":
        (cutting,) = make_feints(file, weapon=name, lengths=2).cuttings
        runs = [feint.clip for feint in cutting.feints]
        assert len({feint.method for feint in cutting.feints}) >= 2
        holds_m = measures.authored_holds(entry.rig.body, weapon, *runs)
        drifts_m[name] = length(holds_m - holds_m[0]).max()
    assert drifts_m["greatsword"] < 0.02 < drifts_m["none"]


@pytest.mark.parametrize(
    ("folder", "weapon", "shield"),
    [
        ("packs/mixamo-sword-and-shield", "sword", None),
        ("packs/mixamo-sword-and-shield", "sword", "none"),
        ("clips/open/kaykit", None, None),
    ],
)
def test_a_blade_lands_on_the_body_or_the_guard(shared, folder, weapon, shield):
    fighter = load_fighter(shared / folder, weapon=weapon, shield=shield)
    presses = []
    for turn, attack in enumerate(fighter.moves.attacks[:4]):
        tick = 20 + 150 * turn
        presses.append((tick, 0, attack.name))
        if turn % 2:
            block = next(
                d for d in fighter.moves.defences if d.kind == "block" and attack.level in d.levels
            )
            presses.append((tick + attack.startup_ticks - block.raise_ticks - 2, 1, block.name))
    replay = scripted((fighter.moves,) * 2, presses, 600, knockdown_damage=999)
    found = measures.measure(replay, performers_of(fighter, fighter))
    for name in "weapon_hit_error_m", "blocked_error_m":
        assert len(found[name]) == 2
        assert max(found[name]) < 0.05
    assert max(found["in_owner_m"]) < 0.04
    assert max(found["follow_through_m"]) < 0.07


def test_a_spear_that_the_clips_put_through_the_boxer_is_staged_and_played_clear():
    fighter = load_fighter("boxer", weapon="spear")
    sides, cast = (fighter.moves,) * 2, performers_of(fighter, fighter)
    assert max(depth_m for _, depth_m in measures.clip_depths(cast[0])) > 0.05
    first, second = (attack.name for attack in fighter.moves.attacks[:2])
    presses = {10: (0, first), 70: (1, second)}
    found = measures.measure(scripted(sides, [(t, *p) for t, p in presses.items()], 150), cast)
    assert max(found["in_owner_m"] + found["in_opponent_m"]) < 0.04

    people = Person(), Person()
    bout = LiveBout(sides, Rules(), people)
    stage, worlds = LiveStage(bout, cast, rehearse(sides, cast)), []
    for tick in range(150):
        if tick in presses:
            people[presses[tick][0]].press(presses[tick][1])
        bout.play_until(tick + 1)
        stage.advance()
        worlds += stage.world_matrices()
    depths = measures.owner_depths(measures.staging.skin_of(cast[0]), worlds[::5])
    assert max(depth_m for _, depth_m in depths) < 0.04


def test_a_feint_takes_its_weapon_home_round_its_owner(shared):
    footage = load_footage([shared / "clips" / "open" / "kaykit"], None)
    attack = next(s for s in footage.sources if s.name == "Unarmed_Melee_Attack_Punch_B").attack()
    rig = footage.library.rigs[0]

    def added_depth_m(body):
        feints, _ = cut_feints(replace(attack, body=body), Order("recover"))
        cutting = SimpleNamespace(attack=attack, rig=rig, recoveries=feints)
        return max(d for _, d in measures.feint_depths(SimpleNamespace(cuttings=[cutting])))

    assert added_depth_m(attack.body) < 0.025 < added_depth_m(replace(attack.body, bulk=None))
