"""The plans of a fighter who holds a guard, as in the games that frame data comes from.

Under the rule `turns` an exchange is one decision: attack at once, feint first, or wait behind a
guard and then attack. It ends at the first contact. Whoever is then free in time punishes or links
with the most damaging attack that is certain. A link leaves its victim down, which stands in for
the pushback that ends such combos.
"""

import math
from collections.abc import Iterator

from feintlab.strategy.fight.moves import Attack, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.plans.steps import Step, chains_of, move_steps, resting_stance

MOST_FOOTSTEPS = 4

Opening = tuple[Step, ...]


def takes_turns(fighter: Fighter, rules: Rules) -> bool:
    return rules.turns and any(defence.is_instant_guard for defence in fighter.defences)


def turns_of(
    fighter: Fighter, rules: Rules, may_feint: bool
) -> Iterator[tuple[tuple[Step, ...], tuple[int, ...]]]:
    """Each plan's steps and the wait before each. Plans that begin alike are neighbours."""
    chains, moves = chains_of(fighter), fighter.moves
    attacks = sorted(fighter.attacks, key=lambda a: (a.startup_ticks, -a.damage, a.name))
    endings = move_steps(attacks, fighter, rules, chains)
    feints = move_steps(fighter.feints if may_feint else (), fighter, rules, chains)
    for opening in ((), *_waits(fighter, rules), *((feint,) for feint in feints)):
        for ending in endings:
            attack = moves[ending.moves[0]]
            assert isinstance(attack, Attack)
            bridge_ticks = (
                chains.get((opening[-1].chains_as, ending.chains_as), 0) if opening else 0
            )
            if bridge_ticks is None:
                continue
            walk = _walk(attack, fighter, rules)
            is_feinted = bool(opening) and opening[0] in feints
            set_up = (*walk, *opening) if is_feinted else (*opening, *walk)
            wait_ticks = bridge_ticks + attack.input_ticks
            if sum(s.ticks for s in set_up) + wait_ticks + ending.ticks <= rules.lookahead_ticks:
                yield (*set_up, ending), (*(0 for _ in set_up), wait_ticks)


def _waits(fighter: Fighter, rules: Rules) -> Iterator[Opening]:
    """Each guard, changed for what is seen coming. The first is also held whatever is seen."""
    index = {move.name: at for at, move in enumerate(fighter.moves)}
    guards = [defence for defence in fighter.defences if defence.is_instant_guard]
    head, body, legs = resting_stance(fighter)
    head = next((index[guard.name] for guard in guards if guard.crouches), head)
    stances = {"watch": (head, body, legs), "hold": (NO_MOVE,) * 3}
    for guard, verb in (*((guard, "watch") for guard in guards), (guards[0], "hold")):
        raised = Step(guard.name, 1, moves=(index[guard.name],), chains_as=index[guard.name])
        for ticks in sorted(set(rules.watch_ticks)):
            yield raised, Step(f"{verb} {ticks}", ticks, defences=stances[verb])


def _walk(attack: Attack, fighter: Fighter, rules: Rules) -> Opening:
    """The steps that bring an attack into reach from where a round starts."""
    stride = next((step for step in fighter.steps if step.advance_m > 0), None)
    if not (rules.distance and stride):
        return ()
    reach_m = rules.distance.reach_m if attack.reach_m is None else attack.reach_m
    lacking_m = rules.distance.start_gap_m - max(reach_m, rules.distance.nearest_m)
    count, at = math.ceil(round(lacking_m / stride.advance_m, 6)), fighter.moves.index(stride)
    step = Step(stride.name, stride.total_ticks, moves=(at,), chains_as=at)
    return (step,) * min(count, MOST_FOOTSTEPS)
