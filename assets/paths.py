"""Where the bundled files are."""

from pathlib import Path

BOXER_GLB = Path(__file__).with_name("boxer.glb")
FIGHTERS = Path(__file__).with_name("fighters")
GAMES = Path(__file__).with_name("games")
RULES = Path(__file__).with_name("rules")
SOLUTIONS = Path(__file__).with_name("solutions")


def bundled(folder: Path) -> dict[str, Path]:
    """The folder's TOML files by name."""
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}
