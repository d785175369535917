"""Getting clips, markers and solved NPCs into game engines."""
