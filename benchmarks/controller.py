"""The exported C++ controller: its time a tick, and how scripts fare against it and against ours.

Needs g++. Each share is of 1,000 bouts, with a draw as half.
"""

import ctypes
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import feintlab
from benchmarks.challengers.scripts import SCRIPTS, script_share
from feintlab.engines.npc_policy import POLICY_FILE
from feintlab.engines.npc_trace import TRACE_FILE, told
from feintlab.env import BatchEnv
from feintlab.strategy.bouts.agent import BatchAgent

TARGET_NS, BOUTS, REPEATS = 1000, 1000, 200
Decide = Callable[[np.ndarray], np.ndarray]


def compiled(folder: Path, bouts: int) -> Decide:
    """From rows to inputs, by the header and the policy in an exported folder."""
    library, policy = folder / "controller.so", (folder / POLICY_FILE).read_bytes()
    if not library.exists():
        flags = "-std=c++17", "-O2", "-shared", "-fPIC", "-I", folder
        subprocess.run(
            ["g++", *flags, Path(__file__).with_suffix(".cpp"), "-o", library], check=True
        )
    code = ctypes.CDLL(str(library))
    code.load.restype = ctypes.c_bool
    if not code.load(policy, len(policy), bouts):
        raise ValueError(f"{folder}: the controller refused its policy")

    def decide(rows: np.ndarray) -> np.ndarray:
        rows, inputs = np.ascontiguousarray(rows, np.int64), np.zeros(len(rows), np.int64)
        code.decide(rows.ctypes, len(rows), inputs.ctypes)
        return inputs

    return decide


class Exported(BatchAgent):
    """It takes the place of an environment's NPC, and draws its seeds as that does."""

    def __init__(self, env: BatchEnv, decide: Decide) -> None:
        super().__init__(env.batch.agents[1].reaction_ticks)
        self._sides, self._decide = env.batch.sides, decide
        env.batch.agents[1] = self

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        seeds, fresh = np.zeros(len(views), np.int64), np.flatnonzero(views["tick"] == 0)
        seeds[fresh] = rng.integers(1, 2**32, len(fresh))
        inputs[:] = self._decide(
            np.column_stack([seeds, told(self._sides[:, ::-1], views["tick"])])
        )


def main() -> None:
    report = feintlab.solve_reactive()
    with tempfile.TemporaryDirectory() as name:
        feintlab.make_npc(report).save(folder := Path(name))
        rows = np.loadtxt(
            folder / TRACE_FILE, np.int64, delimiter=",", skiprows=1, usecols=range(13)
        )
        decide, rows = compiled(folder, 1), np.tile(rows, (REPEATS, 1))
        started = time.process_time()
        decide(rows)
        spent_ns = (time.process_time() - started) / len(rows) * 1e9
        print(f"{spent_ns:.0f} ns a tick, against a target of {TARGET_NS}")
        for script in SCRIPTS:
            ours, theirs = (BatchEnv(npc="reactive", count=BOUTS, seed=0) for _ in range(2))
            Exported(theirs, compiled(folder, BOUTS))
            shares = [script_share(env, script, None) for env in (ours, theirs)]
            print(
                f"{script.__name__:22}wins {shares[0]:6.1%} against ours, {shares[1]:6.1%} exported"
            )


if __name__ == "__main__":
    main()
