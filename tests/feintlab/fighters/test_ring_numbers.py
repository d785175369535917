"""The parts that a fighter's strikes are given under the ring's rules."""

from itertools import permutations

import numpy as np
import pytest

import feintlab
from feintlab.fighters.working_out.ring_numbers import (
    MOST_ATTACKS,
    RingStrike,
    ring_attacks,
    spare_strikes,
)
from feintlab.solutions.booking import book

RULES = feintlab.load_rules("ring")


def drawn(seed, count):
    rng = np.random.default_rng(seed)
    return {
        f"strike {n}": RingStrike(
            str(rng.choice(["head", "body"])), *rng.uniform((0.2, 1), (1.4, 2))
        )
        for n in range(count)
    }


@pytest.mark.parametrize("seed", range(20))
def test_any_set_of_strikes_has_one_or_two_jabs_and_pays_for_reach_in_time(seed):
    strikes = drawn(seed, 1 + seed % MOST_ATTACKS)
    attacks = ring_attacks(strikes, RULES)
    assert sum(attack.startup_ticks == 14 for attack in attacks) in (1, 2)
    for a, b in permutations((each for each in attacks if each.startup_ticks > 14), 2):
        assert (
            strikes[a.name].reach_m > strikes[b.name].reach_m or a.startup_ticks <= b.startup_ticks
        )


def test_a_lunge_is_no_jab_however_quick_its_clip():
    strikes = {"lunge": RingStrike("body", 0.3, 1.65), "hook": RingStrike("head", 0.9, 1.05)}
    assert [attack.startup_ticks for attack in ring_attacks(strikes, RULES)] == [35, 14]


def test_a_large_set_keeps_one_strike_of_each_kind():
    strikes = {f"punch {n}": RingStrike("head", 0.3 + n / 100, 1.1) for n in range(12)}
    strikes |= {"kick": RingStrike("body", 0.9, 1.6), "dig": RingStrike("body", 0.8, 1.1)}
    assert spare_strikes(strikes, RULES) == {f"punch {n}" for n in range(6, 12)}


def test_a_spare_strike_is_used_if_its_file_says_so(tmp_path, monkeypatch):
    def names(spec):
        return {attack.name for attack in feintlab.load_fighter(spec, rules=RULES).moves.attacks}

    whole = names("boxer")
    monkeypatch.setattr("feintlab.fighters.working_out.ring_numbers.MOST_ATTACKS", MOST_ATTACKS - 1)
    [spare] = whole - names("boxer")
    (file := tmp_path / "a.toml").write_text(f'source = "boxer"\n[attacks.{spare}]\nuse = true\n')
    assert names(file) == whole


def test_a_file_that_is_written_for_the_ring_makes_the_same_fight(tmp_path):
    feintlab.write_fighter("boxer", tmp_path / "a.toml", rules=RULES)
    written, built_in = (book(spec, base="ring") for spec in (tmp_path / "a.toml", "boxer"))
    assert written.fighters[0].moves.moves == built_in.fighters[0].moves.moves


def test_the_boxer_has_a_use_for_every_attack():
    [side, _] = feintlab.solve_reactive().to_dict()["reactive"]["sides"]
    assert min(side["attack_shares"].values()) > 0.02
