import csv
import json
from functools import cache

import numpy as np
import pytest
from scipy.optimize import linprog

from feintlab.experiments.studies.josie import study_josie
from feintlab.solutions.games import load_game, solve_game
from feintlab.strategy.games.course import exact_course, simulate
from feintlab.strategy.games.game import State
from feintlab.strategy.games.induction import solve_backwards

POKE = """
version = 1
health = 20
turns = 6
[subgames.neutral.Strike]
Block = { next = "neutral", swap = true }
Jump = { deals = 10, takes = 5, next = "close" }
[subgames.neutral.Throw]
Jump = { takes = 10, next = "neutral", swap = true }
Block = { deals = 5, next = "neutral" }
[subgames.close.Trade]
Trade = { deals = 10, takes = 10, next = "neutral" }
"""


@pytest.fixture
def poke(tmp_path):
    (tmp_path / "poke.toml").write_text(POKE)
    return tmp_path / "poke.toml"


@pytest.mark.parametrize(
    ("state", "value"),
    [
        ("minor-advantage,170,170,100", 0.50392),
        ("switch,170,170,100", 0.50692),
        ("step-in,170,170,100", 0.51297),
        ("minor-advantage,5,5,1", 0.5),
        ("Switch, 5, 5, 1", 0.5),
        ("step-in,5,5,2", 2 / 3),
    ],
)
def test_josie_has_the_reference_values(cli, state, value):
    found = cli.json("solve", "--game", "josie", "--state", state)
    assert found["value"] == pytest.approx(value, abs=1e-5)
    assert found["exploitability"] < 1e-9
    assert sum(found["row"].values()) == pytest.approx(1)
    assert "Stand" in found["column"]


@pytest.mark.parametrize("healths", [(20, 20), (20, 10), (7, 18)])
def test_a_game_file_agrees_with_plain_recursion(poke, healths):
    game = load_game(poke)

    @cache
    def chance(subgame, own, other, turns):
        if min(own, other, turns) <= 0:
            return (1 + np.sign(max(own, 0) - max(other, 0))) / 2

        def after(cell):
            x, y = own - cell.takes, other - cell.deals
            if cell.swap:
                return 1 - chance(cell.next, y, x, turns - 1)
            return chance(cell.next, x, y, turns - 1)

        rows = game.subgames[subgame].values()
        matrix = 1 + np.array([[after(row[reply]) for reply in sorted(row)] for row in rows])
        return -1 / linprog(-np.ones(matrix.shape[1]), matrix, np.ones(len(matrix))).fun - 1

    state = ("neutral", *healths, 6)
    assert solve_game(poke, state).value == pytest.approx(chance(*state), abs=1e-9)


def test_any_number_of_workers_gives_the_same_table():
    game = load_game()
    one, three = (solve_backwards(game, game.start, workers).chances for workers in (1, 3))
    assert np.array_equal(one, three)


def test_a_game_of_known_length(poke):
    start = State("close", 10, 10, 6)
    solved = solve_backwards(load_game(poke), start)
    course, played = exact_course(solved, start), simulate(solved, start, 10, 0)
    assert (course.mean_turns, course.time_outs) == (1, 0)
    assert (played.turns == 1).all() and (played.won == 0.5).all()


def test_simulation_agrees_when_time_is_short():
    start = State("switch", 70, 50, 12)
    solved = solve_backwards(load_game(), start)
    course, played = exact_course(solved, start), simulate(solved, start, 40_000, 1)
    assert course.knockouts.sum() + course.time_outs == pytest.approx(1)
    assert 0.05 < course.time_outs < 0.95
    exact = course.mean_turns, course.time_outs, solved.chance(start)
    for sample, mean in zip((played.turns, played.timed_out, played.won), exact, strict=True):
        assert sample.mean() == pytest.approx(mean, abs=4 * sample.std() / 200)


def test_the_study_matches_the_article(tmp_path):
    study = study_josie(games=5000)
    page = study.save(tmp_path).read_text("utf-8")
    numbers = json.loads((tmp_path / "josie.json").read_text())
    gains = list(csv.DictReader((tmp_path / "gains.csv").read_text("utf-8-sig").splitlines()))
    assert len(gains) == 48
    assert max(abs(float(row["gain"]) - float(row["published"])) for row in gains) < 0.0015
    exact, played = numbers["length"]["exact"], numbers["length"]["simulated"]
    for key in ("mean_turns", "time_out_share", "value"):
        assert played[key] == pytest.approx(exact[key], abs=2 * played[f"{key}_ci95"])
    assert page.count("data:image/png") == 5 and "http" not in page
    # As in the article, only an attacker that is nearly out risks the launcher.
    gamble = {
        r["attacker_health"]: r["probability"] for r in numbers["gamble_sweep"] if r["turns"] == 100
    }
    assert gamble[170] == 0 < gamble[10]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("deals = 5", "deal = 5", "did you mean 'deals'"),
        ('next = "close"', 'next = "clse"', "did you mean 'close'"),
        ("Block = { deals", "block = { deals", "did you mean 'Block'"),
        ('Block = { deals = 5, next = "neutral" }', "", "no outcome against 'Block'"),
        ("deals = 5", "deals = -5", "greater than or equal to 0"),
        ("deals = 5", "deals = 5.5", "integer"),
        ("version = 1", "version = 2", "version 2 is newer"),
        ("health = 20", "health = 100001", "past the limit"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(cli, poke, old, new, cause):
    poke.write_text(POKE.replace(old, new))
    message = cli.error("solve", "--game", poke)
    assert "poke.toml" in message and cause in message


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("swich,5,5,1", "did you mean 'switch'"),
        ("switch,5,5", "SUBGAME,HEALTH,HEALTH,TURNS"),
        ("switch,175,5,1", "from 1 to 170"),
        ("switch,5,5,0", "from 1 to 100"),
    ],
)
def test_a_wrong_state_is_refused_with_its_cause(cli, state, cause):
    assert cause in cli.error("solve", "--game", "josie", "--state", state)


def test_a_state_needs_a_game_and_a_game_no_fighter(cli):
    assert "--game" in cli.error("solve", "--state", "switch,5,5,1")
    assert "no fighter" in cli.error("solve", "boxer", "--game", "josie")
