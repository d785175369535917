"""The built-in fighter and rules, and fights on them."""

import numpy as np

from feintlab import load_fighter, load_rules
from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.npc.pupil.progress import Progress
from tests.strategy.live.scripts import Script

METTLE = load_fighter("mettle").moves
RULES = load_rules("mettle")
STURDY = METTLE.model_copy(update={"health": 1e6})


def fought(a, b, ticks=300, fighters=(STURDY, STURDY)):
    """The replay of two agents, or of presses by tick."""
    agents = tuple(Script(METTLE, x) if isinstance(x, dict) else x for x in (a, b))
    bout = LiveBout(fighters, RULES.model_copy(update={"round_ticks": ticks}), agents)
    bout.play_out()
    return bout.replay(0)


def pupil(side=1, seed=0, **levels):
    chance = np.random.default_rng([seed, side])
    return Pupil(Progress.at_levels(levels), METTLE, RULES, side, chance)
