"""The reactive solver on tiny fights, against OpenSpiel and against the real step."""

from functools import cache, partial

import numpy as np
import pytest

from benchmarks.challengers.responder import simulated_gain
from feintlab import load_rules
from feintlab.strategy.bouts.agent import BatchAgent
from feintlab.strategy.bouts.batch import Batch
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.ring import equipped
from feintlab.strategy.npc.reactive import ReactiveAgent
from feintlab.strategy.reactive import worlds
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.keys import view_key
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.solver import solve_reactive
from feintlab.strategy.reactive.table import next_dice
from feintlab.strategy.reactive.verdicts import dead_moves, is_stalemate, stalemate_cures
from feintlab.strategy.reactive.worlds import explore
from tests.strategy.fight.test_ring import attack

RING = load_rules("ring")
BEAT = RING.beat_ticks
GAPS = {"width_m": 1.6, "start_gap_m": 1.1, "nearest_m": 0.85, "furthest_m": 1.35}
FLAT = RING.model_copy(update={"distance": None, "throw": None, "throw_break": None})
SMALL = FLAT.model_copy(update={"distance": RING.distance.model_copy(update=GAPS)})
JAB = attack("jab", 14, damage=3, reach_m=1.1, hit_stun_ticks=14)
DIG = attack("dig", 21, "body", damage=6, reach_m=0.9, hit_stun_ticks=21)
GUARDS = RING.defences.block_high, RING.defences.block_low


def game_of(
    rules, attacks=(JAB, DIG), others=None, defences=GUARDS, may_feint=(True, True), **more
):
    fighters = (
        equipped(Fighter(name="tiny", attacks=own, defences=defences, **more), rules)
        for own in (attacks, others or attacks)
    )
    return BeatGame(tuple(fighters), rules, may_feint)


def solved(game, rounds=500, workers=1):
    return solve_reactive(game, explore(game), workers, max_rounds=rounds)


@cache
def small():
    return solved(game_of(SMALL))


@pytest.mark.parametrize("level", ["reactive", "reactive-easy"])
def test_the_best_response_scores_its_bound_through_the_real_step(level):
    gain, error = simulated_gain(small(), level, count=30, minutes=2)
    assert gain == pytest.approx(small().best_response(level), abs=3.5 * error + 2)


def test_it_is_hard_to_exploit_and_its_levels_are_in_order():
    gains = [small().best_response(level) for level in LEVELS]
    assert 0 <= gains[0] < 0.1 * solved(small().game, rounds=1).best_response()
    assert gains == sorted(gains)


def test_the_result_is_the_same_on_any_number_of_workers():
    one, three = (solved(game_of(SMALL), 30, workers).table() for workers in (1, 3))
    assert all(map(np.array_equal, one, three))


@pytest.mark.parametrize("standing_count", [True, False])
def test_nothing_pressed_on_any_tick_leads_to_a_view_that_the_table_lacks(standing_count):
    changes = {
        "feint_lockout_ticks": 14,
        "knockdown_damage": 7,
        "knockdown_ticks": 35,
        "round_ticks": 400,
    }
    rules = SMALL.model_copy(update=changes | {"standing_count": standing_count})
    more = {"defences": (*GUARDS, RING.defences.slip), "forbidden_chains": (("jab", "dig"),)}
    game, rng = game_of(rules, **more), np.random.default_rng(0)
    table = solved(game, rounds=1).table("reactive-easy")
    batch = Batch(
        game.fighters, rules, (lambda _: BatchAgent(1), partial(ReactiveAgent, table)), 40
    )
    met = set()
    for _ in range(1200):
        views = batch.views[1]
        is_free = (views["tick"] % BEAT == 0) & (views["own"]["ready_tick"] <= views["tick"])
        for view in views[is_free & ~batch.clocks["is_over"]]:
            met.add(view_key(view, batch.moves[1], batch.moves[0], BEAT))
        batch.inputs[0] = rng.integers(-40, batch.moves.shape[1], 40)
        batch.advance((rng, rng))
    assert len(met) > 300
    assert met <= set(table.keys.tolist())


def test_the_stronger_of_two_fighters_is_certainly_ahead():
    hard_jab = JAB.model_copy(update={"damage": 6})
    low, high = solved(game_of(FLAT, (hard_jab, DIG), (JAB, DIG))).value_range
    mirrored = solved(game_of(FLAT, (JAB, DIG), (hard_jab, DIG))).value_range
    assert 0 < low <= high
    assert -mirrored[1] <= high and low <= -mirrored[0]


def test_a_stalemate_is_named_with_what_would_break_it():
    guards = [guard.model_copy(update={"chip": 0}) for guard in GUARDS]
    slow = attack("slow", 28, recovery_ticks=40)
    solution = solved(game_of(FLAT, (slow,), defences=guards))
    assert is_stalemate(solution) and not is_stalemate(small())
    assert "slow" in dead_moves(solution, 0)
    for words in ("too quick to react to", "chip", "throw"):
        assert any(words in cure for cure in stalemate_cures(solution))


def test_a_fight_that_is_too_large_is_refused(monkeypatch):
    with pytest.raises(FightError, match="200 ticks in a startup"):
        game_of(FLAT.model_copy(update={"beat_ticks": 5}), (attack("slow", 200),))
    monkeypatch.setattr(worlds, "MAX_EDGES", 1000)
    with pytest.raises(FightError, match=r"too large to solve.*fewer attacks"):
        explore(game_of(SMALL))


def test_the_dice_are_marsaglias():
    assert next_dice(2463534242) == 723471715  # the first output for the seed in his paper
