"""Agents that press what they are told to."""

from feintlab.strategy.fight.step import NO_MOVE


class Script:
    """`presses` maps ticks to move names."""

    is_guessing = False

    def __init__(self, fighter, presses=None):
        names = [move.name for move in fighter.moves]
        self.presses = {tick: names.index(name) for tick, name in (presses or {}).items()}

    def begin_round(self, tick, ticks_left):
        pass

    def act(self, fight):
        return self.presses.get(fight.tick, NO_MOVE)

    def observe(self, fight):
        pass
