import json

import pytest

from feintlab import solve, solve_matrix, study_paper


@pytest.fixture(scope="module")
def study():
    return study_paper(runs=600, workers=1)


@pytest.fixture(scope="module")
def scenarios(study):
    return {row["scenario"]: row for row in study.tables["scenarios"]}


def test_the_fighter_has_the_papers_numbers(study):
    attacks = solve("paper").fighters[0].moves.attacks
    assert [a.total_ticks / study.figures["unit_ticks"] for a in attacks] == [1, 2, 2.5, 3.5, 5]
    assert [attack.damage for attack in attacks] == [1, 1.5, 2.5, 4, 5]


def test_only_the_side_that_alone_is_seen_to_feint_leads(scenarios):
    for name in ("no feints", "both feint", "control"):
        assert scenarios[name]["value"] == pytest.approx(0, abs=1e-9)
        assert scenarios[name]["exact"] == pytest.approx(0, abs=0.01 if name == "control" else 1e-6)
    lone, control = scenarios["only A feints"], scenarios["control"]
    assert lone["value"] == pytest.approx(solve("paper", feints="a").value)
    assert lone["value"] > 0.05
    assert lone["large_mean"] - lone["large_ci95"] > control["large_mean"] + control["large_ci95"]


def test_the_bouts_agree_with_the_exact_scores(scenarios):
    for row in scenarios.values():
        assert row["large_ci95"] < 0.3
        assert row["large_mean"] == pytest.approx(row["exact"], abs=1.5 * row["large_ci95"])


def test_feints_widen_the_mix(study):
    sizes = {(r["scenario"], r["side"]): r["effective_plans"] for r in study.tables["diversity"]}
    assert sizes["no feints", "A"] < min(sizes["only A feints", "A"], sizes["both feint", "A"])


def test_a_feint_of_the_quickest_attack_is_no_variety(study):
    both = next(row for row in study.tables["diversity"] if row["scenario"] == "both feint")
    assert both["quickest_among_attacks"] == pytest.approx(both["A1"] / (1 - both["F1"]))
    assert both["A1"] < both["quickest_among_attacks"] < 1
    assert "A5" in both["attacks_never_used"]


def test_the_verdicts_are_those_of_the_simulated_exchanges(study):
    assert len({(row["attack"], row["length_ticks"]) for row in study.tables["lengths"]}) == 75
    pairs = {(duel["verdict"], duel["simulated"]) for duel in study.tables["dual_actions"]}
    expected = {("too short", "blocked"), ("proper", "landed"), ("too long", "beaten")}
    assert pairs - {("too long", "traded")} == expected
    contacts = [(case, case["contacts"][0]) for case in study.figures["timelines"]]
    assert [(c["attacker"], c["outcome"]) for _, c in contacts] == [
        (0, "blocked"),
        (0, "hit"),
        (1, "hit"),
    ]
    assert all(c["tick"] == min(case["t_A2"], case["t_B2"]) for case, c in contacts)


def test_the_report_stands_alone_and_its_matrix_solves_again(study, scenarios, tmp_path):
    report = study.save(tmp_path).read_text("utf-8")
    assert report.count('src="data:image/png') == report.count("src=") == 6
    assert len(list(tmp_path.glob("figure-*.pdf"))) == 6
    assert json.loads((tmp_path / "paper.json").read_text())["scenarios"][1]["runs"] == 600
    again = solve_matrix(tmp_path / "matrix-only-a-feints.csv")
    assert again.value == pytest.approx(scenarios["only A feints"]["value"])
