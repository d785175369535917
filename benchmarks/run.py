"""Run every benchmark, or the named ones: python benchmarks/run.py [NAME...]

Needs `pip install -e ".[test,benchmark]"`, the clips in ../shared, and a quiet machine. Where there
is no display, the window is drawn under xvfb-run.
"""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve()
WINDOWED = ("drawing", "workbench")


def main(names: list[str]) -> int:
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    failed = []
    for name in names or sorted(path.stem for path in HERE.parent.glob("*.py") if path != HERE):
        command = [sys.executable, str(HERE.with_name(f"{name}.py"))]
        if name in WINDOWED and not os.environ.get("DISPLAY") and shutil.which("xvfb-run"):
            command = ["xvfb-run", "-a", "-s", "-screen 0 1280x760x24", *command]
        print(f"\n== {name}", flush=True)
        if subprocess.run(command).returncode:
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
