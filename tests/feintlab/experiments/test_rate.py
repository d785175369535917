import tracemalloc

import numpy as np
import pytest

from feintlab import InputError, rate

CLEAN = "winner,loser\nAda,Bo\nAda,Bo\nBo,Ada\nAda,Bo\n"
TRIO = "winner,loser,count\nA,B,5000\nB,A,4000\nB,C,5000\nC,B,4000\nC,A,5000\nA,C,4000\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "results.csv").write_bytes(text.encode())
        return tmp_path / "results.csv"

    return save


def test_the_published_trio_is_recovered_from_its_games(cli, saved):
    found = cli.json("rate", saved(TRIO), "--model", "Triple")
    assert found["players"] == ["A", "B", "C"]
    assert np.array(found["win_probability"])[[0, 1, 2], [1, 2, 0]] == pytest.approx(5 / 9, 1e-3)
    assert [(c["players"], c["is_confirmed"]) for c in found["cycles"]] == [(["A", "B", "C"], True)]
    assert found["held_out"]["triple"]["log_loss"] < found["held_out"]["bradley-terry"]["log_loss"]


def test_one_strength_sees_no_cycle(cli, saved):
    found = cli.json("rate", saved(TRIO.replace("000", "")), "--model", "bradley-terry")
    assert np.array(found["win_probability"]) == pytest.approx(0.5)
    assert not any(cycle["is_confirmed"] for cycle in found["cycles"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.removeprefix("winner,loser\n"),
        "Club night\n\n" + CLEAN.removeprefix("winner,loser\n").replace(",", "\t"),
        "\ufeffClub night, 2024;\r\n;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n;\r\n"),
        "Date, Loser , WINNER\n1,Bo,Ada\n2, bo , ADA\n3,Ada,Bo\nDate,Loser,WINNER\n4,Bo,Ada\n",
        "winner_id,winner_name,loser_id,loser_name\n" + "1,Ada,2,Bo\n" * 3 + "2,Bo,1,Ada\n",
        "winner,loser,count\nAda,Bo,3\nBo,Ada,1\nBo,Cy,0\nAda,Ada,7\n",
        CLEAN.replace("Ada", "\uff21da", 1).replace("Bo", "Bo\u200b", 1),
        "winner,loser,Freq\nAda,Bo,3\nBo,Ada,1\n",
        "winner,loser,draw\nAda,Bo,\nBo,Ada,yes\n",
        'winner,loser,count\nAda,Bo,"1,200"\nBo,Ada,4E+02\nTotal,,1 600\n',
    ],
)
def test_files_as_people_save_them(saved, text):
    ratings = rate(saved(text))
    assert ratings.players == ("Ada", "Bo")
    assert ratings.win_probability[0, 1] == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("winner,loser\n", "no games"),
        ("Player,Won,Lost\nAda,10,2\nBo,7,5\nCy,1,11\n", "totals or scores, not games"),
        ("Player,Opponent,Won,Lost\nAda,Bo,yes,no\nBo,Ada,no,yes\n", "not games"),
        ("Ada,10\nBo,10\nCy,3\n", "not games"),
        ("winner_id,winner,loser_id,loser\n1,Ada,,Bo\n", "row 2: has no loser id"),
        ("just a title\n", "no two columns"),
        ("winer,loser\nAda,Bo\n", "row 1 reads 'winer, loser'"),
        ("home,away\nAda,Bo\nBo,Ada\n", "row 1 reads 'home, away'"),
        ("a,b,winner\nAda,Bo,Ada\n", "names the columns `winner` and `loser`"),
        (CLEAN + "Ada,\n", "row 6: has no loser"),
        (CLEAN + "Ada,Bo,Cy\n", "row 6 has more cells"),
        (CLEAN + 'Ada,"Bo\nBo,Ada\n', "never closed"),
        ("winner,loser,draw\nAda,Bo,maybe\n", "row 2: draw"),
        ("winner,loser,count\nAda,Bo,1.000\n", "row 2: count"),
        ("winner,loser,count\nAda,Bo,999999999\n", "past the limit"),
        ("winner,loser\n" + "".join(f"p{n},q{n}\n" for n in range(1001)), "past the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_are_named_with_the_cause(cli, saved, text, cause):
    message = cli.error("rate", saved(text))
    assert "results.csv" in message
    assert cause in message


@pytest.mark.parametrize("model", ["elo", "bradley-terry", "triple"])
def test_unbeaten_players_and_separate_groups_get_finite_answers(model):
    ratings = rate([("Ada", "Bo")] * 500 + [("Cy", "Di"), ("Di", "Cy")], model=model)
    assert ratings.players[::3] == ("Ada", "Bo")
    assert 0.95 < ratings.win_probability[0, 3] < 1
    assert ratings.win_probability + ratings.win_probability.T == pytest.approx(1)
    assert [set(pair.players) for pair in ratings.even_pairings] == [{"Cy", "Di"}, {"Ada", "Bo"}]
    for note, start in zip(
        ratings.notes, ["2 groups never met", "Unbeaten: Ada", "Winless: Bo"], strict=True
    ):
        assert note.startswith(start)


def test_elo_is_not_misled_by_a_sorted_file():
    sorted_games = [("Ada", "Bo")] * 1500 + [("Bo", "Ada")] * 500
    assert rate(sorted_games, model="elo").players == ("Ada", "Bo")


def test_elo_follows_a_player_who_improves():
    early, late = [("Ada", "Bo")] * 4 + [("Bo", "Ada")], [("Bo", "Ada")] * 4 + [("Ada", "Bo")]
    assert rate(early * 60 + late * 30, model="elo").players == ("Bo", "Ada")


def test_lookalike_names_are_pointed_out(cli, saved):
    assert "'Ada' and 'Ada.' are rated as two" in cli("rate", saved(CLEAN + "Ada.,Bo\n")).err


def test_coin_flips_give_no_cycles():
    pairs = np.random.default_rng(0).integers(30, size=(1500, 2))
    ratings = rate(pairs)
    assert ratings.held_out["triple"].is_clearly_worse
    assert not ratings.cycles


def test_a_single_game(cli, saved):
    printed = cli("rate", saved("Ada,Bo\n"))
    assert "Too few games" in printed.out
    assert "Unbeaten: Ada" in printed.err


def test_bad_arguments():
    with pytest.raises(InputError, match="did you mean 'triple'"):
        rate([("a", "b")], model="tripel")
    with pytest.raises(InputError, match=r"expected \(winner, loser\)"):
        rate(["ab"])


@pytest.mark.parametrize("row", [{"winner": "Ada", "loser": "Bo"}, {"Ada", "Bo"}, b"ab"])
def test_a_row_that_is_not_two_names_in_order_is_refused(row):
    with pytest.raises(InputError, match=r"expected \(winner, loser\)"):
        rate([row])


@pytest.mark.parametrize("blank", [None, np.nan, "", " "])
def test_a_missing_name_is_not_rated_as_a_player(blank):
    for row in (("Ada", blank), (blank, "Ada")):
        with pytest.raises(InputError, match="lacks a player"):
            rate([("Ada", "Bo"), row])


def test_names_stay_text_in_the_report(cli, saved, tmp_path):
    results = saved(TRIO.replace("A", "<b>$\\nope$</b>").replace("000", "0"))
    cli("rate", results, "-o", tmp_path / "out")
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert "&lt;b&gt;$\\nope$" in page
    assert "<b>" not in page
    assert (tmp_path / "out" / "cycles.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("id_", ["id", "uid", "user_id"])
def test_players_are_known_by_their_ids(saved, id_):
    rows = "1,Alex,3,Bo\n1,Alex,3,Bo\n3,Bo,2,Alex\n3,Bob,2,Alex\n1,Alex,2,Alex\n"
    ratings = rate(saved(f"winner_{id_},winner_name,loser_{id_},loser_name\n{rows}"))
    records = [(row.name, row.wins, row.losses) for row in ratings.standings]
    assert records == [("Alex (1)", 3, 0), ("Bo", 2, 2), ("Alex (2)", 0, 3)]


def test_counts_are_never_spelt_out(saved):
    path = saved("winner,loser,count\na,b,3750000\nb,a,1250000\n")
    tracemalloc.start()
    ratings = rate(path)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 5_000_000
    assert ratings.to_dict()["games"] == 5_000_000
    assert ratings.win_probability[0, 1] == pytest.approx(0.75, abs=1e-3)
    assert ratings.win_probabilities["elo"][0, 1] == pytest.approx(0.75, abs=0.12)
    assert ratings.held_out["bradley-terry"].log_loss == pytest.approx(0.5623, abs=1e-4)
