"""Scripted teachers. Each fights as a pupil of some levels would, and may give orders."""

from collections.abc import Mapping
from itertools import cycle
from typing import NamedTuple

import numpy as np

from feintlab.strategy.bouts.runner import LiveBout
from feintlab.strategy.fight.moves import Fighter
from feintlab.strategy.fight.rules import Rules
from feintlab.strategy.npc.pupil.agent import Pupil
from feintlab.strategy.npc.pupil.progress import ATTACKS, DEFENCES, STATS, TOP_LEVEL, Progress, Stat

ORDER_EVERY_TICKS = 180


class Teacher(NamedTuple):
    levels: Mapping[Stat, int]
    orders: tuple[Stat, ...] = ()


TEACHERS = {
    "thorough": Teacher(dict.fromkeys(STATS, TOP_LEVEL) | {"speed": 5}, ATTACKS + DEFENCES),
    **{str(attack): Teacher({attack: TOP_LEVEL, "speed": 5}) for attack in ATTACKS},
}


def teach(
    teacher: Teacher,
    pupil: Pupil,
    fighters: tuple[Fighter, Fighter],
    rules: Rules,
    chance: np.random.Generator,
) -> LiveBout:
    """One fight, played to its result. The teacher is side A, and the pupil B."""
    agent = Pupil(Progress.at_levels(teacher.levels), fighters[0], rules, 0, chance)
    bout = LiveBout(fighters, rules, (agent, pupil))
    orders = cycle(chance.permutation(teacher.orders).tolist())
    while bout.result is None:
        if teacher.orders and bout.tick % ORDER_EVERY_TICKS == 0:
            pupil.order(next(orders), bout.tick)
        bout.advance()
    return bout
