import json

import numpy as np
import pytest

from feintlab import InputError, load_fighter, load_rules, study_balance
from feintlab.experiments.studies.balance_changes import sweep_of, with_setting
from feintlab.experiments.studies.balance_tables import feint_ranges
from feintlab.strategy.fight.frame_data import frame_data
from feintlab.strategy.plans.balance.feints import openings, revealed_on
from feintlab.strategy.plans.balance.outlook import fair_match, outlook
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.solve.minimax import minimax
from tests.strategy.fighters import FOUR_PUNCHES, made_fighter

TABLE = """Move,Level,Damage,Startup,Recovery,On block,On hit
jab,high,5,10,20,-2,+4
$hook$ <b>,mid,12,13,26,-8,+6
=weak,mid,2,13,26,-8,+6
sweep,low,9,16,26,-12,0
taunt,,,,,,
"""
RULES = load_rules(lookahead=110)
HOOK = "$hook$ <b>"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("balance") / "moves.csv"
    path.write_text(TABLE)
    return path


@pytest.fixture(scope="module")
def study(table):
    sweeps = ["JAB.on_hit=0:12:4", f"{HOOK}.damage=6:18:6"]
    return study_balance(table, settings=f"{HOOK}.damage+=6", sweeps=sweeps, rules=RULES, workers=1)


def move(study, name):
    return next(row for row in study.tables["moves"] if row["move"] == name)


def test_a_dominated_move_is_unused_and_not_missed(study):
    weak, hook = move(study, "=weak"), move(study, HOOK)
    assert weak["per_100_exchanges"] == weak["loss_without"] == 0
    assert weak["shortfall"] > 0
    assert weak["extra_damage_needed"] == pytest.approx(10, abs=0.5)  # It would then be the hook.
    assert hook["per_100_exchanges"] > 0 < hook["loss_without"]


def test_more_hit_stun_and_more_damage_are_worth_more(study):
    for key in ("on_hit", "damage"):
        values = [row["value"] for row in study.tables["sweeps"] if row["key"] == key]
        assert values[1] == 0
        assert (np.diff(values) > 0).all()


def test_a_what_if_is_a_point_of_the_sweep(study):
    assert study.figures["comparison"]["value"] == study.tables["sweeps"][-1]["value"]
    assert study.tables["changes"] == [{"move": HOOK, "key": "damage", "before": 12, "after": 18}]


def test_the_report_keeps_names_as_text_and_lists_what_was_left_out(study, tmp_path):
    report = study.save(tmp_path).read_text("utf-8")
    assert "$hook$ &lt;b&gt;" in report
    assert HOOK not in report
    assert "taunt" in report
    assert "'=weak" in (tmp_path / "moves.csv").read_text("utf-8-sig")
    assert json.loads((tmp_path / "balance.json").read_text())["notes"][0]["kind"] == "left out"


def test_the_report_never_replaces_the_table(study, table):
    with pytest.raises(InputError, match="also an input"):
        study.save(table.parent, force=True)


def test_two_files_are_compared_even_without_feints_or_a_choice(cli, tmp_path):
    before, after = tmp_path / "before.csv", tmp_path / "after.csv"
    before.write_text("Move,Damage,Startup\njab,5,10\n")
    after.write_text("Move,Damage,Startup\njab,5,10\ncross,9,10\n")
    options = "-o", tmp_path / "out", "--lookahead", 80, "--workers", 1
    found = cli.json("study", "balance", before, after, *options)
    assert found["comparison"]["value"] > 0 == found["value_of_feinting"]
    assert {"move": "cross", "key": "kind", "before": "none", "after": "attack"} in found["changes"]
    assert next(row for row in found["moves"] if row["move"] == "jab")["loss_without"] is None


def test_the_outlook_is_that_of_the_whole_matrices_and_negates_with_the_seats():
    a, b = made_fighter(FOUR_PUNCHES[:2]), made_fighter(FOUR_PUNCHES[1:])
    matchup = match(a, b, RULES)
    seen = outlook(matchup)
    for game in (seen.first, *seen.following.values()):
        matrix = score_plans(matchup.moves, *matchup.plan_tables, game.draws, 1)
        assert game.value == pytest.approx(minimax(matrix).value, abs=1e-7)
    assert outlook(match(b, a, RULES)).value == pytest.approx(-seen.value, abs=1e-7)


def test_a_hit_scores_its_damage_and_the_worth_of_its_advantage():
    fighter = made_fighter(FOUR_PUNCHES[:1], styles=())
    matchup = fair_match(fighter, fighter, load_rules())
    seen, names = outlook(matchup), [plan.name for plan in matchup.plans[0]]
    own, other = (matchup.plan_tables[0][[names.index(n)]] for n in ("jab", "watch 60 > jab"))
    advantage = frame_data(fighter, fighter, RULES)[0].on_hit_ticks
    expected = fighter.attacks[0].damage + np.interp(advantage, list(seen.following), seen.worth)
    assert expected > fighter.attacks[0].damage
    assert score_plans(matchup.moves, own, other, seen.first.draws, 1)[0, 0] == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("reveal_tick", "expected"),
    [(7, (0, 0, 0)), (8, (0.7, 0.7, 0.7)), (13, (1, 1, 1)), (14, (1, 1, 0.25)), (17, (1, 1, 0))],
)
def test_the_feint_lengths_that_work_follow_from_the_frame_data(reveal_tick, expected):
    """A jab shows on tick 8 and lands on 30; reactions of 11, 13 and 16 block on 21, 21 and 24.

    They can block again from 50, 50 and 53, and the follow-up lands 36 after the reveal.
    """
    fighter = made_fighter()
    found = openings(fighter, revealed_on(fighter.feints[0], reveal_tick), RULES)
    assert found["jab"] == pytest.approx(expected)


def test_ranges_are_the_runs_of_lengths_that_always_work():
    rows = [
        {
            "attack": "a",
            "follow_up": "b",
            "reveal_tick": tick,
            "beats_counter": share,
            "beats_guard": 0,
        }
        for tick, share in enumerate([0, 1, 1, 1, 0.7, 1])
    ]
    assert [(r["beats_counter"], r["beats_guard"]) for r in feint_ranges(rows)] == [
        ("1 to 3, 5", "")
    ]


def test_a_setting_is_the_same_as_editing_the_table(table, tmp_path):
    edited = tmp_path / table.name
    edited.write_text(table.read_text().replace("5,10,20,-2,+4", "7,10,20,-5,+9"))
    fighter = load_fighter(table).moves
    for setting in ("jab.damage=7", "Jab.On Block-=3", "jab.on_hit = +9", "jab.startup=10"):
        fighter = with_setting(fighter, RULES, setting)
    assert fighter.attacks == load_fighter(edited).moves.attacks


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("jab", "expected MOVE.KEY=VALUE"),
        ("jap.damage=1", "did you mean 'jab'"),
        ("jab.damge=1", "did you mean 'damage'"),
        ("jab.damage=lots", "expected a number"),
        ("jab.damage=-1", "greater than or equal to 0"),
        ("jab.startup=0", "startup_ticks"),
        ("jab.startup=20.5", "integer"),
    ],
)
def test_a_wrong_setting_is_explained(setting, cause):
    with pytest.raises(InputError, match=cause):
        with_setting(made_fighter(), RULES, setting)


@pytest.mark.parametrize("sweep", ["jab.damage=3", "jab.damage=1:9:0", "jab.damage=0:1e9:1"])
def test_a_wrong_sweep_is_explained(sweep):
    with pytest.raises(InputError, match="expected"):
        sweep_of(made_fighter(), RULES, sweep)
