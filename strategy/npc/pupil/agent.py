"""The pupil in a fight. Its levels are fixed until the fight is over."""

from collections.abc import Iterator

import numpy as np

from feintlab.strategy.errors import FightError
from feintlab.strategy.fight.moves import LEVELS, Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.fight.step import NEVER, NO_MOVE, Fight, may_start
from feintlab.strategy.npc.follower import see_move
from feintlab.strategy.npc.pupil.progress import (
    ATTACKS,
    DEFENCES,
    REACTION_TICKS,
    THINKING_TICKS,
    TOP_LEVEL,
    Progress,
)
from feintlab.strategy.plans.controller import NPC, THREAT, THREATS_KEPT

# Chances from level 1 to the top. None reaches 1.
ATTACK_CHANCE = (0.45, 0.9)
DEFENCE_CHANCE = (0.15, 0.95)
COMBO_CHANCE = (0.1, 0.9)
COMBO_DELAY_TICKS = 5


def check_moves(fighter: Fighter) -> None:
    attacks, defences = (
        {move.name for move in kind} for kind in (fighter.attacks, fighter.defences)
    )
    if not (attacks >= set(ATTACKS) and defences >= set(DEFENCES)):
        raise FightError(f"a pupil fights only as `mettle`, not as {fighter.name}")


class Pupil:
    """`ordered` is the move that it has been told to make and has yet to, and `orders` a count."""

    def __init__(
        self,
        progress: Progress,
        fighter: Fighter,
        rules: Rules,
        side: int,
        chance: np.random.Generator,
    ) -> None:
        check_moves(fighter)
        self._levels, self._fighter, self._rules = progress.levels, fighter, rules
        self._side, self._chance = side, chance
        self._indices = {move.name: index for index, move in enumerate(fighter.moves)}
        self.reaction_ticks = REACTION_TICKS[self._levels["reaction"]]
        self._thinking_ticks = THINKING_TICKS[self._levels["speed"]]
        self._can_feint = self._thinking_ticks < min(map(rules.windup_ticks, fighter.attacks))
        self._eyes = np.zeros(1, NPC)[0]
        self._eyes["reaction_ticks"] = self.reaction_ticks
        self._threats = np.zeros(THREATS_KEPT, THREAT)
        self._answers: dict[int, int] = {}  # the defence chosen for each place in `_threats`
        self._thought_tick = self._link_tick = NEVER
        self._has_feinted = False
        self.ordered: str | None = None
        self.obey_tick = 0
        self.orders = 0
        self.is_guessing = False

    def order(self, move: str, tick: int) -> bool:
        """Whether it heard. It takes one order at a time, and obeys a reaction time later."""
        if self.ordered:
            return False
        self.ordered, self.obey_tick = move, tick + self.reaction_ticks
        self.orders += 1
        return True

    def begin_round(self, tick: int, ticks_left: int) -> None:
        self._thought_tick = tick + 30 + int(self._chance.integers(self._thinking_ticks))
        self._answers.clear()

    def act(self, fight: Fight) -> int:
        is_thinking = fight.tick >= self._thought_tick
        if is_thinking:
            self._thought_tick = fight.tick + self._thinking_ticks
        self.is_guessing = self.ordered is not None
        if self.ordered:
            return self._obey(fight, self._indices[self.ordered])
        if fight.tick == self._link_tick:
            return self._follow_up(fight)
        if (defence := self._defend(fight)) is not None:
            return defence
        return self._think(fight) if is_thinking else NO_MOVE

    def observe(self, fight: Fight) -> None:
        tick, own, other = fight.tick - 1, fight.sides[self._side], fight.sides[1 - self._side]
        if other["input_tick"] == tick:
            known = int(self._eyes["threats"])
            see_move(self._eyes, self._threats, fight.moves[1 - self._side], other, tick)
            if self._eyes["threats"] > known:
                self._choose_answer(known % THREATS_KEPT)
        if own["link_tick"] == fight.tick and self._passes(COMBO_CHANCE, self._levels["speed"]):
            self._link_tick = fight.tick + COMBO_DELAY_TICKS

    def _obey(self, fight: Fight, move: int) -> int:
        if fight.tick < self.obey_tick or not self._may_start(fight, move):
            return NO_MOVE
        self.ordered, self._has_feinted = None, True  # It sees an ordered attack through.
        return move

    def _think(self, fight: Fight) -> int:
        """Attack, or do nothing. A different attack during a wind-up makes that one a feint."""
        own = fight.sides[self._side]
        is_free = fight.tick >= own["ready_tick"]
        may_feint = fight.tick < own["commit_tick"] and not self._has_feinted
        best_level = max(self._levels[stat] for stat in ATTACKS)
        if not (is_free or may_feint) or not self._passes(ATTACK_CHANCE, best_level):
            return NO_MOVE
        self._has_feinted = not is_free
        return self._pick({self._indices[stat]: self._levels[stat] for stat in ATTACKS})

    def _follow_up(self, fight: Fight) -> int:
        levels = {self._indices[stat]: self._levels[stat] for stat in ATTACKS}
        return self._pick({m: level for m, level in levels.items() if self._may_start(fight, m)})

    def _pick(self, levels: dict[int, int]) -> int:
        if not (total := sum(levels.values())):
            return NO_MOVE
        return int(self._chance.choice(list(levels), p=[n / total for n in levels.values()]))

    def _choose_answer(self, place: int) -> None:
        """It tries the defences that work first, and then those that do not."""
        level = LEVELS[self._threats["level"][place]]
        works = {defence.name: level in defence.levels for defence in self._fighter.defences}
        shuffled = (DEFENCES[at] for at in self._chance.permutation(len(DEFENCES)))
        self._answers.pop(place, None)
        for stat in sorted(shuffled, key=lambda stat: not works[stat]):
            if self._passes(DEFENCE_CHANCE, self._levels[stat]):
                self._answers[place] = self._indices[stat]
                return

    def _defend(self, fight: Fight) -> int | None:
        """The defence that is due, NO_MOVE while it waits for one, or None if it sees no need."""
        is_free = fight.tick >= fight.sides["ready_tick"][self._side]
        waiting = None
        for place, defence, due_tick in list(self._seen(fight)):
            waiting = NO_MOVE
            may_stop = is_free or self._can_feint
            if fight.tick >= due_tick and may_stop and self._may_start(fight, defence):
                del self._answers[place]
                return defence
        return waiting

    def _seen(self, fight: Fight) -> Iterator[tuple[int, int, int]]:
        """Each answer in view, and when it is due. A strike seen too late is answered too late."""
        for place, defence in list(self._answers.items()):
            threat, move = self._threats[place], fight.moves[self._side, defence]
            last_tick = threat["impact_tick"] - move["raise_ticks"]
            if fight.tick > min(max(last_tick, threat["seen_from"]), threat["seen_until"]):
                del self._answers[place]
            elif fight.tick >= threat["seen_from"]:
                yield place, defence, last_tick - self._rules.defence_margin_ticks

    def _may_start(self, fight: Fight, move: int) -> bool:
        return may_start(fight.sides[self._side], fight.moves[self._side, move], move, fight.tick)

    def _passes(self, chances: tuple[float, float], level: int) -> bool:
        chance = float(np.interp(level, (1, TOP_LEVEL), chances))
        return level > 0 and self._chance.random() < chance
