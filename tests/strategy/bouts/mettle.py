"""The built-in fighter and rules, and fights on them."""

import numpy as np

from feintlab import load_fighter, load_rules
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.npc.pupil.progress import Progress
from tests.strategy.bouts.scripts import script

METTLE = load_fighter("mettle").moves
RULES = load_rules("mettle")
STURDY = METTLE.model_copy(update={"health": 1e6})


def fought(a, b, ticks=300, fighters=(STURDY, STURDY), seed=0):
    """The replay of two agents, or of presses by tick."""
    agents = tuple(script(METTLE, x) if isinstance(x, dict) else x for x in (a, b))
    rngs = [np.random.default_rng([seed, side]) for side in (0, 1)]
    bout = LiveBout(fighters, RULES.model_copy(update={"round_ticks": ticks}), agents, rngs)
    bout.play_out()
    return bout.replay(0)


def pupil(**levels):
    return Pupil(Progress.at_levels(levels))
