"""Which lengths of a feint work. Its length is the tick of its reveal."""

from typing import NamedTuple

import numpy as np

from feintlab.strategy.fight.moves import Attack, Feint, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.plans.balance.outlook import outlook
from feintlab.strategy.plans.dual_action import DualAction
from feintlab.strategy.plans.matchup import match


class Opening(NamedTuple):
    """How often a feint draws a defence and its follow-up then lands clean, over reaction times.

    The opponent either counters with its quickest attack after that defence, or guards again.
    """

    bitten: float
    beats_counter: float
    beats_guard: float


def reveal_ticks(attack: Attack, most: int) -> list[int]:
    """From just before the attack can be seen to just before it lands."""
    last = attack.startup_ticks - 1
    spread = np.linspace(min(max(attack.visible_tick - 1, 0), last), last, most)
    return sorted(set(spread.round().astype(int).tolist()))


def revealed_on(feint: Feint, tick: int) -> Feint:
    """The same feint cut at another tick, with the same waits after its reveal."""
    cancel_tick = max(tick + feint.cancel_tick - feint.reveal_tick, 1)
    total_ticks = cancel_tick + feint.total_ticks - feint.cancel_tick
    return feint.model_copy(
        update={"reveal_tick": tick, "cancel_tick": cancel_tick, "total_ticks": total_ticks}
    )


def openings(fighter: Fighter, feint: Feint, rules: Rules) -> dict[str, Opening]:
    """For each attack that may follow the feint, against a watching copy of the fighter."""
    counter = min(fighter.attacks, key=lambda attack: (attack.startup_ticks, -attack.damage))
    allowed = [a for a in fighter.attacks if (feint.name, a.name) not in fighter.forbidden_chains]
    shares = np.zeros((len(allowed), len(Opening._fields)))
    for ticks, weight in zip(rules.reaction_ticks, rules.reaction_weights, strict=True):
        action = DualAction(fighter, feint, fighter, rules, ticks)
        for row, follow_up in zip(shares, allowed, strict=True):
            duels = action.play(follow_up, counter), action.play(follow_up, None)
            found = [duels[0].bitten, *(duel.bitten and duel.fate == "landed" for duel in duels)]
            row += np.array(found) * weight / sum(rules.reaction_weights)
    return {a.name: Opening(*row) for a, row in zip(allowed, shares.round(9).tolist(), strict=True)}


def value_alone(fighter: Fighter, feint: Feint, rules: Rules) -> float:
    """To a side that has this feint and no other, against one that has none."""
    names = {move.name for move in fighter.moves if not isinstance(move, Feint)} | {feint.name}
    chains = {
        key: tuple(chain for chain in getattr(fighter, key) if set(chain[:2]) <= names)
        for key in ("forbidden_chains", "bridge_ticks")
    }
    lone = fighter.model_copy(update={"feints": (feint,), **chains})
    return outlook(match(lone, lone, rules, "a")).value
