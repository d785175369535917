"""Files that ship with feintlab."""

from assets.paths import BOXER_GLB

__all__ = ["BOXER_GLB"]
