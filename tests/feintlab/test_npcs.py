"""Policies as users name and write them, and built-in fighters with rules of their own."""

import sys

import pytest

import feintlab
from feintlab import InputError, play_bouts, solve

OWN = """
from dataclasses import dataclass

@dataclass
class Habit:
    plan: "str"

def jabber(turn):
    return Habit("A1").plan

def clumsy(turn):
    return 1 / 0
"""


@pytest.fixture(scope="module")
def paper():
    return solve("paper")


def test_a_built_in_fighter_brings_its_rules_and_a_file_changes_them(paper, tmp_path):
    assert paper.rules == feintlab.load_rules("paper")
    assert (paper.rules.scoring, paper.rules.round_ticks) == ("summed", 1000)
    assert solve(feintlab.load_fighter("paper")).rules == paper.rules
    (tmp_path / "long.toml").write_text("rounds = 2")
    changed = solve("paper", rules=tmp_path / "long.toml").rules
    assert changed == paper.rules.model_copy(update={"rounds": 2})


def test_the_papers_bout_can_be_viewed(cli, tmp_path):
    cli("bout", "paper", "-o", tmp_path / "bout.json")
    from feintlab.viewing.casting import performers

    shown = performers(feintlab.load_replay(tmp_path / "bout.json"))[0]
    assert set(shown.strikes) == {"A1", "A2", "A3", "A4", "A5", "F1"}


def test_a_policy_that_returns_minimax_is_minimax(paper):
    own, built_in = (
        play_bouts(paper, npc=(p, "easy"), count=20) for p in (lambda t: t.minimax, "MiniMax")
    )
    assert own.statistics.wins == built_in.statistics.wins
    assert dict(own.statistics.score_per_exchange) == pytest.approx(
        dict(built_in.statistics.score_per_exchange)
    )


def test_a_policy_sees_the_bout_from_its_own_side(paper):
    turns = []

    def noting(turn):
        turns.append(turn)
        return turn.chance.choice(turn.plans)

    replay = play_bouts(paper, npc=("minimax", noting), seed=3).replay
    names = {"neutral": "neutral", "b_ahead": "ahead", "a_ahead": "behind"}
    for number, (turn, exchange) in enumerate(zip(turns[:], replay.exchanges, strict=True)):
        healths = [
            (100, 100),
            *(c.healths for c in replay.contacts if c.tick < exchange.start_tick),
        ]
        assert (turn.opponent_health, turn.health) == healths[-1]
        assert turn.situation == names[exchange.situation]
        assert turn.seconds_left == (1000 - exchange.start_tick) / 60
        assert turn.opponent_plans == tuple(e.plans[0] for e in replay.exchanges[:number])
    assert play_bouts(paper, npc=("minimax", noting), seed=3).replay == replay


def test_a_policy_can_react_slowly(paper):
    def sleepy(turn):
        return "watch 60 > A1"

    assert play_bouts(paper, npc=(sleepy, "minimax"), count=5).statistics.fighters[0].defences
    sleepy.slower_ticks = 120
    assert not play_bouts(paper, npc=(sleepy, "minimax"), count=5).statistics.fighters[0].defences


def test_a_file_is_loaded_by_its_path_whatever_its_name(cli, tmp_path):
    file = tmp_path / "strategy.py"
    file.write_text(OWN)
    found = cli.json("bout", "paper", "--npc", f"{file}:jabber,random", "--count", 3)
    assert list(found["fighters"][0]["thrown"]) == ["A1"]
    assert str(tmp_path) not in sys.path
    assert "strategy" not in sys.modules
    assert "line 12: ZeroDivisionError" in cli.error("bout", "paper", "--npc", f"{file}:clumsy")
    assert "it has Habit, jabber, clumsy" in cli.error("bout", "paper", "--npc", f"{file}:jab")
    assert "name the function" in cli.error("bout", "paper", "--npc", file)
    assert "No such file" in cli.error("bout", "paper", "--npc", f"{tmp_path / 'no.py'}:f")
    file.write_text("def broken(:")
    assert "SyntaxError" in cli.error("bout", "paper", "--npc", f"{file}:broken")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "returned None"),
        ("A1 > A11", "did you mean 'A1 > A1'"),
        ({"A1": -1}, "weight of 'A1' is -1"),
        ({"A1": float("nan")}, "weight of 'A1' is nan"),
        ({"A1": "often"}, "not a number"),
        ({}, "no plan a weight"),
    ],
)
def test_a_wrong_answer_is_explained(paper, answer, cause):
    with pytest.raises(InputError, match=cause):
        play_bouts(paper, npc=lambda turn: answer)


def test_a_wrong_name_is_explained(paper):
    with pytest.raises(InputError, match="did you mean 'counter-puncher'"):
        play_bouts(paper, npc="counterpuncher")
    with pytest.raises(InputError, match="two sides, not 3"):
        play_bouts(paper, npc="easy,easy,easy")
