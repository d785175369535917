"""Scripted players with a person's eyes and hands, in several styles."""

import heapq
from functools import partial
from itertools import count

from feintlab.strategy.fight.moves import Attack, Defence
from feintlab.strategy.fight.sight import other_place_mm
from feintlab.strategy.fight.state import NO_MOVE
from feintlab.strategy.npc.person import Person

NOISE_TICKS = 3  # 50 ms, as a standard deviation
THINKING_TICKS = 12


class Amateur(Person):
    """It knows the rules and nothing of the solution, and its inputs go through a person's buffer.

    It guards what it sees coming, punishes what it sees is slow to recover, hits round a guard, and
    otherwise closes in and mixes things up. Noise can make a press late, but none comes before
    what prompted it was seen.
    """

    reaction_ticks = 18  # 300 ms

    def __init__(self):
        super().__init__()
        self._intentions, self._order = [], count()
        self._next_thought_tick, self._answered_tick = 0, -1

    def act(self, view):
        threat = view.threat
        if threat.move != NO_MOVE and threat.input_tick > self._answered_tick:
            self._answered_tick = threat.input_tick
            self._answer(view, self._theirs(threat.move))
        if view.tick >= max(self._next_thought_tick, view.own.ready_tick - 2 * NOISE_TICKS):
            self._think(view)
        while self._intentions and self._intentions[0][0] <= view.tick:
            heapq.heappop(self._intentions)[2]()
        return super().act(view)

    def _answer(self, view, attack):
        impact_tick = view.threat.impact_tick
        guard = self._guard(attack.level)
        if attack.sort == "strike" and impact_tick - view.tick >= guard.raise_ticks:
            self._intentions.clear()
            self._keep(guard, view.tick, impact_tick + NOISE_TICKS)

    def _think(self, view):
        tick = max(view.tick, view.own.ready_tick)
        if (move := self._choose(view, tick)) is None:
            self._keep(self._guard("head"), tick, tick + 2 * THINKING_TICKS)
        else:
            self._intend(tick, partial(self.press, move.name))
            self._next_thought_tick = tick + THINKING_TICKS

    def _choose(self, view, tick):
        """The move to press on `tick`, or None to guard."""
        reaching, theirs, roll = (
            self._reaching(view),
            self._theirs(view.seen.move),
            self.rng.random(),
        )
        guarded = theirs.levels if isinstance(theirs, Defence) and theirs.held else ()
        opening = [a for a in reaching if a.level not in guarded or a.sort == "throw"]
        if punish := self._punish(view, tick):
            return punish
        if guarded and opening:
            return _quickest(opening)
        if self._jab not in reaching:
            return self._step_in if roll < 0.7 else None
        if roll < 0.6:
            return _quickest(reaching)
        return reaching[self.rng.integers(len(reaching))] if roll < 0.7 else None

    def _punish(self, view, tick):
        is_spent = view.seen.impact_tick < view.tick and not view.seen.is_stunned
        spare_ticks = is_spent * (view.seen.free_tick - tick - NOISE_TICKS)
        in_time = [attack for attack in self._reaching(view) if attack.startup_ticks < spare_ticks]
        return max(in_time, key=lambda attack: attack.damage, default=None)

    def _reaching(self, view):
        gap_m = (view.own.place_mm + other_place_mm(view)) / 1000
        return [attack for attack in self.corner.fighter.attacks if attack.reach_m >= gap_m]

    @property
    def _jab(self):
        return min(self.corner.fighter.attacks, key=lambda attack: attack.startup_ticks)

    @property
    def _step_in(self):
        return max(self.corner.fighter.steps, key=lambda step: step.advance_m)

    def _keep(self, guard, first_tick, last_tick):
        self._intend(first_tick, partial(self.hold, guard.name))
        self._intend(last_tick, partial(self.hold, None))
        self._next_thought_tick = last_tick

    def _intend(self, tick, deed):
        noisy_tick = tick + round(self.rng.normal(0, NOISE_TICKS))
        heapq.heappush(self._intentions, (noisy_tick, next(self._order), deed))

    def _guard(self, level):
        return next(d for d in self.corner.fighter.defences if d.held and level in d.levels)

    def _theirs(self, index) -> Attack | Defence | None:
        return None if index == NO_MOVE else self.corner.fighters[1 - self.corner.side].moves[index]


class Masher(Amateur):
    """A beginner, who walks in, presses any attack, and never guards."""

    def _answer(self, view, attack):
        pass

    def _choose(self, view, tick):
        attacks = self.corner.fighter.attacks
        is_near = self._jab in self._reaching(view)
        return attacks[self.rng.integers(len(attacks))] if is_near else self._step_in


class Counterpuncher(Amateur):
    """It waits behind its guard, and hits back after a contact or a miss."""

    def _choose(self, view, tick):
        reaching = self._reaching(view)
        is_its_turn = (
            view.felt.tick >= view.tick - 3 * THINKING_TICKS and view.felt.ready_tick > tick
        )
        if self._jab not in reaching:
            return self._punish(view, tick) or (self._step_in if self.rng.random() < 0.3 else None)
        return self._punish(view, tick) or (_quickest(reaching) if is_its_turn else None)


class Feinter(Amateur):
    """It shows a slow blow, and as often as not pulls it back and jabs."""

    _has_feinted = False

    def _choose(self, view, tick):
        reaching, jab = self._reaching(view), self._jab
        has_feinted, self._has_feinted = self._has_feinted, False
        slow = [attack for attack in reaching if attack.startup_ticks > jab.startup_ticks]
        if jab not in reaching:
            return self._step_in
        if has_feinted or not slow or self.rng.random() < 0.4:
            return _quickest(reaching)
        bait, self._has_feinted = _quickest(slow), self.rng.random() < 0.5
        feints = [feint for feint in self.corner.fighter.feints if feint.attack == bait.name]
        return feints[0] if self._has_feinted else bait


class Kicker(Amateur):
    """It stays out of the jab's reach while it has room, and throws what reaches from there."""

    def _choose(self, view, tick):
        reaching, roll = self._reaching(view), self.rng.random()
        if not reaching:
            return self._step_in
        if self._jab not in reaching:
            return _quickest(reaching) if roll < 0.6 else None
        has_room = view.own.place_mm < self.corner.moves[0].arena.ropes_mm
        step_out = min(self.corner.fighter.steps, key=lambda step: step.advance_m)
        return step_out if has_room and roll < 0.6 else _quickest(reaching)


STYLES = Amateur, Counterpuncher, Feinter, Kicker, Masher


def _quickest(attacks):
    return min(attacks, key=lambda attack: (attack.startup_ticks, -attack.damage))
