"""Tables in the fight."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from benchmarks.fights.tables import script_wins, single_moves
from feintlab import frames, make_npc, play_bouts, solve
from feintlab.env import BatchEnv
from feintlab.fighters.loading import load_sides
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import HIT, NO_MOVE, STOPPED
from feintlab.strategy.plans.exchange import draws, with_worth
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.solve.minimax import minimax
from tests.strategy.stepping import Fight

CASES = Path(__file__).parent / "cases"
PRESSURE = """Move,Level,Damage,Startup,Recovery,On block,On hit
jab,h,5,10,18,+1,+8
electric,h,23,14,22,+5,+39a
mid,m,14,14,22,-4,+5
sweep,l,20,18,30,-14,KND
"""


def played(table, presses, ticks=130, gap_mm=None):
    """Each contact as (side, outcome), and the state at the end. Presses are by side and tick."""
    first, _, rules = load_sides(table, None, rules=Rules())
    fight, contacts = Fight((first.moves,) * 2, rules), []
    if gap_mm:
        fight.sides["place_mm"] = gap_mm // 2
    names = [move.name for move in first.moves.moves]
    for tick in range(ticks):
        given = (presses.get((side, tick)) for side in (0, 1))
        fight.step(*(names.index(name) if name else NO_MOVE for name in given))
        contacts += [(s, o) for s, o in enumerate(fight.sides["outcome"].tolist()) if o]
    return contacts, fight.sides


def test_moves_that_are_never_thrown_change_nothing():
    solution = solve(CASES / "three-moves.csv", CASES / "three-moves-and-junk.csv")
    assert solution.value == pytest.approx(0, abs=1e-9)
    assert len({fighter.moves.health for fighter in solution.fighters}) == 1
    statistics = play_bouts(solution, count=100).statistics
    assert 35 < statistics.wins[0] < 65
    assert not any("junk" in name for name in statistics.fighters[1].thrown)


def test_health_that_is_not_stated_is_the_opponents(tmp_path):
    for name, health in (("a", 180), ("b", 90)):
        (tmp_path / f"{name}.csv").write_text(f"Move,Damage,Startup,Health\njab,5,10,{health}\n")

    def healths(a, b):
        return [side.moves.health for side in load_sides(a, b, rules=Rules())[:2]]

    assert healths(tmp_path / "a.csv", CASES / "three-moves.csv") == [180, 180]
    assert healths(tmp_path / "a.csv", tmp_path / "b.csv") == [180, 90]
    assert healths(CASES / "launcher.csv", CASES / "three-moves.csv") == [250, 250]


@pytest.mark.parametrize(("table", "move"), [("launcher.csv", "knee"), ("two-d.csv", "2HK")])
def test_a_knockdown_does_not_link_into_itself(table, move):
    assert played(CASES / table, {(0, tick): move for tick in range(130)})[0] == [(0, HIT)]
    assert not any(data.loops or data.links for data in frames(CASES / table).moves)


@pytest.mark.parametrize(("table", "move", "lead"), [("two-d", "2MP", 0), ("launcher", "jab", -15)])
def test_only_a_true_high_is_ducked(table, move, lead):
    sides = played(CASES / f"{table}.csv", {(0, 0): move, (1, 0): "crouch block"})[1]
    assert sides["ready_tick"][1] - sides["ready_tick"][0] == lead


def test_an_unblockable_is_played_and_a_condition_is_not():
    table = CASES / "conditional.csv"
    assert played(table, {(0, 0): "unblockable", (1, 0): "stand block"})[0] == [(0, HIT)]
    assert [data.attack.name for data in frames(table).moves] == ["jab", "unblockable"]


def test_range_cost_chip_and_throws_are_played():
    def duel(attack, defence, gap_mm=600):
        contacts, sides = played(CASES / "duel.csv", {(0, 0): attack, (1, 0): defence}, 60, gap_mm)
        return [outcome for _, outcome in contacts], (500 - sides["health"]).round(6).tolist()

    assert duel("slash", "stand block") == ([STOPPED], [0, 3])
    assert duel("slash", None, 1600) == ([], [0, 0])
    assert duel("stab", None, 1600) == ([HIT], [0, 20])
    assert duel("stab feint 1", None) == ([], [8, 0])
    assert duel("kick", "stand block") == ([HIT], [0, 6])
    assert duel("throw", "stand block") == ([HIT], [0, 30])
    assert duel("throw", "throw break") == ([STOPPED], [0, 0])
    assert "Columns not used: Stamina" in frames(CASES / "duel.csv").caveats


def test_a_link_ends_an_infinite(tmp_path):
    (tmp_path / "loop.csv").write_text("Move,Damage,Startup,Recovery,On hit\njab,5,4,7,+4\n")
    contacts, sides = played(tmp_path / "loop.csv", {(0, tick): "jab" for tick in range(130)})
    assert contacts == [(0, HIT)] * 2 and sides["up_tick"][1] > 130


@pytest.fixture(scope="module")
def pressure(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "pressure.csv"
    path.write_text(PRESSURE)
    return path


def test_every_blocked_sweep_is_punished_as_hard_as_it_can_be(pressure):
    solution = solve(pressure)
    replays = (play_bouts(solution, npc="random", seed=seed).replay for seed in range(8))
    pairs = (pair for replay in replays for pair in pairwise(replay.contacts))
    blocked = [b for a, b in pairs if (a.move, a.outcome) == ("sweep", "blocked")]
    after = {(reply.move, reply.outcome) for reply in blocked}
    assert after == {("electric", "hit")}
    score = play_bouts(solution, npc="minimax,random", count=300).statistics.score_per_exchange
    assert score.mean == pytest.approx(score.predicted, abs=2 * score.ci95)


def test_no_script_that_never_guards_beats_hard(pressure):
    scripts = [*single_moves(str(pressure)), ("jab", "sweep"), ("electric", "mid", "sweep")]
    assert max(script_wins(str(pressure), "hard", scripts, 10).values()) < 0.35


def test_nor_does_one_with_range():
    duel = str(CASES / "duel.csv")
    assert max(script_wins(duel, "hard", single_moves(duel), 6).values()) <= 0.5


@pytest.fixture(scope="module")
def plus_jab(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "plus.csv"
    path.write_text("""Command;Hit level;Damage;Startup;Block;Hit
1;h;9;10;+1;+8
2;h;13;10;0;+6
d+1+2;m;40;12;-16;KND
qcf+4;m;24;11;-6;+5
qcf+3;l;20;18;-14;0
""")
    return path


def test_minimax_is_not_jabbed_to_death(plus_jab):
    assert script_wins(str(plus_jab), "minimax", [("1",)], 100)[("1",)] < 0.6


def test_each_lead_is_worth_the_value_of_its_whole_game(plus_jab):
    solved = solve(plus_jab).solved
    matchup, (games, worth) = solved.matchup, solved.leads
    rules = matchup.rules.model_copy(update={"start_offset_ticks": (0,)})
    for lead in (-9, -1, 0, 1, 8):
        table = with_worth(draws(rules, lead), worth)
        matrix = score_plans(matchup.moves, *matchup.plan_tables, table, 1)
        assert (games[lead].mixes[0] @ matrix).min() == pytest.approx(games[lead].value, abs=1e-6)
        assert minimax(matrix).value == pytest.approx(worth[len(worth) // 2 + lead], abs=0.02)


def test_a_script_pays_for_a_motion_as_the_npc_does(plus_jab):
    env, started = BatchEnv(plus_jab, count=1), []
    action = env.action_names().index("qcf+4")
    for tick in range(5):
        env.play_tick([[action * (tick == 0), 0]])
        started.append(bool(env.batch.inputs[0, 0] >= 0))
    assert started == [False, False, True, False, False]


def test_the_npc_file_has_the_punishers_and_leads(pressure, tmp_path):
    make_npc(solve(pressure)).save(tmp_path)
    npc = json.loads((tmp_path / "npc.json").read_text())
    assert [each["lead_ticks"] for each in npc["leads"]] == list(range(-9, 10))
    assert all(sum(p["weight"] for p in each["plans"]) == pytest.approx(1) for each in npc["leads"])
    punishers = npc["punishers"]
    assert [punishers[lead] for lead in (9, 10, 13, 14)] == [None, "jab", "jab", "electric"]
