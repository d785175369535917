"""Agents that press what they are told to."""

from feintlab.strategy.bouts.agent import Script
from feintlab.strategy.npc.contender import Booking, Place


def script(fighter, presses=None):
    """`presses` maps ticks to move names."""
    names = [move.name for move in fighter.moves]
    return Script({tick: names.index(name) for tick, name in (presses or {}).items()})


def place(solved, side):
    """One side of a fight whose plans are `solved`."""
    matchup = solved.matchup
    return Place(Booking(matchup.fighters, matchup.rules, lambda: solved, None), side)
