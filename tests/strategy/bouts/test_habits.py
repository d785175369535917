from feintlab.strategy.bouts.habits import habits
from feintlab.strategy.bouts.statistics import account_of, summarise
from tests.strategy.bouts.mettle import fought

# A draws a dodge with a low and thrusts, twice; then draws nothing; then has a high parried.
TRICKS = {0: "low", 20: "thrust", 200: "low", 220: "thrust", 400: "high feint", 500: "high"}
ANSWERS = {25: "dodge", 225: "dodge", 525: "parry"}


def test_the_lines_say_which_feints_a_side_fell_for():
    replay = fought(TRICKS, ANSWERS, 700)
    assert habits(replay, 1) == (
        "You never attacked.",
        "You stopped 1 of 3 attacks, most with parry. Hit most by thrust (2).",
        "You never feinted. Cancel an attack early, and strike as the guard drops.",
        "You fell for 2 of 3 feints, for 12 damage: low (2).",
    )
    assert habits(replay, 0) == (
        "You landed 2 of 3 attacks. Your favourite was thrust (67%).",
        "No attack reached you.",
        "You made 3 feints. They bit on 2, for 12 damage.",
        "They never feinted.",
    )


def test_a_defence_too_soon_or_of_the_wrong_kind_is_no_bite():
    for answer in ({10: "dodge"}, {25: "parry"}, {45: "dodge"}):
        assert fought({0: "low", 20: "parry"}, answer).bites == ()


def test_a_repeated_sequel_is_named():
    presses = {300 * n + at: move for n in range(4) for at, move in ((0, "low"), (100, "high"))}
    lines = habits(fought(presses, {}, 1200), 0)
    assert "You are readable: after low came high, 4 times in 4." in lines


def test_totals_count_cancelled_attacks_as_feints():
    replay = fought(TRICKS, ANSWERS, 700)
    totals = summarise(replay.fighters, [account_of(replay)] * 2)
    a, b = totals.fighters
    assert (a.thrown, a.landed, a.feints) == ({"thrust": 4, "high": 2}, 4, 6)
    assert (b.defences, b.bites, totals.wins, totals.exchanges) == (6, 4, (2, 0), 6)
    assert totals.score_per_exchange.mean == 4
