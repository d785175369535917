"""Agents that press what they are told to."""

from feintlab.strategy.bouts.agent import Script


def script(fighter, presses=None):
    """`presses` maps ticks to move names."""
    names = [move.name for move in fighter.moves]
    return Script({tick: names.index(name) for tick, name in (presses or {}).items()})
