"""A scripted player with a person's eyes and hands."""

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
        fighter, rng = self.corner.fighter, self.rng
        tick, gap_m = max(view.tick, view.own.ready_tick), self._gap_m(view)
        reaching = [attack for attack in fighter.attacks if attack.reach_m >= gap_m]
        quickest = min(fighter.attacks, key=lambda attack: attack.startup_ticks)
        is_spent = view.seen.impact_tick < view.tick and not view.seen.is_stunned
        spare_ticks = is_spent * (view.seen.free_tick - tick - NOISE_TICKS)
        punishing = [attack for attack in reaching if attack.startup_ticks < spare_ticks]
        theirs = self._theirs(view.seen.move)
        guarded = theirs.levels if isinstance(theirs, Defence) and theirs.held else ()
        opening = [a for a in reaching if a.level not in guarded or a.sort == "throw"]
        roll, move = rng.random(), None
        if punishing:
            move = max(punishing, key=lambda attack: attack.damage)
        elif guarded and opening:
            move = min(opening, key=lambda attack: (attack.startup_ticks, -attack.damage))
        elif gap_m > quickest.reach_m:
            move = max(fighter.steps, key=lambda step: step.advance_m) if roll < 0.7 else None
        elif roll < 0.6:
            move = min(reaching, key=lambda attack: (attack.startup_ticks, -attack.damage))
        elif roll < 0.7:
            move = reaching[rng.integers(len(reaching))]
        if move is None:
            self._keep(self._guard("head"), tick, tick + 2 * THINKING_TICKS)
        else:
            self._intend(tick, partial(self.press, move.name))
            self._next_thought_tick = tick + THINKING_TICKS

    def _keep(self, guard, first_tick, last_tick):
        self._intend(first_tick, partial(self.hold, guard.name))
        self._intend(last_tick, partial(self.hold, None))
        self._next_thought_tick = last_tick

    def _intend(self, tick, deed):
        noisy_tick = tick + round(self.rng.normal(0, NOISE_TICKS))
        heapq.heappush(self._intentions, (noisy_tick, next(self._order), deed))

    def _gap_m(self, view):
        return (view.own.place_mm + other_place_mm(view)) / 1000

    def _guard(self, level):
        return next(d for d in self.corner.fighter.defences if d.held and level in d.levels)

    def _theirs(self, index) -> Attack | Defence | None:
        return None if index == NO_MOVE else self.corner.fighters[1 - self.corner.side].moves[index]
