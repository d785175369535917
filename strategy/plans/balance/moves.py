"""Which moves matter to a fighter who meets itself: their use, their loss and their shortfall."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from feintlab.strategy.compiled import kernel
from feintlab.strategy.fight.moves import LEVELS, Attack, Fighter
from feintlab.strategy.fight.state import NO_MOVE, fresh_sides
from feintlab.strategy.plans.balance.outlook import Outlook, Supports, outlook
from feintlab.strategy.plans.exchange import Workspace, new_workspace, play_exchange
from feintlab.strategy.plans.leads import PlanGame
from feintlab.strategy.plans.matchup import Matchup
from feintlab.strategy.plans.matrix import score_plans
from feintlab.strategy.plans.punishing import punisher
from feintlab.strategy.plans.steps import resting_stance
from feintlab.strategy.solve.minimax import chosen_equilibrium
from feintlab.strategy.solve.player import Mixes

_STANCE = [f"{level}_defence" for level in LEVELS]


class Shortfall(NamedTuple):
    """How far a move's best plan is below the value, and the damage that would close the gap.

    None means that no plan has the move, or for `extra_damage` that it never lands.
    """

    points: float | None
    extra_damage: float | None


def most_varied_mixes(matchup: Matchup, game: PlanGame) -> Mixes:
    found = chosen_equilibrium(game.players, game.mixes, costs=matchup.tie_breaks)
    return found.row, found.column


def starts_per_exchange(matchup: Matchup, game: PlanGame, mixes: Mixes) -> np.ndarray:
    """How often A starts each move. Twins share their count."""
    work = new_workspace()
    fighter, table, fresh = (
        matchup.fighters[0],
        matchup.plan_tables[0],
        fresh_sides(matchup.fighters),
    )
    fresh["health"] = np.inf
    starts, planned = np.zeros((2, len(fighter.moves)))
    rows, columns = (np.flatnonzero(mix) for mix in mixes)
    own, other = (table[rows], mixes[0][rows]), (matchup.plan_tables[1][columns], mixes[1][columns])
    _count(planned, starts, matchup.moves, fresh, fresh.copy(), *own, *other, game.draws, work)
    for twins in _twins(matchup):
        starts[list(twins)] += planned[twins[0]] / len(twins)
    return starts


@kernel
def _count(
    planned: np.ndarray,
    answers: np.ndarray,
    moves: np.ndarray,
    fresh: np.ndarray,
    sides: np.ndarray,
    rows: np.ndarray,
    row_mix: np.ndarray,
    columns: np.ndarray,
    column_mix: np.ndarray,
    draws: np.ndarray,
    work: Workspace,
) -> None:
    """Add up A's presses, parted by whether they answered something seen.

    A guard that is given again while it is held counts once.
    """
    for i in range(len(rows)):
        for j in range(len(columns)):
            for d in range(len(draws)):
                sides[0] = fresh[0]
                sides[1] = fresh[1]
                play_exchange(moves, sides, rows[i], columns[j], draws[d], 0, work)
                last = NO_MOVE
                for at in range(work.tally[0].presses):
                    press = work.presses[at]
                    if press.side == 0 and not (press.move == last and moves[0, last].is_held):
                        last = press.move
                        counts = planned if press.cause == NO_MOVE else answers
                        counts[press.move] += row_mix[i] * column_mix[j] * draws[d].weight


def plans_with(matchup: Matchup, move: int) -> np.ndarray:
    """Whether each of A's plans has the move or its twin, as a step or a special stance."""
    table = matchup.plan_tables[0]
    first = next((twins[0] for twins in _twins(matchup) if move in twins), move)
    having = table["move"] == first
    for field, resting in zip(_STANCE, resting_stance(matchup.fighters[0]), strict=True):
        having |= (table[field] == move) & (move != resting)
    return having.any(axis=1)


def with_its_feints(fighter: Fighter, move: int) -> set[int]:
    name, first = fighter.moves[move].name, len(fighter.attacks)
    return {move} | {at for at, feint in enumerate(fighter.feints, first) if feint.attack == name}


def loss_without(matchup: Matchup, moves: Collection[int], hints: Supports) -> float | None:
    """What A loses by never using these moves. None if that leaves it no plan."""
    table, resting = matchup.plan_tables[0].copy(), resting_stance(matchup.fighters[0])
    gone = [twins[0] for twins in _twins(matchup) if set(twins) <= set(moves)]
    barred = np.isin(table["move"], gone)
    for field, usual in zip(_STANCE, resting, strict=True):
        is_gone = np.isin(table[field], list(moves))
        barred |= is_gone & (table[field] != usual)
        table[field][is_gone] = NO_MOVE
    rows = np.flatnonzero(~barred.any(axis=1))
    if not len(rows):
        return None
    is_needed = not all(np.isin(own, rows).all() for own, _ in hints.values())
    if not is_needed and not set(moves) & {*resting, *_punishers(matchup)}:
        return 0.0
    numbers = matchup.moves.copy()
    numbers["total_ticks"][0, [at for at in gone if at < len(matchup.fighters[0].attacks)]] = 0
    lessened = replace(matchup, moves=numbers, plan_tables=(table, matchup.plan_tables[1]))
    return 0.0 - outlook(lessened, hints, rows).value


def shortfall(seen: Outlook, mix: np.ndarray, move: int) -> Shortfall:
    """In the first exchange, against an opponent who plays `mix` and does not adapt."""
    matchup, faced = seen.matchup, np.flatnonzero(mix)
    own = matchup.plan_tables[0][plans_with(matchup, move)]
    if not len(own):
        return Shortfall(None, None)

    def scores(moves: np.ndarray) -> np.ndarray:
        return (
            score_plans(moves, own, matchup.plan_tables[1][faced], seen.first.draws, 1) @ mix[faced]
        )

    now = scores(matchup.moves)
    gaps = np.maximum(seen.first.value - now, 0).round(9)
    if not isinstance(matchup.fighters[0].moves[move], Attack):
        return Shortfall(float(gaps.min()), None)
    harder = matchup.moves.copy()
    twins, attack = (
        list(next(t for t in _twins(matchup) if move in t)),
        matchup.fighters[0].attacks[move],
    )
    harder["damage"][0, twins] += 1 - attack.escape
    counter_share = matchup.rules.counter_bonus if attack.counter_damage is None else -1
    harder["counter_bonus"][0, twins] += (1 - attack.escape) * counter_share
    gains = scores(harder) - now
    lands = gains > 1e-9
    return Shortfall(
        float(gaps.min()), float((gaps[lands] / gains[lands]).min()) if lands.any() else None
    )


def outclassed_by(attack: Attack, fighter: Fighter) -> str | None:
    """The hardest attack of its level and sort that is worse in no number, and better in one."""

    def merits(a: Attack) -> np.ndarray:
        busy_ticks, hit_ticks = a.active_ticks + a.recovery_ticks, a.hit_stun_ticks
        counter = a.counter_damage or a.damage, a.knockdown or a.counter_knockdown or 0
        on_hit = np.inf if a.knockdown else hit_ticks - busy_ticks
        leads = a.block_stun_ticks - busy_ticks, on_hit, -a.startup_ticks - a.input_ticks
        extras = -a.ducked, -a.escape, (a.chip or 0) * a.damage, a.reach_m or 0
        return np.array([a.damage, *counter, *leads, *extras], float)

    own = merits(attack)
    rivals = (a for a in fighter.attacks if (a.level, a.sort) == (attack.level, attack.sort))
    better = [a for a in rivals if (merits(a) >= own).all() and (merits(a) > own).any()]
    return min(better, key=lambda a: (-a.damage, a.name)).name if better else None


def _punishers(matchup: Matchup) -> set[int]:
    """A's attacks that are thrown outside any plan, at one lead or another."""
    longest_ticks = max(a.input_ticks + a.startup_ticks for a in matchup.fighters[0].attacks)
    leads = range(longest_ticks + 2 if matchup.rules.turns else 0)
    return {punisher(matchup.moves[0], lead_ticks, 0) for lead_ticks in leads}


def _twins(matchup: Matchup) -> set[tuple[int, ...]]:
    """The sets of A's interchangeable moves. Its plan table names the first of each."""
    return {step.moves for plan in matchup.plans[0] for step in plan.steps if step.moves}
