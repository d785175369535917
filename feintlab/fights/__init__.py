"""Bouts between NPCs, and the files that they read and write."""
