"""A file of each stored format at version 1, which every later feintlab must still open.

A change of format adds a sample beside these; it does not rewrite them.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

import feintlab
from feintlab.engines.npc_file import PlanNpcFile, ReactiveNpcFile, plan_npc_file
from feintlab.experiments.tournaments.progress import SavedBlocks
from feintlab.files.feint_records import read_manifest

SAMPLES = Path(__file__).parent


def recipe_feints(path):
    best, named = feintlab.make_feints("boxer", clip="jab", folder=path.parent).cuttings[0].feints
    return [(best.clip.name, best.clip.duration_s), (named.clip.name, named.clip.fps)]


# For each file that feintlab reads: a fact from it, and what that fact is.
READ = {
    "fighter.toml": (lambda path: feintlab.load_fighter(path).moves.move("hook").damage, 14),
    "rules.toml": (lambda path: feintlab.load_rules(path).timing.reveal_shares, (0.5,)),
    "game.toml": (lambda path: feintlab.load_game(path).start, ("neutral", 20, 20, 6)),
    "feints.json": (lambda path: read_manifest(path.parent).feints[0].clip, "jab_splice_23"),
    "feints.toml": (recipe_feints, [("jab_recover_10", 0.8), ("jab_tease", 30)]),
    "replay.json": (lambda path: feintlab.load_replay(path).result.healths, (85, 90)),
    "replay_2.json": (
        lambda path: feintlab.load_replay(path).positions_m()[-1].round(3).tolist(),
        [-0.375, 0.625],
    ),
    "pupil.json": (lambda path: feintlab.load_pupil(path).points("health"), 17),
    "progress.json": (
        lambda path: [*SavedBlocks(path.parent, False).blocks.values()],
        ["aa", "bb"],
    ),
}


@pytest.fixture(scope="module")
def written():
    """What feintlab now writes for the files that only other programs read."""
    fighter, rules = SAMPLES / "fighter.toml", SAMPLES / "rules.toml"
    solution = feintlab.solve(fighter, rules=rules)
    played = feintlab.tournament(fighter, npc="minimax,random", count=2, rules=rules, workers=1)
    return {
        "strategy.json": json.loads(solution.files(SAMPLES)[SAMPLES / "strategy.json"]),
        "npc-2.json": plan_npc_file(solution, {}).model_dump(mode="json"),
        "npc-2-reactive.json": feintlab.make_npc(feintlab.solve_reactive()).to_dict(),
        "tournament.json": json.loads(json.dumps(played.to_dict())),
    }


def shape(document):
    """Each key's type, one level into lists of records."""
    return {
        key: shape(value[0])
        if isinstance(value, list) and value and isinstance(value[0], dict)
        else type(value)
        for key, value in document.items()
    }


@pytest.mark.parametrize("name", READ)
def test_a_sample_opens(name):
    read, fact = READ[name]
    assert read(SAMPLES / name) == fact


@pytest.mark.parametrize("name", READ)
def test_a_newer_version_is_refused_by_name(name, tmp_path):
    shutil.copy(SAMPLES / "pair.csv", tmp_path)
    newer = re.sub(r'(version"?(:| =)) \d', r"\1 99", (SAMPLES / name).read_text("utf-8"), count=1)
    (tmp_path / name).write_text(newer, "utf-8")
    with pytest.raises(feintlab.InputError, match=f"{name}: version 99 is newer"):
        READ[name][0](tmp_path / name)


@pytest.mark.parametrize(
    "name", ["strategy.json", "npc-2.json", "npc-2-reactive.json", "tournament.json"]
)
def test_a_written_format_keeps_its_keys_while_it_keeps_its_version(name, written):
    sample, now = json.loads((SAMPLES / name).read_text("utf-8")), written[name]
    assert (now["format"], now["version"]) == (sample["format"], sample["version"])
    assert all(shape(now).get(key) == kind for key, kind in shape(sample).items())


@pytest.mark.parametrize("name", ["npc.json", "npc-2.json"])
def test_an_npc_sample_fits_its_schema(name):
    npc = PlanNpcFile.model_validate_json((SAMPLES / name).read_bytes())
    assert sum(plan.weight for plan in npc.situations["neutral"].plans) == pytest.approx(1)


def test_the_reactive_npc_sample_fits_its_schema():
    document = json.loads((SAMPLES / "npc-2-reactive.json").read_text("utf-8"))
    clips = {clip["name"] for clip in document.pop("clips")}
    npc = ReactiveNpcFile.model_validate(document)
    assert (npc.npc, npc.rules["beat_ticks"]) == ("reactive-normal", 7)
    assert {move.clip for move in npc.fighter.moves} <= clips
