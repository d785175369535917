"""What an attack's numbers imply: advantage, punishes, frame traps and reactions.

Advantage is the number of ticks by which the attacker is free before its opponent. Everything here
is arithmetic on the rules of the step, and assumes perfect timing on both sides.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from feintlab.strategy.fight.moves import Attack, Fighter, Level
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.state import move_numbers


@dataclass(frozen=True)
class FrameData:
    """Lists of moves have the most damaging first.

    `reaction_share` is how often an opponent who waits to see the attack defends in time.
    `punishers` are the opponent's attacks that cannot be stopped after it blocks this one, and
    `links` the attacker's own that cannot be stopped after a hit. A trap is a follow-up that can be
    stopped, but lands before the opponent's quickest attack would. One that `loops` can link, in
    one step or several, into itself: an infinite, unless pushback ends it. What knocks down has the
    advantage that its table gave, if it had one.
    """

    attack: Attack
    on_hit_ticks: int
    on_block_ticks: int
    knocks_down: bool
    reaction_share: float
    punishers: tuple[str, ...]
    links: tuple[str, ...]
    traps_on_block: tuple[str, ...]
    traps_on_hit: tuple[str, ...]
    loops: bool = False


def frame_data(fighter: Fighter, opponent: Fighter, rules: Rules) -> tuple[FrameData, ...]:
    """One record for each of `fighter`'s attacks, in order."""
    own_strikes, their_strikes = _strikes(fighter, opponent), _strikes(opponent, fighter)
    challenge_ticks = min(map(_ticks_to_land, opponent.attacks))
    bridges = {(first, second): ticks for first, second, ticks in fighter.bridge_ticks}
    forbidden = set(fighter.forbidden_chains)

    def follow_ups(first: Attack, advantage_ticks: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those that are certain, and those that are traps."""
        certain, traps = [], []
        for second, raise_ticks in own_strikes:
            pair = first.name, second.name
            gap_ticks = bridges.get(pair, 0) + _ticks_to_land(second) - advantage_ticks
            if pair in forbidden:
                continue
            if gap_ticks < raise_ticks:
                certain.append(second.name)
            elif gap_ticks < challenge_ticks:
                traps.append(second.name)
        return tuple(certain), tuple(traps)

    def record(attack: Attack) -> FrameData:
        busy_ticks = attack.active_ticks + attack.recovery_ticks
        down_ticks = int(move_numbers(attack, {}, rules)["down_ticks"])
        is_timed = attack.knockdown and rules.turns
        on_hit = (down_ticks if down_ticks and not is_timed else attack.hit_stun_ticks) - busy_ticks
        on_block = attack.block_stun_ticks - busy_ticks - _block_delay_ticks(opponent, attack.level)
        is_down = bool(down_ticks) or attack.hit_stun_ticks >= rules.knockdown_ticks
        links, traps_on_hit = ((), ()) if is_down else follow_ups(attack, on_hit)
        return FrameData(
            attack=attack,
            on_hit_ticks=on_hit,
            on_block_ticks=on_block,
            knocks_down=is_down,
            reaction_share=reaction_share(attack, _raise_ticks(opponent, attack.level), rules),
            punishers=tuple(
                reply.name
                for reply, raise_ticks in their_strikes
                if attack.sort == "strike" and _ticks_to_land(reply) + on_block < raise_ticks
            ),
            links=links,
            traps_on_block=follow_ups(attack, on_block)[1] if attack.sort == "strike" else (),
            traps_on_hit=traps_on_hit,
        )

    records = list(map(record, fighter.attacks))
    index = {attack.name: at for at, attack in enumerate(fighter.attacks)}
    linked = np.zeros((len(records), len(records)), bool)
    for row, data in zip(linked, records, strict=True):
        row[[index[name] for name in data.links]] = True
    circles = connected_components(linked, connection="strong")[1]
    loops = linked.diagonal() | (np.bincount(circles)[circles] > 1)
    return tuple(
        replace(data, loops=bool(is_in)) for data, is_in in zip(records, loops, strict=True)
    )


def reaction_share(attack: Attack, raise_ticks: int | None, rules: Rules) -> float:
    """The weight of the reaction times that leave `raise_ticks`; 0 if there is no defence."""
    if raise_ticks is None:
        return 0.0
    time_ticks = attack.startup_ticks - attack.visible_tick - raise_ticks
    reactions = zip(rules.reaction_ticks, rules.reaction_weights, strict=True)
    in_time = sum(weight for ticks, weight in reactions if ticks <= time_ticks)
    return in_time / sum(rules.reaction_weights)


def _ticks_to_land(attack: Attack) -> int:
    return attack.input_ticks + attack.startup_ticks


def _strikes(fighter: Fighter, target: Fighter) -> list[tuple[Attack, int]]:
    """Each attack but throws, most damaging first, with the time `target` needs to cover it."""
    attacks = sorted(fighter.attacks, key=lambda attack: (-attack.damage, attack.startup_ticks))
    return [(a, _raise_ticks(target, a.level) or 0) for a in attacks if a.sort != "throw"]


def _raise_ticks(fighter: Fighter, level: Level) -> int | None:
    return min((d.raise_ticks for d in fighter.defences if level in d.levels), default=None)


def _block_delay_ticks(fighter: Fighter, level: Level) -> int:
    blocks = [d for d in fighter.defences if d.kind == "block" and level in d.levels]
    return min(blocks, key=lambda d: d.raise_ticks).attacker_delay_ticks if blocks else 0
