"""Scripted teachers. Each fights as a pupil of some levels would, and may give orders."""

from collections.abc import Mapping
from itertools import count, cycle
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
    rng: np.random.Generator,
) -> LiveBout:
    """One fight, played to its result. The teacher is side A, and the pupil B."""
    agent = Pupil(Progress.at_levels(teacher.levels))
    bout = LiveBout(fighters, rules, (agent, pupil), (rng, rng))
    bout.advance()
    orders = cycle(rng.permutation(teacher.orders).tolist())
    for tick, order in zip(count(0, ORDER_EVERY_TICKS), orders):
        if bout.result:
            break
        pupil.order(order, tick)
        bout.play_until(tick + ORDER_EVERY_TICKS)
    bout.play_out()
    return bout
