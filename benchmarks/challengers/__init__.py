"""Opponents for the reactive NPC, and its exported controller as an agent."""
