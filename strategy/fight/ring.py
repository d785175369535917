"""A fighter as the rules have it fight: with the moves that they lend, and timed in their beats."""

from collections.abc import Iterator
from typing import Any

from feintlab.strategy.fight.defaults import Cut, default_feints
from feintlab.strategy.fight.moves import Attack, Defence, Feint, Fighter, Footstep
from feintlab.strategy.fight.rules import Rules, whole_beats


def equipped(fighter: Fighter, rules: Rules) -> Fighter:
    """The default rules change nothing, and neither does equipping a fighter a second time."""
    taken = {move.name for move in fighter.moves}
    attacks, defences, steps = list(fighter.attacks), list(fighter.defences), fighter.steps
    if rules.throw and not any(attack.sort == "throw" for attack in attacks):
        attacks.append(_lent(rules.throw, taken).model_copy(update={"sort": "throw"}))
    if rules.throw_break and not any(defence.kind == "break" for defence in defences):
        defences.append(_lent(rules.throw_break, taken).model_copy(update={"kind": "break"}))
    if rules.held_guards:
        held = {"held": True, "cover_ticks": 1, "recovery_ticks": rules.least_guard_ticks}
        defences = [
            d.model_copy(update=held) if d.kind == "block" and not d.held else d for d in defences
        ]
    if rules.distance and not steps:
        ticks, stride_m = rules.distance.step_ticks, rules.distance.step_m
        steps = (
            _lent(Footstep(name="step_in", total_ticks=ticks, advance_m=stride_m), taken),
            _lent(Footstep(name="step_out", total_ticks=ticks, advance_m=-stride_m), taken),
        )
    moves = {"attacks": tuple(attacks), "defences": tuple(defences), "steps": steps}
    fighter = fighter.model_copy(update=moves)
    return _in_beats(fighter, rules) if rules.beat_ticks > 1 else fighter


def _lent(move: Any, taken: set[str]) -> Any:
    name = move.name
    while name in taken:
        name += " (ring)"
    return move.model_copy(update={"name": name})


def _in_beats(fighter: Fighter, rules: Rules) -> Fighter:
    """Feints that come to the same cut are merged. A fighter without any is given some."""
    beat = rules.beat_ticks
    attacks = {attack.name: _attack(attack, beat) for attack in fighter.attacks}
    feints: dict[tuple[str, int], Feint] = {}
    for feint in fighter.feints or _default_feints(fighter, attacks, rules):
        rounded = _feint(feint, attacks[feint.attack], beat)
        feints.setdefault((feint.attack, rounded.reveal_tick), rounded)
    gone = {feint.name for feint in fighter.feints} - {feint.name for feint in feints.values()}
    return Fighter(
        name=fighter.name,
        health=fighter.health,
        attacks=tuple(attacks.values()),
        feints=tuple(feints.values()),
        defences=tuple(_defence(defence, beat) for defence in fighter.defences),
        steps=tuple(
            step.model_copy(update={"total_ticks": whole_beats(step.total_ticks, beat)})
            for step in fighter.steps
        ),
        forbidden_chains=tuple(pair for pair in fighter.forbidden_chains if gone.isdisjoint(pair)),
        bridge_ticks=tuple(link for link in fighter.bridge_ticks if gone.isdisjoint(link[:2])),
    )


def _default_feints(fighter: Fighter, attacks: dict[str, Attack], rules: Rules) -> list[Feint]:
    def cut(attack: Attack) -> Iterator[Cut]:
        """The last from which a quick blow beats the guard that the feint has drawn."""
        tick = max(attack.startup_ticks - 2 * rules.beat_ticks, rules.beat_ticks)
        yield tick, tick

    taken = [move.name for move in fighter.moves]
    price = {"cost": rules.feint_cost, "lockout_ticks": rules.feint_lockout_ticks}
    feints = default_feints(attacks.values(), rules, cut, taken)
    return [feint.model_copy(update=price) for feint in feints]


def _attack(attack: Attack, beat: int) -> Attack:
    """The lead after a hit is rounded, and not the stun, so that it keeps its sign."""
    tail_ticks = attack.active_ticks + attack.recovery_ticks
    tail, active_ticks = whole_beats(tail_ticks, beat), min(attack.active_ticks, beat)

    def stun(ticks: int) -> int:
        return whole_beats(ticks - tail_ticks + tail, beat)

    changes = {
        "startup_ticks": whole_beats(attack.startup_ticks, beat, least_beats=2),
        "active_ticks": active_ticks,
        "recovery_ticks": tail - active_ticks,
        "visible_tick": min(attack.visible_tick, 1),
        "hit_stun_ticks": stun(attack.hit_stun_ticks),
        "block_stun_ticks": whole_beats(attack.block_stun_ticks, beat),
        "counter_stun_ticks": attack.counter_stun_ticks and stun(attack.counter_stun_ticks),
    }
    return attack.model_copy(update=changes)


def _feint(feint: Feint, attack: Attack, beat: int) -> Feint:
    reveal_tick = min(whole_beats(feint.reveal_tick, beat), attack.startup_ticks - beat)
    cancel_tick = reveal_tick + whole_beats(feint.cancel_tick - feint.reveal_tick, beat)
    changes = {
        "reveal_tick": reveal_tick,
        "cancel_tick": cancel_tick,
        "total_ticks": max(reveal_tick + feint.total_ticks - feint.reveal_tick, cancel_tick),
        "lockout_ticks": whole_beats(feint.lockout_ticks, beat, least_beats=0),
    }
    return feint.model_copy(update=changes)


def _defence(defence: Defence, beat: int) -> Defence:
    """A held guard must be given on every beat, and then covers the next."""
    changes = {
        "raise_ticks": whole_beats(defence.raise_ticks, beat),
        "cover_ticks": whole_beats(defence.cover_ticks, beat),
        "recovery_ticks": whole_beats(defence.recovery_ticks, beat, least_beats=0),
        "release_ticks": whole_beats(defence.release_ticks, beat),
        "attacker_delay_ticks": whole_beats(defence.attacker_delay_ticks, beat, least_beats=0),
    }
    if defence.held:
        changes |= {"cover_ticks": 1}
    return defence.model_copy(update=changes)
