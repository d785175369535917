"""Time a live fight: python benchmarks/live.py

A person who presses a random key twice a second spars with a top-level pupil. The figures are CPU
time in Python, without the drawing that benchmarks/drawing.py measures.
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from feintlab.fights.pupil_file import save_pupil
from feintlab.live.sparring import Gym
from feintlab.strategy.npc.pupil.progress import STATS, Progress
from feintlab.viewer.live.game import LiveGame
from feintlab.viewer.player import DEFAULT_SIZE
from feintlab.viewing.casting import performer


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pupil.json"
        save_pupil(Progress.at_levels(dict.fromkeys(STATS, 10)), path)
        gym, rng = Gym(path, None, seed=0), np.random.default_rng(0)
        boxer = performer(gym.mettle)
        game, frames_ms = LiveGame(gym, (boxer, boxer)), []
        game.press("Enter")
        while game.screen != "ending":
            start_s = time.process_time()
            if rng.random() < 2 / 60:
                game.press(rng.choice(["A", "S", "J", "K", "L", "Space"]))
            game.advance(1 / 60)
            game.shot(DEFAULT_SIZE)
            frames_ms.append(1000 * (time.process_time() - start_s))
    median, slow = np.percentile(frames_ms, (50, 99))
    print(f"{len(frames_ms)} frames: median {median:.1f} ms, 99th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
