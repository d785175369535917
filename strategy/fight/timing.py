"""From clip time to game time: default frame data for moves measured in animation clips.

Raw clips are too slow and too unlike each other to make a game. A fighter's fastest strike is given
a startup that can just be reacted to; the others keep their order, drawn closer together.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from feintlab.strategy.fight.moves import Attack, Level
from feintlab.strategy.fight.rules import Rules, Timing
from feintlab.strategy.record import TICKS_PER_SECOND

TICK_S = 1 / TICKS_PER_SECOND


@dataclass(frozen=True)
class MeasuredStrike:
    """The lengths of a strike's three stages in its clip."""

    name: str
    level: Level
    startup_s: float
    active_s: float
    recovery_s: float


def default_attacks(strikes: Sequence[MeasuredStrike], rules: Rules) -> tuple[Attack, ...]:
    """One attack for each of a fighter's strikes, in order. Each depends on the whole set."""
    if not strikes:
        return ()
    startups = _startups_ticks([max(strike.startup_s, TICK_S) for strike in strikes], rules.timing)
    tails = [max(strike.recovery_s, TICK_S) / max(strike.startup_s, TICK_S) for strike in strikes]
    return tuple(
        _attack(strike, startup, tail / median(tails), rules.timing)
        for strike, startup, tail in zip(strikes, startups, tails, strict=True)
    )


def attack_with(name: str, level: Level, startup_ticks: int, timing: Timing) -> Attack:
    """The usual attack for a startup that is given in ticks."""
    return _attack(MeasuredStrike(name, level, 0, 0, 0), startup_ticks, 1.0, timing)


def _startups_ticks(startups_s: Sequence[float], timing: Timing) -> list[int]:
    """A power law from the fastest, flattened if the slowest would pass its limit."""
    shortest_s = min(startups_s)
    spread = math.log(max(startups_s) / shortest_s)
    room = math.log(timing.slowest_startup_ticks / timing.fastest_startup_ticks)
    exponent = min(timing.startup_exponent, room / spread) if spread else 0.0
    return [round(timing.fastest_startup_ticks * (s / shortest_s) ** exponent) for s in startups_s]


def _attack(strike: MeasuredStrike, startup_ticks: int, tail: float, timing: Timing) -> Attack:
    """`tail` is the clip's recovery for its startup, as a multiple of the fighter's usual one."""
    active_ticks = min(max(round(strike.active_s * TICKS_PER_SECOND), 2), timing.max_active_ticks)
    stretch = min(max(tail, 0.5), 2.0) ** timing.recovery_exponent
    recovery_ticks = round(timing.recovery_per_startup * startup_ticks * stretch)
    slowness = startup_ticks / timing.fastest_startup_ticks
    damage = round(timing.fastest_damage * slowness**timing.damage_exponent, 1)
    advantage_ticks = round(timing.hit_advantage_per_damage * damage)
    return Attack(
        name=strike.name,
        startup_ticks=startup_ticks,
        active_ticks=active_ticks,
        recovery_ticks=recovery_ticks,
        damage=damage,
        level=strike.level,
        visible_tick=round(timing.visible_share * startup_ticks),
        hit_stun_ticks=active_ticks + recovery_ticks + advantage_ticks,
        block_stun_ticks=timing.block_stun_ticks,
    )
