"""The rules file, and through it the reader that all of users' TOML and JSON share."""

import re
import tomllib
from pathlib import Path

import pytest

from feintlab.errors import InputError
from feintlab.fighters.rules_file import load_rules
from feintlab.files import documents
from feintlab.strategy.fight.rules import Rules


def load(tmp_path, text, **overrides):
    (tmp_path / "rules.toml").write_text(text, "utf-8")
    return load_rules(tmp_path / "rules.toml", **overrides)


def test_a_file_changes_only_what_it_names(tmp_path):
    text = "\ufeffversion = 1\nrounds = 5\nlookahead_ticks = 99\n[defences.slip]\ncover_ticks = 9"
    expected = Rules(rounds=5, lookahead_ticks=120).model_dump()
    expected["defences"]["slip"]["cover_ticks"] = 9
    assert load(tmp_path, text, lookahead=120).model_dump() == expected


def test_the_manual_lists_every_rule_with_its_default(tmp_path):
    page = (Path(__file__).parents[3] / "docs/fights/fight-model.md").read_text("utf-8")
    listing = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    assert load(tmp_path, listing) == Rules()
    listed, defaults = tomllib.loads(listing), Rules().model_dump()
    assert listed.keys() >= defaults.keys()  # Options that are off are not dumped.
    assert listed["timing"].keys() == defaults["timing"].keys()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("rounds = ", "not valid TOML"),
        ("version = 2", "version 2 is newer"),
        ("Rounds = 2", "Rounds: unknown key; did you mean 'rounds'"),
        ("[defences.slip]\ncover_tiks = 1", "defences.slip.cover_tiks: .* mean 'cover_ticks'"),
        ("rounds = 0", "rounds: .* greater than or equal to 1, not 0"),
        ("watch_ticks = [5, 'long']", r"watch_ticks\[2\]: .*not 'long'"),
        ("knockdown_damage = nan", "knockdown_damage: .*finite"),
        ("reaction_ticks = [10]", "one weight for each"),
        pytest.param("a = " + "[" * 5000, "nested too deeply|not valid TOML", id="deep"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"rules\.toml: .*({cause})"):
        load(tmp_path, text)


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"none\.toml"):
        load_rules(tmp_path / "none.toml")
    with pytest.raises(InputError, match="is a folder"):
        load_rules(tmp_path)
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 5)
    with pytest.raises(InputError, match="larger than the limit"):
        load(tmp_path, "rounds = 2")


def test_a_file_can_change_built_in_rules(tmp_path):
    (tmp_path / "rules.toml").write_text('based_on = "ring"\n[distance]\nwidth_m = 4.2\n')
    rules, ring = load_rules(tmp_path / "rules.toml"), load_rules("ring")
    assert (rules.distance.width_m, rules.throw) == (4.2, ring.throw)
    (tmp_path / "rules.toml").write_text('based_on = "rink"\n')
    with pytest.raises(InputError, match="based_on: expected one of"):
        load_rules(tmp_path / "rules.toml")
