"""Opponents that try to beat the reactive NPC: scripts, learners and its best response."""
