"""Other people's clips, tables and tools, which lie beside the checkout and are no part of it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
MIXAMO = "clips/mixamo/boxing"
WITH_SKIN = "clips/mixamo/with-skin"
STEVE = "tables/tekken8-steve.csv"


def outside(name: str) -> Path:
    """Stops the part if the file or folder is not there."""
    if not (SHARED / name).exists():
        raise SystemExit(f"It needs {SHARED / name}")
    return SHARED / name
