"""The exported C++ controller, compiled with g++ and seated in a `BatchEnv`."""

import ctypes
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np

from feintlab.engines.npc_policy import POLICY_FILE
from feintlab.engines.npc_trace import told
from feintlab.env import BatchEnv
from feintlab.strategy.bouts.agent import BatchAgent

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
