"""The reactive NPC: it decides on every beat from what it has seen, and its losses are bounded."""
