"""Skeletons, clips and the files that hold them. Knows nothing of fighting."""
