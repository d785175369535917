"""Tables: scripts that repeat one move against `hard`, and the time that a balance study takes.

python benchmarks/tables.py [TABLE]
"""

import sys
import time
from pathlib import Path

import numpy as np

import feintlab
from feintlab.env import BatchEnv

STEVE = Path(__file__).resolve().parents[2] / "shared" / "tables" / "tekken8-steve.csv"
TWELVE = "1;2;1+2;f+2;df+1;df+2;d+1;db+2;b+1;b+2;uf+2;f,F+2"


def repeated_move_wins(table: str, bouts: int = 200) -> dict[str, float]:
    """The share of bouts that each move wins, given on every tick. A draw is half a win."""
    names = BatchEnv(table, count=1).action_names()
    env = BatchEnv(table, npc="hard", count=len(names) * bouts, seed=0)
    actions = np.repeat(np.arange(len(names)), bouts)
    outcomes, is_playing = np.zeros(env.count), np.ones(env.count, bool)
    while is_playing.any():
        env.play_tick(actions)
        _, done, results = env.take_results()
        outcomes[done], is_playing[done] = results[done], False
    return dict(zip(names, (outcomes.reshape(-1, bouts).mean(axis=1) + 1) / 2, strict=True))


def main(table: str) -> None:
    wins = repeated_move_wins(table)
    best = sorted(wins, key=lambda name: -wins[name])[:3]
    print("Repeated against hard:", ", ".join(f"{name} wins {wins[name]:.0%}" for name in best))
    for moves in (TWELVE, "plain") if table == str(STEVE) else ("plain",):
        started_s = time.process_time()
        study = feintlab.study_balance(table, moves=moves, workers=1)
        used = [m["move"] for m in study.tables["moves"] if m["kind"] == "attack" and m["is_used"]]
        print(f"study balance, {len(study.tables['frame_data'])} attacks:", end=" ")
        print(f"{time.process_time() - started_s:.1f} s of CPU; uses {'; '.join(used)}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else str(STEVE))
