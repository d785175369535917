"""Who beats the reactive NPC at tick level? Each share is of 1,000 bouts, with a draw as half.

    python -m benchmarks.reactive_challenge [--fighter F] [--rules FILE] [--npc LEVEL] [PART...]

The parts are response, scripts, tabular and neural. Everyone has a reaction of 13 ticks.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.challengers.responder import simulated_gain
from benchmarks.challengers.scripts import SCRIPTS, script_share, win_share
from benchmarks.challengers.tabular import TabularLearner
from feintlab import solve_reactive
from feintlab.env import BatchEnv

BOUTS, OFFSETS_TICKS = 1000, (None, 1, 3, 6)
TABULAR_TICKS, NEURAL_STEPS = 50_000_000, 1_500_000


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["response", "scripts", "tabular", "neural"])
    parser.add_argument("--fighter", default="boxer")
    parser.add_argument("--rules")
    parser.add_argument("--npc", default="reactive")
    given = parser.parse_args()
    report = solve_reactive(given.fighter, rules=given.rules)
    solved = report.solved
    new_env = partial(
        BatchEnv, report.fighters[0], rules=given.rules, npc=given.npc, count=BOUTS, seed=0
    )
    if "response" in given.parts:
        gain, error = simulated_gain(solved, given.npc, count=200, minutes=5)
        bound = solved.best_response(given.npc)
        print(
            f"Best response: {gain:+.1f} +/- {error:.1f} a minute simulated, {bound:+.1f} certified"
        )
    for script in SCRIPTS if "scripts" in given.parts else ():
        shares = (f"{script_share(new_env(), script, at):6.1%}" for at in OFFSETS_TICKS)
        print(f"{script.__name__:22}{' '.join(shares)} at offsets {OFFSETS_TICKS}", flush=True)
    for start in (solved.table(), None) if "tabular" in given.parts else ():
        learner = TabularLearner(env := new_env(), start)
        learner.train(TABULAR_TICKS)
        origin = "the NPC's odds" if start else "nothing"
        print(f"Tabular, from {origin}: {win_share(env, learner.choose):.1%}", flush=True)
    if "neural" in given.parts:
        from benchmarks.challengers.neural import trained_ppo

        new_env = partial(new_env, ticks_per_step=solved.game.beat_ticks)
        choose = trained_ppo(new_env(count=256), NEURAL_STEPS)
        print(f"MaskablePPO: {win_share(new_env(), choose):.1%}")


if __name__ == "__main__":
    main()
