"""Flat drawing over the scene, as lists of quads. Nothing here needs GL."""
