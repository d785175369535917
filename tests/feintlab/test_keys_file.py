"""The user's own keys and gamepad buttons."""

import pytest

from feintlab import InputError
from feintlab.fighters.rules_file import load_rules
from feintlab.live.keys_file import keys_path, load_controls
from feintlab.strategy.fight.ring import equipped
from tests.strategy.bouts.mettle import METTLE
from tests.strategy.fighters import made_fighter


@pytest.fixture
def bound(tmp_path):
    def load(text, fighter=None):
        (tmp_path / "keys.toml").write_text(text)
        fighter = fighter or equipped(made_fighter(), load_rules("ring"))
        controls = load_controls(fighter, tmp_path / "keys.toml")
        return {control.name: (control.keys, control.buttons) for control in controls}

    return load


def test_a_file_changes_what_it_names_in_any_letter_case(bound):
    controls = bound('[keys]\nQuick = ["z", 1]\nfeint = " up"\n[gamepad]\nfeint = "ls"\nevade = []')
    assert controls["quick"] == (("Z", "1"), ("X",))
    assert controls["feint"] == (("Up",), ("LS",))
    assert controls["guard_high"] == (("W",), ("LB", "Up"))
    assert controls["evade"] == (("Q",), ())


def test_one_file_serves_fighters_with_other_moves(bound, caplog):
    controls = bound('[keys]\nquick = "A"\n[keys.moves]\nthrust = "P"\nthrast = "O"', METTLE)
    assert (controls["thrust"][0], controls["dodge"][0]) == (("P",), ("A",))
    assert "keys.moves.thrast" in caplog.text and "'thrust'" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[keys]\nqiuck = "Z"', "did you mean 'quick'"),
        ('[keys]\nquick = "Spcae"', "did you mean 'Space'"),
        ('[keys]\nquick = "esc"', "is kept for"),
        ('[keys]\nquick = "Z"\nfeint = "z"', "Z is given to both keys.quick and keys.feint"),
        ('[keys]\nfeint = "J"', "takes J from quick"),
        ("[keys]\nquick = 1.5", "keys.quick"),
        ('[gamepad]\nquick = "Square"', "Choose from A, B, X"),
        ('[gampad]\nquick = "A"', "did you mean 'gamepad'"),
        ("[keys]\nquick = Z", "not valid TOML"),
        ("version = 2", "newer"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(bound, text, cause):
    with pytest.raises(InputError) as refusal:
        bound(text)
    assert "keys.toml" in str(refusal.value) and cause in str(refusal.value)


def test_the_usual_file_is_used_once_it_exists(tmp_path, monkeypatch):
    monkeypatch.setenv("FEINTLAB_CONFIG_DIR", str(tmp_path))
    assert keys_path(None) is None
    (tmp_path / "keys.toml").touch()
    assert keys_path(None) == tmp_path / "keys.toml"
