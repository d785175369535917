"""The source of boxer.glb. `python -m feintlab.assets.boxer` builds it."""
