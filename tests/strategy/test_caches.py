"""The digest of the source, and the kernel cache that is named for it."""

import os
import subprocess
import sys

from feintlab.strategy.source_digest import source_digest


def test_any_change_to_any_source_file_changes_the_digest(tmp_path):
    digest, deep = source_digest.__wrapped__, tmp_path / "room" / "corner" / "deep.py"
    deep.parent.mkdir(parents=True)
    digests = [digest(tmp_path)]
    for change in (
        deep.touch,
        lambda: deep.write_text("x"),
        lambda: deep.rename(tmp_path / "a.py"),
    ):
        change()
        digests.append(digest(tmp_path))
    assert len(set(digests)) == 4


def test_compiling_clears_out_the_kernels_of_earlier_code(tmp_path):
    def compile_under(digest):
        script = (
            "from feintlab.strategy import source_digest as module;"
            f"module.source_digest = lambda: {digest!r};"
            "from feintlab.strategy.solve.small_game import _scatter; _scatter(1, 2)"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)
        return [path.name for path in tmp_path.rglob("*.nb?")]

    assert compile_under("earlier")
    names = compile_under("later")
    assert names
    assert all("later" in name for name in names)
