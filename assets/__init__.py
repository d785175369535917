"""Files that ship with feintlab."""

from feintlab.assets.paths import BOXER_GLB

__all__ = ["BOXER_GLB"]
