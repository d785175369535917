"""How far other programs put a written feint's joints from ours, as their tests record it."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from benchmarks.outside import ROOT, outside
from benchmarks.table import row, table

TESTS = ROOT / "tests/feintlab/engines/test_other_readers.py"
FORMATS = ("GLB", "FBX", "BVH")
# ufbx blends Euler angles between frames, which take another way round than ours.
UNBOUNDED = "ufbx, between frames"


def recorded_misses_mm() -> dict[str, dict[str, float]]:
    """By reader and then by case. With CI set, a test that lacks its reader fails."""
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "junit.xml"
        line = [sys.executable, "-m", "pytest", TESTS, "-k", "every_joint", "--junitxml", record]
        subprocess.run(line, check=True, stdout=sys.stderr, env=os.environ | {"CI": "true"})
        found = ElementTree.parse(record).iter("property")
        return {item.get("name"): json.loads(item.get("value")) for item in found}


def results() -> Iterator[str]:
    outside("clips")
    misses, rows = recorded_misses_mm(), []
    for reader, by_case in misses.items():
        worst = (
            max((mm for case, mm in by_case.items() if case.upper().endswith(kind)), default=None)
            for kind in FORMATS
        )
        rows.append(row(reader, "{:.3f}", *worst, most=None if reader == UNBOUNDED else 1))
    files = len(set().union(*misses.values()))
    yield f"Every joint of {files} written files, on and between frames, as other programs read it."
    yield table(["Worst joint, mm", *FORMATS], *rows)
