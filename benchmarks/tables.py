"""Scripts that repeat one move, against an NPC made from a table.

python -m benchmarks.tables TABLE [NPC] [BOUTS]
"""

import sys

import numpy as np

from feintlab.env import BatchEnv


def repeated_move_wins(table: str, npc: str = "hard", bouts: int = 100) -> dict[str, float]:
    """The share of bouts that each move wins, given on every tick. A draw is half a win."""
    names = BatchEnv(table, count=1).action_names()
    env = BatchEnv(table, npc=npc, count=len(names) * bouts, seed=0)
    actions = np.repeat(np.arange(len(names)), bouts)
    outcomes, is_playing = np.zeros(env.count), np.ones(env.count, bool)
    while is_playing.any():
        env.play_tick(actions)
        if env.batch.clocks["is_over"][is_playing].any():
            _, done, results = env.take_results()
            outcomes[done], is_playing[done] = results[done], False
    return dict(zip(names, (outcomes.reshape(-1, bouts).mean(axis=1) + 1) / 2, strict=True))


if __name__ == "__main__":
    table, npc, bouts = (*sys.argv[1:], *("hard", "100")[len(sys.argv) - 2 :])
    wins = repeated_move_wins(table, npc, int(bouts))
    for name in sorted(wins, key=lambda name: -wins[name])[:5]:
        print(f"{wins[name]:4.0%}  {name}")
