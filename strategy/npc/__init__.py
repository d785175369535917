"""Agents: whoever takes a side in a bout."""
