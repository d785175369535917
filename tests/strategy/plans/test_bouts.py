import json
from itertools import pairwise

import pytest

from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.bouts.statistics import summarise
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.bout import PlayedBout, play_bout
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.policies.built_in import policy_odds
from feintlab.strategy.plans.situations import solve_matchup
from tests.strategy.fighters import ALL_DEFENCES, FOUR_PUNCHES, made_fighter
from tests.strategy.stepping import timeline

MINIMAX = ("minimax", "minimax")


@pytest.fixture(scope="module")
def solved():
    a, b = made_fighter(FOUR_PUNCHES[:3]), made_fighter(FOUR_PUNCHES[2:], styles=ALL_DEFENCES[1:5])
    return solve_matchup(match(a, b, Rules(round_ticks=1500, knockdown_damage=12)))


def bouts(solved, policies, count, seed=0):
    odds = policy_odds(solved, policies)
    return [play_bout(solved.matchup, odds, seed, number) for number in range(count)]


@pytest.fixture(scope="module")
def replays(solved):
    return [(bout, bout.replay(0)) for bout in bouts(solved, ("random", "minimax"), 12)]


@pytest.mark.parametrize("policies", [MINIMAX, ("minimax", "random"), ("random", "random")])
def test_the_mean_score_is_the_one_that_the_matrices_predict(solved, policies):
    totals = summarise(
        solved.matchup.fighters, map(PlayedBout.account, bouts(solved, policies, 500))
    )
    score = totals.score_per_exchange
    assert score.ci95 < 0.2
    assert score.mean == pytest.approx(score.predicted, abs=1.5 * score.ci95)
    assert sum(totals.wins) + totals.draws == 500


def test_minimax_beats_random_from_either_seat(solved):
    fighters = solved.matchup.fighters
    first = summarise(fighters, map(PlayedBout.account, bouts(solved, ("minimax", "random"), 100)))
    second = summarise(fighters, map(PlayedBout.account, bouts(solved, ("random", "minimax"), 100)))
    assert first.wins[0] > 60 < second.wins[1]


def test_a_seed_fixes_the_bout(solved):
    first, again, other = (bouts(solved, MINIMAX, 1, seed)[0].presses for seed in (5, 5, 6))
    assert first == again != other


def test_the_raw_inputs_alone_reproduce_the_bout(replays):
    for bout, replay in replays:
        moves, contacts, _ = timeline(
            replay.fighters, replay.rules, replay.inputs, replay.total_ticks
        )
        assert len(moves) == len(bout.presses)
        assert contacts[-1].healths == bout.result.healths
        for exchange in replay.exchanges:
            within = [c for c in contacts if exchange.start_tick <= c.tick < exchange.end_tick]
            assert exchange.score == pytest.approx(
                sum(c.damage * (-1) ** c.attacker for c in within)
            )


def test_the_timeline_keeps_its_promises(replays):
    for _, replay in replays:
        for side in (0, 1):
            stuns = [stun for stun in replay.stuns if stun.kind != "block"]
            spans = [span for span in (*replay.moves, *stuns) if span.side == side]
            ticks = sorted((span.start_tick, span.end_tick) for span in spans)
            assert all(end <= start for (_, end), (start, _) in pairwise(ticks))
        assert all(a.end_tick <= b.start_tick for a, b in pairwise(replay.exchanges))
        for span in (*replay.moves, *replay.exchanges):
            assert any(r.start_tick <= span.start_tick < r.end_tick for r in replay.rounds)
        defences = {(m.start_tick, m.side, m.move) for m in replay.moves if m.kind == "defence"}
        assert {(bite.tick, bite.side, bite.defence) for bite in replay.bites} <= defences
        is_out = any(stun.kind == "out" for stun in replay.stuns)
        assert is_out == (replay.result.by == "knockout") == (0 in replay.result.healths)
        assert replay.total_ticks - replay.result.tick > 180
    assert {replay.result.by for _, replay in replays} == {"knockout", "decision"}
    assert {e.situation for _, r in replays for e in r.exchanges} == {
        "neutral",
        "a_ahead",
        "b_ahead",
    }


def test_the_totals_are_those_of_the_replay(replays):
    for bout, replay in replays:
        totals = summarise(replay.fighters, map(PlayedBout.account, [bout]))
        for side, fighter in enumerate(totals.fighters):
            kinds = [span.kind for span in replay.moves if span.side == side]
            hits = [c for c in replay.contacts if c.attacker == side and c.outcome == "hit"]
            assert (
                sum(fighter.thrown.values()),
                fighter.feints,
                fighter.landed,
                fighter.bites,
            ) == (
                kinds.count("attack"),
                kinds.count("feint"),
                len(hits),
                sum(bite.side == side for bite in replay.bites),
            )


def test_the_longest_idle_covers_every_gap_in_the_replay(replays):
    for bout, replay in replays:
        gaps = []
        for side in (0, 1):
            busy = [s for s in (*replay.moves, *replay.stuns) if s.side == side]
            busy += [stun for stun in replay.stuns if stun.kind == "down"]
            ticks = {tick for span in busy for tick in range(span.start_tick, span.end_tick)}
            for one in replay.rounds:
                marks = sorted(
                    {t for t in ticks if one.start_tick <= t < one.end_tick} | {one.start_tick - 1}
                )
                gaps += [later - earlier - 1 for earlier, later in pairwise(marks)]
        assert max(gaps) <= bout.longest_idle_ticks <= max(gaps) + 20  # A feint's return is idle.


def test_a_replay_survives_json_and_is_checked_on_the_way_in(replays):
    replay = replays[0][1]
    document = json.loads(json.dumps(replay.to_dict()))
    assert Replay.model_validate(document) == replay
    for change, cause in [
        ({"total_ticks": 5}, "runs past"),
        ({"contacts": [document["contacts"][0] | {"tick": 999_999}]}, "runs past"),
        ({"moves": [document["moves"][0] | {"skipped_ticks": 999}]}, "skips more"),
        ({"moves": document["moves"][::-1]}, "out of order"),
        ({"inputs": [{"tick": 0, "side": 0, "move": "headbutt"}]}, "no such move"),
    ]:
        with pytest.raises(ValueError, match=cause):
            Replay.model_validate(document | change)


def test_a_fighter_with_one_attack_and_nothing_else_can_fight():
    plain = Fighter(name="plain", attacks=made_fighter().attacks[:1])
    solved = solve_matchup(match(plain, made_fighter(FOUR_PUNCHES[:1]), Rules()))
    assert solved.equilibria["neutral"].value < 0
    assert bouts(solved, MINIMAX, 1)[0].replay(0).result.winner == 1
