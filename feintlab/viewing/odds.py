"""The tables by which a replay's reactive NPCs chose, for the overlay to show their odds."""

from contextlib import suppress

from feintlab.solutions import reactive_cache
from feintlab.strategy.bouts.replay import Replay
from feintlab.strategy.errors import FightError
from feintlab.strategy.reactive.game import BeatGame
from feintlab.strategy.reactive.levels import LEVELS
from feintlab.strategy.reactive.solution import ReactiveSolution
from feintlab.strategy.reactive.worlds import explore
from feintlab.viewer.bout.minds import Tables


def odds_tables(replay: Replay, solution: ReactiveSolution | None = None) -> Tables:
    """Nothing is solved: a fight whose `solution` is neither given nor stored shows no odds."""
    npcs = replay.cast.get("npcs")
    if not (isinstance(npcs, list) and len(npcs) == 2):
        return None, None
    if solution is None:
        with suppress(FightError):
            game = BeatGame(replay.fighters, replay.rules)
            solution = reactive_cache.stored(game, explore(game))
    a, b = (
        solution.table(npc, side) if solution and isinstance(npc, str) and npc in LEVELS else None
        for side, npc in enumerate(npcs)
    )
    return a, b
