"""The experience that a fight gives the pupil."""

from collections.abc import Iterable
from typing import cast

from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.npc.pupil.progress import STATS, Stat

WATCHING, DOING = 2, 6  # for an attack that lands, a defence that works, or a link in a combo
ORDER = 3
DAMAGE_PER_POINT = 8
DEFEAT = 12


def lessons(replay: Replay, side: int, orders: int, is_finished: bool = True) -> dict[Stat, int]:
    """The points that the pupil on `side` earns. A fight that was broken off is no defeat."""
    gains = dict.fromkeys(STATS, 0)
    for doer, stat in _successes(replay):
        gains[cast(Stat, stat)] += DOING if doer == side else WATCHING
    damage = replay.fighters[side].health - replay.result.healths[side]
    has_lost = is_finished and replay.result.winner == 1 - side
    gains["health"] = round(damage / DAMAGE_PER_POINT) + DEFEAT * has_lost
    gains["reaction"] = ORDER * orders
    return gains


def _successes(replay: Replay) -> Iterable[tuple[int, str]]:
    for contact in replay.contacts:
        if contact.defence:
            yield 1 - contact.attacker, contact.defence
        else:
            yield contact.attacker, contact.move
    yield from ((span.side, "speed") for span in replay.moves if span.ending == "linked")
