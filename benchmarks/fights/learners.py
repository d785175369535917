"""Two that learn to beat the NPCs that follow plans: the example's agent, and a pupil."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import feintlab
from benchmarks.outside import ROOT
from benchmarks.table import span

SEEDS, BOUTS = 10, 100


def results() -> Iterator[str]:
    example = [sys.executable, ROOT / "examples" / "train_agent.py"]
    lines = subprocess.check_output(example, text=True).splitlines()
    yield "`examples/train_agent.py`, against the minimax boxer:"
    yield "\n".join(f"- {line}." for line in lines)

    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{seed}.json" for seed in range(SEEDS)]
        pupils = [
            feintlab.spar(path, teacher="thorough", seed=seed).after
            for seed, path in enumerate(paths)
        ]
        wins = {
            npc: feintlab.bout(paths[0], "mettle", npc=npc, count=BOUTS).statistics.wins[0]
            for npc in ("easy", "normal", "minimax")
        }
    levels = span("{}", (level for pupil in pupils for level in pupil.levels.values()))
    beaten = ", ".join(f"{count} against `{npc}`" for npc, count in wins.items())
    yield (
        f"`spar --teacher thorough` takes {SEEDS} pupils to level {levels} in "
        f"{span('{}', (pupil.fights for pupil in pupils))} fights. Of {BOUTS} bouts with `mettle`, "
        f"the first then wins {beaten}."
    )
