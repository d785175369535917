"""Scripts that repeat one move, against an NPC made from a frame-data table."""

from collections.abc import Iterator

import numpy as np

from benchmarks.outside import STEVE, outside
from benchmarks.table import row, table
from feintlab.env import BatchEnv

BOUTS = 200


def repeated_move_wins(fighter: str, bouts: int = BOUTS) -> dict[str, float]:
    """The share of bouts that each move wins, given on every tick. A draw is half a win."""
    names = BatchEnv(fighter, count=1).action_names()
    env = BatchEnv(fighter, npc="hard", count=len(names) * bouts, seed=0)
    actions = np.repeat(np.arange(len(names)), bouts)
    outcomes, is_playing = np.zeros(env.count), np.ones(env.count, bool)
    while is_playing.any():
        env.play_tick(actions)
        _, done, results = env.take_results()
        outcomes[done], is_playing[done] = results[done], False
    return dict(zip(names, (outcomes.reshape(-1, bouts).mean(axis=1) + 1) / 2, strict=True))


def results() -> Iterator[str]:
    wins = repeated_move_wins(str(outside(STEVE)))
    best = max(wins, key=wins.__getitem__)
    yield (
        f"Each move of Steve's Tekken 8 table (credit: tekkendocs.com, rbnorway.org, wavu.wiki) is "
        f"repeated for {BOUTS} bouts."
    )
    yield table(
        ["Opponent", "The best move", "Wins"],
        row("`hard`", "{:.0%}", f"`{best}`", wins[best], most=0.55),
    )
