"""The exported NPCs, in C++ that is compiled with g++, and seated as side B of a `BatchEnv`."""

import ctypes
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np

from feintlab.engines.npc_file import NPC_FILE
from feintlab.engines.npc_policy import POLICY_FILE
from feintlab.engines.npc_trace import told
from feintlab.env import BatchEnv
from feintlab.strategy.bouts.agent import BatchAgent
from feintlab.strategy.fight.state import HIT, NO_MOVE, NOTHING, STOPPED

Decide = Callable[[np.ndarray], np.ndarray]


def compiled(folder: Path, bouts: int) -> Decide:
    """From rows to inputs, by the header and the policy in an exported folder."""
    policy = (folder / POLICY_FILE).read_bytes()
    return _loaded("exported", folder, policy, len(policy), bouts)


def _loaded(source: str, folder: Path, *arguments: object) -> Decide:
    library = folder / f"{source}.so"
    if not library.exists():
        flags = "-std=c++17", "-O2", "-shared", "-fPIC", "-I", folder
        file = Path(__file__).with_name(f"{source}.cpp")
        subprocess.run(["g++", *flags, file, "-o", library], check=True)
    code = ctypes.CDLL(str(library))
    code.load.restype = ctypes.c_bool
    if not code.load(*arguments):
        raise ValueError(f"{folder}: the header refused its NPC")

    def decide(rows: np.ndarray) -> np.ndarray:
        rows, inputs = np.ascontiguousarray(rows, np.int64), np.zeros(len(rows), np.int64)
        code.decide(rows.ctypes, len(rows), inputs.ctypes)
        return inputs

    return decide


class _Seated(BatchAgent):
    """It takes the place of an environment's NPC. `_sides` has its own first."""

    def __init__(self, env: BatchEnv, decide: Decide) -> None:
        super().__init__(env.batch.agents[1].reaction_ticks)
        self._sides, self._decide = env.batch.sides[:, ::-1], decide
        env.batch.agents[1] = self


class Exported(_Seated):
    """The reactive NPC. It draws its seeds as ours does."""

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        seeds, fresh = np.zeros(len(views), np.int64), np.flatnonzero(views["tick"] == 0)
        seeds[fresh] = rng.integers(1, 2**32, len(fresh))
        inputs[:] = self._decide(np.column_stack([seeds, told(self._sides, views["tick"])]))


class ExportedPlans(_Seated):
    """The minimax NPC, from an exported folder."""

    def __init__(self, env: BatchEnv, folder: Path, with_rush_rule: bool = True) -> None:
        text = (folder / NPC_FILE).read_bytes()
        super().__init__(env, _loaded("exported_plans", folder, text, env.count, with_rush_rule))

    def act(self, views: np.ndarray, inputs: np.ndarray, rng: np.random.Generator) -> None:
        (own, other), ticks = self._sides.T, views["tick"]
        columns = (
            *(ticks, ticks == views["clock"]["round_start_tick"]),
            *(own["ready_tick"], own["feint_tick"], other["ready_tick"]),
            (self._sides["up_tick"] >= ticks[:, None]).any(axis=1),
            np.where(other["input_tick"] == ticks - 1, other["move"], NO_MOVE),
            (self._sides["outcome"] != NOTHING).any(axis=1),
            *(other["outcome"] == HIT, own["outcome"] == HIT, other["outcome"] == STOPPED),
        )
        inputs[:] = self._decide(np.column_stack(columns))
