"""How exchanges end, in full: the damage to each side, the time taken and the next situation."""

from dataclasses import dataclass

import numpy as np

from feintlab.strategy.bouts.replay import Situation
from feintlab.strategy.compiled import kernel, record_type
from feintlab.strategy.fight.state import fresh_sides
from feintlab.strategy.plans.exchange import Workspace, aftermath, new_workspace, play_exchange
from feintlab.strategy.plans.matchup import Matchup


@dataclass
class ExchangeEnding:
    damage_to_a: float
    damage_to_b: float
    hits_a: int
    hits_b: int
    situation: int  # the next one, as an index into SITUATIONS
    ticks: int  # to the next exchange, without the footwork that comes before an even start


def endings(
    matchup: Matchup, situation: Situation, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """Endings by A's plan, B's plan and draw, for fighters too healthy to be knocked out."""
    draws, fresh = matchup.draws[situation], fresh_sides(matchup.fighters)
    fresh["health"] = 100 * max(
        (moves["damage"] + moves["counter_bonus"].clip(0)).max() + moves["cost"].max() + 1
        for moves in matchup.moves
    )
    found = np.zeros((len(rows), len(columns), len(draws)), record_type(ExchangeEnding))
    plans = matchup.plan_tables[0][rows], matchup.plan_tables[1][columns]
    _play_all(
        found,
        matchup.moves,
        fresh,
        fresh.copy(),
        *plans,
        draws,
        matchup.lead_ticks,
        new_workspace(),
    )
    for field in ("damage_to_a", "damage_to_b"):
        found[field] = found[field].round(9)
    return found


@kernel
def _play_all(
    found: np.ndarray,
    moves: np.ndarray,
    fresh: np.ndarray,
    sides: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    draws: np.ndarray,
    lead_ticks: int,
    work: Workspace,
) -> None:
    tally = work.tally[0]
    for i in range(len(rows)):
        for j in range(len(columns)):
            for d in range(len(draws)):
                sides[0], sides[1] = fresh[0], fresh[1]
                play_exchange(moves, sides, rows[i], columns[j], draws[d], 0, work)
                ending = found[i, j, d]
                ending.damage_to_a = fresh[0].health - sides[0].health
                ending.damage_to_b = fresh[1].health - sides[1].health
                ending.hits_a, ending.hits_b = tally.hits_a, tally.hits_b
                ending.situation, ending.ticks = aftermath(
                    sides, tally.end_tick, lead_ticks, draws[d].is_turn
                )
