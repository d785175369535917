"""feintlab takes one import name, and leaves every other to the user."""

import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

SCRIPT = """
import feintlab
import assets.own, strategy, viewer

print(strategy.OWN, viewer.OWN, assets.own.OWN, feintlab.solve_matrix([[1, -1], [-1, 3]]).value)
print(len(feintlab.load_fighter("paper").moves.attacks), callable(feintlab.view))
"""
IN_THE_CLONE = """
import sys
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder)]
import feintlab
print(feintlab.load_rules("ring").beat_ticks)
"""


def test_only_one_name_is_installed():
    assert distribution("feintlab").read_text("top_level.txt").split() == ["feintlab"]


def test_a_script_imports_its_own_strategy_viewer_and_assets_beside_ours(tmp_path):
    (tmp_path / "assets").mkdir()
    for number, name in enumerate(("strategy.py", "viewer.py", "assets/own.py")):
        (tmp_path / name).write_text(f"OWN = {number}")
    (tmp_path / "script.py").write_text(SCRIPT)
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True).split()
    assert printed[:3] == ["0", "1", "2"]
    assert abs(float(printed[3]) - 1 / 3) < 1e-9
    assert printed[4:] == ["5", "True"]


def test_python_started_in_the_clone_needs_no_editable_install():
    clone = Path(__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", IN_THE_CLONE], cwd=clone).strip() == b"7"
