"""Feints from a user's clips, and the files that hold them."""
