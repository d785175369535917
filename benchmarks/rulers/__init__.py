"""Measures of staged bouts that use nothing of how staging works. The tests use them too."""
