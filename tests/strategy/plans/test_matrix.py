"""Reward matrices, against cases worked by hand and against a slow model that skips nothing."""

import numpy as np
import pytest

from feintlab.strategy.fight.moves import LEVELS, Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import HIT, NEVER, NO_MOVE
from feintlab.strategy.plans.matchup import match
from feintlab.strategy.plans.matrix import reward_matrix, score_plans
from tests.strategy.fighters import ALL_DEFENCES, FOUR_PUNCHES, made_fighter
from tests.strategy.stepping import Fight

FIGHTER = made_fighter(FOUR_PUNCHES[::3])
JAB, BODY_SHOT = FIGHTER.attacks


def cell(plan_a, plan_b, situation="neutral", fighter=FIGHTER, **rules):
    matchup = match(fighter, fighter, Rules(**rules))
    rows, columns = ([plan.name for plan in plans] for plans in matchup.plans)
    return reward_matrix(matchup, situation)[rows.index(plan_a), columns.index(plan_b)]


def test_cells_worked_by_hand():
    assert cell("jab", "body shot") == JAB.damage
    assert cell("jab", "jab") == 0
    assert cell("jab", "jab", "a_ahead") == JAB.damage
    # The jab is slipped, and B's own jab lands in the opening.
    assert cell("jab", "watch 60 to slip > jab") == -JAB.damage


def test_a_feint_works_only_because_it_is_seen():
    plans = "jab feint 12 > jab", "watch 60 to slip > jab"
    assert cell(*plans) == JAB.damage
    assert cell(*plans, invisible_feints=True) == cell("pause 18 > jab", plans[1]) == -JAB.damage


def test_a_bridge_delays_the_second_move():
    plans = "jab feint 12 > jab", "pause 25 > jab"
    bridged = FIGHTER.model_copy(update={"bridge_ticks": (("jab feint 12", "jab", 10),)})
    assert (cell(*plans), cell(*plans, fighter=bridged)) == (JAB.damage, -JAB.damage)


def test_swapping_seats_negates_the_matrix_on_any_number_of_workers():
    other = made_fighter(FOUR_PUNCHES[1:3], styles=ALL_DEFENCES)
    forward = reward_matrix(match(FIGHTER, other, Rules(), "a"), "a_ahead", workers=1)
    backward = reward_matrix(match(other, FIGHTER, Rules(), "b"), "b_ahead", workers=3)
    np.testing.assert_allclose(forward, -backward.T, atol=1e-11)
    again = reward_matrix(match(FIGHTER, other, Rules(), "a"), "a_ahead", workers=3)
    assert np.array_equal(forward, again)


class SlowNpc:
    """Asked on every tick. It sees by looking up what the opponent was doing a reaction ago."""

    def __init__(self, matchup, side, plan, draw):
        self.own, self.other = matchup.fighters[side], matchup.fighters[1 - side]
        self.steps = matchup.plan_tables[side][plan].tolist()
        self.start, self.reaction = (draw[f"{key}_{'ab'[side]}"] for key in ("delay", "reaction"))
        self.margin, self.since, self.history = draw["margin_ticks"], None, []

    def input(self, tick, state):
        while tick >= max(self.start, state["ready_tick"]):
            move, wait, *stance = self.steps[0]
            self.since = tick if self.since is None else self.since
            is_due = tick >= self.since + wait
            if move != NO_MOVE:
                locked = isinstance(self.own.moves[move], Feint) and tick < state["feint_tick"]
                return self.advance(move) if is_due and not locked else NO_MOVE
            if not is_due:
                defence = self.react(tick, stance)
                return self.advance(defence) if defence != NO_MOVE and wait != NEVER else defence
            self.advance(NO_MOVE)
        return NO_MOVE

    def advance(self, move):
        self.steps, self.since = self.steps[1:], None
        return move

    def react(self, tick, stance):
        then = tick - self.reaction
        index, start = self.history[then] if then >= 0 else (NO_MOVE, 0)
        strike = self.other.moves[index] if index != NO_MOVE else None
        if isinstance(strike, Feint) and then - start <= strike.reveal_tick:
            strike = self.other.move(strike.attack)
        if not isinstance(strike, Attack) or then - start < strike.visible_tick:
            return NO_MOVE
        choice = stance[LEVELS.index(strike.level)]
        if choice == NO_MOVE:
            return NO_MOVE
        spare = start + strike.startup_ticks - tick - self.own.moves[choice].raise_ticks
        return choice if 0 <= spare <= self.margin else NO_MOVE


def slow_score(matchup, plans, draw):
    fight = Fight(matchup.fighters, matchup.rules)
    npcs = [SlowNpc(matchup, side, plans[side], draw) for side in (0, 1)]
    while True:
        fight.step(*(npc.input(fight.tick, s) for npc, s in zip(npcs, fight.sides, strict=True)))
        for npc, seen in zip(npcs, fight.sides[::-1], strict=True):
            npc.history.append((seen["move"], seen["start_tick"]))
        done = all(npc.steps[0][1] == NEVER for npc in npcs)
        if HIT in fight.sides["outcome"] or (done and min(fight.sides["contact_tick"]) == NEVER):
            return fight.sides["health"][0] - fight.sides["health"][1]


@pytest.mark.parametrize("situation", ["neutral", "b_ahead"])
def test_skipping_ticks_and_sharing_prefixes_change_no_cell(situation):
    rules = Rules(reaction_ticks=[11, 21], reaction_weights=[1, 3], start_offset_ticks=[1])
    costly = [f.model_copy(update={"cost": 0.5, "lockout_ticks": 9}) for f in FIGHTER.feints]
    a = Fighter(**dict(FIGHTER) | {"feints": costly, "bridge_ticks": [(costly[0].name, "jab", 4)]})
    matchup = match(a, made_fighter(styles=ALL_DEFENCES[2:5]), rules)
    matrix = reward_matrix(matchup, situation)
    for plans in np.random.default_rng(1).integers(matrix.shape, size=(120, 2)).tolist():
        draws = matchup.draws[situation]
        expected = sum(draw["weight"] * slow_score(matchup, plans, draw) for draw in draws)
        assert matrix[tuple(plans)] == pytest.approx(expected, abs=1e-9), plans


@pytest.mark.parametrize("seed", range(12))
def test_sharing_an_exchange_among_reaction_times_changes_no_cell(seed):
    chance = np.random.default_rng(seed)
    rules = Rules(
        lookahead_ticks=220,
        reaction_ticks=(chance.integers(1, 25) + np.array([0, 1, 2, 7, -1]) + 1).tolist(),
        reaction_weights=[1, 2, 3, 4, 5],
        start_offset_ticks=[seed % 3],
        defence_margin_ticks=int(chance.integers(15)),
        scoring="summed" if seed % 2 else "first_hit",
    )
    matchup = match(FIGHTER, made_fighter(styles=ALL_DEFENCES), rules)
    a, b = (table[np.sort(chance.integers(len(table), size=60))] for table in matchup.plan_tables)
    draws = matchup.draws["neutral"]
    apart = sum(score_plans(matchup.moves, a, b, draws[[at]], 1) for at in range(len(draws)))
    np.testing.assert_allclose(score_plans(matchup.moves, a, b, draws, 1), apart, atol=1e-9)
