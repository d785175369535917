"""The pupil in a fight. Its levels are fixed until the fight is over."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from feintlab.strategy.bouts.agent import Agent, OneByOne
from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import LEVELS
from feintlab.strategy.fight.sight import View, other_place_mm
from feintlab.strategy.fight.state import NEVER, NO_MOVE
from feintlab.strategy.npc.contender import Contender, Place
from feintlab.strategy.npc.pupil.progress import (
    ATTACKS,
    DEFENCES,
    REACTION_TICKS,
    THINKING_TICKS,
    TOP_LEVEL,
    Progress,
    Stat,
)

# Chances from level 1 to the top. None reaches 1.
ATTACK_CHANCE = (0.45, 0.9)
DEFENCE_CHANCE = (0.15, 0.95)
COMBO_CHANCE = (0.1, 0.9)
COMBO_DELAY_TICKS = 5


def pupil_contender(progress: Progress, name: str, place: Place) -> Contender:
    fighter = place.fighter
    attacks, defences = ({m.name for m in kind} for kind in (fighter.attacks, fighter.defences))
    if not (attacks >= set(ATTACKS) and defences >= set(DEFENCES)):
        raise FightError(f"a pupil fights only as `mettle`, not as {fighter.name}")
    return Contender(progress.embodied(fighter, name), partial(OneByOne, lambda: Pupil(progress)))


class Pupil(Agent):
    """`ordered` is the move that it has been told to make and has yet to, and `orders` a count."""

    def __init__(self, progress: Progress) -> None:
        self._levels = progress.levels
        self.reaction_ticks = REACTION_TICKS[self._levels["reaction"]]
        self._thinking_ticks = THINKING_TICKS[self._levels["speed"]]
        self._answers: dict[int, int] = {}  # the defence for each threat, by its input tick
        self._last_threat_tick = -1
        self._thought_tick = self._link_tick = NEVER
        self._has_feinted = False
        self.ordered: str | None = None
        self.obey_tick = self.orders = 0

    def order(self, move: str, tick: int) -> bool:
        """Whether it heard. It takes one order at a time, and obeys a reaction time later."""
        if self.ordered:
            return False
        self.ordered, self.obey_tick = move, tick + self.reaction_ticks
        self.orders += 1
        return True

    def begin_round(self, view: View) -> None:
        self._thought_tick = view.tick + 30 + int(self.rng.integers(self._thinking_ticks))
        self._answers.clear()

    def act(self, view: View) -> int:
        self._make_up_its_mind(view)
        is_thinking = view.tick >= self._thought_tick
        if is_thinking:
            self._thought_tick = view.tick + self._thinking_ticks
        self.is_guessing = self.ordered is not None
        if self.ordered:
            return self._obey(view, self.corner.inputs[self.ordered])
        if view.tick == self._link_tick:
            return self._pick(
                [a for a in ATTACKS if self.corner.may_start(view, self.corner.inputs[a])]
            )
        if (defence := self._defend(view)) is not None:
            return defence
        return self._think(view) if is_thinking else NO_MOVE

    def _make_up_its_mind(self, view: View) -> None:
        """Roll once for each threat that it sees, and for each combo that opens.

        It tries the defences that work first, and then those that do not.
        """
        threat = view.threat
        if threat.move != NO_MOVE and threat.input_tick > self._last_threat_tick:
            self._last_threat_tick, level = threat.input_tick, LEVELS[threat.level]
            works = {d.name: level in d.levels for d in self.corner.fighter.defences}
            shuffled = (DEFENCES[at] for at in self.rng.permutation(len(DEFENCES)))
            for stat in sorted(shuffled, key=lambda stat: not works[stat]):
                if self._passes(DEFENCE_CHANCE, self._levels[stat]):
                    self._answers[threat.input_tick] = self.corner.inputs[stat]
                    break
        if view.own.link_tick == view.tick and self._passes(COMBO_CHANCE, self._levels["speed"]):
            self._link_tick = view.tick + COMBO_DELAY_TICKS

    def _obey(self, view: View, move: int) -> int:
        if view.tick < self.obey_tick or not self.corner.may_start(view, move):
            return NO_MOVE
        self.ordered, self._has_feinted = None, True  # It sees an ordered attack through.
        return move

    def _think(self, view: View) -> int:
        """Attack, or do nothing. A different attack during a wind-up makes that one a feint."""
        is_free = view.tick >= view.own.ready_tick
        may_feint = view.tick < view.own.commit_tick and not self._has_feinted
        best_level = max(self._levels[stat] for stat in ATTACKS)
        if not (is_free or may_feint) or not self._passes(ATTACK_CHANCE, best_level):
            return NO_MOVE
        self._has_feinted = not is_free
        return self._within_reach(view, self._pick(ATTACKS))

    def _within_reach(self, view: View, attack: int) -> int:
        """The attack, or a step towards where it would land."""
        moves, gap_mm = self.corner.moves, view.own.place_mm + other_place_mm(view)
        if attack == NO_MOVE or gap_mm <= moves[attack].reach_mm:
            return attack
        return max(range(len(moves)), key=lambda index: moves[index].advance_mm)

    def _pick(self, attacks: Sequence[Stat]) -> int:
        levels = [self._levels[attack] for attack in attacks]
        if not (total := sum(levels)):
            return NO_MOVE
        return self.corner.inputs[self.rng.choice(attacks, p=[n / total for n in levels])]

    def _defend(self, view: View) -> int | None:
        """The defence that is due, NO_MOVE while it waits for one, or None if it sees no need.

        A strike that is seen too late is answered too late.
        """
        threat, corner = view.threat, self.corner
        if threat.move == NO_MOVE or (defence := self._answers.get(threat.input_tick)) is None:
            return None
        last_tick = threat.impact_tick - corner.moves[defence].raise_ticks
        if view.tick > max(last_tick, threat.seen_from):
            return None
        can_cancel = self._thinking_ticks < min(
            map(corner.rules.windup_ticks, corner.fighter.attacks)
        )
        is_able = (view.tick >= view.own.ready_tick or can_cancel) and corner.may_start(
            view, defence
        )
        is_due = view.tick >= last_tick - corner.rules.defence_margin_ticks
        return self._answers.pop(threat.input_tick) if is_able and is_due else NO_MOVE

    def _passes(self, chances: tuple[float, float], level: int) -> bool:
        return level > 0 and self.rng.random() < float(np.interp(level, (1, TOP_LEVEL), chances))
