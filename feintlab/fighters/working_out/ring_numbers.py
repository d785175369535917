"""Frame data for the ring, where a strike pays for what it is good at.

On a beat and a grid, strikes of one level, reach and startup do the same job, and only the hardest
would be thrown. So each is given a part to play, from its level, its reach and its clip's pace:

- The jab is the quickest of the short strikes, to the head if any is. Nobody can react to it.
- Every other takes a beat longer, and a beat more for each step by which it outreaches the jab.
- A short blow at the jab's level meets the guard that is up already, so it drives through that.
  One that spans the ring does not, since nobody can keep away from it.
- The second strike with the same part hits harder, at more risk. A third is as the first.

The constants were chosen by solving fights; `python -m benchmarks fights.ring` tries them.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from feintlab.feint.strikes.attack import AttackClip
from feintlab.fighters.working_out.reach import ring_reach_m
from feintlab.strategy.fight.moves import Attack, Level
from feintlab.strategy.fight.rules import Rules, whole_beats

MOST_ATTACKS = 8  # More make the fight slow to solve, and find no part to play.
_ACTIVE_TICKS = 3
_STEP_DISCOUNT = 0.8  # on damage, for each step of reach past the jab's
_SECOND_JAB, _SECOND_BLOW = 1.4, 1.45  # times the damage of the first with that part
_GUARDED_PREMIUM, _LONG_GUARDED_PREMIUM = 1.4, 1.15  # on damage at the jab's level
_DRIVING_CHIP, _LONG_CHIP = 0.5, 0.3


class RingStrike(NamedTuple):
    """What its clip says of an attack."""

    level: Level
    startup_s: float
    reach_m: float


class _Part(NamedTuple):
    is_jab: bool
    is_guarded: bool  # by the guard that stops the jab
    steps: int  # by which it outreaches the jab
    spans_ring: bool
    rank: int = 0  # among the strikes with this part, from the quickest clip


def is_ring(rules: Rules) -> bool:
    return rules.distance is not None and rules.beat_ticks > 1


def strikes_of(attacks: Iterable[AttackClip], rules: Rules) -> dict[str, RingStrike]:
    return {
        a.clip.name: RingStrike(
            a.strike.level, a.strike.contact / a.clip.fps, ring_reach_m(a, rules)
        )
        for a in attacks
    }


def ring_attacks(strikes: Mapping[str, RingStrike], rules: Rules) -> tuple[Attack, ...]:
    """One attack for each of a fighter's strikes, in order. Each depends on the whole set."""
    parts = _parts(strikes, rules)
    return tuple(_attack(name, each.level, parts[name], rules) for name, each in strikes.items())


def spare_strikes(strikes: Mapping[str, RingStrike], rules: Rules) -> set[str]:
    """Those past MOST_ATTACKS. The jabs and one for each part stay; the too short go first."""
    parts = _parts(strikes, rules)

    def lateness(name: str) -> tuple[bool, int, int]:
        part = parts[name]
        return part.steps < 0, part.rank - part.is_jab, part.steps

    ranked = sorted(parts, key=lateness)
    return set(ranked[MOST_ATTACKS:])


def _parts(strikes: Mapping[str, RingStrike], rules: Rules) -> dict[str, _Part]:
    distance = rules.distance
    assert distance
    names = sorted(strikes, key=lambda name: strikes[name].startup_s)
    past_m = {n: min(strikes[n].reach_m, distance.furthest_m) - distance.nearest_m for n in names}
    steps = {name: int(round(past_m[name] / distance.step_m, 6)) for name in names}
    jab_steps = sorted(steps.values())[len(names) // 4]  # A swordsman's one kick is not his jab.
    short = [name for name in names if steps[name] == jab_steps]
    is_high = any(strikes[name].level == "head" for name in short)
    guarded = [name for name in names if (strikes[name].level == "head") == is_high]
    jabs = [name for name in short if name in guarded]
    jabs = jabs[: 2 if len(jabs) > 2 else 1]
    parts, counts = {}, Counter[_Part]()
    for name in names:
        spans_ring = strikes[name].reach_m >= distance.furthest_m
        part = _Part(name in jabs, name in guarded, steps[name] - jab_steps, spans_ring)
        parts[name] = part._replace(rank=counts[part])
        counts[part] += 1
    return parts


def _attack(name: str, level: Level, part: _Part, rules: Rules) -> Attack:
    timing, beat, is_second = rules.timing, rules.beat_ticks, part.rank % 2 == 1
    jab_ticks = whole_beats(timing.fastest_startup_ticks, beat, least_beats=2)
    slowest_ticks = max(whole_beats(timing.slowest_startup_ticks, beat), jab_ticks)
    startup_ticks = min(
        jab_ticks + beat * (not part.is_jab) * (1 + max(part.steps, 0)), slowest_ticks
    )
    damage = timing.fastest_damage * (startup_ticks / jab_ticks) ** timing.damage_exponent
    tail_ticks, block_stun_ticks, chip = jab_ticks, timing.block_stun_ticks, None
    if part.is_jab:
        damage *= _SECOND_JAB**is_second
        tail_ticks += beat * is_second
    elif part.steps > 0:
        damage *= _STEP_DISCOUNT**part.steps * _LONG_GUARDED_PREMIUM**part.is_guarded
        tail_ticks += beat
        # With more chip on a blow that spans the ring, both would sooner trade it than guard.
        chip = _LONG_CHIP if part.steps > 1 and not part.spans_ring else None
    elif part.spans_ring or not part.is_guarded:
        damage *= _SECOND_BLOW**is_second * _LONG_GUARDED_PREMIUM**part.is_guarded
        tail_ticks += beat * is_second
    elif is_second:
        damage *= _GUARDED_PREMIUM * _SECOND_BLOW
    else:
        damage *= _GUARDED_PREMIUM
        block_stun_ticks, chip = tail_ticks, _DRIVING_CHIP
    active_ticks = min(_ACTIVE_TICKS, beat)
    return Attack(
        name=name,
        level=level,
        startup_ticks=startup_ticks,
        active_ticks=active_ticks,
        recovery_ticks=tail_ticks - active_ticks,
        damage=round(damage, 1),
        visible_tick=round(timing.visible_share * startup_ticks),
        hit_stun_ticks=tail_ticks + beat * (not part.is_jab),
        block_stun_ticks=block_stun_ticks,
        chip=chip,
    )
