"""Rebuilds boxer.glb from its source. Needs the `boxer` extra."""

from feintlab.animation.formats import glb_bytes
from feintlab.assets.boxer.character import build_boxer
from feintlab.assets.paths import BOXER_GLB

if __name__ == "__main__":
    size = BOXER_GLB.write_bytes(glb_bytes(build_boxer()))
    print(f"Wrote {BOXER_GLB} ({size / 1e6:.1f} MB)")
