"""The source of boxer.glb. `python -m assets.boxer` builds it."""
