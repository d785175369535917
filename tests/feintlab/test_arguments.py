"""What the public functions take."""

import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest

import feintlab
from feintlab.animation.formats import glb_bytes
from feintlab.env import BatchEnv
from tests import rigs

BRAWLER = Path(__file__).parents[2] / "examples" / "brawler.csv"
FUNCTIONS = [name for name in feintlab.__all__ if name.islower()]


def test_rules_may_be_a_path_everywhere(tmp_path):
    rules = tmp_path / "late.toml"
    rules.write_text("[timing]\nvisible_share = 0.9\n")
    fighters = [
        feintlab.load_fighter(BRAWLER, rules=rules),
        feintlab.load_table(BRAWLER, rules=str(rules)),
        feintlab.write_fighter(BRAWLER, tmp_path / "hero.toml", rules=rules),
    ]
    assert [fighter.moves.attacks[0].visible_tick for fighter in fighters] == [21] * 3
    with pytest.raises(feintlab.InputError):
        feintlab.write_fighter(BRAWLER, rules, rules=rules, force=True)
    assert "visible_share" in rules.read_text()


def test_a_loaded_table_is_a_fighter():
    table = feintlab.load_table(BRAWLER)
    assert table.moves == table.fighter == feintlab.load_fighter(BRAWLER).moves
    own, by_path = (feintlab.solve(spec, feints="a", lookahead=110) for spec in (table, BRAWLER))
    assert own.to_dict() == by_path.to_dict()


def test_numpy_numbers_and_a_path_as_npc(tmp_path):
    policy = tmp_path / "mine.py"
    policy.write_text("def first(turn):\n    return turn.plans[0]\n")
    numbers = {"count": np.int64(2), "seed": np.uint8(3), "lookahead": np.int32(110)}
    series = feintlab.bout(BRAWLER, npc=[Path(f"{policy}:first"), "random"], **numbers)
    series.save_replay(tmp_path / "bout.json")
    assert (series.statistics.bouts, type(series.to_dict()["seed"])) == (2, int)
    assert BatchEnv(BRAWLER, count=np.int64(2), npc=Path(f"{policy}:first")).inputs[-1] == policy


def test_lists_of_paths_and_one_string_as_then(tmp_path):
    for name in ("jab", "cross"):
        (tmp_path / f"{name}.glb").write_bytes(glb_bytes(rigs.boxer(name)))
    assert len(feintlab.inspect(tmp_path.glob("*.glb")).files) == 2
    paths = sorted(tmp_path.glob("*.glb"))
    made = feintlab.make_feints(paths, clip="jab", method="windup", lengths=1, then="cross")
    assert [chain.parts[-1] for chain in made.manifest.chains] == ["cross"]


@pytest.mark.parametrize("times", [{"cut": 8, "hold": np.int64(3)}, {"length": 34}])
def test_a_time_may_be_a_number_of_frames(tmp_path, times):
    (jab := tmp_path / "jab.glb").write_bytes(glb_bytes(rigs.boxer("jab")))
    as_text = {key: f"{frames}f" for key, frames in times.items()}
    made = [feintlab.make_feints(jab, method="windup", **each) for each in (times, as_text)]
    assert made[0].manifest.feints == made[1].manifest.feints != ()


def test_a_frame_rate_must_be_a_number():
    with pytest.raises(feintlab.InputError, match="fps: expected a number, not '30'"):
        feintlab.ExportOptions(fps="30")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_wrong_type_is_named_before_any_work(name):
    function = getattr(feintlab, name)
    assert pickle.loads(pickle.dumps(function)) is function
    first, *_ = parameters = inspect.signature(function).parameters.values()
    needed = {p.name: "x" for p in parameters if p.default is p.empty and p.name != "paths"}
    for parameter in parameters:
        if needed.keys() & {"solution"} and parameter is not first:
            continue
        with pytest.raises(feintlab.InputError, match=f"{parameter.name}: "):
            if parameter.kind is parameter.VAR_POSITIONAL:
                function(object(), **needed)
            else:
                function(**needed | {parameter.name: object()})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": 2.5}, "count: expected a whole number, not 2.5"),
        ({"seed": "1"}, "seed: expected a whole number, not '1'"),
        ({"rules": {"rounds": 1}}, "rules: expected a Rules, a string, a path or None"),
        ({"npc": ["hard", 3]}, "npc: expected a string, a .* or a list of those"),
    ],
)
def test_the_message_says_what_was_expected(options, message):
    with pytest.raises(feintlab.InputError, match=message):
        feintlab.bout(**options)
