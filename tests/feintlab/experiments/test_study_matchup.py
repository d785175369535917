import random

import pytest
from openpyxl import Workbook

from feintlab import InputError, study_matchup
from feintlab.experiments.studies.balance_tables import Survey
from feintlab.fighters.loading import load_sides
from feintlab.strategy.fight.rules import Rules

HEADER = ["Move", "Level", "Damage", "Startup", "Recovery", "On block", "On hit", "Chip", "Health"]


def made_up(seed, scale=1):
    """A jab, a mid, a low and a launcher."""
    draw = random.Random(seed).randint
    rows = [
        ["jab", "h", draw(5, 8), 10, 18, draw(-1, 1), draw(5, 8), 0],
        ["poke", "m", draw(10, 15), draw(12, 15), 22, draw(-6, -1), draw(2, 7), 1],
        ["shin", "l", draw(8, 16), draw(15, 28), 28, draw(-15, -11), draw(-3, 3), 0],
        ["lift", "m", draw(20, 40), draw(15, 19), 30, draw(-18, -12), "+30a", 0],
    ]
    return [[*r[:2], r[2] * scale, *r[3:7], r[7] * scale, 150 * scale] for r in rows]


def saved(path, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in [HEADER, *rows]))
    return path


def verdicts(folder, rows, rival, scale=1):
    """The matchup, and what is used and missed in a mirror match."""
    folder.mkdir()
    own, other = saved(folder / "own.csv", rows), saved(folder / "other.csv", rival)
    met = study_matchup([own, other], count=20, workers=1).tables["matchups"][0]
    loaded, _, rules = load_sides(own, None, rules=Rules())
    found = {"points": met["points"] / scale, "wins": met["win_share"]}
    for row in Survey(loaded.moves, rules).moves():
        found[row["move"], "used"] = row["is_used"]
        found[row["move"], "loss"] = (row["loss_without"]() or 0) / scale
    return found


@pytest.mark.parametrize("seed", range(3))
def test_unused_rows_their_order_and_the_scale_change_no_verdict(tmp_path, seed):
    rows, rival = made_up(seed), made_up(seed + 10)
    plain = verdicts(tmp_path / "plain", rows, rival)
    shuffled = random.Random(seed).sample(rows, len(rows))
    junk = [["slow", "h", 60, 90, 60, -30, 0, 0, ""], ["weak", "m", 1, 20, 40, -20, -9, 0, ""]]
    changes = {
        "junk": (junk + rows, rival, 1),
        "order": (shuffled, rival[::-1], 1),
        "scale": (made_up(seed, 64), made_up(seed + 10, 64), 64),
    }
    for name, change in changes.items():
        changed = verdicts(tmp_path / name, *change)
        assert {key: changed[key] for key in plain} == pytest.approx(plain, abs=1e-6), name
        assert not any(changed[key] for key in changed.keys() - plain.keys())


def test_a_report_on_two_puts_what_it_left_out_first(cli, tmp_path):
    rows = made_up(0)
    weak = saved(tmp_path / "weak.csv", [*rows, ["EX lift", *rows[3][1:]]])
    strong = saved(tmp_path / "a&b.csv", [[*r[:2], 2 * r[2], *r[3:]] for r in rows])
    options = "--count", 40, "--workers", 1, "-o", tmp_path / "out"
    found = cli.json("study", "matchup", weak, strong, *options)
    assert found["matchups"][0]["points"] < 0 and found["matchups"][0]["win_share"] < 0.3
    assert "weak: Rows left out: costs meter (1)" in found["caveats"]
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert report.index("costs meter") < report.index("a&amp;b is favoured")


@pytest.mark.filterwarnings("error:Glyph")
def test_a_workbook_gives_a_chart_that_is_the_same_on_any_number_of_workers(tmp_path):
    book = Workbook()
    for strength, name in enumerate(["Dan", "リュウ", "한국"], start=1):
        sheet = book.create_sheet(name)
        for row in [HEADER, *([*r[:2], strength * r[2], *r[3:]] for r in made_up(0))]:
            sheet.append(row)
    book.save(tmp_path / "roster.xlsx")
    study = study_matchup(tmp_path / "roster.xlsx", count=30, workers=1)
    assert [row["fighter"] for row in study.tables["tiers"]] == ["한국", "リュウ", "Dan"]
    assert study_matchup(tmp_path / "roster.xlsx", count=30, workers=2).tables == study.tables
    assert "data:image/png" in study.save(tmp_path / "out").read_text("utf-8")
    with pytest.raises(InputError, match="2 to 100 fighters, not 1"):
        study_matchup(f"{tmp_path / 'roster.xlsx'}:Dan")
