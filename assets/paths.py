"""Where the bundled files are."""

from pathlib import Path

BOXER_GLB = Path(__file__).with_name("boxer.glb")
